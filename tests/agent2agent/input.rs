//! Files, data and fields on their way to an adapter or a remote agent, and data on its way back.

use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::{Relay, Running, Sandbox, TestAdapter};
use agent2agent::stand_in::Options;
use serde_json::{Value, json};

use crate::caller::{Caller, answer, message, reason, state};
use crate::hermes;

/// The bytes 0x89, `PNG`, 0 and 0xff.
const PICTURE: &str = "iVBORwD/";

fn inline(name: &str, content: &str) -> Value {
    json!({"type": "file", "filename": name, "content_base64": content})
}

pub async fn shared(adapter: &TestAdapter) -> (Sandbox, Running, Caller) {
    let sandbox = Sandbox::with_local_profile(adapter).await;
    let (server, url) = sandbox.serve().await;
    (sandbox, server, Caller::new(&url))
}

#[tokio::test]
async fn an_adapter_gets_a_peers_files_under_safe_names_and_its_data_as_data() {
    let adapter = TestAdapter::answering("ok").await;
    let (_sandbox, _server, caller) = shared(&adapter).await;
    let parts = json!([
        {"text": "look"},
        {"raw": PICTURE, "filename": "../../图.png"},
        {"kind": "file", "file": {"bytes": PICTURE, "mimeType": "image/png"}},
        {"data": {"rows": [1, 2]}},
    ]);

    caller.send(json!({"parts": parts, "metadata": {"locale": "zh"}})).await;

    let payload = &adapter.payloads()[0];
    let file = |name| json!({"filename": name, "mime_type": "image/png", "content_base64": PICTURE});
    assert_eq!(payload["input_files"], json!([file("图.png"), file("file.png")]));
    assert_eq!((&payload["input_data"], &payload["metadata"]), (&json!([{"rows": [1, 2]}]), &json!({"locale": "zh"})));
}

#[tokio::test]
async fn more_files_than_the_limit_fail_the_task_before_anything_runs() {
    let adapter = TestAdapter::answering("ok").await;
    let (_sandbox, _server, caller) = shared(&adapter).await;
    let parts: Value = (0..101).map(|number| json!({"raw": PICTURE, "filename": format!("{number}.png")})).collect();

    let task = caller.send(json!({"parts": parts})).await;

    assert!(state(&task) == "TASK_STATE_FAILED" && reason(&task).contains("100 files"), "{task}");
    assert!(adapter.payloads().is_empty());
}

#[tokio::test]
async fn a_peer_gets_data_as_data_and_reads_the_names_of_the_files_in_the_first_artifact() {
    let output = json!({
        "text": "done",
        "parts": [{"type": "data", "data": {"count": 42}}, {"type": "file", "url": "https://example.com/b.pdf"}],
        "artifacts": [inline("图.png", PICTURE)],
    });
    let adapter = TestAdapter::start(move |_| std::future::ready((200, json!({"output": output})))).await;
    let (_sandbox, _server, caller) = shared(&adapter).await;

    let task = caller.send(message("go")).await;

    let (text, artifacts) = (answer(&task), &task["artifacts"]);
    assert!(text.starts_with("done") && text.contains("图.png") && text.contains("b.pdf"), "{text}");
    assert!(!text.contains("42"), "{text}");
    assert_eq!(artifacts[0]["parts"][1], json!({"data": {"count": 42}}));
    assert_eq!(artifacts[1]["parts"][0]["raw"], PICTURE);
    assert_eq!(artifacts[2]["parts"][0]["url"], "https://example.com/b.pdf");
}

#[tokio::test]
async fn the_platforms_files_data_and_fields_reach_a_remote_agent_as_what_they_are() {
    let adapter = TestAdapter::answering("ok").await;
    let (_sandbox, _server, caller) = shared(&adapter).await;
    let (relay, _runtime) = Relay::started(&caller.url).await;
    let input = json!({"parts": ["look", inline("a.png", PICTURE), {"type": "data", "data": {"n": 1}}]});
    let task = NewTask::new(input).field("deadline", "周五").field("runtime_token", "not-for-agents");

    let task = relay.ended(&relay.enqueue(task)).await;

    assert_eq!((task.text(), task.summary()), ("ok".into(), "ok".into()));
    let payload = &adapter.payloads()[0];
    assert_eq!(
        payload["input_files"],
        json!([{"filename": "a.png", "mime_type": "image/png", "content_base64": PICTURE}])
    );
    assert_eq!(payload["input_data"], json!([{"n": 1}]));
    let words = payload["input"].as_str().unwrap();
    assert!(words.contains("周五") && !words.contains(PICTURE) && !words.contains("not-for-agents"), "{words}");
}

#[tokio::test]
async fn an_agent_that_takes_only_text_gets_text_files_in_words_and_the_summary_names_the_others() {
    let (hermes, url) = hermes(Options::default()).await;
    let (relay, _runtime) = Relay::started(&url).await;
    let input = json!({"text": "look", "files": [inline("a.txt", "5YaF5a65"), inline("b.png", PICTURE)]});

    let task = relay.ended(&relay.enqueue(NewTask::new(input))).await;

    assert!(hermes.runs()[0].text.contains("内容") && !hermes.runs()[0].text.contains(PICTURE));
    assert!(task.summary().ends_with("may not have read: b.png."), "{}", task.summary());

    let damaged = relay.ended(&relay.enqueue(NewTask::new(json!({"parts": [inline("c.png", "%%%")]})))).await;
    assert_eq!((damaged.state, hermes.runs().len()), (TaskState::Failed, 1));
    assert!(damaged.reason.unwrap().contains("c.png"));
}
