//! Kills the real program and breaks its connections at random, then checks the promise from the platform's side.
//! `A2A_FAULT_TASKS`, `A2A_FAULT_KILLS` and `A2A_FAULT_SEED` size the run.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use a2a_local_platform::{NewTask, TaskRecord, TaskState};
use a2a_tests::{TestAdapter, eventually};
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene, file};

const FAULT_RATE: f64 = 0.05;
const SLOTS: usize = 4;

/// Does what [`work`] does, notes each run, and leaves a process behind.
const AGENT_SCRIPT: &str = r#"
[[ $(cat) =~ millis[^0-9]+([0-9]+).*files[^0-9]+([0-9]+).*fails[^tf]+(true|false) ]] || exit 1
id=$(basename "$A2A_OUTPUT_DIR"); id=${id%.*}; echo "$id" >> runs
(exec -a "$PWD/leftover" sleep 600) &> /dev/null &
sleep "0.$(printf %03d $((BASH_REMATCH[1] * 5)))"
for ((index = 0; index < BASH_REMATCH[2]; index++)); do printf "$id/$index" > "$A2A_OUTPUT_DIR/$index.md"; done
if ${BASH_REMATCH[3]}; then answer="A2A_REFUSE: scripted"; else answer="$id ${BASH_REMATCH[2]}"; fi
echo '{"type":"result","result":"'"$answer"'"}'
"#;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn on_an_adapter_every_received_task_ends_and_none_runs_twice() {
    let scene = Scene::paired().await;
    let runs = Arc::new(Mutex::new(Vec::<String>::new()));
    let noted = runs.clone();
    let adapter = TestAdapter::start(move |task| {
        noted.lock().unwrap().push(task["task_run_id"].as_str().unwrap().into());
        work(task)
    })
    .await;
    scene.run(&format!("executor set http --url {} --concurrency {SLOTS}", adapter.url())).await.ok();

    let (interrupted, kills) = work_off_a_queue(&scene, 200, || runs.lock().unwrap().clone()).await;

    assert!(interrupted <= kills * SLOTS);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn on_an_agent_program_none_is_interrupted_either_and_no_process_is_left() {
    let scene = Scene::paired().await;
    scene.use_stand_in(AGENT_SCRIPT, &format!("--concurrency {SLOTS}")).await;
    let runs = || fs::read_to_string(scene.sandbox.workspace().join("runs")).unwrap().lines().map(Into::into).collect();

    let (interrupted, _) = work_off_a_queue(&scene, 100, runs).await;

    let left = Command::new("pgrep").args(["-a", "-f"]).arg(scene.sandbox.root()).output().unwrap().stdout;
    assert_eq!((interrupted, &*String::from_utf8_lossy(&left)), (0, ""));
    assert_eq!(fs::read_dir(scene.state().join("runs")).unwrap().count(), 0);
}

/// `runs` gives a task's id for each time that it ran. Returns the number of tasks that were interrupted, and of kills.
#[expect(clippy::print_stdout, reason = "the counts of a long run go into the manual")]
async fn work_off_a_queue(scene: &Scene, usual_tasks: usize, runs: impl Fn() -> Vec<String>) -> (usize, usize) {
    let [tasks, kills, seed] = [("TASKS", usual_tasks), ("KILLS", 12), ("SEED", 1)].map(|(name, default)| {
        std::env::var(format!("A2A_FAULT_{name}")).map_or(default, |value| value.parse::<usize>().unwrap())
    });
    let (began, mut random) = (Instant::now(), fastrand::Rng::with_seed(seed as u64));
    let platform = &scene.platform;
    platform.keep_requests(false);
    for number in 0..tasks {
        let input = json!({"millis": random.u64(..40), "files": random.usize(..3), "fails": random.u8(..10) == 0});
        platform.enqueue(AGENT, NewTask::new(input).id(number.to_string()).conversation(random.u8(..8).to_string()));
    }
    let task = |number: usize| platform.task(&number.to_string()).unwrap();
    let claimed = || (0..tasks).collect::<Vec<_>>().partition_point(|number| task(*number).state != TaskState::Queued);
    platform.random_faults(seed as u64, FAULT_RATE);

    // A kill can swallow the reply to the one pull that is under way: that for the last task claimed, or the next.
    let mut claimed_at_a_kill = HashSet::new();
    let mut moments: Vec<usize> = (0..kills).map(|_| random.usize(1..tasks)).collect();
    moments.sort_unstable();
    for moment in moments {
        let mut runtime = scene.start();
        progress_to(moment, &claimed).await;
        tokio::time::sleep(Duration::from_millis(random.u64(..150))).await;
        runtime.kill().wait().await;
        claimed_at_a_kill.extend([claimed() - 1, claimed()]);
        let earlier = task(random.usize(..claimed()));
        if earlier.state == TaskState::Completed {
            platform.hand_out_again(&earlier.id);
        }
    }
    let mut runtime = scene.start();
    progress_to(tasks, &claimed).await;
    scene.more(a2a_local_platform::Route::Pull, 2).await;
    let is_idle = |status: &serde_json::Value| status["awaiting_delivery"] == 0 && status["running_tasks"][0].is_null();
    scene.status_until("no task in flight", is_idle).await;
    runtime.terminate().wait().await.ok();
    assert_eq!(fs::read_dir(scene.state().join("journal")).unwrap().count(), 0);

    let (runs, ledger) = (runs(), fs::read_to_string(scene.path("logs/ag_1/execution-ledger.jsonl")).unwrap());
    let mut tally = HashMap::<&str, usize>::new();
    for (number, task) in (0..tasks).map(task).enumerate() {
        let times_run = runs.iter().filter(|id| **id == task.id).count();
        assert!(times_run <= 1, "task {number} ran {times_run} times");
        let fate = fate(&task);
        if fate.starts_with("reply") {
            assert!(
                task.pull_reply_lost || claimed_at_a_kill.contains(&number),
                "task {number} was received and never ended"
            );
            assert!(
                times_run == 0 && !ledger.contains(&format!("\"task_run_id\":\"{number}\"")),
                "task {number} was begun"
            );
        }
        *tally.entry(fate).or_default() += 1;
    }
    println!("{tasks} tasks, {kills} kills, seed {seed}, {:.0?}: {tally:?}", began.elapsed());
    let count = |fate| tally.get(fate).copied().unwrap_or_default();
    assert!(count("reply lost to a kill") <= kills && count("completed") > tasks / 2);
    (count("interrupted"), kills)
}

/// Waits for as long as tasks keep being claimed.
async fn progress_to(goal: usize, claimed: &impl Fn() -> usize) {
    while let Some(before) = Some(claimed()).filter(|claimed| *claimed < goal) {
        eventually("the next task to be claimed", || claimed() > before).await;
    }
}

async fn work(task: Value) -> (u16, Value) {
    let (id, input) = (task["task_run_id"].as_str().unwrap(), &task["input"]);
    tokio::time::sleep(Duration::from_millis(input["millis"].as_u64().unwrap())).await;
    let files = input["files"].as_u64().unwrap();
    let artifacts: Vec<_> = (0..files).map(|index| file(&format!("{index}.md"), &format!("{id}/{index}"))).collect();
    (
        200,
        json!({"success": input["fails"] == false, "error": "scripted", "output": {"text": format!("{id} {files}"), "artifacts": artifacts}}),
    )
}

/// Also checks that a completed task carries its own answer and exactly its own files.
fn fate(task: &TaskRecord) -> &'static str {
    match (task.state, task.reason.as_deref()) {
        (TaskState::Completed, _) => {
            let references = task.completion.as_ref().unwrap()["output"]["artifact_refs"].as_array().unwrap();
            assert_eq!(task.text(), format!("{} {}", task.id, references.len()));
            for (index, reference) in references.iter().enumerate() {
                let stored = task.artifacts.iter().find(|artifact| reference["artifact_id"] == *artifact.id).unwrap();
                assert_eq!(stored.request["content_text"], format!("{}/{index}", task.id));
            }
            "completed"
        }
        (TaskState::Failed, Some("scripted")) => "failed as scripted",
        (TaskState::Failed, Some(reason)) if reason.contains("interrupted") => "interrupted",
        (TaskState::Running, _) if task.pull_reply_lost => "reply lost to the network",
        (TaskState::Running, _) => "reply lost to a kill",
        _ => panic!("unexpected ending: {task:?}"),
    }
}
