use std::fs;

use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::eventually;
use serde_json::json;

use crate::scene::{AGENT, Scene, file};

#[tokio::test]
async fn after_a_crash_a_begun_task_is_failed_and_a_waiting_one_runs() {
    let scene = Scene::paired().await;
    scene.use_adapter(&["--concurrency", "2"]).await;
    let send = |input| scene.platform.enqueue(AGENT, NewTask::new(input).conversation("c"));
    let (begun, waiting) = (send(json!({"hold": true})), send(json!("second")));
    let mut runtime = scene.start();
    scene.adapter.wait_for_payloads(1).await;
    scene.status_until("both tasks", |status| status["running_tasks"][1].is_object()).await;

    runtime.kill().wait().await;
    assert_eq!(scene.run("status --json").await.fails().json()["state"], "stopped");
    let _runtime = scene.start();

    assert!(scene.ended(&begun).await.reason.unwrap().contains("interrupted"));
    assert_eq!(scene.ended(&waiting).await.state, TaskState::Completed);
    assert_eq!((scene.runs_of(&begun), scene.runs_of(&waiting)), (1, 1));
}

#[tokio::test]
async fn delivery_goes_on_after_a_crash_and_pairing_again_from_the_artifact_where_it_stopped() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Artifact, Fault::Json(201, json!({"data": {"id": "art_first"}})), 1);
    scene.platform.inject(Route::Artifact, Fault::Stall, 1);
    scene.platform.inject(Route::Complete, Fault::Json(200, json!({})), 1);
    let id = scene.send_for(json!({"text": "答案", "artifacts": [file("a.md", "甲"), file("b.md", "乙")]}));
    let mut runtime = scene.start();
    eventually("the second upload", || scene.platform.count(Route::Artifact) == 2).await;

    runtime.kill().wait().await;
    scene.platform.revoke(AGENT);
    scene.sandbox.pair(&scene.platform, AGENT).await;
    let _runtime = scene.start();

    let references = scene.ledger_of(&id).await.pop().unwrap()["artifact_refs"].clone();
    let uploaded = scene.platform.task(&id).unwrap().artifacts;
    assert_eq!((uploaded.len(), &uploaded[0].request["filename"], scene.runs_of(&id)), (1, &json!("b.md"), 1));
    assert_eq!(references, json!([{"artifact_id": "art_first"}, {"artifact_id": uploaded[0].id}]));
}

#[tokio::test]
async fn a_task_in_flight_or_completed_does_not_run_again_but_a_failed_one_does() {
    let scene = Scene::paired().await;
    scene.use_adapter(&["--concurrency", "2"]).await;
    let mut runtime = scene.start();
    let (completed, failed) = (scene.send_held().await, scene.send(json!({"status": 500})));
    scene.platform.hand_out_again(&completed);
    runtime.wait_for_output("is not run again").await;
    scene.release();
    scene.ledger_of(&completed).await;
    scene.ended(&failed).await;

    scene.platform.hand_out_again(&failed);
    scene.ended(&failed).await;
    scene.stop(&mut runtime).await;
    scene.platform.hand_out_again(&completed);
    scene.start().wait_for_output("is not run again").await;

    assert_eq!((scene.runs_of(&completed), scene.runs_of(&failed)), (1, 2));
}

#[tokio::test]
async fn a_damaged_journal_entry_fails_its_task_instead_of_leaving_it_running() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let id = scene.send_held().await;
    runtime.kill().wait().await;
    let entry = scene.state().join("journal/format-2.log");
    let mut whole = fs::read(&entry).unwrap();
    whole.truncate(whole.iter().rposition(|byte| *byte != 0).unwrap() + 1);
    fs::write(&entry, &whole[..whole.len() - 20]).unwrap();

    let _runtime = scene.start();

    assert!(scene.ended(&id).await.reason.unwrap().contains("could not be read"));
    assert_eq!(scene.runs_of(&id), 1);
}

#[tokio::test]
async fn an_entry_of_a_later_format_is_left_alone_and_named() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let id = scene.send_held().await;
    runtime.kill().wait().await;
    let (entry, kept) = (scene.state().join(format!("journal/{id}.json")), scene.state().join("files").join(&id));
    let later = json!({"version": 2, "task": {"task_run_id": id}, "stage": {"answered": "答案"}}).to_string();
    fs::remove_dir_all(scene.state().join("journal")).unwrap();
    [entry.parent().unwrap(), &kept].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    fs::write(&entry, &later).unwrap();
    filetime::set_file_mtime(&kept, std::time::UNIX_EPOCH.into()).unwrap();
    let is_named = async || {
        let warning = scene.run("status --json").await.json()["warnings"][0].clone();
        assert!(warning["cause"].as_str().unwrap().contains(&format!("{id}.json")), "{warning}");
    };
    is_named().await;

    let mut runtime = scene.start();
    scene.platform.hand_out_again(&id);
    runtime.wait_for_output("is not run again").await;
    scene.ledger_of(&scene.send("another")).await;
    is_named().await;
    scene.stop(&mut runtime).await;

    assert_eq!((scene.runs_of(&id), scene.platform.count(Route::Fail)), (1, 0));
    assert!(fs::read_to_string(entry).unwrap() == later && kept.exists());
}
