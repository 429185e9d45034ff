use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::Sandbox;
use serde_json::json;

use crate::scene::{AGENT, Scene};

#[tokio::test]
async fn an_adapters_answer_and_artifact_reach_the_platform_and_the_ledger() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let report = json!({
        "artifact_type": "evidence", "filename": "报告/结果.md", "title": "结果报告", "summary": "摘要",
        "mime_type": "text/markdown", "content_text": "# 报告正文",
    });
    let answer = "答".repeat(600);
    let input =
        json!({"text": "任务正文", "reply": {"success": true, "output": {"text": answer, "artifacts": [report]}}});
    let id = scene.platform.enqueue(AGENT, NewTask::new(input.clone()).conversation("c1").context(json!({"k": 1})));

    let task = scene.ended(&id).await;

    assert_eq!((task.state, task.text(), &task.artifacts[0].request), (TaskState::Completed, answer, &report));
    let expected = json!({
        "task_run_id": id, "task_type": "message", "conversation_id": "c1", "input": input, "context": {"k": 1},
        "platform": {"name": "A2A Platform", "origin": "http://127.0.0.1"},
    });
    assert_eq!(scene.adapter.payloads(), [expected]);

    let ledger = scene.ledger_of(&id).await;
    assert_eq!(
        ledger.iter().map(|line| &line["event"]).collect::<Vec<_>>(),
        ["task_pulled", "task_started", "task_completed"]
    );
    let (end, runtime_id) = (&ledger[2], scene.platform.runtime_id(AGENT).unwrap());
    assert_eq!(
        json!([end["agent_id"], end["runtime_id"], end["profile_key"]]),
        json!([AGENT, runtime_id, format!("{AGENT}/{runtime_id}")])
    );
    assert_eq!(json!([end["api_base"], end["local_executor"]]), json!([scene.platform.api_base(), {"type": "http"}]));
    assert_eq!(json!([end["conversation_id"], end["status"], end["task_type"]]), json!(["c1", "completed", "message"]));
    assert_eq!(end["summary"].as_str().unwrap().chars().count(), 500);
    assert_eq!(end["artifact_refs"], json!([{"artifact_id": task.artifacts[0].id}]));
    let stored = std::fs::read_to_string(scene.path("logs/ag_1/execution-ledger.jsonl")).unwrap();
    assert!(stored.contains("runtime_started") && !stored.contains("正文"));
}

#[tokio::test]
async fn an_adapters_failure_fails_the_task_and_the_next_one_runs() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let failing = scene.send(json!({"reply": {"success": false, "error": {"message": "缺少数据"}}}));
    let next = scene.send("hello");

    assert_eq!(scene.ended(&failing).await.reason.unwrap(), "缺少数据");
    assert_eq!(scene.ended(&next).await.state, TaskState::Completed);
    let end = scene.ledger_of(&failing).await.pop().unwrap();
    assert_eq!(
        json!([end["event"], end["status"], end["error_summary"]]),
        json!(["task_failed", "failed", "缺少数据"])
    );
}

#[cfg(unix)]
#[tokio::test]
async fn claude_code_delivers_a_file_and_a_model_error_is_a_failure() {
    let model = a2a_tests::ScriptedModel::start().await;
    let scene = Scene::within(Sandbox::new().with_claude(&model)).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    let workspace = scene.sandbox.workspace();
    scene.run(&format!("executor set claude_cli --cwd {}", workspace.display())).await.ok();
    let _runtime = scene.start();
    let write = json!({"file_path": workspace.join(".a2a-out/t1/报告.md"), "content": "# 内容"});
    scene.platform.enqueue(AGENT, NewTask::new(format!("[[tool Write {write}]][[say 写好了]]")).id("t1"));
    let failing = scene.send("[[status 500]]");

    let task = scene.ended("t1").await;
    assert_eq!((task.state, task.text().as_str()), (TaskState::Completed, "写好了"));
    let request = &task.artifacts[0].request;
    assert_eq!(
        json!([request["filename"], request["artifact_type"], request["content_text"]]),
        json!(["报告.md", "report", "# 内容"])
    );
    assert!(!workspace.join(".a2a-out/t1").exists() && scene.state().join("files/t1/报告.md").exists());
    let end = scene.ledger_of("t1").await.pop().unwrap();
    assert!(
        end["cost_usd"].as_f64().unwrap() > 0.0 && end["output_tokens"].is_u64() && end["duration_ms"].is_u64(),
        "{end}"
    );

    assert!(scene.ended(&failing).await.reason.unwrap().contains("500"));
    assert!(!json!(model.requests()).to_string().contains(&scene.token()));
}

#[tokio::test]
async fn a_cut_context_is_admitted_in_the_summary() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let id = scene.platform.enqueue(AGENT, NewTask::new("hi").context(json!({"context_truncated": true})));
    assert!(scene.ended(&id).await.summary().contains("truncated or degraded"));
}

#[cfg(unix)]
#[tokio::test]
async fn everything_that_is_stored_is_private() {
    use std::os::unix::fs::PermissionsExt;

    let scene = Scene::unpaired().await;
    let sandbox = scene.sandbox.clone().env("A2A_HOME", "~/别处");
    sandbox.pair(&scene.platform, AGENT).await;
    sandbox.run(["executor", "set", "http", "--url", &scene.adapter.url()]).await.ok();
    let id = scene.send_for(json!({"text": "ok", "artifacts": [crate::scene::file("a/b.md", "b")]}));
    let mut runtime = sandbox.spawn(["start"]);
    scene.ended(&id).await;
    runtime.terminate().wait().await.ok();

    let entries: Vec<_> = walkdir::WalkDir::new(sandbox.home().join("别处")).into_iter().map(Result::unwrap).collect();
    assert!(entries.iter().any(|entry| entry.file_name() == "execution-ledger.jsonl"));
    for entry in entries {
        let mode = entry.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(mode, if entry.file_type().is_dir() { 0o700 } else { 0o600 }, "{entry:?}");
    }
}

#[tokio::test]
async fn the_demo_needs_nothing_and_leaves_real_profiles_alone() {
    let sandbox = Sandbox::new();
    sandbox.run(["demo", "你好，世界"]).await.ok().says("Echo demo").says("你好，世界").says("task_completed");
    assert!(!sandbox.a2a_home().exists());
    assert_eq!(sandbox.files_containing("demo"), [] as [std::path::PathBuf; 0]);
}
