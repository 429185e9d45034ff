//! What no kill can show: the order of writes and syncs, and a disk that is nearly full.

use std::fs;

use a2a_local_platform::{NewTask, Route};
use a2a_tests::{Running, built_program, eventually};
use regex::Regex;

use crate::scene::{AGENT, Scene};

const ENTRY_WRITTEN: &str = r"write\(.*/journal/format-2\.log>.*t1.*entry";
const LOG_SYNCED: &str = r"sync\(.*/journal/format-2\.log>";
const FOLDER_SYNCED: &str = r"fsync\(.*/journal>";
const COMPLETED_WRITTEN: &str = r"write\(.*/journal/format-2\.log>.*t1.*completed";

#[tokio::test]
async fn each_stage_would_survive_a_power_cut_before_the_next_begins() {
    let scene = Scene::paired().await;
    let received = [ENTRY_WRITTEN, "task_pulled"];
    let started = [FOLDER_SYNCED, ENTRY_WRITTEN, LOG_SYNCED, "POST /run-task"];
    let finished = [ENTRY_WRITTEN, LOG_SYNCED, "POST /task-runs/t1/complete", COMPLETED_WRITTEN, LOG_SYNCED];
    a_task_makes_these_calls_in_turn(&scene, &[&received[..], &started, &finished].concat()).await;
}

#[tokio::test]
async fn a_power_cut_cannot_hide_that_an_agent_program_was_started() {
    let scene = Scene::paired().await;
    scene.use_stand_in(r#"echo '{"type":"result","result":"ok"}'"#, "").await;
    let supervised = [ENTRY_WRITTEN, LOG_SYNCED, r"execve\(.*__supervise", r"write\(.*/events\.jsonl>.*checkpoint"];
    let started = [r"sync\(.*/events\.jsonl>", r"fsync\(.*/runs/t1\.\d+>", r"execve\(.*stream-json"];
    let finished = [ENTRY_WRITTEN, LOG_SYNCED, r"unlink.*events\.jsonl", "POST /task-runs/t1/complete"];
    a_task_makes_these_calls_in_turn(&scene, &[&supervised[..], &started, &finished].concat()).await;
}

async fn a_task_makes_these_calls_in_turn(scene: &Scene, steps: &[&str]) {
    let trace = scene.sandbox.root().join("trace");
    let mut strace = scene.sandbox.command("strace");
    // With -D the runtime is our own child, and so ends with the test.
    strace
        .args(["-D", "-f", "-y", "-s", "200", "-e", "trace=/^(open|rename|write|send|execve|unlink)|sync$", "-o"])
        .arg(&trace);
    scene.platform.enqueue(AGENT, NewTask::new("hi").id("t1"));
    let _runtime = Running::start(strace.arg(built_program("a2a-runtime")).arg("start"));
    scene.ledger_of("t1").await;
    let read = || fs::read_to_string(&trace).unwrap();
    let is_synced =
        |trace: String| trace.rsplit_once(r#"completed\"}"#).is_some_and(|(_, after)| after.contains("sync("));
    eventually("the last sync in the trace", || is_synced(read())).await;

    let trace = read();
    let mut calls = trace.lines();
    for step in steps {
        let pattern = Regex::new(step).unwrap();
        assert!(calls.any(|call| pattern.is_match(call)), "{step} is missing or out of turn in:\n{trace}");
    }
}

#[tokio::test]
async fn with_less_than_sixteen_mebibytes_free_nothing_is_pulled() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    scene.ledger_of(&scene.send("first")).await;
    runtime.terminate().wait().await.ok();
    let start_with = |mebibytes: u64| {
        let mut bwrap = scene.sandbox.command("bwrap");
        bwrap.args(["--die-with-parent", "--dev-bind", "/", "/", "--size", &(mebibytes << 20).to_string(), "--tmpfs"]);
        Running::start(bwrap.arg(scene.state().join("journal")).arg(built_program("a2a-runtime")).arg("start"))
    };
    let (pulls, id) = (scene.platform.count(Route::Pull), scene.send("second"));

    let mut cramped = start_with(15);
    scene.problem("disk_full").await;
    scene.more(Route::Heartbeat, 3).await;
    assert_eq!(scene.platform.count(Route::Pull), pulls);

    cramped.kill().wait().await;
    scene.status_until("the stop", |status| status["state"] == "stopped").await;
    let _roomy = start_with(17);
    assert!(scene.ended(&id).await.text().starts_with("done"));
}
