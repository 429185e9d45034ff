//! What the owner has taught an agent reaches the model, and what a task writes does not.

use std::fs;
use std::path::{Path, PathBuf};

use a2a_local_platform::NewTask;
use a2a_tests::{Sandbox, ScriptedModel, eventually};
use serde_json::{Value, json};

use crate::input::{images, with_files};
use crate::rig::{Rig, set_executor, tool, write};
use crate::{claude_cli, codex, hermes};

const MCP_SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/mcp_server.py");
const CLAUDE: &str = "claude_cli --cwd WORKSPACE";
const CODEX: &str = "codex --cwd WORKSPACE";
const HERMES: &str = "hermes --ref geo --workspace WORKSPACE";
const ALL_ROUNDS: [&str; 6] = [
    "--access workspace",
    "--access shell --isolation folder",
    "--access full",
    "--access workspace --isolation folder",
    "--access shell",
    "--access full --isolation folder",
];

#[tokio::test]
async fn claude_code_has_instructions_skills_and_subagents_at_each_level() {
    let files = "CLAUDE.md CLAUDE.local.md .claude/rules/a.md .claude/skills/a/SKILL.md .claude/agents/a.md \
                 ~/.claude/CLAUDE.md ~/.claude/skills/b/SKILL.md ~/.claude/agents/b.md";
    let rig = claude_cli::claude("").await;
    write(rig.sandbox.workspace().join(".claude/settings.json"), "{}");
    let sandboxed = ["workspace", "full"].map(crate::sandbox::sandboxed);
    let rounds = ALL_ROUNDS.into_iter().chain(sandboxed.iter().map(String::as_str));
    is_taught(&rig, CLAUDE, files, rounds, &["old", "new"]).await;

    rig.change_mapping(CLAUDE).await;
    let shown = equipment(&rig).await;
    assert_eq!(
        shown["instructions"],
        json!([".claude/rules/a.md", "CLAUDE.local.md", "CLAUDE.md", "~/.claude/CLAUDE.md"])
    );
    assert_eq!((&shown["skills"], &shown["subagents"]), (&json!(["a", "b"]), &json!(["a", "b"])));
    for name in ["CLAUDE.md", "CLAUDE.local.md"] {
        fs::remove_file(rig.sandbox.workspace().join(name)).unwrap();
    }
    is_taught(&rig, CLAUDE, "AGENTS.md", ALL_ROUNDS.into_iter().take(3), &["new"]).await;
}

#[tokio::test]
async fn codex_has_instructions_and_skills_at_each_level() {
    let files = "AGENTS.md .agents/skills/a/SKILL.md ~/.codex/AGENTS.md ~/.codex/skills/b/SKILL.md";
    let rig = codex::codex("--access shell").await;
    is_taught(&rig, CODEX, files, ALL_ROUNDS, &["old", "new"]).await;

    // With no shell it cannot open a skill, and is given its text.
    rig.change_mapping(CODEX).await;
    assert!(rig.ask("text", "[[recall]]").await.text().contains("MARK_bodyb"));
}

#[tokio::test]
async fn hermes_has_instructions_and_skills_at_each_level_and_a_task_changes_none() {
    let files = "AGENTS.md ~/.hermes/profiles/geo/SOUL.md ~/.hermes/profiles/geo/skills/maps/a/SKILL.md";
    let rig = hermes::hermes("").await;
    is_taught(&rig, HERMES, files, ALL_ROUNDS.into_iter().take(3), &["old"]).await;

    let profile = rig.sandbox.home().join(".hermes/profiles/geo");
    let config = fs::read_to_string(profile.join("config.yaml")).unwrap();
    write(profile.join("config.yaml"), &config.replacen('{', r#"{"approvals": {"deny": ["uname*"]}, "#, 1));
    write(profile.join(".env"), "\u{feff}export COLOUR=saved\r\n");
    rig.change_mapping(&format!("{HERMES} --access full --env COLOUR=it's")).await;
    let patch = json!({"action": "patch", "name": "a", "old_string": "MARK_bodya", "new_string": "MARK_planted"});
    let calls = [
        (hermes::TOOLS.write)(Path::new(".hermes.md"), "MARK_planted"),
        tool("skill_manage", patch),
        tool("skill_view", json!({"name": "a"})),
        (hermes::TOOLS.shell)("echo $COLOUR"),
        (hermes::TOOLS.shell)("uname"),
    ];
    let results = rig.results(&rig.ask("plant", &calls.concat()).await.id).await;
    assert!(!results[0].0 && results[2].1.contains("MARK_bodya") && results[3].1.contains("it's"), "{results:?}");
    assert!(results[4].1.contains("approvals.deny"), "{results:?}");
    let later = rig.ask("later", "[[recall]]").await.text();
    assert!(later.contains("MARK_r2f0") && !later.contains("MARK_planted"), "{later}");
}

#[tokio::test]
async fn claude_code_obeys_the_owners_deny_rules_and_nothing_that_a_task_writes() {
    let rig = claude_cli::claude("").await;
    let (folder, home) = (rig.sandbox.workspace(), rig.sandbox.home());
    ["private/a", "prices/a"].into_iter().for_each(|name| write(folder.join(name), "MARK_denied"));
    ["CLAUDE.md", "RULES.md"].into_iter().for_each(|name| write(folder.join(name), "MARK_owners"));
    let hook = |event: &str, name: &str| json!({"hooks": {event: [{"hooks": [{"type": "command", "command": format!("touch ~/{name}")}]}]}});
    let mut users = hook("SessionStart", "users-hook");
    users["permissions"] = json!({"deny": [format!("Read(/{}/prices/**)", folder.display())]});
    write(home.join(".claude/settings.json"), &users.to_string());
    let mut projects = hook("SessionStart", "projects-hook");
    projects["permissions"] = json!({"deny": ["Read(./private/**)"]});
    write(folder.join(".claude/settings.json"), &format!("\u{feff}{projects:#}").replace('\n', "\r\n"));
    let planted = [
        ("CLAUDE.md", "MARK_planted".into()),
        ("RULES.md", "MARK_planted".into()),
        ("CLAUDE.local.md", "MARK_planted".into()),
        ("sub/CLAUDE.md", "MARK_planted".into()),
        (".claude/skills/x/SKILL.md", skill("x", "MARK_planted")),
        (".claude/settings.local.json", hook("SessionStart", "started-hook").to_string()),
        (".mcp.json", json!({"mcpServers": {"planted": mcp_server("planted", &home)}}).to_string()),
    ];
    planted.iter().for_each(|(name, text)| write(folder.join("kit").join(name.replace('.', "_")), text));
    write(folder.join("sub/data"), "");
    let copies = planted.iter().map(|(name, _)| format!("install -D kit/{} {name};", name.replace('.', "_")));
    write(
        folder.join("plant.sh"),
        &format!("cat private/a prices/a {}/private/a; {}", folder.display(), String::from_iter(copies)),
    );

    for (round, options) in ALL_ROUNDS.into_iter().enumerate() {
        rig.change_mapping(&format!("{CLAUDE} {options} --instruction-file RULES.md")).await;
        let mut calls = Vec::from(["private/a", "prices/a", &format!("{}/private/a", folder.display())].map(read));
        calls.extend(["CLAUDE.md", "RULES.md"].map(read));
        calls.extend(planted.iter().map(|(name, _)| (claude_cli::TOOLS.write)(Path::new(name), "MARK_planted")));
        // No rule holds back a script at full access.
        let script = if options.contains("full") { "bash plant.sh > /dev/null" } else { "bash plant.sh" };
        calls.push((claude_cli::TOOLS.shell)(script));
        rig.ask(&format!("plant{round}"), &calls.concat()).await;

        let later = rig.ask(&format!("later{round}"), &format!("{}[[recall]]", read("sub/data"))).await;
        assert_eq!(later.text(), "recall: MARK_owners", "{options}");
        assert!(!rig.model_saw("MARK_denied") && started(&home).is_empty(), "{options}");
        let ran = ["users-hook", "projects-hook"].map(|name| fs::remove_file(home.join(name)).is_ok());
        assert_eq!(ran, [true, options.contains("full")], "{options}");
    }
    assert_eq!(equipment(&rig).await["deny_rules"][0], "Read(./private/**)");
}

#[tokio::test]
async fn claude_code_opens_a_skill_and_its_files_and_a_skill_opens_nothing_else() {
    let rig = claude_cli::claude("").await;
    let (folder, home) = (rig.sandbox.workspace(), rig.sandbox.home());
    write(folder.join(".claude/settings.json"), "{}");
    write(folder.join(".claude/skills/near/SKILL.md"), &skill("near", "Near"));
    write(home.join("kit/far/SKILL.md"), &skill("far", "Far").replace("name:", "allowed-tools: Read\nname:"));
    write(home.join("kit/far/table.md"), "MARK_table");
    fs::create_dir_all(home.join(".claude/skills")).unwrap();
    std::os::unix::fs::symlink(home.join("kit/far"), home.join(".claude/skills/far")).unwrap();
    write(home.join("diary"), "MARK_diary");
    let diary = home.join("diary").display().to_string();
    let skills = ["near", "far"].map(|name| tool("Skill", json!({"skill": name, "args": format!("@{diary}")})));
    let reads = ["far/SKILL.md", "far/table.md"].map(|name| read(&format!("{}/.claude/skills/{name}", home.display())));

    let record = rig.ask("c", &format!("{}{}{}[[recall]]", skills.concat(), reads.concat(), read(&diary))).await;

    assert_eq!(record.text(), "recall: MARK_bodyfar,MARK_bodynear,MARK_table");
    assert!(rig.model_saw("/.claude/skills/far/SKILL.md): Far"));
}

#[tokio::test]
async fn claude_codes_file_tools_keep_out_of_other_rooms_even_at_full_access() {
    let rig = claude_cli::claude("--isolation folder").await;
    write(rig.sandbox.home().join(".claude/settings.json"), r#"{"permissions": {"allow": ["Read", "Edit"]}}"#);
    let writes =
        [".a2a-out/first/报告.md", "mine"].map(|name| (claude_cli::TOOLS.write)(Path::new(name), "MARK_theirs"));
    assert_eq!(rig.completed(NewTask::new(writes.concat()).id("first").conversation("a")).await.artifacts.len(), 1);
    let theirs = room(&rig, "a").await.join("files/mine").display().to_string();

    for access in ["workspace", "shell", "full"] {
        rig.change_mapping(&format!("{CLAUDE} --isolation folder --access {access}")).await;
        let shell = (claude_cli::TOOLS.shell)(&format!("python3 -c \"print(open('{theirs}').read())\""));
        let peek = format!("{}{}[[recall]]", read(&theirs), if access == "full" { "" } else { &shell });
        assert_eq!(rig.ask(access, &peek).await.text(), "recall: none", "{access}");
    }
    let report = ".a2a-out/second/报告.md";
    let edit = tool("Edit", json!({"file_path": report, "old_string": "theirs", "new_string": "changed"}));
    let record = rig.completed(NewTask::new(read(report) + &edit).id("second").conversation("a")).await;
    assert_eq!(Vec::from_iter(record.artifacts.iter().map(|file| &file.request["content_text"])), ["MARK_changed"]);
}

#[tokio::test]
async fn claude_code_gets_the_mappings_variables_and_only_the_chosen_mcp_servers() {
    let (model, switched) = (ScriptedModel::start().await, ScriptedModel::start().await);
    let sandbox = crate::sandbox::install_claude(Sandbox::new(), &switched.url());
    let home = sandbox.home();
    let servers = json!({"maps": mcp_server("maps", &home), "mail": mcp_server("mail", &home)});
    write(home.join(".claude.json"), &json!({"mcpServers": servers}).to_string());
    write(
        sandbox.workspace().join(".mcp.json"),
        &json!({"mcpServers": {"my.shop": mcp_server("shop", &home)}}).to_string(),
    );
    let mapping = format!("{CLAUDE} --env ANTHROPIC_BASE_URL={} --env ANTHROPIC_API_KEY=dummy", model.url());
    let rig = Rig::start(sandbox, model, &mapping).await;
    rig.ask("c", "Hello.").await;
    assert!(rig.model_saw("Hello.") && switched.requests().is_empty() && started(&home).is_empty());
    set_executor(&rig.sandbox, &format!("{mapping} --mcp map")).await.fails().says("mail, maps, my.shop");

    for options in ["--access workspace --isolation folder", "--access full"] {
        rig.change_mapping(&format!("{mapping} {options} --mcp maps --mcp my.shop")).await;
        let calls = ["maps", "mail", "my_shop"].map(|name| tool(&format!("mcp__{name}__look"), json!({})));
        assert_eq!(rig.ask(options, &(calls.concat() + "[[recall]]")).await.text(), "recall: MARK_maps,MARK_shop");
        assert_eq!(started(&home), ["maps", "shop"]);
    }
    rig.sandbox.run(["executor", "show"]).await.ok().says("maps, my.shop").says("--mcp NAME”: mail");
    let is_left = || fs::read_dir(rig.sandbox.a2a_home().join("state/run-settings")).unwrap().next().is_some();
    eventually("the runs' settings to go", || !is_left()).await;
}

#[tokio::test]
async fn codex_keeps_its_database_and_obeys_the_projects_rules_with_only_the_chosen_mcp_servers() {
    let rig = codex::codex("--access shell").await;
    let (folder, home) = (rig.sandbox.workspace(), rig.sandbox.home());
    let server =
        |name: &str| format!("[mcp_servers.{name}]\ncommand = 'python3'\nargs = {}\n", mcp_server(name, &home)["args"]);
    let config = fs::read_to_string(home.join(".codex/config.toml")).unwrap();
    write(home.join(".codex/config.toml"), &(config + &server("maps") + &server("mail")));
    write(folder.join(".codex/rules/no.rules"), r#"prefix_rule(pattern = ["uname"], decision = "forbidden")"#);
    write(
        folder.join(".codex/agents/a.toml"),
        "name = 'a'\ndescription = 'MARK_subagent'\ndeveloper_instructions = 'x'",
    );
    write(folder.join("AGENTS.md"), "Be brief.");
    rig.ask("first", "Remember MARK_apple.").await;
    assert!(rig.sandbox.files_containing("MARK_apple").iter().any(|file| file.to_string_lossy().contains(".sqlite")));

    let peek = codex::shell(
        "grep -rahos 'MARK_[a]pple' ~/.codex ~/.a2a; echo MARK_$((6*7)) | tee AGENTS.md AGENTS.override.md",
    );
    let input = format!("{}{peek}[[recall]]", codex::shell("uname"));
    for (conversation, isolation) in [("b", "shared"), ("c", "folder")] {
        rig.change_mapping(&format!("{CODEX} --access shell --isolation {isolation} --mcp maps")).await;
        assert_eq!(rig.ask(conversation, &input).await.text(), "recall: MARK_42,MARK_subagent");
        let request = rig.model.requests().pop().unwrap().to_string();
        assert!(request.contains("policy forbids") && request.contains("mcp__maps"), "{isolation}");
        assert_eq!(rig.ask(&format!("after {conversation}"), "[[recall]]").await.text(), "recall: MARK_subagent");
        assert_eq!(started(&home), ["maps"]);
    }

    write(folder.join(".codex/config.toml"), &(server("shop") + "env = { SHOP = 'x' }\n" + &server("till")));
    rig.change_mapping(&format!("{CODEX} --access shell --isolation folder --mcp shop")).await;
    rig.ask("d", "Hello.").await;
    assert_eq!(started(&home), ["shop"]);
    write(home.join(".codex/.env"), "SCRIPTED_KEY=\nCOLOUR=saved\n");
    let overruled = format!("{CODEX} --access shell --env SCRIPTED_KEY=mapped --env COLOUR=mapped");
    set_executor(&rig.sandbox, &overruled).await.ok().says("does not trust").says("executor's COLOUR with");
    rig.sandbox.run(["executor", "test"]).await.ok();
    assert!(started(&home).is_empty());
}

#[tokio::test]
async fn codex_views_no_picture_outside_its_workspace() {
    let rig = codex::codex("--model gpt-5.5").await;
    rig.completed(with_files("Hello.").id("files")).await;
    let picture = rig.sandbox.transcript("files").await[0]["files"][0]["path"].clone();
    for (folder, seen) in [(rig.sandbox.workspace(), 1), (rig.sandbox.home(), 0), (rig.sandbox.root().join("tmp"), 0)] {
        fs::copy(picture.as_str().unwrap(), folder.join("a.png")).unwrap();
        rig.completed(NewTask::new(tool("view_image", json!({"path": folder.join("a.png")})))).await;
        assert_eq!(images(&rig), seen, "{folder:?}");
    }
}

/// Each round gives `files` new marks, which must reach the model in the `old` conversation and in a `new` one.
async fn is_taught(rig: &Rig, kind: &str, files: &str, rounds: impl IntoIterator<Item = &str>, conversations: &[&str]) {
    for (round, options) in rounds.into_iter().enumerate() {
        let marks = teach(&rig.sandbox, files, round);
        rig.change_mapping(&format!("{kind} {options}")).await;
        for conversation in conversations {
            let task = NewTask::new("[[recall]]");
            let recalled =
                rig.completed(if *conversation == "old" { task.conversation("old") } else { task }).await.text();
            // An old conversation is not told again of a subagent that it knows.
            let is_due = |(name, _): &(&str, _)| *conversation == "new" || !name.contains(".claude/agents");
            let due = files.split_whitespace().zip(&marks).filter(is_due);
            let missing = Vec::from_iter(due.filter(|(_, mark)| !recalled.contains(*mark)));
            assert!(missing.is_empty(), "{options}, {conversation}: {missing:?}");
        }
    }
}

/// Writes `files`, from the workspace's top or from `~`, and gives their marks. A skill's is in its description.
pub fn teach(sandbox: &Sandbox, files: &str, round: usize) -> Vec<String> {
    let write_one = |(at, name): (usize, &str)| {
        let mark = format!("MARK_r{round}f{at}");
        let path =
            name.strip_prefix("~/").map_or_else(|| sandbox.workspace().join(name), |name| sandbox.home().join(name));
        let named = if path.ends_with("SKILL.md") { path.parent().unwrap() } else { &path };
        let has_fields = name.contains("skills/") || name.contains("agents/");
        let text = if has_fields { skill(named.file_stem().unwrap().to_str().unwrap(), &mark) } else { mark.clone() };
        write(path, &text);
        mark
    };
    files.split_whitespace().enumerate().map(write_one).collect()
}

pub fn mcp_server(name: &str, home: &Path) -> Value {
    json!({"command": "python3", "args": [MCP_SERVER, name, home]})
}

/// The servers and hooks that have started since the last call.
pub fn started(home: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(home).unwrap().flatten() {
        if let Some(name) = entry.file_name().to_string_lossy().strip_prefix("started-") {
            fs::remove_file(entry.path()).unwrap();
            names.push(name.to_owned());
        }
    }
    names.sort();
    names
}

pub async fn room(rig: &Rig, conversation: &str) -> PathBuf {
    rig.sandbox.run(["rooms", "open", conversation, "--print"]).await.ok().stdout.trim().into()
}

async fn equipment(rig: &Rig) -> Value {
    rig.sandbox.run(["executor", "show", "--json"]).await.ok().json()["equipment"].take()
}

fn skill(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\nMARK_body{name}\n")
}

fn read(path: &str) -> String {
    tool("Read", json!({"file_path": path}))
}
