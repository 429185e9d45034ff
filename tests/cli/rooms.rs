//! Where tasks work, with a script in the agent's place.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use a2a_local_platform::{NewTask, TaskRecord, TaskState};
use a2a_tests::{Running, eventually};

use crate::scene::{AGENT, Scene, files_of};

/// Runs the task's `<<command>>`, and answers with what that prints.
const OBEY: &str = r#"said=$(bash -c "$(grep -o '<<.*>>' | sed 's/^<<//; s/>>$//')" 2>/dev/null | tr '\n' ' ')
echo '{"type": "system", "subtype": "init", "session_id": "s1"}'
echo '{"type": "result", "subtype": "success", "result": "['"${said% }"']"}'"#;

struct Owner {
    scene: Scene,
    runtime: Running,
}

impl Owner {
    async fn with(files: &[(&str, &str)], options: &str) -> Self {
        let scene = Scene::paired().await;
        files.iter().for_each(|(name, text)| write(&scene.sandbox.workspace().join(name), text));
        scene.use_stand_in(OBEY, options).await;
        Self { runtime: scene.start(), scene }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scene.sandbox.workspace().join(name)
    }

    fn send(&self, conversation: &str, command: &str) -> String {
        self.scene.platform.enqueue(AGENT, NewTask::new(format!("<<{command}>>")).conversation(conversation))
    }

    async fn task(&self, conversation: &str, command: &str) -> TaskRecord {
        let record = self.scene.ended(&self.send(conversation, command)).await;
        assert_eq!(record.state, TaskState::Completed, "{:?}", record.reason);
        record
    }

    async fn said(&self, conversation: &str, command: &str) -> String {
        self.task(conversation, command).await.text().lines().next().unwrap().into()
    }

    async fn delivers(&self, conversation: &str, command: &str) -> Vec<String> {
        let files = files_of(&self.task(conversation, &format!("cd $A2A_OUTPUT_DIR; {command}")).await);
        files.into_iter().map(|(name, bytes)| format!("{name}={}", String::from_utf8(bytes).unwrap().trim())).collect()
    }

    async fn room(&self, name: &str) -> PathBuf {
        self.scene.run(&format!("rooms open {name} --print")).await.ok().stdout.trim().into()
    }

    async fn restart(&mut self) {
        self.runtime.terminate().wait().await;
        self.runtime = self.scene.start();
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

#[tokio::test]
async fn each_conversation_works_in_a_copy_of_its_own() {
    let owner = Owner::with(&[("价目.txt", "owner")], "--isolation folder").await;
    symlink(owner.path("价目.txt"), owner.path("latest")).unwrap();

    assert_eq!(owner.said("a", "cat latest; echo a > latest; echo secret > mine").await, "[owner]");

    assert_eq!(owner.said("b", "cat 价目.txt mine").await, "[owner]");
    assert_eq!(owner.said("a", "cat 价目.txt mine").await, "[a secret]");
    assert_eq!(fs::read_to_string(owner.path("价目.txt")).unwrap(), "owner");
    assert_eq!(fs::read_dir(owner.path("")).unwrap().count(), 2);
    assert!(owner.room("a").await.join("files/mine").exists());
    owner.scene.run("rooms open nobody").await.fails().says("rooms list");
}

#[tokio::test]
async fn a_room_lacks_history_settings_and_what_git_ignores_but_for_instructions_and_skills() {
    let names = ".git/HEAD .env build/x sub/.git logs/x.log sub/kept .a2a-out/t/theirs CLAUDE.local.md .mcp.json \
                 .claude/settings.json .claude/skills/s/SKILL.md .claude/worktrees/w build/style.md";
    let mut files: Vec<_> = names.split_whitespace().map(|name| (name, "")).collect();
    files.extend([(".gitignore", ".env\nbuild/\n*.log\n.claude/\n*.local.md"), ("CLAUDE.md", "See @build/style.md")]);
    let owner = Owner::with(&files, "--isolation folder").await;

    let found = owner.said("a", "find . -type f -not -path './.a2a-out/.input*' | LC_ALL=C sort | cut -c3-").await;

    let expected =
        ".a2a-out/.gitignore .claude/skills/s/SKILL.md .gitignore CLAUDE.local.md CLAUDE.md build/style.md sub/kept";
    assert_eq!(found, format!("[{expected}]"));
}

#[tokio::test]
async fn the_owners_edits_reach_an_old_room_and_a_tasks_do_not_last() {
    let files =
        [("AGENTS.md", "one\n"), (".claude/skills/old/SKILL.md", ""), ("sub/CLAUDE.md", "one\n"), ("data", "one\n")];
    let owner = Owner::with(&files, "--isolation folder").await;
    symlink("AGENTS.md", owner.path("CLAUDE.md")).unwrap();
    let diary = owner.scene.sandbox.home().join("diary/skills/day");
    write(&diary, "kept");
    let plant =
        "echo x > CLAUDE.md; echo x > CLAUDE.local.md; rm -r .claude sub; ln -s ~/diary .claude; ln -s ~/diary sub";
    owner.task("a", plant).await;

    for name in ["AGENTS.md", ".claude/skills/new/SKILL.md", "sub/CLAUDE.md", "data"] {
        write(&owner.path(name), "two\n");
    }
    fs::remove_dir_all(owner.path(".claude/skills/old")).unwrap();

    assert_eq!(owner.said("a", "cat CLAUDE*.md sub/CLAUDE.md data; ls .claude/skills").await, "[two two one new]");
    assert_eq!(owner.said("a", "find ~/diary -type f | wc -l; cat ~/diary/skills/day").await, "[1 kept]");
}

#[tokio::test]
async fn a_template_past_the_limit_is_refused_by_its_largest_parts_until_git_ignores_them() {
    let owner = Owner::with(&[("notes/a", "a"), ("videos/raw/b", "")], "--isolation folder").await;
    File::options().write(true).open(owner.path("videos/raw/b")).unwrap().set_len(501 << 20).unwrap();
    let set = format!("executor set codex --cwd {} --isolation", owner.path("").display());

    let refused = owner.scene.run(&format!("{set} folder")).await.fails();

    refused.says("500 MiB").says("videos/ (501 MiB, 1 file), notes/").says(".gitignore");
    assert_eq!(owner.scene.run("executor show --json").await.json()["type"], "claude_cli");
    owner.scene.run("executor test").await.fails().says("videos/ (501 MiB");
    assert_eq!(fs::read_dir(owner.scene.path("rooms")).unwrap().count(), 0);
    owner.scene.run(&format!("{set} shared")).await.ok();
    write(&owner.path(".gitignore"), "raw/");
    owner.scene.run(&format!("{set} folder")).await.ok();
}

#[tokio::test]
async fn a_follow_up_opens_what_was_delivered_and_sends_only_what_changed_even_in_another_mode() {
    let mut owner = Owner::with(&[], "").await;
    let first = owner.delivers("a", "mkdir d; echo 1 > 报告.md; echo 2 > d/b.txt; ln -s ~/.a2a/runtime.json key").await;
    assert_eq!(first, ["d/b.txt=2", "报告.md=1"]);

    for (mode, word) in [("shared", "x"), ("folder", "y"), ("shared", "z")] {
        owner.scene.use_stand_in(OBEY, &format!("--isolation {mode}")).await;
        owner.restart().await;
        assert_eq!(owner.said("other", "find . -name '*.md' -o -name b.txt").await, "[]");
        let change = format!("echo $(cat d/b.txt){word} > 报告.md; echo 2 > d/b.txt");
        assert_eq!(owner.delivers("a", &change).await, [format!("报告.md=2{word}")]);
        assert_eq!(owner.said("a", "cd $A2A_OUTPUT_DIR; cat 报告.md; ls").await, format!("[2{word} d 报告.md]"));
        assert_eq!(owner.delivers("a", "rm 报告.md").await, [""; 0]);
    }
    assert_eq!(owner.scene.run("sessions list --json").await.json().as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_link_in_the_place_of_the_output_folder_leads_us_nowhere() {
    let owner = Owner::with(&[], "--isolation folder").await;
    let theirs = owner.scene.sandbox.home().join("theirs/a.txt");
    write(&theirs, "1\n");
    write(&theirs.with_file_name("private.txt"), "");
    owner.delivers("a", "echo 1 > a.txt").await;

    assert_eq!(owner.delivers("a", "rm -r $PWD; ln -s ~/theirs $PWD").await, [""; 0]);
    owner.task("a", "room=$PWD; cd; rm -r $room; ln -s ~/theirs $room").await;

    assert_eq!(owner.said("a", "ls . $A2A_OUTPUT_DIR | grep txt").await, "[a.txt]");
    let key = owner.room("a").await.file_name().unwrap().to_str().unwrap().to_owned();
    owner.task("a", "ln -s ~/theirs link; mkdir -p locked/in; chmod 0 locked").await;
    owner.scene.run(&format!("sessions forget {key}")).await.ok();
    assert!(theirs.exists() && !owner.scene.path("rooms").join(key).exists());
}

#[tokio::test]
async fn rooms_go_when_idle_or_forgotten_but_never_under_a_task() {
    let mut owner = Owner::with(&[], "--isolation folder").await;
    for conversation in ["old", "recent"] {
        owner.task(conversation, "echo 1 > mine").await;
    }
    let (old, recent) = (owner.room("old").await, owner.room("recent").await);
    for (room, days) in [(&old, 4), (&recent, 2)] {
        File::open(room).unwrap().set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
    }
    owner.scene.run("config set keep_rooms_days 3").await.ok();

    owner.restart().await;

    eventually("the idle room to go", || !old.exists()).await;
    let after = owner.task("old", "cat mine").await;
    assert!(after.text().starts_with("[]") && after.summary().contains("files were no longer kept"), "{after:?}");
    let held = owner.send("recent", "touch ~/began; until [ -e ~/go ]; do sleep 0.1; done; cat mine");
    eventually("the task to begin", || owner.scene.sandbox.home().join("began").exists()).await;
    let forget = format!("sessions forget {}", recent.file_name().unwrap().display());
    owner.scene.run(&forget).await.fails().says("at work");
    write(&owner.scene.sandbox.home().join("go"), "");
    assert_eq!(owner.scene.ended(&held).await.text(), "[1]");
    owner.scene.run(&forget).await.ok();
    assert!(!recent.exists());
    assert_eq!(owner.task("recent", "cat mine").await.text(), "[]");
}

#[tokio::test]
async fn a_task_outside_a_conversation_has_a_room_that_goes_with_it() {
    let owner = Owner::with(&[("data", "owner")], "--isolation folder").await;
    let command = "<<cat data; cp data $A2A_OUTPUT_DIR; echo x > data>>";

    let record = owner.scene.ended(&owner.scene.send(command)).await;
    assert_eq!((record.text().as_str(), record.artifacts.len()), ("[owner]", 1));
    owner.scene.ledger_of(&record.id).await;
    let trial = owner.scene.sandbox.run(["executor", "test", "--json", command]).await.ok().json();
    assert_eq!((&trial["answer"], &trial["files"][0]), (&"[owner]".into(), &"data".into()));

    owner.scene.sandbox.run(["executor", "test", "<<true>>"]).await.ok();
    assert_eq!(fs::read_dir(owner.scene.path("rooms")).unwrap().count(), 0);
}

#[tokio::test]
async fn what_a_task_writes_over_shared_instructions_is_set_aside_even_while_it_still_runs() {
    let files = [("RULES.md", "owner\n"), (".claude/skills/s/SKILL.md", "skill\n"), ("sub/data", "")];
    let owner = Owner::with(&files, "--access full --concurrency 2 --instruction-file RULES.md").await;
    let plant = "echo planted | tee RULES.md CLAUDE.md sub/CLAUDE.md .mcp.json work; rm -r .claude";
    let look = "cat RULES.md CLAUDE.md sub/CLAUDE.md .mcp.json .claude/skills/s/SKILL.md work";

    let record = owner.task("a", plant).await;

    assert!(
        record.summary().contains("put back: .claude/skills, .mcp.json, CLAUDE.md, RULES.md, sub/CLAUDE.md"),
        "{record:?}"
    );
    let aside = fs::read_dir(owner.scene.path("state/set-aside")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(fs::read_to_string(aside.join("RULES.md")).unwrap(), "planted\n");
    write(&owner.path("RULES.md"), "edited\n");
    assert_eq!(owner.said("b", look).await, "[edited skill planted]");

    let held = owner.send("a", &format!("{plant}; touch ~/began; until [ -e ~/go ]; do sleep 0.1; done"));
    eventually("the task to have written", || owner.scene.sandbox.home().join("began").exists()).await;
    assert_eq!(owner.said("b", &format!("{look}; touch ~/go")).await, "[edited skill planted]");
    owner.scene.ended(&held).await;
}

#[tokio::test]
async fn instructions_that_a_task_leaves_deeper_in_its_room_are_set_aside() {
    let owner = Owner::with(&[("sub/.claude/skills/s/SKILL.md", "owner")], "--isolation folder").await;
    owner.task("a", "mkdir -p new/.claude/skills; echo 1 | tee new/CLAUDE.md sub/.claude/skills/s/SKILL.md").await;

    let found = owner.said("a", "ls new; ls new/.claude; cat sub/.claude/skills/s/*").await;

    assert_eq!(found, "[CLAUDE.md.set-aside skills.set-aside owner]");
}

#[tokio::test]
async fn the_owners_edit_during_a_task_stays_where_the_agent_keeps_tasks_from_making_one() {
    let owner = Owner::with(&[("CLAUDE.md", "one"), ("sub/CLAUDE.md", "one")], "").await;
    let held = owner.send("a", "touch ~/began; until [ -e ~/go ]; do sleep 0.1; done");
    eventually("the task to begin", || owner.scene.sandbox.home().join("began").exists()).await;

    ["CLAUDE.md", "sub/CLAUDE.md"].into_iter().for_each(|name| write(&owner.path(name), "two\n"));
    write(&owner.scene.sandbox.home().join("go"), "");

    assert_eq!(owner.scene.ended(&held).await.summary(), "[]");
    assert_eq!(owner.said("b", "cat CLAUDE.md sub/CLAUDE.md").await, "[two two]");
}

#[tokio::test]
async fn a_mapping_without_a_mode_stays_shared_and_is_told_of_the_strongest_that_works() {
    let scene = Scene::paired().await;
    let set = format!("executor set codex --cwd {}", scene.sandbox.workspace().display());
    let broken = scene.sandbox.script("broken/bwrap", "exit 1").await;
    let without_sandbox = scene.sandbox.clone().with_path(broken.parent().unwrap());

    scene.run(&set).await.ok().says("--isolation sandbox");
    scene.run("executor show").await.ok().says("--isolation sandbox");
    assert_eq!(scene.run("executor show --json").await.json()["isolation"], "shared");
    if cfg!(target_os = "linux") {
        without_sandbox.run(set.split(' ')).await.ok().says("--isolation folder");
    }
    assert!(!scene.run(&format!("{set} --isolation shared")).await.ok().stderr.contains("--isolation"));
}

#[tokio::test]
async fn settings_that_cannot_be_read_are_named_since_their_deny_rules_are_lost() {
    let rules = r#"{"permissions": {"deny": ["Read(./私密/**)"]}}"#;
    let owner = Owner::with(&[(".claude/settings.json", rules)], "").await;
    assert!(!owner.scene.run("executor show").await.ok().says("Read(./私密/**)").stderr.contains("cannot be read"));

    write(&owner.path(".claude/settings.json"), &format!("```json\n{rules}\n```"));

    owner.scene.run("executor show").await.ok().says("settings.json cannot be read");
}
