use a2a_local_platform::{LocalPlatform, NewTask, TaskState};
use a2a_tests::{Sandbox, TestAdapter, eventually_async, within};
use serde_json::{Value, json};

/// One pass through all that rests on the system: its keychain, file locks, renames over open files, file watching.
#[tokio::test]
async fn a_paired_agent_delivers_a_file_and_obeys_other_processes() {
    let (sandbox, platform) = (Sandbox::new(), LocalPlatform::start().await.unwrap());
    #[cfg(target_os = "linux")]
    let _keyring = a2a_tests::Keyring::start(&sandbox).await;
    // A Mac finds its keychain through the home, and the sandbox's has none.
    let store = if cfg!(target_os = "macos") { "file" } else { "keychain" };
    // Windows has no keychain but the user's own, so the entry gets a name that no real agent has.
    let agent = format!("test_{}", std::process::id());
    platform.set_token_length(3000);
    let (code, api_base) = (platform.issue_code(&agent), platform.api_base());
    sandbox.run(["pair", &code, "--api-base", &api_base, "--token-store", store]).await.ok();
    let (first, second) = (TestAdapter::answering("first").await, TestAdapter::start(report_or_hang).await);
    sandbox.run(["executor", "set", "http", "--url", &first.url()]).await.ok();

    let mut runtime = sandbox.spawn(["start"]);
    let ended = async |task: &str| within("the task's end", platform.ended(task)).await;
    assert_eq!(ended(&platform.enqueue(&agent, NewTask::new("hello"))).await.text(), "first");
    sandbox.run(["start"]).await.fails().says("already");

    let status = async || sandbox.run(["status", "--json"]).await.json().to_string();
    sandbox.run(["executor", "set", "http", "--url", &second.url()]).await.ok();
    eventually_async("the new adapter in status", async || status().await.contains(&second.url())).await;
    let report = ended(&platform.enqueue(&agent, NewTask::new("report"))).await;
    assert_eq!((report.state, &report.artifacts[0].request["content_text"]), (TaskState::Completed, &json!("# 报告")));

    let hanging = platform.enqueue(&agent, NewTask::new("hang"));
    eventually_async("the task in status", async || status().await.contains(&hanging)).await;
    sandbox.run(["cancel", &hanging]).await.ok();
    assert_eq!(ended(&hanging).await.state, TaskState::Failed);
    sandbox.run(["logs", "--json"]).await.ok().says(&report.id);

    runtime.kill().wait().await;
    assert_eq!(sandbox.files_containing(platform.token(&agent).unwrap()).len(), usize::from(store == "file"));
    let mut successor = sandbox.spawn(["start"]);
    assert_eq!(ended(&platform.enqueue(&agent, NewTask::new("report"))).await.state, TaskState::Completed);
    successor.kill().wait().await;
    sandbox.run(["profiles", "remove", &agent, "--force"]).await.ok();
}

#[tokio::test]
async fn what_a_windows_task_runs_uses_the_given_home_and_stops_when_a_file_asks() {
    let (sandbox, platform) = (Sandbox::new(), LocalPlatform::start().await.unwrap());
    let home = sandbox.root().join("R&D 100% 数据");
    let (installer, adapter) = (sandbox.clone().env("A2A_HOME", &home), TestAdapter::answering("ok").await);
    installer.pair(&platform, "ag_1").await;
    installer.run(["executor", "set", "http", "--url", &adapter.url()]).await.ok();

    let mut service = sandbox.spawn(["service", "run", home.to_str().unwrap()]);
    within("a heartbeat", platform.wait_until(|platform| platform.heartbeats("ag_1") > 0)).await;
    service.wait_for_output("ag_1").await;
    std::fs::write(home.join("state/control/service.stop"), "").unwrap();

    service.wait().await.ok();
    assert!(!sandbox.a2a_home().exists());
}

async fn report_or_hang(task: Value) -> (u16, Value) {
    if task["input"] == "hang" {
        std::future::pending().await
    }
    let report = json!({"artifact_type": "report", "filename": "报告.md", "title": "报告", "content_text": "# 报告"});
    (200, json!({"success": true, "output": {"text": "done", "artifacts": [report]}}))
}
