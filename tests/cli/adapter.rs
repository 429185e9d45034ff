use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use a2a_local_platform::{Route, TaskState};
use a2a_tests::{ReservedPort, TestAdapter};
use serde_json::json;

use crate::scene::{AGENT, Scene};

/// An adapter whose `/run-task` answers with the status that is set.
async fn adapter_with_status(scene: &Scene, status: u16) -> (TestAdapter, Arc<AtomicU16>) {
    let status = Arc::new(AtomicU16::new(status));
    let now = status.clone();
    let reply =
        move |_| std::future::ready((now.load(Ordering::SeqCst), json!({"success": true, "output": {"text": "ok"}})));
    let adapter = TestAdapter::start(reply).await.without_health();
    scene.run(&format!("executor set http --url {}", adapter.url())).await.ok();
    (adapter, status)
}

#[tokio::test]
async fn nothing_is_pulled_until_the_adapter_is_up_and_healthy() {
    let (scene, port) = (Scene::paired().await, ReservedPort::new());
    scene.run(&format!("executor set http --url localhost:{}", port.port())).await.ok().says("Warning: saved");
    let (id, _runtime) = (scene.send("hi"), scene.start());
    scene.problem("adapter_unreachable").await;
    scene.more(Route::Heartbeat, 3).await;
    assert_eq!(scene.platform.count(Route::Pull), 0);

    let adapter =
        TestAdapter::start_on(port.release(), async |_| (200, json!({"success": true, "output": "ok"}))).await;
    assert_eq!(scene.ended(&id).await.text(), "ok");

    adapter.set_health(503);
    scene.problem("adapter_unhealthy").await;
}

#[tokio::test]
async fn a_task_that_could_not_start_is_held_and_runs_once_the_adapter_is_mended() {
    let scene = Scene::paired().await;
    let (_adapter, status) = adapter_with_status(&scene, 404).await;
    let (held, next, _runtime) = (scene.send("1"), scene.send("2"), scene.start());
    scene.problem("not_an_adapter").await;
    assert_eq!(scene.platform.task(&next).unwrap().state, TaskState::Queued);

    status.store(200, Ordering::SeqCst);

    assert_eq!([scene.ended(&held).await.state, scene.ended(&next).await.state], [TaskState::Completed; 2]);
    assert_eq!(scene.ledger_of(&held).await.len(), 3);
}

#[tokio::test]
async fn a_held_task_fails_in_the_end_and_takes_no_other_with_it() {
    let scene = Scene::paired().await;
    scene.run("config set executor_hold_seconds 0.5").await.ok();
    let (_adapter, status) = adapter_with_status(&scene, 401).await;
    let (held, next, _runtime) = (scene.send("1"), scene.send("2"), scene.start());

    assert!(scene.ended(&held).await.reason.unwrap().contains("nothing ran"));
    scene.problem("executor_stalled").await;
    scene.more(Route::Heartbeat, 4).await;
    assert_eq!(scene.platform.task(&next).unwrap().state, TaskState::Queued);

    status.store(200, Ordering::SeqCst);
    scene.run("resume").await.ok();
    assert_eq!(scene.ended(&next).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_call_that_may_have_started_is_never_repeated() {
    let scene = Scene::paired().await;
    let adapter = TestAdapter::start(|_| std::future::pending()).await;
    scene.run(&format!("executor set http --url {}", adapter.url())).await.ok();
    let (id, _runtime) = (scene.send("hi"), scene.start());
    adapter.wait_for_payloads(1).await;
    scene.use_adapter(&[]).await;

    drop(adapter);

    assert!(scene.ended(&id).await.reason.unwrap().contains("was not sent again"));
    let erring = scene.send(json!({"status": 503}));
    assert!(scene.ended(&erring).await.reason.unwrap().contains("503"));
    assert_eq!((scene.runs_of(&id), scene.runs_of(&erring)), (0, 1));
}

#[tokio::test]
async fn an_adapter_that_never_answers_cannot_block_the_queue() {
    let scene = Scene::paired().await;
    scene.run("config set silent_timeout_seconds 0.5").await.ok();
    let (id, _runtime) = (scene.send(json!({"hold": true})), scene.start());
    assert!(scene.ended(&id).await.reason.unwrap().contains("silent_timeout_seconds"));
}

#[tokio::test]
async fn with_no_executor_chosen_the_official_default_is_named() {
    let scene = Scene::unpaired().await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    scene.run("executor show").await.ok().says("default adapter at http://localhost:18789/run-task");
}

#[tokio::test]
async fn cancelling_a_held_task_does_not_leave_pulling_off() {
    let scene = Scene::paired().await;
    let (adapter, _status) = adapter_with_status(&scene, 404).await;
    let (held, next, _runtime) = (scene.send("1"), scene.send("2"), scene.start());
    scene.problem("not_an_adapter").await;

    scene.run(&format!("cancel {held}")).await.ok();

    a2a_tests::eventually("the next task", || adapter.payloads().iter().any(|task| task["task_run_id"] == *next)).await;
}

#[tokio::test]
async fn a_held_task_runs_on_the_mapping_as_it_then_stands() {
    let scene = Scene::paired().await;
    let _wrong = adapter_with_status(&scene, 404).await;
    let (held, _runtime) = (scene.send("1"), scene.start());
    scene.problem("not_an_adapter").await;

    scene.use_adapter(&[]).await;

    assert_eq!((scene.ended(&held).await.state, scene.runs_of(&held)), (TaskState::Completed, 1));
}

#[tokio::test]
async fn after_a_held_task_has_failed_a_restarted_adapter_or_a_new_mapping_turns_pulling_on() {
    let scene = Scene::paired().await;
    scene.run("config set executor_hold_seconds 0.5").await.ok();
    let (adapter, _status) = adapter_with_status(&scene, 404).await;
    let ([_, second, third], _runtime) = (["1", "2", "3"].map(|input| scene.send(input)), scene.start());
    scene.problem("executor_stalled").await;

    adapter.set_health(503);
    scene.problem("adapter_unhealthy").await;
    adapter.set_health(200);
    assert_eq!(scene.ended(&second).await.state, TaskState::Failed);

    scene.problem("executor_stalled").await;
    scene.use_adapter(&[]).await;
    assert_eq!(scene.ended(&third).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_cancel_closes_the_adapters_connection() {
    let (scene, calls) = (Scene::paired().await, Arc::new(()));
    let open = Arc::downgrade(&calls);
    // The server drops a call when its connection closes.
    let adapter = TestAdapter::start(move |_| {
        let call = open.upgrade();
        async move {
            let _call = call;
            std::future::pending().await
        }
    })
    .await;
    scene.run(&format!("executor set http --url {}", adapter.url())).await.ok();
    let (id, _runtime) = (scene.send("hi"), scene.start());
    a2a_tests::eventually("the call", || Arc::strong_count(&calls) == 2).await;

    scene.run(&format!("cancel {id}")).await.ok();

    a2a_tests::eventually("the end of the call", || Arc::strong_count(&calls) == 1).await;
}
