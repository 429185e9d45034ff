//! A peer's message as a task.

use a2a_base::task::{Caller, Task};
use agent2agent::Part;
use agent2agent::server::{Request, Turn};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

/// Each turn is a task of its own here. The turns of a context share a conversation, and so a session.
pub fn task(turn: Turn, agent_key: &str) -> Task {
    let Request { task_id, peer, tenant, context_id, message_id, .. } = &turn.request;
    let mut context = json!({"peer": peer, "tenant": tenant, "context_id": context_id, "message_id": message_id});
    if turn.is_reply {
        context["answers_question_of"] = json!(task_id);
    }
    let in_words = Request { parts: turn.request.parts.iter().map(spelled_out).collect(), ..turn.request.clone() };
    let mut parts: Vec<_> = turn.request.parts.iter().filter_map(beyond_words).collect();
    if !parts.is_empty() {
        parts.insert(0, turn.request.untrusted_text().into());
    }
    Task {
        id: turn.id,
        task_type: Some("agent2agent".into()),
        conversation_id: Some(turn.request.session_key(agent_key)),
        input: in_words.untrusted_text().into(),
        parts,
        context,
        other_fields: (!turn.metadata.is_empty())
            .then(|| ("metadata".into(), turn.metadata.into()))
            .into_iter()
            .collect(),
        caller: Some(Caller { peer: peer.clone() }),
        ..Task::default()
    }
}

/// For an adapter that reads only `input`, the contents of a text file join the message.
fn spelled_out(part: &Part) -> Part {
    let Part::File(file) = part else { return part.clone() };
    match str::from_utf8(&file.bytes).ok().filter(|text| !text.contains('\0')) {
        Some(text) => Part::Text(format!("[file {:?}]\n{text}", file.name.as_deref().unwrap_or_default())),
        None => part.clone(),
    }
}

fn beyond_words(part: &Part) -> Option<Value> {
    match part {
        Part::Data(data) => Some(json!({"type": "data", "data": data})),
        Part::File(file) => Some(json!({
            "type": "file",
            "filename": file.name,
            "mime_type": file.media_type,
            "content_base64": BASE64_STANDARD.encode(&file.bytes),
        })),
        Part::Text(_) | Part::Link(_) => None,
    }
}
