use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

fn sample() -> Message {
    let (name, media_type) = (Some("a.bin".to_owned()), Some("x/y".to_owned()));
    let parts = vec![
        Part::Text("你好".into()),
        Part::Data(json!({"n": 1})),
        Part::File(File { name: name.clone(), media_type: media_type.clone(), bytes: vec![251, 255] }),
        Part::Link(Link { name, media_type, url: "https://example.com/a".into() }),
    ];
    Message { id: Some("m".into()), role: Role::User, context_id: Some("c".into()), task_id: None, parts }
}

fn parts_of(parts: Value) -> Result<Vec<Part>, Malformed> {
    read::message(&json!({"parts": parts})).map(|message| message.parts)
}

#[test]
fn a_message_is_written_exactly_in_each_version() {
    let current = json!({"messageId": "m", "role": "ROLE_USER", "contextId": "c", "parts": [
        {"text": "你好"},
        {"data": {"n": 1}},
        {"raw": "+/8=", "filename": "a.bin", "mediaType": "x/y"},
        {"url": "https://example.com/a", "filename": "a.bin", "mediaType": "x/y"},
    ]});
    let old = json!({"kind": "message", "messageId": "m", "role": "user", "contextId": "c", "parts": [
        {"kind": "text", "text": "你好"},
        {"kind": "data", "data": {"n": 1}},
        {"kind": "file", "file": {"bytes": "+/8=", "name": "a.bin", "mimeType": "x/y"}},
        {"kind": "file", "file": {"uri": "https://example.com/a", "name": "a.bin", "mimeType": "x/y"}},
    ]});
    assert_eq!(sample().write(Dialect::V1_0), current);
    assert_eq!(sample().write(Dialect::V0_3), old);
}

#[test]
fn every_kind_of_update_reads_back_from_either_version() {
    let (task_id, context_id) = ("t".to_owned(), "c".to_owned());
    let timestamp = "2026-01-01T00:00:00.120Z".parse().ok();
    let status = Status { state: State::InputRequired, message: Some(sample()), timestamp };
    let artifact = Artifact { id: "a".into(), name: Some("n".into()), parts: sample().parts };
    let (artifacts, history) = (vec![artifact.clone()], vec![sample()]);
    let updates = [
        Update::Message(Message { task_id: Some(task_id.clone()), ..sample() }),
        Update::Task(Task { id: task_id.clone(), context_id: "c".into(), status: status.clone(), artifacts, history }),
        Update::Status { task_id: task_id.clone(), context_id: context_id.clone(), status },
        Update::Artifact { task_id, context_id, artifact, append: true },
    ];
    for update in updates {
        for dialect in [Dialect::V1_0, Dialect::V0_3] {
            assert_eq!(read::update(&update.write(dialect)).as_ref(), Ok(&update));
        }
    }
}

#[test]
fn snake_case_numeric_ids_and_british_spelling_are_read() {
    let update = read::update(&json!({"status_update": {"task_id": 7, "status": {"state": "TASK_STATE_CANCELLED"}}}));
    let status = Status { state: State::Canceled, message: None, timestamp: None };
    assert_eq!(update, Ok(Update::Status { task_id: "7".into(), context_id: String::new(), status }));
}

#[test]
fn odd_parts_are_kept_and_bad_base64_is_named() {
    let file = |name: Option<&str>, bytes: &[u8]| {
        Part::File(File { name: name.map(str::to_owned), media_type: None, bytes: bytes.into() })
    };
    let parts = parts_of(json!([{"raw": "-_8"}, {"text": "a", "filename": "a.md"}, {"mediaType": "x"}, {"video": 1}]));
    let unknown = Part::Data(json!({"video": 1}));
    assert_eq!(parts, Ok(vec![file(None, &[251, 255]), file(Some("a.md"), b"a"), Part::Text(String::new()), unknown]));
    assert_eq!(parts_of(json!([{"raw": "???"}])), Err(Malformed("a file's contents are not base64")));
}

#[test]
fn a_card_gives_its_json_rpc_interfaces_with_the_newest_version_first() {
    let urls = |card: Value| -> Vec<_> {
        Card::read(&card).unwrap().interfaces.into_iter().map(|found| (found.url, found.dialect)).collect()
    };
    let current = json!({"supportedInterfaces": [
        {"url": "grpc", "protocolBinding": "GRPC", "protocolVersion": "1.0"},
        {"url": "old", "protocolBinding": "JSONRPC", "protocolVersion": "0.3"},
        {"url": "future", "protocolBinding": "JSONRPC", "protocolVersion": "2.0"},
        {"url": "new", "protocolBinding": "JSONRPC", "protocolVersion": "1.0.1"},
    ]});
    assert_eq!(urls(current), [("new".into(), Dialect::V1_0), ("old".into(), Dialect::V0_3)]);
    let old = json!({"url": "grpc", "preferredTransport": "GRPC", "protocolVersion": "0.3.0",
        "additionalInterfaces": [{"url": "rpc", "transport": "JSONRPC"}]});
    assert_eq!(urls(old), [("rpc".into(), Dialect::V0_3)]);
}

proptest! {
    #[test]
    fn any_text_and_any_bytes_survive_both_versions(text in ".*", bytes: Vec<u8>, old: bool) {
        let parts = vec![Part::Text(text), Part::File(File { name: None, media_type: None, bytes })];
        let message = Message { parts, ..sample() };
        let written = message.write(if old { Dialect::V0_3 } else { Dialect::V1_0 });
        prop_assert_eq!(read::message(&written), Ok(message));
    }
}
