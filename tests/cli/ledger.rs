use std::fs;
use std::time::{Duration, SystemTime};

use a2a_local_platform::TaskState;
use serde_json::json;

use crate::scene::Scene;

const FOLDER: &str = "logs/ag_1";
const FULL: usize = 32 << 20;

/// Older parts with a record each, last written so many days ago.
fn write_parts(scene: &Scene, ages: [u64; 8]) {
    for (number, days) in (1..).zip(ages) {
        let name = format!("{FOLDER}/execution-ledger.{number}.jsonl");
        scene.write(&name, format!("{}\n", json!({"ts": format!("2020-01-0{number}T12:00:00Z"), "event": number})));
        let then = SystemTime::now() - Duration::from_secs(days * 86_400);
        fs::File::open(scene.path(&name)).unwrap().set_modified(then).unwrap();
    }
}

/// Fills the current file with blank lines at its start.
fn fill(scene: &Scene) {
    let name = format!("{FOLDER}/execution-ledger.jsonl");
    let padding = format!("{}\n", " ".repeat(1023)).repeat(FULL / 1024);
    scene.write(&name, padding + &fs::read_to_string(scene.path(&name)).unwrap_or_default());
}

#[tokio::test]
async fn the_oldest_parts_go_and_that_is_said_but_recent_ones_stay() {
    for (ages, oldest_left) in [([90, 80, 70, 60, 50, 40, 30, 20], 3), ([90, 9, 8, 7, 6, 5, 4, 3], 2)] {
        let scene = Scene::paired().await;
        write_parts(&scene, ages);
        fill(&scene);

        let mut runtime = scene.start();
        scene.ended(&scene.send("hi")).await;
        runtime.terminate().wait().await.ok().says("execution-ledger.1.jsonl");

        let logs = scene.run("logs --json --tail 100").await.ok().says(&format!("goes back to 2020-01-0{oldest_left}"));
        let events: Vec<_> = logs.json().as_array().unwrap().iter().map(|record| record["event"].clone()).collect();
        assert_eq!((&events[0], events.last().unwrap()), (&json!(oldest_left), &json!("task_completed")));
        assert_eq!(events.iter().filter(|event| *event == "ledger_trimmed").count(), oldest_left - 1);
        let length = |name| fs::metadata(scene.path(FOLDER).join(name)).unwrap().len() as usize;
        assert!(length("execution-ledger.jsonl") < 10_000 && length("execution-ledger.9.jsonl") > FULL);
    }
}

#[tokio::test]
async fn the_daily_cap_counts_the_tasks_in_an_older_part() {
    let scene = Scene::paired().await;
    scene.use_adapter(&["--daily-task-cap", "2"]).await;
    let mut runtime = scene.start();
    scene.ledger_of(&scene.send("first")).await;
    runtime.terminate().wait().await.ok();
    fill(&scene);

    let ([second, third], mut runtime) = (["second", "third"].map(|input| scene.send(input)), scene.start());

    scene.ended(&second).await;
    runtime.wait_for_output("cap").await;
    scene.more(a2a_local_platform::Route::Heartbeat, 3).await;
    assert_eq!(scene.platform.task(&third).unwrap().state, TaskState::Queued);
    assert!(scene.path(FOLDER).join("execution-ledger.1.jsonl").exists());
}
