//! Peak memory while large results are made, wait and leave.

use std::time::Duration;

use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::{Sandbox, TestAdapter, eventually_async, within};
use serde_json::{Value, json};

use super::contender::{AGENT, Contender, Who};
use super::process::{peak_rss_mib, rss_mib};
use super::table::Measure;

const FILES: usize = 10;
const FILE_BYTES: usize = 20 << 20;
const ANSWER_BYTES: usize = 25 << 20;

/// The files pile up while uploads fail, and a second process then finds them and sends them.
pub async fn waiting_files() {
    let (ours, _adapter) = answering(|number| {
        let (field, piece, bytes) = match number % 2 {
            0 => ("content_text", "一行普通的文字,an ordinary row\n", None),
            _ => ("content_base64", "iQAB/9j+", Some(6)),
        };
        let content = piece.repeat(FILE_BYTES / bytes.unwrap_or(piece.len()));
        json!({"text": "ok", "artifacts": [{"filename": "large.dat", field: content}]})
    })
    .await;
    ours.platform.inject(Route::Artifact, Fault::Status(500), usize::MAX);
    let mut runtime = ours.online().await;
    let idle = rss_mib(runtime.pid());
    let ids: Vec<_> = (0..FILES).map(|number| ours.platform.enqueue(AGENT, NewTask::new(number))).collect();
    for count in 1..=FILES as u64 {
        eventually_async("one more waiting result", async || {
            tokio::time::sleep(Duration::from_millis(500)).await;
            ours.spawn(&["status", "--json"]).wait().await.json()["awaiting_delivery"].as_u64() >= Some(count)
        })
        .await;
    }
    // A result counts as waiting once its files are on disk, so an upload of the last one has yet to fail.
    ours.more(Route::Artifact, 1).await;
    let piling_up = peak_rss_mib(runtime.pid());
    runtime.kill().wait().await;

    ours.platform.clear_faults();
    let runtime = ours.spawn(&["start"]);
    for id in &ids {
        assert_eq!(within("a delivery", ours.platform.ended(id)).await.state, TaskState::Completed);
    }
    Measure { name: "Peak RSS above idle with 200 MiB of waiting files", unit: "MiB", goal: 64.0 }
        .print_alone(piling_up.max(peak_rss_mib(runtime.pid())) - idle);
}

pub async fn structured_answer() {
    let (ours, _adapter) = answering(|_| {
        let row = json!({"id": 123456, "name": "甲", "tags": ["a", "b"]});
        json!({"text": "ok", "rows": vec![&row; ANSWER_BYTES / (row.to_string().len() + 1)]})
    })
    .await;
    let runtime = ours.online().await;
    let id = ours.platform.enqueue(AGENT, NewTask::new(0));
    assert_eq!(within("the answer", ours.platform.ended(&id)).await.state, TaskState::Completed);
    Measure { name: "Peak RSS with a JSON answer of 25 MiB", unit: "MiB", goal: 200.0 }
        .print_alone(peak_rss_mib(runtime.pid()));
}

/// `output` makes the adapter's output from the number that is a task's input.
async fn answering(output: fn(u64) -> Value) -> (Contender, TestAdapter) {
    let reply = move |task: Value| {
        let mut reply = json!({"success": true});
        reply["output"] = output(task["input"].as_u64().unwrap());
        std::future::ready((200, reply))
    };
    let (ours, adapter) = (Contender::paired(Who::Ours, Sandbox::new()).await, TestAdapter::start(reply).await);
    ours.spawn(&["executor", "set", "http", "--url", &adapter.url()]).wait().await.ok();
    (ours, adapter)
}
