use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::{ModelFault, Sandbox, ScriptedModel};
use serde_json::json;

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
