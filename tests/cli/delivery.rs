use std::fs;
use std::path::Path;

use a2a_local_platform::{CompletionForm, Fault, Route, TaskState};
use serde_json::{Value, json};

use crate::scene::{Scene, file};

fn with_files() -> Value {
    json!({"text": "答案", "artifacts": [file("a.md", "甲"), file("b.md", "乙")]})
}

/// The result is on disk where `status` says.
async fn assert_kept(scene: &Scene, task_id: &str) {
    let status =
        scene.status_until("a refused result", |status| status["undelivered"][0]["task_run_id"] == task_id).await;
    let path = status["undelivered"][0]["path"].as_str().unwrap();
    let read = |name| fs::read_to_string(Path::new(path).join(name)).unwrap();
    assert_eq!(["answer.md", "files/a.md", "files/b.md"].map(read), ["答案", "甲", "乙"]);
    scene.run("status").await.says(path);
    assert_eq!(scene.ledger_of(task_id).await.pop().unwrap()["event"], "task_failed");
}

#[tokio::test]
async fn each_completion_form_is_tried_and_the_one_that_worked_is_remembered() {
    for (form, tries) in [(CompletionForm::PartsOnly, 2), (CompletionForm::OutputOnly, 3)] {
        let scene = Scene::paired().await;
        scene.platform.accept_completions(form);
        let _runtime = scene.start();
        for _ in 0..2 {
            assert_eq!(scene.ended(&scene.send_for(with_files())).await.text(), "答案");
            scene.status_until("an empty journal", |status| status["awaiting_delivery"] == 0).await;
        }
        assert_eq!(scene.platform.count(Route::Complete), tries + 1);
    }
}

#[tokio::test]
async fn a_result_that_no_form_gets_through_fails_the_task_and_is_kept() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Complete, Fault::Json(422, json!({"error": {"message": "parts 不合法"}})), 3);
    let (id, _runtime) = (scene.send_for(with_files()), scene.start());
    assert!(scene.ended(&id).await.reason.unwrap().contains("parts 不合法"));
    assert_kept(&scene, &id).await;
}

#[tokio::test]
async fn a_refused_file_fails_the_task_and_stays_on_disk() {
    for fault in [Fault::Status(415), Fault::Status(403), Fault::Portal(413), Fault::Json(200, json!({"ok": true}))] {
        let scene = Scene::paired().await;
        scene.platform.inject(Route::Artifact, fault, 1);
        let (id, _runtime) = (scene.send_for(with_files()), scene.start());
        assert!(scene.ended(&id).await.reason.unwrap().contains("a.md"));
        assert_kept(&scene, &id).await;
    }
}

#[tokio::test]
async fn a_task_that_the_platform_has_closed_is_not_retried_and_its_result_is_kept() {
    for status in [403, 404, 409, 410] {
        let scene = Scene::paired().await;
        scene.platform.inject(Route::Complete, Fault::Portal(200), 1);
        scene.platform.inject(Route::Complete, Fault::Status(status), 1);
        let (id, _runtime) = (scene.send_for(with_files()), scene.start());
        assert_kept(&scene, &id).await;
        assert_eq!((scene.platform.count(Route::Complete), scene.platform.count(Route::Fail)), (2, 0));
    }
}

#[tokio::test]
async fn after_a_lost_reply_a_conflict_means_delivered() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Complete, Fault::DropAfter, 1);
    let (id, _runtime) = (scene.send("hi"), scene.start());

    assert_eq!(scene.ledger_of(&id).await.pop().unwrap()["event"], "task_completed");
    assert_eq!(scene.platform.count(Route::Complete), 2);
    assert_eq!(scene.run("status --json").await.json()["undelivered"], json!([]));
}

#[tokio::test]
async fn a_completion_that_is_too_large_goes_as_a_report_and_a_short_summary() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Complete, Fault::Portal(413), 1);
    let answer = "长".repeat(3000);
    let (id, _runtime) = (scene.send_for(json!({"text": answer})), scene.start());

    let task = scene.ended(&id).await;

    let request = &task.artifacts[0].request;
    assert_eq!(json!([request["artifact_type"], request["content_text"]]), json!(["report", answer]));
    assert!(task.summary().ends_with("The full answer is in answer.md.") && task.text().chars().count() <= 500);
}

#[tokio::test]
async fn every_passing_error_is_outlasted() {
    let faults = [
        Fault::DropBefore,
        Fault::Status(408),
        Fault::RateLimited { retry_after_secs: 1 },
        Fault::Status(503),
        Fault::Portal(403),
    ];
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    for fault in faults {
        [Route::Artifact, Route::Complete, Route::Fail]
            .iter()
            .for_each(|route| scene.platform.inject(*route, fault.clone(), 1));
        let (answered, failed) = (scene.send_for(with_files()), scene.send(json!({"status": 500})));
        assert_eq!(
            [scene.ended(&answered).await.state, scene.ended(&failed).await.state],
            [TaskState::Completed, TaskState::Failed]
        );
    }
}

#[tokio::test]
async fn a_waiting_result_holds_up_no_other_task() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Artifact, Fault::Status(503), usize::MAX);
    let (waiting, next, _runtime) = (scene.send_for(with_files()), scene.send("next"), scene.start());

    assert_eq!(scene.ended(&next).await.state, TaskState::Completed);
    let status = scene.status_until("a warning", |status| status["warnings"][0]["code"] == "delivery_delayed").await;
    assert_eq!(status["awaiting_delivery"], 1);

    scene.platform.clear_faults();
    assert_eq!(scene.ended(&waiting).await.artifacts.len(), 2);
}

#[tokio::test]
async fn progress_is_sent_and_its_rejection_harms_nothing() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    scene.platform.inject(Route::Progress, Fault::Status(401), 1);
    let id = scene.send_held().await;
    a2a_tests::eventually("progress", || scene.platform.count(Route::Progress) == 1).await;

    scene.release();

    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
    let progress = scene.platform.requests().into_iter().find(|request| request.route == Route::Progress).unwrap();
    assert!(progress.body["message"].as_str().unwrap().starts_with("Working"));
}

#[tokio::test]
async fn a_task_that_the_platform_closes_is_stopped() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let id = scene.send_held().await;
    scene.platform.close_task(&id);
    assert!(scene.ledger_of(&id).await.pop().unwrap()["error_summary"].as_str().unwrap().contains("closed the task"));
}

#[cfg(unix)] // Windows lets nobody take the open journal away.
#[tokio::test]
async fn a_journal_that_cannot_be_written_stops_pulling_and_the_result_goes_from_memory() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let id = scene.send(json!({"hold": true, "reply": {"success": true, "output": with_files()}}));
    scene.adapter.wait_for_payloads(1).await;
    let blocked = ["journal", "files"].map(|name| scene.state().join(name));
    fs::remove_dir_all(&blocked[0]).unwrap();
    blocked.iter().for_each(|path| fs::write(path, "a file where the folder should be").unwrap());
    let next = scene.send("next");

    scene.release();

    assert_eq!(scene.ended(&id).await.artifacts[1].request["content_text"], "乙");
    scene.problem("journal_unwritable").await;
    assert_eq!(scene.platform.task(&next).unwrap().state, TaskState::Queued);
    blocked.iter().for_each(|path| fs::remove_file(path).unwrap());
    assert_eq!(scene.ended(&next).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_ledger_that_cannot_be_written_warns_and_stops_nothing() {
    let scene = Scene::paired().await;
    scene.write("logs", "a file where the folder should be");
    let mut runtime = scene.start();
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
    runtime.wait_for_output("cannot be written").await;
}

#[tokio::test]
async fn kept_files_go_after_seven_days() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let [old, recent] = [scene.send_for(with_files()), scene.send_for(with_files())];
    scene.ledger_of(&recent).await;
    scene.stop(&mut runtime).await;
    let folder = |id: &str| scene.state().join("files").join(id);
    for (id, hours) in [(&old, 7 * 24 + 1), (&recent, 7 * 24 - 1)] {
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(hours * 3600);
        filetime::set_file_mtime(folder(id), then.into()).unwrap();
    }

    let mut runtime = scene.start();
    a2a_tests::eventually("the sweep", || !folder(&old).exists()).await;
    runtime.wait_for_output("Online").await;
    assert!(folder(&recent).join("a.md").exists());
}

#[tokio::test]
async fn a_result_that_only_seemed_delivered_is_sent_again_when_its_task_comes_back() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Complete, Fault::Status(503), 1);
    scene.platform.inject(Route::Complete, Fault::Status(409), 1);
    let (id, _runtime) = (scene.send_for(with_files()), scene.start());
    scene.ledger_of(&id).await;

    scene.platform.hand_out_again(&id);

    let task = scene.ended(&id).await;
    assert_eq!((task.text().as_str(), task.artifacts.len(), scene.runs_of(&id)), ("答案", 2, 1));
}

#[tokio::test]
async fn the_platforms_retry_runs_even_if_the_reply_to_our_failure_was_lost() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Fail, Fault::DropAfter, 1);
    scene.platform.inject(Route::Fail, Fault::RateLimited { retry_after_secs: 3000 }, usize::MAX);
    let (id, _runtime) = (scene.send(json!({"status": 500})), scene.start());
    scene.ended(&id).await;

    scene.platform.hand_out_again(&id);

    scene.adapter.wait_for_payloads(2).await;
}

#[tokio::test]
async fn a_stalled_failure_holds_up_no_pull_and_a_refused_one_is_shown() {
    let scene = Scene::paired().await;
    scene.run("config set request_timeout_seconds 3600").await.ok();
    scene.platform.inject(Route::Fail, Fault::Stall, 1);
    scene.platform.inject(Route::Fail, Fault::Status(400), 2);
    let _runtime = scene.start();
    scene.send(json!({"status": 500}));
    a2a_tests::eventually("the failure", || scene.platform.count(Route::Fail) == 1).await;

    let id = scene.send(json!({"status": 500}));

    let status =
        scene.status_until("the refusal", |status| status["undelivered"][0]["task_run_id"] == id.as_str()).await;
    assert!(status["undelivered"][0]["reason"].as_str().unwrap().contains("may still be open"));
}

#[tokio::test]
async fn one_unusable_artifact_fails_the_task_and_the_rest_is_kept() {
    let scene = Scene::paired().await;
    let mut output = with_files();
    output["artifacts"].as_array_mut().unwrap().push(json!({"filename": "empty.md"}));
    let (id, _runtime) = (scene.send_for(output), scene.start());
    assert!(scene.ended(&id).await.reason.unwrap().contains("number 3"));
    assert_kept(&scene, &id).await;
}

#[tokio::test]
async fn delivery_outlasts_many_failures_and_meanwhile_the_input_is_off_the_disk() {
    let scene = Scene::paired().await;
    scene.run("config set keep_transcripts false").await.ok();
    scene.platform.inject(Route::Complete, Fault::Status(503), usize::MAX);
    let (id, _runtime) = (scene.send("a private question"), scene.start());
    // `resume` cuts the growing pauses short.
    a2a_tests::eventually_async("thirty tries", async || {
        scene.run("resume").await.ok();
        scene.platform.count(Route::Complete) >= 30
    })
    .await;
    assert!(scene.sandbox.files_containing("a private question").is_empty());

    scene.platform.clear_faults();
    scene.run("resume").await.ok();
    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_refused_result_outlasts_the_sweep() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Complete, Fault::Status(410), 1);
    let (id, mut runtime) = (scene.send_for(with_files()), scene.start());
    assert_kept(&scene, &id).await;
    scene.stop(&mut runtime).await;
    let folders = ["files", "undelivered"].into_iter().flat_map(|name| fs::read_dir(scene.state().join(name)).unwrap());
    for folder in folders {
        filetime::set_file_mtime(folder.unwrap().path(), std::time::UNIX_EPOCH.into()).unwrap();
    }

    let _runtime = scene.start();

    a2a_tests::eventually("the sweep", || !scene.state().join("files").join(&id).exists()).await;
    scene.more(Route::Heartbeat, 2).await;
    assert_kept(&scene, &id).await;
}

#[tokio::test]
async fn too_many_files_from_an_adapter_fail_the_task_and_the_first_five_hundred_are_kept() {
    let scene = Scene::paired().await;
    let files: Vec<_> = (0..501).map(|number| file(&format!("{number}.md"), "文")).collect();
    let (id, _runtime) = (scene.send_for(json!({"text": "答案", "artifacts": files})), scene.start());

    let task = scene.ended(&id).await;

    assert!(task.artifacts.is_empty() && task.reason.unwrap().contains("100"));
    let status = scene.status_until("the kept result", |status| status["undelivered"][0].is_object()).await;
    let kept = Path::new(status["undelivered"][0]["path"].as_str().unwrap()).join("files");
    assert_eq!(fs::read_dir(kept).unwrap().count(), 500);
}
