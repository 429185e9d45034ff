//! `restart`, on a runtime that was installed behind a link, as package managers do it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::{GATED_AGENT, Running, built_program, eventually};
use serde_json::{Value, json};

use crate::scene::Scene;

fn link(scene: &Scene) -> PathBuf {
    scene.sandbox.root().join("a2a-runtime")
}

fn point_link_at(scene: &Scene, program: PathBuf) {
    fs::remove_file(link(scene)).ok();
    symlink(program, link(scene)).unwrap();
}

async fn start(scene: &Scene, arguments: &[&str]) -> Running {
    point_link_at(scene, built_program("a2a-runtime"));
    let mut runtime = Running::start(scene.sandbox.command(link(scene)).args(arguments));
    runtime.wait_for_output("Online at").await;
    runtime
}

async fn holder(scene: &Scene, agent: &str) -> Value {
    scene.run(&format!("status --json --agent-id {agent}")).await.json()["holder"].take()
}

/// A task that the agent program has begun, and holds until the workspace has `go`.
async fn send_gated(scene: &Scene) -> String {
    scene.use_stand_in(GATED_AGENT, "").await;
    let id = scene.send("work");
    eventually("the agent's start", || runs(scene) == 1).await;
    id
}

fn runs(scene: &Scene) -> usize {
    fs::read_to_string(scene.sandbox.workspace().join("runs")).unwrap_or_default().len()
}

#[tokio::test]
async fn the_program_now_on_disk_takes_over_the_process_and_its_running_task() {
    let scene = Scene::paired().await;
    let mut runtime = start(&scene, &["start"]).await;
    let (id, before) = (send_gated(&scene).await, holder(&scene, "ag_1").await);
    // The `sleep` stands for a child that a restart leaves behind, such as a probe.
    let program = built_program("a2a-runtime");
    let upgrade = format!("echo \"$*\" >> ~/upgraded; sleep 0.2 & exec '{}' \"$@\"", program.display());
    point_link_at(&scene, scene.sandbox.script("2.0/a2a-runtime", &upgrade).await);
    // A bare `start` would now choose this one.
    scene.sandbox.pair(&scene.platform, "ag_2").await;

    scene.run("restart").await.ok().says(&runtime.pid().to_string());

    let after = holder(&scene, "ag_1").await;
    assert!(after["pid"] == runtime.pid() && after["since"] != before["since"], "{after}");
    assert!(fs::read_to_string(scene.sandbox.home().join("upgraded")).unwrap().contains("\nstart "));
    assert_eq!(holder(&scene, "ag_2").await, Value::Null);
    scene.run("restart").await.ok();
    fs::write(scene.sandbox.workspace().join("go"), "").unwrap();
    assert_eq!((scene.ended(&id).await.text(), runs(&scene)), ("done".into(), 1));

    a2a_tests::eventually_async("no zombie to be left", async || {
        let mut children = scene.sandbox.command("pgrep");
        Running::start(children.args(["-P", &runtime.pid().to_string()])).wait().await.stdout.is_empty()
    })
    .await;
    runtime.terminate().wait().await.ok();
}

#[tokio::test]
async fn a_file_that_was_replaced_in_place_is_the_one_that_starts() {
    let scene = Scene::paired().await;
    let install = async || {
        let mut copy = scene.sandbox.command("sh");
        copy.args(["-c", r#"cp "$0" "$1.new" && mv "$1.new" "$1""#])
            .arg(built_program("a2a-runtime"))
            .arg(link(&scene));
        Running::start(&mut copy).wait().await.ok();
    };
    install().await;
    let mut runtime = Running::start(scene.sandbox.command(link(&scene)).arg("start"));
    runtime.wait_for_output("Online at").await;
    install().await;

    scene.run("restart").await.ok();

    if cfg!(target_os = "linux") {
        assert_eq!(fs::read_link(format!("/proc/{}/exe", runtime.pid())).unwrap(), link(&scene));
    }
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn an_adapters_call_is_waited_for_and_the_wait_can_be_called_off() {
    let scene = Scene::paired().await;
    scene.use_adapter(&["--concurrency", "3"]).await;
    let mut runtime = start(&scene, &["start"]).await;
    let (held, before) = (scene.send_held().await, holder(&scene, "ag_1").await);

    let mut called_off = scene.sandbox.spawn(["restart"]);
    called_off.wait_for_output(&format!("Waiting for task {held}")).await;
    scene.run("restart").await.fails().says("Another restart");
    called_off.kill().wait().await;
    runtime.wait_for_output("called off").await;
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
    assert_eq!(holder(&scene, "ag_1").await, before);

    let mut restart = scene.sandbox.spawn(["restart"]);
    restart.wait_for_output(&held).await;
    scene.status_until("the wait", |status| status["admission"]["reason"] == "restarting").await;
    scene.more(Route::Heartbeat, 2).await;
    let later = scene.send("later");
    scene.more(Route::Heartbeat, 3).await;
    assert_eq!(scene.platform.task(&later).unwrap().state, TaskState::Queued);
    scene.release();
    restart.wait().await.ok();

    for id in [&held, &later] {
        assert_eq!((scene.ended(id).await.state, scene.runs_of(id)), (TaskState::Completed, 1));
    }
    assert_ne!(holder(&scene, "ag_1").await, before);
}

#[tokio::test]
async fn a_pull_that_has_no_reply_yet_is_waited_for() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Pull, Fault::Stall, 1);
    let _runtime = start(&scene, &["start"]).await;
    eventually("the pull", || scene.platform.count(Route::Pull) == 1).await;

    let mut restart = scene.sandbox.spawn(["restart"]);

    scene.status_until("the wait", |status| status["admission"]["reason"] == "restarting").await;
    scene.more(Route::Heartbeat, 3).await;
    assert_eq!(scene.run("status --json").await.json()["admission"]["reason"], "restarting");
    assert!(restart.is_running());
}

#[tokio::test]
async fn a_result_that_only_memory_holds_is_delivered_first() {
    let scene = Scene::paired().await;
    let (mut runtime, id) = (start(&scene, &["start"]).await, scene.send_held().await);
    fs::remove_dir_all(scene.state().join("journal")).unwrap();
    fs::write(scene.state().join("journal"), "a file where the folder should be").unwrap();
    scene.platform.inject(Route::Complete, Fault::Status(503), 1000);
    scene.release();
    scene.more(Route::Complete, 1).await;

    let mut restart = scene.sandbox.spawn(["restart"]);
    restart.wait_for_output(&format!("Waiting for task {id}")).await;
    scene.platform.clear_faults();

    restart.wait().await.ok();
    assert_eq!(scene.platform.task(&id).unwrap().state, TaskState::Completed);
    runtime.terminate().wait().await.ok();
}

#[tokio::test]
async fn a_stop_during_the_wait_still_ends_and_reports_the_task() {
    let scene = Scene::paired().await;
    let (mut runtime, held) = (start(&scene, &["start"]).await, scene.send_held().await);
    let mut restart = scene.sandbox.spawn(["restart"]);
    restart.wait_for_output(&held).await;

    runtime.terminate().wait().await.ok();

    assert_eq!(scene.platform.task(&held).unwrap().state, TaskState::Failed);
    restart.wait().await.fails().says("ended before it could be restarted");
}

#[tokio::test]
async fn the_running_program_goes_on_if_its_successor_would_not_start() {
    let scene = Scene::paired().await;
    scene.run("restart").await.fails().says("nothing to restart");
    let (_runtime, before) = (start(&scene, &["start"]).await, holder(&scene, "ag_1").await);

    fs::remove_file(link(&scene)).unwrap();
    scene.run("restart").await.fails().says("no longer at").says("goes on");
    for (body, words) in [("echo 'libfoo.so: not found' >&2; exit 127", "libfoo.so"), ("exit 0", "without saying")] {
        point_link_at(&scene, scene.sandbox.script("broken", body).await);
        scene.run("restart").await.fails().says(words);
    }
    point_link_at(&scene, built_program("a2a-runtime"));
    let settings = fs::read(scene.path("settings.json")).unwrap();
    scene.write("settings.json", "{oops");
    scene.run("restart").await.fails().says("not valid JSON");
    scene.write("settings.json", settings);

    assert_eq!(holder(&scene, "ag_1").await, before);
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_program_that_vanishes_at_the_last_moment_leaves_the_tasks_with_the_old_one() {
    let scene = Scene::paired().await;
    let _runtime = start(&scene, &["start"]).await;
    let id = send_gated(&scene).await;
    let vanishing = format!("rm \"$0\"; exec '{}' \"$@\"", built_program("a2a-runtime").display());
    point_link_at(&scene, scene.sandbox.script("vanishing", &vanishing).await);

    scene.run("restart").await.fails().says("no longer at");

    fs::write(scene.sandbox.workspace().join("go"), "").unwrap();
    assert_eq!((scene.ended(&id).await.text(), runs(&scene)), ("done".into(), 1));
}

#[tokio::test]
async fn every_process_is_restarted_and_one_on_standby_takes_no_agent_from_another() {
    let scene = Scene::paired().await;
    let one = start(&scene, &["start"]).await;
    scene.sandbox.pair(&scene.platform, "ag_2").await;
    scene.use_adapter(&[]).await;
    let rest = start(&scene, &["service", "run", scene.sandbox.a2a_home().to_str().unwrap()]).await;
    let before = [holder(&scene, "ag_1").await, holder(&scene, "ag_2").await];
    // Long enough for the other process to look twice.
    let slow = format!("[ \"$1\" = start ] && sleep 2.5; exec '{}' \"$@\"", built_program("a2a-runtime").display());
    point_link_at(&scene, scene.sandbox.script("slow", &slow).await);

    scene.run("restart").await.ok();

    for ((agent, process), before) in [("ag_1", &one), ("ag_2", &rest)].into_iter().zip(before) {
        let after = holder(&scene, agent).await;
        assert!(after["pid"] == process.pid() && after != before, "{agent}: {after}");
        assert_eq!(scene.ended(&scene.platform.enqueue(agent, NewTask::new("hi"))).await.state, TaskState::Completed);
    }
    let other = holder(&scene, "ag_1").await;
    scene.run("restart --agent-id ag_2").await.ok();
    assert_eq!(holder(&scene, "ag_1").await, other);
}

#[tokio::test]
async fn a_holder_of_a_release_without_restart_is_named_and_left_alone() {
    let scene = Scene::paired().await;
    let mut runtime = start(&scene, &["start"]).await;
    scene.status_until("the state on disk", |status| status["online"] == true).await;
    runtime.freeze();
    let published = scene.state().join("status.json");
    let mut status: Value = serde_json::from_slice(&fs::read(&published).unwrap()).unwrap();
    assert_eq!(status.as_object_mut().unwrap().remove("can_restart"), Some(json!(true)));
    fs::write(published, status.to_string()).unwrap();

    scene.run("restart").await.fails().says("cannot be restarted").says(&runtime.pid().to_string());

    runtime.thaw();
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
}
