//! What an earlier release left of a shared agent's tasks.

use std::fs;
use std::path::Path;

use a2a_tests::{Sandbox, TestAdapter};
use serde_json::{Value, json};

use crate::caller::{Caller, answer, reason};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/agent2agent-1/home");
const ANSWERED: &str = "b1801a74-fbfe-40c3-a484-96951888fcf9";
const UNFINISHED: &str = "cc38d7c1-0222-4863-8693-ebc3bb3d2a79";

/// The fixture's home, mapped to `adapter` in place of its remote agent.
async fn restored(adapter: &TestAdapter) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in walkdir::WalkDir::new(FIXTURE).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let path = sandbox.a2a_home().join(file.path().strip_prefix(Path::new(FIXTURE)).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(file.path(), path).unwrap();
    }
    sandbox.run(["executor", "set", "http", "--url", &adapter.url()]).await.ok();
    sandbox
}

#[tokio::test]
async fn the_peers_and_tasks_of_the_first_format_open() {
    let adapter = TestAdapter::answering("never").await;
    let sandbox = restored(&adapter).await;
    let (_server, url) = sandbox.serve().await;
    let caller = Caller::with_token(&url, "fixture-peer-token");

    assert!(answer(&caller.task(ANSWERED).await).starts_with("Which colour?"));
    assert!(reason(&caller.task(UNFINISHED).await).starts_with("Interrupted"));
    assert!(adapter.payloads().is_empty());
}

#[tokio::test]
async fn an_answer_that_a_crash_left_in_the_journal_reaches_its_peer() {
    let adapter = TestAdapter::answering("never").await;
    let sandbox = restored(&adapter).await;
    let path = sandbox.a2a_home().join(format!("state/agents/desk@local/journal/{UNFINISHED}.json"));
    let mut entry: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let answered = json!({"summary": "写好了", "text": "写好了", "parts": [], "notes": []});
    entry["stage"] = json!({"finished": {"answer": answered, "files": [], "usage": {}, "maybe_delivered": false}});
    fs::write(&path, entry.to_string()).unwrap();

    let (_server, url) = sandbox.serve().await;

    assert_eq!(answer(&Caller::with_token(&url, "fixture-peer-token").task(UNFINISHED).await), "写好了");
    assert!(!path.exists());
}
