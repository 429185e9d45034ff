use std::fs;
use std::time::{Duration, SystemTime};

use a2a_local_platform::{Fault, Route, TaskState};
use a2a_tests::eventually;
use serde_json::json;

use crate::scene::{Scene, file};

/// A stopped agent with the kept files of two tasks, 30 and 400 days old.
async fn with_old_files() -> (Scene, [std::path::PathBuf; 2]) {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let ids = [30, 400].map(|days| (scene.send_for(json!({"text": "答案", "artifacts": [file("a.md", "甲")]})), days));
    for (id, _) in &ids {
        scene.ledger_of(id).await;
    }
    runtime.terminate().wait().await.ok();
    let folders = ids.map(|(id, days)| {
        let folder = scene.state().join("files").join(id);
        fs::File::open(&folder).unwrap().set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
        folder
    });
    (scene, folders)
}

#[tokio::test]
async fn one_bad_value_costs_that_value_alone_and_is_named() {
    let (scene, [month_old, year_old]) = with_old_files().await;
    scene.write("settings.json", r#"{"keep_files_days": 365, "keep_awake": "yes", "language": "zh"}"#);

    let listed = scene.run("config list --json").await.ok().says("keep_awake 必须是").json();
    assert_eq!((&listed["keep_files_days"], &listed["keep_awake"]), (&json!(365), &json!(true)));
    assert_eq!(scene.run("config get keep_files_days").await.ok().stdout, "365\n");
    scene.run("config get keep_awake").await.fails().says("keep_awake 必须是");
    assert_eq!(scene.run("status --json").await.json()["warnings"][0]["code"], "setting_invalid");

    let (id, mut runtime) = (scene.send("hi"), scene.start());
    runtime.wait_for_output("keep_awake 必须是").await;
    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
    eventually("the sweep", || !year_old.exists()).await;
    runtime.terminate().wait().await.ok();
    assert!(month_old.join("a.md").exists());
}

#[tokio::test]
async fn a_bad_number_of_days_deletes_nothing() {
    let (scene, folders) = with_old_files().await;
    scene.write("settings.json", r#"{"keep_files_days": "for ever"}"#);

    let (id, mut runtime) = (scene.send("hi"), scene.start());
    scene.ledger_of(&id).await;

    runtime.terminate().wait().await.ok().says("no kept file is deleted");
    assert!(folders.iter().all(|folder| folder.join("a.md").exists()));
}

#[tokio::test]
async fn a_misspelt_key_is_named_with_the_likely_one_and_costs_no_files() {
    let (scene, folders) = with_old_files().await;
    scene.write("settings.json", r#"{"keep_file_days": 999, "colour": 1, "keepAwake": false, "_note": "mine"}"#);

    let listed = scene.run("config list").await.ok().says("“keep_file_days”").says("keep_files_days?").says("“colour”");
    assert!(!listed.stderr.contains("keepAwake") && !listed.stderr.contains("_note"), "{listed}");
    assert_eq!(scene.run("status --json").await.json()["warnings"][0]["code"], "setting_ignored");

    let (id, mut runtime) = (scene.send("hi"), scene.start());
    scene.ledger_of(&id).await;
    runtime.terminate().wait().await.ok().says("keep_file_days");
    assert!(folders.iter().all(|folder| folder.join("a.md").exists()));
}

#[tokio::test]
async fn the_reason_of_a_kept_result_follows_the_language() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    for statuses in [&[503, 409][..], &[422, 422, 422]] {
        statuses.iter().for_each(|status| scene.platform.inject(Route::Complete, Fault::Status(*status), 1));
        scene.ledger_of(&scene.send("hi")).await;
    }
    runtime.terminate().wait().await.ok();

    for (language, is_chinese) in [("zh", true), ("en", false)] {
        scene.run(&format!("config set language {language}")).await.ok();
        let status = scene.run("status --json").await.json();
        for list in ["unconfirmed", "undelivered"] {
            assert_eq!(status[list][0]["reason"].as_str().unwrap().contains("平台"), is_chinese, "{status}");
        }
    }
}
