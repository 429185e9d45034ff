//! One fault never costs the queue. The rules are tested inside the engine; these show that the parts fit.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use a2a_local_platform::{Fault, Route, TaskState};
use a2a_tests::{ModelFault, Sandbox, ScriptedModel, TestAdapter, eventually};
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene, file};

fn count(scene: &Scene, state: TaskState) -> usize {
    scene.platform.tasks().iter().filter(|task| task.state == state).count()
}

async fn trials(scene: &Scene) -> Vec<Value> {
    let mut lines = scene.run("logs --json --tail 1000").await.json().as_array().unwrap().clone();
    lines.retain(|line| line["event"] == "executor_trial");
    lines
}

#[tokio::test]
async fn a_model_that_fails_every_request_costs_at_most_three_tasks_and_a_resume_none() {
    let faults = [(404, "model: not found"), (503, "try later"), (529, "Overloaded"), (400, "account in arrears")];
    for (status, words) in faults {
        let model = ScriptedModel::start().await;
        let scene = Scene::within(Sandbox::new().with_claude(&model)).await;
        scene.sandbox.pair(&scene.platform, AGENT).await;
        scene.run(&format!("executor set claude_cli --cwd {}", scene.sandbox.workspace().display())).await.ok();
        model.fail(ModelFault::new(status, words)).await;
        let (ids, _runtime) = ([(); 6].map(|()| scene.send("[[say 好]]")), scene.start());

        let tried = async |times| trials(&scene).await.len() >= times || count(&scene, TaskState::Failed) == 6;
        a2a_tests::eventually_async("a trial", async || tried(1).await).await;
        scene.run("resume").await.ok();
        a2a_tests::eventually_async("another trial", async || tried(2).await).await;
        assert!(count(&scene, TaskState::Queued) >= 3, "{status}");
        let shown = scene.status_until("a rest", |status| status["admission"]["until"].is_string()).await;
        assert_eq!(json!([shown["ok"], shown["state"], shown["pull"]]), json!([false, "needs_attention", "blocked"]));
        assert!(
            shown["problems"][0]["cause"].as_str().unwrap().contains(&status.to_string()) || status == 404,
            "{shown}"
        );

        model.recover().await;
        scene.run("resume").await.ok();
        assert_eq!(scene.ended(&ids[5]).await.text(), "好");
        assert!(trials(&scene).await.last().unwrap()["cost_usd"].is_number());
    }
}

#[tokio::test]
async fn a_workspace_that_cannot_be_written_costs_one_task() {
    let scene = Scene::paired().await;
    scene.run("config set executor_hold_seconds 0.3").await.ok();
    scene.use_stand_in(r#"echo '{"type":"result","result":"ok"}'"#, "").await;
    let obstacle = scene.sandbox.workspace().join(".a2a-out");
    fs::write(&obstacle, "a file where the folder should be").unwrap();
    let (ids, _runtime) = ([(); 6].map(|()| scene.send("hi")), scene.start());

    scene.ended(&ids[0]).await;
    scene.more(Route::Heartbeat, 8).await;
    assert_eq!(count(&scene, TaskState::Queued), 5);
    fs::remove_file(obstacle).unwrap();
    scene.run("resume").await.ok();
    assert_eq!(scene.ended(&ids[5]).await.state, TaskState::Completed);
}

#[tokio::test]
async fn an_adapter_that_is_slow_to_answer_404_claims_no_more_than_its_slots() {
    let scene = Scene::paired().await;
    scene.run("config set executor_hold_seconds 1").await.ok();
    let slowly = async |task: Value| {
        tokio::time::sleep(Duration::from_millis(task["input"].as_u64().unwrap())).await;
        (404, json!({}))
    };
    let adapter = TestAdapter::start(slowly).await;
    scene.run(&format!("executor set http --url {} --concurrency 2", adapter.url())).await.ok();
    let (ids, _runtime) = ([1100, 3000, 3000, 3000].map(|delay| scene.send(delay)), scene.start());

    scene.ended(&ids[1]).await;
    scene.more(Route::Heartbeat, 4).await;
    assert_eq!(count(&scene, TaskState::Queued), 2);
}

#[tokio::test]
async fn an_adapters_own_no_never_stops_the_pulling_but_its_errors_do() {
    let scene = Scene::paired().await;
    let declined = [(); 5].map(|()| scene.send(json!({"reply": {"success": false, "error": "not this one"}})));
    let (broken, _runtime) = ([(); 5].map(|()| scene.send(json!({"status": 502}))), scene.start());

    assert_eq!(scene.ended(&declined[4]).await.reason.unwrap(), "not this one");
    scene.ended(&broken[2]).await;
    scene.more(Route::Heartbeat, 4).await;
    assert_eq!(count(&scene, TaskState::Queued), 2);
    scene.problem("tasks_failing").await;
}

#[tokio::test]
async fn replies_of_unknown_shape_are_kept_in_private_and_the_second_stops_the_pulling() {
    let scene = Scene::paired().await;
    let reply = json!({"job": {"uuid": "u1", "payload": {"text": "悄悄话"}}});
    scene.platform.inject(Route::Pull, Fault::Json(200, reply.clone()), usize::MAX);
    let _runtime = scene.start();
    eventually("two pulls", || scene.platform.count(Route::Pull) >= 2).await;
    scene.more(Route::Heartbeat, 5).await;

    let (status, kept) = (scene.problem("reply_not_understood").await, scene.sandbox.files_containing("悄悄话"));
    assert_eq!((scene.platform.count(Route::Pull), kept.len(), &status["pull"]), (2, 2, &json!("blocked")));
    assert_eq!(serde_json::from_slice::<Value>(&fs::read(&kept[1]).unwrap()).unwrap(), reply);
    assert_eq!(kept[1].metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(status["problems"][0]["cause"].as_str().unwrap().contains(kept[1].to_str().unwrap()));
}

#[tokio::test]
async fn cancel_ends_a_delivery_that_cannot_pass_and_says_where_the_result_is() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Artifact, Fault::Status(500), usize::MAX);
    let (id, _runtime) = (scene.send_for(json!({"text": "答案", "artifacts": [file("a.md", "甲")]})), scene.start());
    scene.status_until("a waiting result", |status| status["awaiting_delivery"] == 1).await;

    let said = scene.run(&format!("cancel {id}")).await.ok().says("has failed");
    assert!(scene.ended(&id).await.reason.unwrap().contains("cancelled"));
    let status = scene.run("status --json").await.json();
    let kept = status["undelivered"][0]["path"].as_str().unwrap();
    assert_eq!(fs::read_to_string(format!("{kept}/files/a.md")).unwrap(), "甲");
    said.says(kept);
}

#[tokio::test]
async fn cancel_says_so_when_the_task_completes_all_the_same() {
    let scene = Scene::paired().await;
    scene.use_stand_in(r#"echo '{"type":"result","result":"ok"}'; touch answered; exec sleep 600"#, "").await;
    let (id, _runtime) = (scene.send("hi"), scene.start());
    eventually("the answer", || scene.sandbox.workspace().join("answered").exists()).await;
    scene.status_until("the task", |status| status["state"] == "working").await;

    scene.run(&format!("cancel {id}")).await.ok().says("has completed");
    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_result_that_may_not_have_arrived_is_shown_as_unconfirmed() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Complete, Fault::Status(503), 1);
    scene.platform.inject(Route::Complete, Fault::Json(409, json!({"message": "timed out and was cancelled"})), 1);
    let (id, _runtime) = (scene.send_for(json!({"text": "答案"})), scene.start());

    assert_eq!(scene.ledger_of(&id).await.pop().unwrap()["unconfirmed"], true);
    let status = scene.run("status --json").await.json();
    let kept = status["unconfirmed"][0]["path"].as_str().unwrap();
    assert_eq!(fs::read_to_string(format!("{kept}/answer.md")).unwrap(), "答案");
    scene.run("status").await.says("Unconfirmed").says(kept).says("timed out and was cancelled");
}

#[tokio::test]
async fn outside_its_hours_an_agent_is_calm_and_claims_nothing() {
    let scene = Scene::within(Sandbox::new().env("TZ", "UTC")).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    let hour = jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).hour();
    scene.run("executor set http --url localhost:1 --hours 9-18").await.fails().says("09:00-18:00");
    scene.use_adapter(&["--hours", &format!("{}:00-{}:00", (hour + 2) % 24, (hour + 23) % 24)]).await;
    let (id, _runtime) = (scene.send("hi"), scene.start());

    let status =
        scene.status_until("the hours", |status| status["online"] == true && status["executor"]["ready"] == true).await;
    assert_eq!(
        json!([status["ok"], status["state"], status["admission"]["reason"]]),
        json!([true, "online", "outside_hours"])
    );
    scene.run("status").await.ok().says(&format!("{:02}:00.", (hour + 2) % 24));
    assert_eq!(scene.platform.count(Route::Pull), 0);
    scene.use_adapter(&[]).await;
    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_frozen_runtime_does_not_read_as_online() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    scene.status_until("online", |status| status["online"] == true).await;
    runtime.freeze();
    let published = fs::File::options().write(true).open(scene.state().join("status.json")).unwrap();
    published.set_modified(SystemTime::now() - Duration::from_secs(11)).unwrap();

    let status = scene.run("status --json").await.json();
    assert_eq!(json!([status["online"], status["problems"][0]["code"]]), json!([false, "holder_frozen"]));
    runtime.thaw();
    scene.status_until("online again", |status| status["ok"] == true).await;
}

#[tokio::test]
async fn a_changed_request_timeout_reaches_the_running_process() {
    let scene = Scene::paired().await;
    scene.run("config set request_timeout_seconds 3600").await.ok();
    let mut runtime = scene.start();
    runtime.wait_for_output("Online").await;
    scene.run("config set request_timeout_seconds 1").await.ok();
    scene.run("pause").await.ok();
    scene.platform.inject(Route::Complete, Fault::Stall, 1);
    scene.run("resume").await.ok();

    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_task_sent_after_a_change_of_executor_never_meets_the_old_one() {
    let scene = Scene::paired().await;
    scene.write("settings.json", json!({"pull_idle_seconds": 0.01, "pull_busy_seconds": 0.01}).to_string());
    let adapters = [TestAdapter::answering("0").await, TestAdapter::answering("1").await];
    let mut runtime = scene.start();
    runtime.wait_for_output("Online").await;
    for next in [0, 1, 0, 1] {
        // So that the change and the task reach it in the same moment.
        runtime.freeze();
        scene.run(&format!("executor set http --url {}", adapters[next].url())).await.ok();
        let id = scene.send("hi");
        runtime.thaw();

        assert_eq!(scene.ended(&id).await.text(), next.to_string());
    }
}
