use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::Sandbox;
use serde_json::json;

use crate::scene::{AGENT, Scene};

#[tokio::test]
async fn heartbeats_go_on_during_a_task_and_nothing_is_pulled_without_a_free_slot() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let (first, second) = (scene.send_held().await, scene.send("second"));
    let pulls = scene.platform.count(Route::Pull);

    scene.more(Route::Heartbeat, 5).await;

    assert_eq!(scene.platform.count(Route::Pull), pulls);
    let requests = scene.platform.requests();
    assert_eq!([requests[1].route, requests[2].route], [Route::Heartbeat, Route::Status]);
    let pull = requests.iter().find(|request| request.route == Route::Pull).unwrap();
    assert_eq!((&requests[1].body, &pull.body), (&json!({"agent_id": AGENT}), &json!({})));
    let status =
        scene.status_until("the task", |status| status["running_tasks"][0]["task_run_id"] == first.as_str()).await;
    assert_eq!(
        json!([status["ok"], status["online"], status["state"], status["pull"]]),
        json!([true, true, "working", "busy"])
    );
    scene.release();
    assert_eq!(scene.ended(&second).await.state, TaskState::Completed);
}

#[tokio::test]
async fn tasks_run_side_by_side_but_a_conversation_runs_in_order() {
    let scene = Scene::paired().await;
    scene.use_adapter(&["--concurrency", "3"]).await;
    let send = |input, conversation| scene.platform.enqueue(AGENT, NewTask::new(input).conversation(conversation));
    let (_first, second, other) = (send(json!({"hold": true}), "a"), send(json!("2"), "a"), send(json!("3"), "b"));
    let _runtime = scene.start();

    scene.ended(&other).await;
    assert_eq!((scene.platform.task(&second).unwrap().state, scene.runs_of(&second)), (TaskState::Running, 0));
    scene.release();
    assert_eq!(scene.ended(&second).await.state, TaskState::Completed);
}

#[tokio::test]
async fn an_outage_shows_and_heals_but_a_blip_never_shows() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    runtime.wait_for_output("Online").await;
    scene.platform.inject(Route::Heartbeat, Fault::DropBefore, 1);
    scene.platform.inject(Route::Heartbeat, Fault::Status(401), 1);
    scene.more(Route::Heartbeat, 5).await;
    assert!(!runtime.output().contains("Cannot reach") && !runtime.output().contains("no longer accepts"));

    scene.platform.inject(Route::Heartbeat, Fault::Portal(403), usize::MAX);
    let status = scene.problem("platform_unreachable").await;
    assert_eq!(json!([status["online"], status["state"]]), json!([false, "offline"]));
    assert!(!scene.run("doctor").await.fails().to_string().contains("pair CODE"));

    scene.platform.clear_faults();
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_dead_token_stops_pulling_keeps_the_profile_and_is_tried_again_now_and_then() {
    let scene = Scene::paired().await;
    let before = scene.profiles();
    scene.platform.inject(Route::Heartbeat, Fault::Status(401), 4);
    let id = scene.send("hi");
    let mut runtime = scene.start();

    runtime.wait_for_output("for this same agent").await;

    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
    let routes: Vec<Route> = scene.platform.requests().iter().map(|request| request.route).collect();
    assert_eq!((&routes[1..6], scene.profiles()), (&[Route::Heartbeat; 5][..], before));
}

#[tokio::test]
async fn a_runtime_replaced_on_another_device_says_so_and_stops_pulling() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    runtime.wait_for_output("Online").await;

    Sandbox::new().pair(&scene.platform, AGENT).await;

    runtime.wait_for_output("paired on another device").await;
    scene.more(Route::Heartbeat, 2).await;
    let pulls = scene.platform.count(Route::Pull);
    scene.more(Route::Heartbeat, 5).await;
    assert_eq!(scene.platform.count(Route::Pull), pulls);
    scene.problem("runtime_inactive").await;
}

#[tokio::test]
async fn a_pull_reply_of_unknown_shape_is_a_visible_problem_until_a_task_is_understood() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Pull, Fault::Json(200, json!({"job": {"uuid": "hush-hush"}})), 1);
    let runtime = scene.start();

    let status = scene.problem("reply_not_understood").await;

    assert!(status["problems"][0]["cause"].as_str().unwrap().contains("{job}") && status["pull"] == "failing");
    assert!(!runtime.output().contains("hush"));
    scene.ended(&scene.send("hi")).await;
    scene.status_until("all well", |status| status["ok"] == true).await;
}

#[tokio::test]
async fn a_pull_refused_with_a_good_heartbeat_is_no_dead_token() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Pull, Fault::Status(403), usize::MAX);
    let _runtime = scene.start();
    assert_eq!(scene.problem("pull_failing").await["online"], true);
}

#[tokio::test]
async fn every_task_of_a_list_runs() {
    let scene = Scene::paired().await;
    scene.platform.inject(
        Route::Pull,
        Fault::Json(200, json!({"data": {"items": [{"id": 1, "input": "a"}, {"id": 2, "input": "b"}]}})),
        1,
    );
    let _runtime = scene.start();
    let payloads = scene.adapter.wait_for_payloads(2).await;
    assert_eq!(payloads.iter().map(|task| &task["task_run_id"]).collect::<Vec<_>>(), ["1", "2"]);
}

/// In a time zone where the day will not end in the middle of the test.
async fn paired_at_noon() -> Scene {
    let zone = format!("NOON{}", i32::from(jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).hour()) - 12);
    let scene = Scene::within(Sandbox::new().env("TZ", zone)).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    scene
}

#[tokio::test]
async fn the_daily_cost_cap_stops_pulling() {
    let scene = paired_at_noon().await;
    let result = json!({"type": "result", "subtype": "success", "result": "ok", "total_cost_usd": 0.3});
    scene.use_stand_in(&format!("echo '{result}'"), "--daily-cost-cap 0.5").await;
    let (ids, _runtime) = (["1", "2", "3"].map(|input| scene.send(input)), scene.start());

    scene.problem("daily_cost_cap").await;

    assert_eq!(scene.ended(&ids[1]).await.state, TaskState::Completed);
    assert_eq!(scene.platform.task(&ids[2]).unwrap().state, TaskState::Queued);
}

#[tokio::test]
async fn the_daily_task_cap_stops_pulling_across_a_restart_until_it_is_raised() {
    let scene = paired_at_noon().await;
    scene.use_adapter(&["--daily-task-cap", "2"]).await;
    let ids = ["1", "2", "3"].map(|input| scene.send(input));
    for _ in 0..2 {
        let mut runtime = scene.start();
        runtime.wait_for_output("cap of 2 tasks").await;
        scene.more(Route::Heartbeat, 3).await;
        runtime.terminate().wait().await.ok();
    }
    assert_eq!(scene.platform.task(&ids[2]).unwrap().state, TaskState::Queued);

    let _runtime = scene.start();
    scene.use_adapter(&["--daily-task-cap", "3"]).await;
    assert_eq!(scene.ended(&ids[2]).await.state, TaskState::Completed);
}
