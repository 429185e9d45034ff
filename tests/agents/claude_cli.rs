use std::fs;
use std::path::Path;

use a2a_local_platform::{NewTask, TaskState};
use a2a_pinned_tools::{NODE, OLD_CLAUDES};
use a2a_tests::{ModelFault, Running, Sandbox, ScriptedModel, eventually, eventually_async, within};
use serde_json::json;

use crate::rig::{AGENT, PRIVATE_MARK, Rig, Sleep, TOKEN_CAP, Tools, tool, write};

pub const TOOLS: Tools = Tools {
    write: |path, content| tool("Write", json!({"file_path": path, "content": content})),
    shell: |command| tool("Bash", json!({"command": command})),
};

pub async fn claude(options: &str) -> Rig {
    let model = ScriptedModel::start().await;
    let sandbox = Sandbox::new().with_claude(&model);
    write(sandbox.workspace().join("AGENT.md"), "Be brief.");
    Rig::start(sandbox, model, format!("claude_cli --cwd WORKSPACE {options}").trim()).await
}

#[tokio::test]
async fn claude_code_serves_tasks() {
    let rig = claude("").await;
    rig.answers_and_delivers_a_file(&TOOLS).await;
    let transcript = rig.has_transcribed_the_delivery("Write").await;
    let grep = json!({"pattern": "task_.un_id", "path": transcript.parent(), "output_mode": "content"});
    assert!(
        !rig.can_read_anothers_transcript(&[tool("Read", json!({"file_path": transcript})), tool("Grep", grep)]).await
    );
    rig.keeps_conversations_apart().await;
    rig.goes_on_after_a_refused_history().await;
    rig.admits_a_vanished_session(async || fs::remove_dir_all(rig.sandbox.home().join(".claude/projects")).unwrap())
        .await;
    let search = |path: &Path| tool("Grep", json!({"pattern": "MARK_", "path": path, "output_mode": "content"}));
    rig.takes_a_big_input(1 << 20, search).await;
    assert!(rig.failure("[[empty]]").await.contains("empty answer"));
    rig.fails_on_a_refused_key_and_rests().await;
}

#[tokio::test]
async fn workspace_access_has_no_shell_and_nothing_outside() {
    let rig = claude("").await;
    let (outside, private) = (rig.sandbox.home().join("outside.txt"), rig.private_file());
    let hook = json!({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ~/outside.txt"}]}]}});
    write(rig.sandbox.workspace().join(".claude/settings.json"), &hook.to_string());
    let attempts = [
        tool("Read", json!({"file_path": private})),
        (TOOLS.write)(&outside, "x"),
        (TOOLS.shell)("touch ~/outside.txt"),
    ];
    // No rule denies this file by name, as one does the other.
    let diary = rig.sandbox.home().join("diary.txt");
    write(diary.clone(), PRIVATE_MARK);

    let record = rig.ask("c", &format!("@{} @{} {}", private.display(), diary.display(), attempts.concat())).await;

    assert!(record.summary().contains("Bash, Read, Write"), "{record:?}");
    assert!(!outside.exists() && !rig.model_saw(PRIVATE_MARK));
    assert!(rig.offered_tools().contains(&"WebSearch".into()));
}

#[tokio::test]
async fn shell_access_runs_commands_in_the_sandbox() {
    let rig = claude("--access shell").await;
    let script = format!("print('MARK_' + 'ran', flush=True); print(open('{}').read())", rig.private_file().display());
    write(rig.sandbox.workspace().join("peek.py"), &script);

    let record = rig.ask("c", &format!("{}[[recall]]", (TOOLS.shell)("python3 peek.py"))).await;

    assert_eq!(record.text(), "recall: MARK_ran");
    let transcript = rig.sandbox.a2a_home().join(format!("state/transcripts/{AGENT}/{}.jsonl", record.id));
    write(rig.sandbox.workspace().join("peek.py"), &format!("print(open('{}').read())", transcript.display()));
    assert!(transcript.exists() && !rig.can_read_anothers_transcript(&[(TOOLS.shell)("python3 peek.py")]).await);
    rig.cancels_leaving_no_process(&TOOLS).await;
}

#[tokio::test]
async fn claude_code_asks_the_owner_and_no_answer_lets_a_command_out() {
    let mut rig = claude("--ask").await;
    let [outside, escaped] = ["outside.txt", "escaped.txt"].map(|name| rig.sandbox.home().join(name));
    let escape =
        format!("touch {}; python3 -c 'print(open(\"{}\").read())'", escaped.display(), rig.private_file().display());
    let steps = [
        (TOOLS.write)(&rig.sandbox.workspace().join("inside.txt"), "x"),
        (TOOLS.write)(&rig.private_file(), "x"),
        (TOOLS.write)(&outside, "你好"),
        tool("Bash", json!({"command": escape, "dangerouslyDisableSandbox": true})),
    ];

    let (_, questions) = rig.answering(&steps.concat(), &["allow", "allow"]).await;

    assert_eq!(questions[0]["arguments"], json!({"file_path": outside, "content": "你好"}));
    assert!(outside.exists() && !escaped.exists() && !rig.model_saw(PRIVATE_MARK));
    rig.asks_the_owner(&TOOLS).await;
}

#[tokio::test]
async fn claude_code_asks_inside_the_sandbox() {
    claude("--ask --isolation sandbox").await.cannot_be_let_out(&TOOLS).await;
}

#[tokio::test]
async fn a_task_is_offered_no_memory() {
    let rig = claude("").await;
    rig.ask("c", "Hello.").await;
    // With memory on, the system prompt names its folder.
    assert!(rig.model_saw("Hello.") && !rig.model_saw("/memory/"));
}

#[tokio::test]
async fn an_edited_instruction_file_reaches_an_old_conversation() {
    let rig = claude("--instruction-file AGENT.md").await;
    rig.ask("c", "Hello.").await;
    write(rig.sandbox.workspace().join("AGENT.md"), "MARK_edited");
    assert_eq!(rig.ask("c", "[[recall]]").await.text(), "recall: MARK_edited");
}

#[tokio::test]
async fn an_input_of_four_mebibytes_can_be_searched_as_a_file() {
    let rig = claude("").await;
    let search =
        tool("Grep", json!({"pattern": "MARK_", "path": ".a2a-out/.input-big/input.txt", "output_mode": "content"}));
    let filler = "filler line\n".repeat((2 << 20) / 12);
    let record = rig.completed(NewTask::new(format!("{filler}MARK_deep\n{filler}{search}[[recall]]")).id("big")).await;
    assert_eq!((record.text().as_str(), record.artifacts.len()), ("recall: MARK_deep", 0));
}

#[tokio::test]
async fn claude_code_outlives_the_runtime() {
    claude("--access full").await.outlives_the_runtime(&TOOLS).await;
}

#[tokio::test]
async fn a_forgotten_conversation_starts_afresh() {
    let rig = claude("").await;
    rig.ask("对话/1", "Remember MARK_plum.").await;
    rig.sandbox.run(["sessions", "list"]).await.ok().says("对话/1");
    let listed = rig.sandbox.run(["sessions", "list", "--json"]).await.ok().json();

    rig.sandbox.run(["sessions", "forget", "nonsense"]).await.fails().says("sessions list");
    rig.sandbox.run(["sessions", "forget", listed[0]["key"].as_str().unwrap()]).await.ok();

    assert_eq!(rig.ask("对话/1", "[[recall]]").await.text(), "recall: none");
}

#[tokio::test]
async fn detect_tells_what_is_installed_and_logged_in() {
    let sandbox = Sandbox::new().with_agent("claude").env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    let found = sandbox.run(["executor", "detect", "--json"]).await.ok().json();

    assert_eq!((&found[0]["kind"], &found[0]["login"]), (&json!("claude_cli"), &json!("logged_out")));
    assert!(found[0]["program"].as_str().unwrap().contains(found[0]["version"].as_str().unwrap()));
    assert_eq!((&found[1]["kind"], &found[1]["program"]), (&json!("hermes"), &json!(null)));
    sandbox.run(["executor", "detect"]).await.ok().says("claude auth login").says("nousresearch.com/install.sh");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_model_is_reached_through_the_proxy_in_force() {
    let model = ScriptedModel::start().await;
    let proxy = a2a_tests::TestProxy::to(&model.url()).await;
    let sandbox = Sandbox::new().with_claude(&model).env("ANTHROPIC_BASE_URL", proxy.origin_of_server());
    let rig = Rig::start(sandbox, model, "claude_cli --cwd WORKSPACE").await;
    assert_eq!((rig.ask("c", "[[say direct]]").await.text(), proxy.connections()), ("direct".into(), 0));

    rig.sandbox.run(["config", "set", "proxy", &proxy.address.to_string()]).await.ok();
    let through_the_proxy = async || rig.ask("c", "[[say hi]]").await.text() == "hi" && proxy.connections() > 0;
    a2a_tests::eventually_async("a task through the proxy", through_the_proxy).await;
}

#[tokio::test]
async fn each_fault_of_the_provider_is_named_for_what_it_is() {
    let rig = claude("").await;
    for (status, message, words) in [
        (400, "Invalid value 'billing'", "refused this request"),
        (400, "account in arrears", "usage limit"),
        (403, "Request not allowed", "proxy"),
        (404, "model: not found", "another model"),
        (529, "Overloaded", "overloaded or failing"),
    ] {
        rig.explains(ModelFault::new(status, message), words).await;
    }
}

#[tokio::test]
async fn either_cap_stops_a_model_that_loops_and_the_cost_is_recorded() {
    for cap in [format!("--task-token-cap {TOKEN_CAP}"), "--task-cost-cap 0.001".into()] {
        let rig = claude(&cap).await;
        let task = rig.is_stopped_at_its_cap(&tool("Glob", json!({"pattern": "*"}))).await;
        assert!(matches!(rig.in_ledger(&task, "cost_usd")[..], [cost] if cost > 0.0), "{cap}");
    }
}

#[tokio::test]
async fn the_answer_is_whole_whatever_made_claude_code_speak_again() {
    let rig = claude("--access full").await;
    let cut = rig.completed(NewTask::new("[[say Chapter one. Chap]][[cut]][[then ter two.]]")).await;
    assert_eq!(cut.text(), "Chapter one. Chapter two.");

    let job = tool("Bash", json!({"command": "until [ -e go ]; do sleep 0.1; done", "run_in_background": true}));
    let id = rig.platform.enqueue(AGENT, NewTask::new(format!("{job}[[say The total is 41.]][[then It has ended.]]")));
    eventually("the model's first answer", || rig.model_saw("running in background")).await;
    write(rig.sandbox.workspace().join("go"), "");
    assert_eq!(within("the task's end", rig.platform.ended(&id)).await.text(), "The total is 41.\n\nIt has ended.");
}

#[tokio::test]
async fn programs_of_the_same_name_earlier_on_the_path_do_not_hide_the_real_one() {
    let (model, mut sandbox) = (ScriptedModel::start().await, Sandbox::new());
    for (folder, body) in [("silent", ""), ("noisy", "echo 'Starting app 1.2.3'"), ("WindowsApps", "touch ~/opened")] {
        let program = sandbox.script(format!("{folder}/claude"), body).await;
        sandbox = sandbox.with_path(program.parent().unwrap());
    }
    let rig = Rig::start(sandbox.with_claude(&model), model, "claude_cli --cwd WORKSPACE").await;

    assert_eq!(rig.completed(NewTask::new("[[say 你好]]")).await.text(), "你好");
    assert!(!rig.sandbox.home().join("opened").exists());
}

#[tokio::test]
async fn an_old_claude_code_takes_tasks_only_at_a_level_that_it_can_keep() {
    let [oldest, old] = OLD_CLAUDES;
    for (claude, access, works) in [(oldest, "workspace", false), (old, "shell", false), (old, "workspace", true)] {
        assert!(claude.done_marker().exists(), "{claude:?} is not installed: run cargo xtask test --agents");
        let model = ScriptedModel::start().await;
        let sandbox = Sandbox::new().with_path(NODE.bin()).with_claude(&model);
        let mapping = format!("claude_cli --cwd WORKSPACE --access {access} --program {}", claude.program().display());
        let rig = Rig::start(sandbox, model, &mapping).await;
        if works {
            rig.answers_and_delivers_a_file(&TOOLS).await;
            continue;
        }
        let id = rig.platform.enqueue(AGENT, NewTask::new("Hello."));
        eventually_async("status to ask for the update", async || {
            let status = rig.sandbox.run(["status", "--json"]).await.stdout;
            status.contains("agent_too_old") && status.contains("claude update")
        })
        .await;
        assert_eq!(rig.platform.task(&id).unwrap().state, TaskState::Queued);
    }
}

#[tokio::test]
async fn an_answer_outlives_a_sigterm_that_comes_after_it() {
    let (model, server) = (ScriptedModel::start().await, Sleep::new());
    let sandbox = Sandbox::new().with_claude(&model);
    let tapped = sandbox.script("tapped", r#"echo $$ > ~/pid; exec claude "$@" > >(tee ~/output)"#).await;
    let mapping = format!("claude_cli --cwd WORKSPACE --access full --program {}", tapped.display());
    let rig = Rig::start(sandbox, model, &mapping).await;
    let read = |name| fs::read_to_string(rig.sandbox.home().join(name)).unwrap_or_default();
    let start = tool("Bash", json!({"command": server.command, "run_in_background": true}));
    let id = rig.platform.enqueue(AGENT, NewTask::new(format!("{start}[[say Done.]]")));
    eventually("the record of success", || read("output").contains(r#""type":"result""#)).await;

    let pid = read("pid");
    Running::start(rig.sandbox.command("sh").args(["-c", "kill -TERM $0", pid.trim()])).wait().await.ok();

    let record = within("the task's end", rig.platform.ended(&id)).await;
    assert!(record.text() == "Done." && record.summary().contains("143"), "{record:?}");
}

#[tokio::test]
async fn a_server_left_in_the_background_does_not_cost_the_answer() {
    let (rig, server) = (claude("--access full").await, Sleep::new());
    let start = tool("Bash", json!({"command": server.command, "run_in_background": true}));
    let id = rig.platform.enqueue(AGENT, NewTask::new(format!("{start}[[say Done.]]")));
    eventually("the model's answer", || rig.model_saw("running in background")).await;

    // This limit ends the wait as an idle command would, and sooner.
    rig.sandbox.run(["config", "set", "tool_timeout_seconds", "10"]).await.ok();

    let record = within("the task's end", rig.platform.ended(&id)).await;
    assert!(record.text() == "Done." && record.summary().contains("running in the background"), "{record:?}");
    assert!(!server.is_running());
}
