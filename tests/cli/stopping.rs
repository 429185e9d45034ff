use a2a_local_platform::{Fault, Route, TaskState};

use crate::scene::Scene;

#[tokio::test]
async fn a_stop_lets_a_task_finish_and_pulls_no_other() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let (running, queued) = (scene.send_held().await, scene.send("queued"));

    runtime.interrupt().wait_for_output("Stopping").await;
    scene.release();

    runtime.wait().await.ok();
    assert_eq!(
        [running, queued].map(|id| scene.platform.task(&id).unwrap().state),
        [TaskState::Completed, TaskState::Queued]
    );
}

#[tokio::test]
async fn a_stop_ends_and_reports_a_task_that_does_not_finish() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let id = scene.send_held().await;

    runtime.terminate().wait().await.ok();

    assert!(scene.platform.task(&id).unwrap().reason.unwrap().contains("runtime was stopped"));
}

#[tokio::test]
async fn a_stop_does_not_wait_for_a_silent_platform_and_the_next_start_delivers() {
    let scene = Scene::paired().await;
    scene.run("config set request_timeout_seconds 3600").await.ok();
    scene.platform.inject(Route::Complete, Fault::Stall, 1);
    let (id, mut runtime) = (scene.send("hi"), scene.start());
    a2a_tests::eventually("the completion", || scene.platform.count(Route::Complete) == 1).await;

    runtime.terminate().wait().await.ok();

    assert_eq!(scene.run("status --json").await.json()["awaiting_delivery"], 1);
    let _runtime = scene.start();
    assert_eq!((scene.ended(&id).await.state, scene.runs_of(&id)), (TaskState::Completed, 1));
}

#[tokio::test]
async fn a_second_signal_exits_at_once() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let id = scene.send_held().await;

    runtime.interrupt().wait_for_output("Stopping").await;

    assert_eq!(runtime.interrupt().wait().await.code, 130);
    assert_eq!(scene.platform.task(&id).unwrap().state, TaskState::Running);
}

#[tokio::test]
async fn cancel_reaches_the_process_that_runs_the_task() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let id = scene.send_held().await;
    scene.status_until("the task", |status| status["state"] == "working").await;

    scene.run("cancel no-such-task").await.fails().says("No task");
    scene.run(&format!("cancel {id}")).await.ok();

    assert!(scene.ended(&id).await.reason.unwrap().contains("cancelled"));
    assert_eq!(scene.ended(&scene.send("next")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_pause_stays_online_outlasts_a_restart_and_ends_with_resume() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let running = scene.send_held().await;
    scene.run("pause").await.ok();
    let queued = scene.send("queued");
    scene.release();
    assert_eq!(scene.ended(&running).await.state, TaskState::Completed);

    runtime.terminate().wait().await.ok();
    let _runtime = scene.start();
    scene.more(Route::Heartbeat, 4).await;
    scene.status_until("a pause", |status| status["state"] == "paused" && status["online"] == true).await;
    assert_eq!(scene.platform.task(&queued).unwrap().state, TaskState::Queued);

    scene.run("resume").await.ok();
    assert_eq!(scene.ended(&queued).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_wake_sends_a_heartbeat_at_once() {
    let scene = Scene::paired().await;
    scene.run("config set heartbeat_seconds 86400").await.ok();
    let mut runtime = scene.start();
    scene.more(Route::Pull, 2).await;
    assert_eq!(scene.platform.count(Route::Heartbeat), 1);

    runtime.freeze();
    tokio::time::sleep(std::time::Duration::from_secs(9)).await;
    runtime.thaw();

    a2a_tests::eventually("a heartbeat", || scene.platform.count(Route::Heartbeat) == 2).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_logout_is_one_request_to_stop_and_nohup_is_respected() {
    let scene = Scene::paired().await;
    let signal = async |script: String| {
        a2a_tests::Running::start(scene.sandbox.command("bash").args(["-c", &script])).wait().await.ok()
    };
    let mut runtime = a2a_tests::Running::start(
        scene.sandbox.command("nohup").arg(a2a_tests::built_program("a2a-runtime")).arg("start"),
    );
    runtime.wait_for_output("Online").await;
    signal(format!("kill -HUP {}", runtime.pid())).await;
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
    runtime.terminate().wait().await.ok();

    let in_a_terminal = || {
        let mut env = scene.sandbox.command("env");
        a2a_tests::Running::start(
            env.arg("--default-signal=HUP").arg(a2a_tests::built_program("a2a-runtime")).arg("start"),
        )
    };
    let mut runtime = in_a_terminal();
    runtime.wait_for_output("Online").await;
    signal(format!("kill -HUP {}", runtime.pid())).await;
    runtime.wait().await.ok();

    let mut runtime = in_a_terminal();
    let id = scene.send_held().await;
    signal(format!("kill -TERM {0}; kill -HUP {0}", runtime.pid())).await;
    runtime.wait_for_output("Stopping").await;
    scene.release();
    runtime.wait().await.ok();
    assert_eq!(scene.platform.task(&id).unwrap().state, TaskState::Completed);
}
