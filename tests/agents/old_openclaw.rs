use a2a_local_platform::{NewTask, TaskState};
use a2a_pinned_tools::{NODE, OLD_OPENCLAW};
use a2a_tests::{Running, Sandbox, ScriptedModel, eventually_async};
use serde_json::json;

use crate::rig::{AGENT, Rig, write};

#[tokio::test]
async fn an_openclaw_that_would_fail_every_task_is_told_to_update_and_takes_none() {
    assert!(OLD_OPENCLAW.done_marker().exists(), "{OLD_OPENCLAW:?} is not installed: run cargo xtask test --agents");
    let sandbox =
        Sandbox::new().with_path(NODE.bin()).with_path(OLD_OPENCLAW.bin()).env("OPENCLAW_NO_AUTO_UPDATE", "1");
    let config = json!({"update": {"checkOnStart": false}, "logging": {"file": sandbox.root().join("openclaw.log")}});
    write(sandbox.home().join(".openclaw/openclaw.json"), &config.to_string());
    let help = Running::start(sandbox.command(OLD_OPENCLAW.program()).args(["agent", "--help"])).wait().await.ok();
    assert!(help.stdout.contains("--message") && !help.stdout.contains("--message-file"), "{help}");

    let rig = Rig::start(sandbox, ScriptedModel::start().await, "openclaw --ref main --access full").await;
    let id = rig.platform.enqueue(AGENT, NewTask::new("Hello."));

    eventually_async("status to ask for the update", async || {
        let status = rig.sandbox.run(["status", "--json"]).await.stdout;
        status.contains("agent_too_old") && status.contains("openclaw update")
    })
    .await;
    assert_eq!(rig.platform.task(&id).unwrap().state, TaskState::Queued);
}
