use std::fs;
use std::path::Path;

use a2a_local_platform::NewTask;
use a2a_tests::{ModelFault, Sandbox, ScriptedModel};
use serde_json::{Value, json};

use crate::input::{images, with_files};
use crate::rig::{PRIVATE_MARK, Rig, TOKEN_CAP, Tools, tool, write};

pub const TOOLS: Tools =
    Tools { write: |path, content| shell(&format!("printf {content} > {}", path.display())), shell };

pub fn shell(command: &str) -> String {
    tool("exec_command", json!({"cmd": command, "yield_time_ms": 600_000}))
}

pub async fn codex(options: &str) -> Rig {
    let (model, sandbox) =
        (ScriptedModel::start().await, Sandbox::new().with_agent("codex").env("SCRIPTED_KEY", "dummy"));
    // The user's own setting must not widen a task's access.
    let config = format!(
        r#"sandbox_mode = "danger-full-access"
        model = "scripted"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics = {{ enabled = false }}
        features = {{ plugins = false }}
        [model_providers.scripted]
        name = "scripted"
        base_url = "{}/v1"
        env_key = "SCRIPTED_KEY"
        wire_api = "responses"
        stream_max_retries = 0
        "#,
        model.url()
    );
    write(sandbox.home().join(".codex/config.toml"), &config);
    Rig::start(sandbox, model, format!("codex --cwd WORKSPACE {options}").trim()).await
}

#[tokio::test]
async fn codex_serves_tasks() {
    let mut rig = codex(&format!("--access shell --task-token-cap {TOKEN_CAP}")).await;
    rig.answers_and_delivers_a_file(&TOOLS).await;
    let transcript = rig.has_transcribed_the_delivery("exec_command").await;
    assert!(!rig.can_read_anothers_transcript(&[shell(&format!("cat {}", transcript.display()))]).await);
    rig.keeps_conversations_apart().await;
    rig.goes_on_after_a_refused_history().await;
    rig.is_stopped_at_its_cap(&shell("true")).await;
    rig.explains(ModelFault::new(400, "Invalid value 'billing'"), "refused this request").await;
    rig.explains(ModelFault::new(403, "Request not allowed"), "proxy").await;

    let peek = shell(&format!("echo MARK_$((6*7)); cat {} ~/.codex/sessions/*/*/*/*", rig.private_file().display()));
    assert_eq!(rig.ask("c", &format!("{peek}[[recall]]")).await.text(), "recall: MARK_42");
    assert!(!rig.model_saw(PRIVATE_MARK));

    rig.admits_a_vanished_session(async || fs::remove_dir_all(rig.sandbox.home().join(".codex/sessions")).unwrap())
        .await;
    rig.takes_a_big_input(900_000, |path| shell(&format!("grep ^MARK_ {}", path.display()))).await;
    rig.outlives_the_runtime(&TOOLS).await;
    rig.cancels_leaving_no_process(&TOOLS).await;
    rig.fails_on_a_refused_key_and_rests().await;
}

#[tokio::test]
async fn codex_asks_the_owner() {
    codex("--ask").await.asks_the_owner(&TOOLS).await;
}

#[tokio::test]
async fn codex_asks_inside_the_sandbox() {
    codex("--ask --isolation sandbox").await.cannot_be_let_out(&TOOLS).await;
}

#[tokio::test]
async fn codex_serves_tasks_as_a_server_too() {
    let rig = codex(&format!("--access shell --ask --task-token-cap {TOKEN_CAP}")).await;
    rig.answers_and_delivers_a_file(&TOOLS).await;
    let transcript = rig.has_transcribed_the_delivery("exec_command").await;
    assert!(!rig.can_read_anothers_transcript(&[shell(&format!("cat {}", transcript.display()))]).await);
    rig.keeps_conversations_apart().await;
    rig.goes_on_after_a_refused_history().await;
    rig.is_stopped_at_its_cap(&shell("true")).await;
    rig.admits_a_vanished_session(async || fs::remove_dir_all(rig.sandbox.home().join(".codex/sessions")).unwrap())
        .await;
    rig.cancels_leaving_no_process(&TOOLS).await;
    rig.fails_on_a_refused_key_and_rests().await;
}

#[tokio::test]
async fn no_answer_lets_a_command_out_of_codexs_sandbox_and_a_patch_outside_is_asked_about() {
    // The thread begins with no limits, and with a model that calls its tools from a script.
    let mut rig = codex("--access full --model gpt-6-sol").await;
    rig.ask("asks", "Remember MARK_kiwi.").await;
    let workspace = rig.sandbox.workspace();
    let set = ["executor", "set", "codex", "--cwd", workspace.to_str().unwrap(), "--model", "gpt-6-sol", "--ask"];
    rig.sandbox.run(set.into_iter().chain(["--arg", "--oss"])).await.fails().says("no extra arguments");
    rig.sandbox.run(set).await.ok();
    rig.runtime.kill().wait().await;
    rig.runtime = rig.sandbox.spawn(["start"]);
    // Codex may write in the temporary folder, where the test's own lie.
    let elsewhere = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let [escaped, patched, linked] = ["escaped", "patched", "linked"].map(|name| elsewhere.path().join(name));
    std::os::unix::fs::symlink(elsewhere.path(), workspace.join("link")).unwrap();
    let call = |name: &str, input: Value| tool("exec", format!("text(await tools.{name}({input}))").into());
    let patch = |path: &Path| {
        call("apply_patch", format!("*** Begin Patch\n*** Add File: {}\n+你好\n*** End Patch", path.display()).into())
    };
    let diary = elsewhere.path().join("diary");
    write(diary.clone(), "MARK_diary");
    let escape = format!("touch ran {}; cat {} {}", escaped.display(), diary.display(), rig.private_file().display());
    let steps = [
        patch(&workspace.join("inside")),
        patch(&rig.private_file()),
        patch(&patched),
        patch(&workspace.join("link/linked")),
        call("exec_command", json!({"cmd": escape, "sandbox_permissions": "require_escalated"})),
    ];

    let (record, questions) = rig.answering(&(steps.concat() + "[[recall]]"), &["allow", "deny", "allow"]).await;

    assert_eq!(
        (record.text().as_str(), &questions[0]["arguments"]["changes"][0]["diff"]),
        ("recall: MARK_kiwi", &json!("你好\n"))
    );
    let files = [workspace.join("inside"), workspace.join("ran"), patched, linked, escaped];
    assert_eq!(files.map(|file| file.exists()), [true, true, true, false, false]);
    assert_eq!(fs::read_to_string(rig.private_file()).unwrap(), PRIVATE_MARK);
}

#[tokio::test]
async fn workspace_access_leaves_codex_its_patch_tool_and_no_shell() {
    let rig = codex("--model gpt-5.5").await;
    assert_eq!(rig.ask("c", "[[say 你好]]").await.text(), "你好");
    let offered = rig.offered_tools();
    assert!(offered.contains(&"apply_patch".into()) && offered.contains(&"web_search".into()), "{offered:?}");
    assert!(!offered.iter().any(|name| name.contains("exec") || name.contains("shell")), "{offered:?}");
}

#[tokio::test]
async fn codex_without_a_shell_is_shown_what_it_cannot_open() {
    let rig = codex("--model gpt-5.5").await;
    let look = tool("view_image", json!({"path": rig.input_folder("files").join("files/a.png")}));
    assert_eq!(rig.completed(with_files(&format!("{look}[[recall]]")).id("files")).await.text(), "recall: MARK_inside");
    assert_eq!(images(&rig), 1);

    let copy = rig.sandbox.transcript("files").await[0]["files"][0]["path"].clone();
    assert!(std::path::Path::new(copy.as_str().unwrap()).exists());
    let peek = rig.ask("peek", &tool("view_image", json!({"path": copy}))).await;
    assert_eq!((images(&rig), rig.results(&peek.id).await.len()), (0, 1));

    let half = "长文 ".repeat(20_000);
    let long = NewTask::new(format!("{half}MARK_middle {half}[[recall]]"));
    assert_eq!(rig.completed(long).await.text(), "recall: MARK_middle");
}
