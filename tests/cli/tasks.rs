//! Listing, finding and forgetting tasks, and how long their transcripts stay.

use std::fs::File;
use std::time::{Duration, SystemTime};

use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::{eventually, eventually_async};
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene, file};

async fn finish(scene: &Scene, id: &str, task: NewTask) {
    scene.platform.enqueue(AGENT, task.id(id));
    scene.ledger_of(id).await;
}

fn answered(text: &str, output: Value) -> NewTask {
    NewTask::new(json!({"text": text, "reply": {"success": true, "output": output}}))
}

/// One field of each task that `tasks list` gives with these options.
async fn listed(scene: &Scene, options: &str, field: &str) -> Vec<Value> {
    let tasks = scene.run(format!("tasks list --json {options}").trim()).await.ok().json();
    tasks.as_array().unwrap().iter().map(|task| task[field].clone()).collect()
}

fn has_transcript(scene: &Scene, id: &str) -> bool {
    scene.path(&format!("state/transcripts/{AGENT}/{id}.jsonl")).exists()
}

#[tokio::test]
async fn a_search_covers_requests_answers_file_names_and_requesters() {
    let scene = Scene::paired().await;
    scene.run("tasks list").await.ok().says("No task has come");
    let _runtime = scene.start();
    finish(&scene, "t1", NewTask::new("\n季度报表\n第二行 Say \"Ärger\"").conversation("c1")).await;
    finish(&scene, "t2", NewTask::new("hi").field("requesterName", "采购助手").conversation("c10")).await;
    finish(&scene, "t3", NewTask::new(json!({"text": "看", "files": [file("合同.txt", "x")]})).conversation("c1"))
        .await;

    assert_eq!(listed(&scene, "", "title").await, ["季度报表", "hi", "看"]);
    assert_eq!(listed(&scene, "--tail 1", "task_run_id").await, ["t3"]);
    assert_eq!(listed(&scene, "--conversation c1", "task_run_id").await, ["t1", "t3"]);
    for (words, ids) in
        [("报表", &["t1"][..]), ("\"ärger\"", &["t1"]), ("采购", &["t2"]), ("合同", &["t3"]), ("media_type", &[])]
    {
        assert_eq!(listed(&scene, &format!("--search {words}"), "task_run_id").await, ids, "{words}");
    }
    scene.run("tasks list").await.ok().says("采购助手: hi");
}

#[tokio::test]
async fn an_answer_is_found_by_its_last_word_and_by_its_files() {
    let scene = Scene::paired().await;
    let result = json!({"type": "result", "subtype": "success", "result": "长".repeat(9000) + "结论"});
    scene.use_stand_in(&format!("echo x > \"$A2A_OUTPUT_DIR/图表.txt\"; echo '{result}'"), "").await;
    let _runtime = scene.start();
    finish(&scene, "t1", NewTask::new("hi")).await;

    for words in ["结论", "图表"] {
        assert_eq!(listed(&scene, &format!("--search {words}"), "task_run_id").await, ["t1"], "{words}");
    }
}

#[tokio::test]
async fn a_task_is_named_by_any_start_of_its_id_that_no_other_shares_even_after_unpairing() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    for id in ["ab", "abc1", "abd2", "../Odd/任务"] {
        finish(&scene, id, NewTask::new(format!("request of {id}."))).await;
    }
    runtime.terminate().wait().await.ok();
    scene.sandbox.pair(&scene.platform, "Agent 二").await;
    scene.use_adapter(&[]).await;
    let mut runtime = scene.start();
    scene.platform.enqueue("Agent 二", NewTask::new("the other's").id("abc2"));
    scene.ledger_of("abc2").await;
    runtime.terminate().wait().await.ok();
    scene.sandbox.run(["profiles", "remove", "Agent 二"]).await.ok().says("transcripts stay");

    for (start, words) in [("ab", "of ab."), ("abd", "of abd2."), ("../O", "任务."), ("abc2", "the other's")] {
        scene.run(&format!("tasks show {start}")).await.ok().says(words);
    }
    scene.run("tasks show abc").await.fails().says("abc1 (ag_1), abc2 (Agent 二)");
    scene.run("tasks show abc --agent-id ag_1").await.ok().says("of abc1.");
    scene.run("tasks forget a").await.fails().says("abd2");
    scene.run("tasks show z").await.fails().says("tasks list");
    scene.sandbox.run(["tasks", "forget", " "]).await.fails();
    assert_eq!(listed(&scene, "", "has_transcript").await, [true; 5]);
}

#[tokio::test]
async fn forgetting_deletes_the_transcript_and_the_kept_files_and_no_other_tasks() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let output = json!({"text": "ok", "artifacts": [file("a.txt", "MARK_output")]});
    let input = json!({"files": [file("b.txt", "MARK_input")], "reply": {"success": true, "output": output}});
    finish(&scene, "t1", NewTask::new(input)).await;
    finish(&scene, "t10", NewTask::new("other")).await;
    let holders = || {
        scene
            .sandbox
            .files_containing("MARK_")
            .into_iter()
            .filter(|file| !file.starts_with(scene.state().join("journal")))
    };
    assert_eq!(holders().count(), 3);

    scene.run("tasks forget t1").await.ok().says("kept files");

    assert_eq!(holders().count(), 0);
    scene.run("tasks forget t1").await.ok().says("no transcript to delete");
    scene.run("tasks show t1").await.fails().says("has no transcript");
    assert_eq!(listed(&scene, "", "has_transcript").await, [false, true]);
    scene.run("tasks list").await.ok().says("(no transcript) ok");
}

#[tokio::test]
async fn a_running_task_that_is_forgotten_goes_on_unrecorded_and_a_refused_result_stays() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let id = scene.send_held().await;
    let mut following = scene.sandbox.spawn(["tasks", "show", &id, "--follow"]);
    following.wait_for_output("Started on").await;

    scene.run(&format!("tasks forget {id}")).await.ok().says("goes on unrecorded");

    following.wait().await.ok().says("stops here");
    scene.release();
    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
    scene.ledger_of(&id).await;
    assert!(!has_transcript(&scene, &id));

    scene.platform.inject(Route::Complete, Fault::Status(422), usize::MAX);
    finish(&scene, "refused", answered("hi", json!({"text": "MARK_only_copy"}))).await;
    scene.run("tasks forget refused").await.ok().says("undelivered");
    assert!(scene.sandbox.files_containing("MARK_only_copy").iter().any(|file| file.ends_with("answer.md")));
}

#[tokio::test]
async fn with_transcripts_turned_off_a_task_is_only_listed() {
    let scene = Scene::paired().await;
    scene.run("config set keep_transcripts false").await.ok();
    let _runtime = scene.start();
    finish(&scene, "t1", NewTask::new("hi")).await;

    assert!(!scene.path("state/transcripts").exists());
    assert_eq!(listed(&scene, "", "summary").await, ["done: t1"]);
    scene.run("tasks show t1").await.fails().says("never kept");
}

#[tokio::test]
async fn transcripts_expire_with_kept_files_but_not_while_their_task_is_in_flight() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    finish(&scene, "old", NewTask::new(json!({"files": [file("a.txt", "x")]}))).await;
    finish(&scene, "recent", NewTask::new("hi")).await;
    scene.platform.inject(Route::Complete, Fault::Status(503), usize::MAX);
    scene.platform.enqueue(AGENT, NewTask::new("hi").id("waiting"));
    scene.more(Route::Complete, 1).await;
    runtime.kill().wait().await;
    scene.write("state/transcripts/removed/t.jsonl", "");
    for (name, days) in [("ag_1/old", 8), ("ag_1/recent", 6), ("ag_1/waiting", 8), ("removed/t", 8)] {
        let file = File::open(scene.path(&format!("state/transcripts/{name}.jsonl"))).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
    }

    let _runtime = scene.start();

    let gone =
        ["removed/t.jsonl", "ag_1/old.jsonl", "ag_1/old.input"].map(|name| scene.path("state/transcripts").join(name));
    eventually("the sweep", || !gone.iter().any(|path| path.exists())).await;
    assert_eq!(listed(&scene, "", "has_transcript").await, [false, true, true]);
}

#[tokio::test]
async fn the_oldest_transcripts_make_room_for_new_ones() {
    let scene = Scene::paired().await;
    scene.run("config set keep_transcripts_mib 1").await.ok();
    let _runtime = scene.start();
    for id in ["t1", "t2", "t3", "t4"] {
        finish(&scene, id, NewTask::new("word ".repeat(80_000))).await;
    }

    eventually_async("the sweep", async || listed(&scene, "", "has_transcript").await == [false, false, true, true])
        .await;
}
