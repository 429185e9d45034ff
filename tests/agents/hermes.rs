use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::{ModelFault, Sandbox, ScriptedModel};
use serde_json::json;

use crate::rig::{Rig, TOKEN_CAP, Tools, tool, write};

pub const TOOLS: Tools = Tools {
    write: |path, content| tool("write_file", json!({"path": path, "content": content})),
    shell: |command| tool("terminal", json!({"command": command})),
};

pub async fn hermes(options: &str) -> Rig {
    let (model, sandbox) = (ScriptedModel::start().await, Sandbox::new().with_agent("hermes"));
    let config = json!({
        "model": {
            "provider": "custom", "default": "scripted", "base_url": format!("{}/v1", model.url()),
            "api_key": "dummy", "context_length": 1_000_000,
        },
        "security": {"tirith_enabled": false, "allow_lazy_installs": false},
        "model_catalog": {"enabled": false},
    });
    let profile = sandbox.home().join(".hermes/profiles/geo");
    write(profile.join("config.yaml"), &config.to_string());
    write(profile.join("SOUL.md"), "You are a cartographer.");
    write(profile.join("memories/MEMORY.md"), "Someone else's order number.");
    Rig::start(sandbox, model, format!("hermes --ref geo --workspace WORKSPACE {options}").trim()).await
}

#[tokio::test]
async fn hermes_serves_tasks() {
    let rig = hermes("").await;
    rig.answers_and_delivers_a_file(&TOOLS).await;
    let transcript = rig.has_transcribed_the_delivery("write_file").await;
    // As the docs warn: nothing but our sandbox limits what Hermes reads.
    assert!(rig.can_read_anothers_transcript(&[tool("read_file", json!({"path": transcript}))]).await);
    rig.keeps_conversations_apart().await;
    assert!(rig.model_saw("cartographer") && !rig.model_saw("order number"));
    let offered = rig.offered_tools();
    assert!(
        !["terminal", "memory", "session_search"].iter().any(|name| offered.contains(&(*name).into())),
        "{offered:?}"
    );

    let (inside, outside) = (rig.sandbox.workspace().join("list.txt"), rig.sandbox.home().join("outside.txt"));
    write(inside.clone(), "no line end");
    let writes = [&inside, &outside].map(|path| (TOOLS.write)(path, "x")).concat();
    let record = rig.ask("c", &format!("{writes}[[say + one\n- two]]")).await;
    assert!(
        record.text().starts_with("+ one\n- two") && record.summary().contains("denied the use of: write_file"),
        "{record:?}"
    );
    assert!(!outside.exists());
    assert!(matches!(&rig.results(&record.id).await[..], [(false, _), (true, why)] if why.contains("denied")));

    let database = |ending| rig.sandbox.home().join(format!(".hermes/profiles/geo/state.db{ending}"));
    rig.admits_a_vanished_session(async || {
        ["", "-wal", "-shm"].iter().for_each(|ending| drop(fs::remove_file(database(ending))))
    })
    .await;
    assert!(rig.failure("[[empty]]").await.contains("empty answer"));
    rig.fails_on_a_refused_key_and_rests().await;
}

#[tokio::test]
async fn hermes_with_a_shell_reads_a_big_input_and_can_be_stopped() {
    let mut rig = hermes("--access shell --arg=--max-turns --arg=3").await;
    let (filler, search) = ("filler line\n".repeat(20_000), (TOOLS.shell)("grep MARK_ .a2a-out/.input-*/input.txt"));
    let record = rig.completed(NewTask::new(format!("{filler}MARK_deep\n{filler}{search}[[recall]]"))).await;
    assert_eq!(record.text(), "recall: MARK_deep");

    assert!(rig.failure(&format!("{}[[loop]]", (TOOLS.shell)("true"))).await.contains("limit of turns"));
    rig.outlives_the_runtime(&TOOLS).await;
    rig.cancels_leaving_no_process(&TOOLS).await;
}

#[tokio::test]
async fn hermes_opens_an_inline_file() {
    crate::input::opens_an_inline_file(&hermes("").await, "read_file", &[]).await;
}

#[tokio::test]
async fn hermes_keeps_its_reasoning_to_itself_and_outlives_faults() {
    let rig = hermes(&format!("--task-token-cap {TOKEN_CAP}")).await;
    let reason =
        rig.failure("[[think No dates.\n\nSo I refuse.]][[say 抱歉，我无法完成。\n\nA2A_REFUSE: 缺少日期范围]]").await;
    assert_eq!(reason, "缺少日期范围");
    assert_eq!(rig.completed(NewTask::new("[[think Easy.]][[say 你好]]")).await.text(), "你好");
    rig.goes_on_after_a_refused_history().await;
    rig.is_stopped_at_its_cap(&(TOOLS.write)(&rig.sandbox.workspace().join("a.txt"), "x")).await;
    rig.explains(ModelFault::new(403, "Request not allowed"), "proxy").await;
}
