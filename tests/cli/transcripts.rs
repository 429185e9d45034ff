//! What a transcript holds, and what it never does.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::eventually;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene, file};

/// Plays the files `1` and, once `go` exists, `2` from the home folder.
const PLAYER: &str = "cat ~/1; until [ -e ~/go ]; do sleep 0.05; done; cat ~/2";

fn types(entries: &[Value]) -> String {
    entries.iter().map(|entry| entry["type"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn calling(words: &str, id: &str, input: Value) -> Value {
    let content =
        json!([{"type": "text", "text": words}, {"type": "tool_use", "id": id, "name": "Bash", "input": input}]);
    json!({"type": "assistant", "message": {"id": id, "content": content}})
}

fn returning(id: &str, result: &str) -> Value {
    json!({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": id, "content": result}]}})
}

/// A stand-in for Claude Code that prints `first`, waits for `go`, and then prints `then` and answers.
async fn playing(scene: &Scene, first: &[Value], then: &[Value]) {
    let usage = json!({"input_tokens": 7, "output_tokens": 3});
    let answer = [
        json!({"type": "assistant", "message": {"id": "last", "content": [{"type": "text", "text": "完成"}], "usage": usage}}),
        json!({"type": "result", "subtype": "success", "result": "完成", "usage": usage, "total_cost_usd": 0.25}),
    ];
    for (name, lines) in [("1", first.to_vec()), ("2", [then, &answer].concat())] {
        let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
        fs::write(scene.sandbox.home().join(name), lines).unwrap();
    }
    scene.use_stand_in(PLAYER, "").await;
}

fn go(scene: &Scene) {
    fs::write(scene.sandbox.home().join("go"), "").unwrap();
}

#[tokio::test]
async fn steps_are_shown_as_they_come_and_go_nowhere_else() {
    let scene = Scene::paired().await;
    // A value of this shape is no message of ours, and keeps both its languages.
    let input = json!({"command": "ls MARK_argument", "labels": {"en": "a", "zh": "b"}});
    playing(&scene, &[calling("MARK_said", "c1", input.clone())], &[returning("c1", "MARK_result")]).await;
    let _runtime = scene.start();
    let id = scene.send("MARK_request");
    scene.status_until("the task's start", |status| status["running_tasks"][0]["started_at"].is_string()).await;

    let mut following = scene.sandbox.spawn(["tasks", "show", &id, "--follow"]);
    let mut as_json = scene.sandbox.spawn(["tasks", "show", &id, "--follow", "--json"]);
    following.wait_for_output("Step 1: Bash").await;
    as_json.wait_for_output("MARK_argument").await;
    assert_eq!(scene.run(&format!("tasks show {id} --json")).await.ok().json()["state"], "running");
    scene.more(Route::Progress, 1).await;
    go(&scene);

    let shown = following.wait().await.ok().says("│ command: ls MARK_argument").says("│ MARK_result").says("0.2500");
    assert_eq!(shown.stdout.matches("MARK_said").count(), 1);
    let lines = as_json.wait().await.ok().stdout;
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let entries = scene.sandbox.transcript(&id).await;
    assert_eq!(types(&entries), "request started said call result report end");
    assert_eq!((&lines[..5], lines.last()), (&entries[..5], entries.last()));
    assert_eq!((&entries[3]["arguments"], &entries[3]["id"]), (&input, &entries[4]["id"]));
    assert_eq!(entries[5]["usage"], json!({"input_tokens": 7, "output_tokens": 3, "cost_usd": 0.25}));

    let elsewhere = [format!("{:?}", scene.platform.requests()), json!(scene.ledger_of(&id).await).to_string()];
    assert!(elsewhere[0].contains("Bash") && !elsewhere.concat().contains("MARK_"), "{elsewhere:?}");
    assert!(!scene.run("doctor --json").await.stdout.contains("MARK_"));
}

#[tokio::test]
async fn a_run_that_is_taken_up_has_each_step_once_at_its_own_time_and_redacted() {
    let scene = Scene::paired().await;
    let call = |id| calling("Looking.", id, json!({"command": "ls"}));
    playing(&scene, &[call("c1"), returning("c1", "one")], &[call("c2"), returning("c2", &scene.token())]).await;
    let mut runtime = scene.start();
    let id = scene.send("hi");
    scene.status_until("the task's start", |status| status["running_tasks"][0]["started_at"].is_string()).await;
    scene.sandbox.spawn(["tasks", "show", &id, "--follow"]).wait_for_output("│ one").await;
    runtime.kill().wait().await;
    let before = scene.run(&format!("tasks show {id} --json")).await.ok().json()["entries"].take();
    go(&scene);
    eventually("the run's end", || scene.sandbox.supervisors().is_empty()).await;

    let (restarted_at, _runtime) = (Timestamp::now(), scene.start());

    let entries = scene.sandbox.transcript(&id).await;
    assert_eq!(types(&entries), "request started said call result said call result report end");
    assert_eq!((json!(entries[..5]), &entries[7]["text"]), (before, &json!("[REDACTED]")));
    assert!(entries[7]["at"].as_str().unwrap().parse::<Timestamp>().unwrap() < restarted_at);
}

#[tokio::test]
async fn no_secret_or_control_code_is_stored_or_shown_wherever_the_cut_falls() {
    let scene = Scene::paired().await;
    let (token, codes) = (scene.token(), "\x1b]0;title\x07\x1b[2J\u{9b}31m\rX");
    let results = [4090, 12_280].map(|at| format!("{}{token} {}", "\x1b[0m".repeat(at / 4), "and so on ".repeat(9000)));
    let results = results.into_iter().chain([format!("{} {token} and more", "x".repeat(4085))]);
    let call =
        calling(&format!("{token}{codes}"), "c", json!({"command": token, "api_key": "plain-words", codes: codes}));
    let steps: Vec<_> = results.flat_map(|result| [call.clone(), returning("c", &result)]).collect();
    playing(&scene, &[], &steps).await;
    go(&scene);
    let _runtime = scene.start();
    let files = [file("notes.txt", &format!("key {token}")), file("id_rsa", "x")];
    let task = NewTask::new(json!({"text": format!("{codes}Use {token}"), "files": files}));
    let id = scene.platform.enqueue(AGENT, task.field("requester", codes).conversation(codes));
    scene.ended(&id).await;

    let entries = scene.sandbox.transcript(&id).await;

    let copy = &entries[0]["files"][0];
    assert_eq!(fs::read_to_string(copy["path"].as_str().unwrap()).unwrap(), "key [REDACTED]");
    assert_eq!((&copy["copy"], &entries[0]["files"][1]["copy"]), (&json!("redacted"), &json!("withheld")));
    assert!(entries[4]["text"].as_str().unwrap().len() <= 4096 && entries[4]["cut_from"].as_u64() > Some(90_000));
    for command in [format!("tasks show {id}"), format!("tasks show {id} --json"), "tasks list".into()] {
        let shown = scene.run(&command).await.ok().says("[REDACTED]").stdout;
        assert!(!shown.contains(&token[..6]) && !shown.contains("plain-words"), "{shown}");
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
    }
    let folder = scene.path("state/transcripts");
    let holders = scene.sandbox.files_containing(&token[..8]);
    assert!(!holders.iter().any(|file| file.starts_with(&folder)), "{holders:?}");
    let paths = [
        folder.join(AGENT),
        folder.join(format!("{AGENT}/{id}.jsonl")),
        folder.join(format!("{AGENT}/{id}.steps.jsonl")),
    ];
    assert_eq!(paths.map(|path| path.metadata().unwrap().permissions().mode() & 0o777), [0o700, 0o600, 0o600]);
}

#[tokio::test]
async fn an_adapters_task_has_its_request_its_whole_answer_and_its_files() {
    let scene = Scene::paired().await;
    let mut runtime = scene.start();
    let answer = "长".repeat(30_000) + "完";
    let output = json!({"text": answer, "artifacts": [file("报告.md", "内容"), file(".env", "A=1")]});
    let input =
        json!({"text": "写报告", "files": [file("数据.csv", "a,b")], "reply": {"success": true, "output": output}});
    let id = scene.platform.enqueue(AGENT, NewTask::new(input).context(json!({"sender": {"name": "采购助手"}})));
    scene.ledger_of(&id).await;
    runtime.terminate().wait().await.ok();

    let entries = scene.sandbox.transcript(&id).await;

    assert_eq!(types(&entries), "request started note report end");
    let [request, _, note, report, end] = &entries[..] else { unreachable!() };
    assert!(request["text"].as_str().unwrap().starts_with("写报告") && request["requester"] == "采购助手");
    assert!(note["text"].as_str().unwrap().contains("no steps"));
    assert!(report["answer"]["text"] == answer && report["notes"].to_string().contains(".env"));
    let read = |file: &Value| fs::read_to_string(file["path"].as_str().unwrap()).unwrap();
    assert_eq!([read(&request["files"][0]), read(&report["files"][0])], ["a,b", "内容"]);
    assert_eq!((&end["outcome"], &end["delivered"]), (&json!("completed"), &json!(["报告.md", "answer.md"])));
}

#[tokio::test]
async fn a_task_that_fails_without_running_has_its_request_and_the_reason() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let held = scene.send_held().await;
    scene.run(&format!("cancel {held}")).await.ok();
    let damaged = json!({"type": "file", "filename": "a.png", "content_base64": "!!"});
    let id = scene.send(json!({"parts": ["看图", damaged]}));
    scene.ended(&id).await;

    assert_eq!(scene.runs_of(&id), 0);
    scene.run(&format!("tasks show {id} --follow")).await.ok().says("看图").says("a.png").says("Failed");
    scene.run(&format!("tasks show {held} --follow")).await.ok().says("cancel").says("Failed");
}

#[tokio::test]
async fn a_task_that_runs_again_keeps_both_attempts() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let id = scene.send(json!({"status": 500, "reply": {"error": "MARK_broken"}}));
    scene.ledger_of(&id).await;

    scene.platform.hand_out_again(&id);
    eventually("the second run", || scene.runs_of(&id) == 2).await;

    let entries = scene.sandbox.transcript(&id).await;
    assert_eq!(types(&entries), ["request started note report end"; 2].join(" "));
    assert_eq!((&entries[0]["attempt"], &entries[5]["attempt"]), (&json!(1), &json!(2)));
    assert!(entries[9]["reason"].as_str().unwrap().contains("MARK_broken") && entries[9]["told"].is_string());
}

#[tokio::test]
async fn an_answer_that_waits_can_be_read_and_stands_once_after_a_crash_that_tore_a_line() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Complete, Fault::Status(503), usize::MAX);
    let mut runtime = scene.start();
    let id = scene.send("hi");
    scene.more(Route::Complete, 1).await;
    runtime.kill().wait().await;
    scene.run(&format!("tasks show {id}")).await.ok().says("done: ").says("to be delivered").says("No process runs");
    let path = scene.path(&format!("state/transcripts/{AGENT}/{id}.jsonl"));
    fs::write(&path, fs::read_to_string(&path).unwrap() + r#"{"at":"20"#).unwrap();

    scene.platform.clear_faults();
    let _runtime = scene.start();

    assert_eq!(types(&scene.sandbox.transcript(&id).await), "request started note report end");
    assert_eq!(fs::read_to_string(&path).unwrap().matches("done: ").count(), 1);
}

#[tokio::test]
async fn a_transcript_that_cannot_be_written_warns_and_costs_no_task() {
    let scene = Scene::paired().await;
    playing(&scene, &[calling("hi", "c", json!({}))], &[]).await;
    go(&scene);
    scene.write("state/transcripts", "in the way");
    let _runtime = scene.start();

    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
    scene.status_until("the warning", |status| status["warnings"].to_string().contains("transcript_unwritable")).await;

    fs::remove_file(scene.path("state/transcripts")).unwrap();
    scene.ended(&scene.send("hi")).await;
    scene.status_until("its end", |status| !status["warnings"].to_string().contains("transcript_unwritable")).await;
}
