//! Tolerant reading: either version, camelCase or snake_case, unknown fields ignored.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value;

use super::{Artifact, File, Link, Malformed, Message, Part, Role, State, Status, Task, Update};

/// The field with this camelCase name or its snake_case twin; null if there is none.
pub fn field<'a>(value: &'a Value, name: &str) -> &'a Value {
    value.get(name).unwrap_or_else(|| {
        let mut snake = String::new();
        for letter in name.chars() {
            if letter.is_ascii_uppercase() {
                snake.push('_');
            }
            snake.push(letter.to_ascii_lowercase());
        }
        &value[snake]
    })
}

/// The first of these fields that holds a number or a string that is not empty.
pub fn string(value: &Value, names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| match field(value, name) {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    })
}

pub fn list<'a>(value: &'a Value, name: &str) -> &'a [Value] {
    field(value, name).as_array().map_or(&[], Vec::as_slice)
}

pub fn update(value: &Value) -> Result<Update, Malformed> {
    let wrapped = |name| Some(field(value, name)).filter(|inner| inner.is_object());
    let body = ["task", "statusUpdate", "artifactUpdate", "message"].into_iter().find_map(wrapped).unwrap_or(value);
    let context_id = string(body, &["contextId"]).unwrap_or_default();
    let has_status = !body["status"].is_null();
    match string(body, &["taskId"]) {
        Some(task_id) if body["artifact"].is_object() => {
            let append = body["append"] == true;
            Ok(Update::Artifact { task_id, context_id, artifact: artifact(&body["artifact"])?, append })
        }
        Some(task_id) if has_status => Ok(Update::Status { task_id, context_id, status: status(&body["status"])? }),
        _ if has_status => task(body).map(Update::Task),
        _ if body["parts"].is_array() || !body["role"].is_null() => message(body).map(Update::Message),
        _ => Err(Malformed("neither a task, a message nor an update")),
    }
}

pub fn task(value: &Value) -> Result<Task, Malformed> {
    let value = value.get("task").unwrap_or(value);
    Ok(Task {
        id: string(value, &["id"]).ok_or(Malformed("a task has no id"))?,
        context_id: string(value, &["contextId"]).unwrap_or_default(),
        status: status(&value["status"])?,
        artifacts: list(value, "artifacts").iter().map(artifact).collect::<Result<_, _>>()?,
        history: list(value, "history").iter().filter_map(|earlier| message(earlier).ok()).collect(),
    })
}

pub fn message(value: &Value) -> Result<Message, Malformed> {
    if !value.is_object() {
        return Err(Malformed("`message` must be an object with `parts`"));
    }
    let from_agent = value["role"].as_str().is_some_and(|role| role.to_ascii_lowercase().ends_with("agent"));
    Ok(Message {
        id: string(value, &["messageId"]),
        role: if from_agent { Role::Agent } else { Role::User },
        context_id: string(value, &["contextId"]),
        task_id: string(value, &["taskId"]),
        parts: parts(value)?,
    })
}

pub fn artifact(value: &Value) -> Result<Artifact, Malformed> {
    let id = string(value, &["artifactId"]).unwrap_or_default();
    Ok(Artifact { id, name: string(value, &["name"]), parts: parts(value)? })
}

pub fn state(name: &str) -> State {
    match name.to_ascii_lowercase().replace('-', "_").trim_start_matches("task_state_") {
        "submitted" => State::Submitted,
        "working" => State::Working,
        "input_required" => State::InputRequired,
        "auth_required" => State::AuthRequired,
        "completed" => State::Completed,
        "failed" => State::Failed,
        "canceled" | "cancelled" => State::Canceled,
        "rejected" => State::Rejected,
        _ => State::Unknown,
    }
}

fn status(value: &Value) -> Result<Status, Malformed> {
    Ok(Status {
        state: state(value["state"].as_str().or(value.as_str()).unwrap_or_default()),
        message: value.get("message").filter(|inner| inner.is_object()).map(message).transpose()?,
        timestamp: value["timestamp"].as_str().and_then(|time| time.parse().ok()),
    })
}

fn parts(holder: &Value) -> Result<Vec<Part>, Malformed> {
    list(holder, "parts").iter().map(part).collect()
}

fn part(value: &Value) -> Result<Part, Malformed> {
    let file = value.get("file").filter(|file| file.is_object()).unwrap_or(value);
    let name = string(file, &["filename", "name"]);
    let media_type = string(file, &["mediaType", "mimeType"]);
    if let Some(text) = value["text"].as_str().or(value.as_str()) {
        if string(value, &["filename"]).is_some() {
            return Ok(Part::File(File { name, media_type, bytes: text.into() }));
        }
        return Ok(Part::Text(text.to_owned()));
    }
    if let Some(encoded) = file["raw"].as_str().or(file["bytes"].as_str()) {
        return Ok(Part::File(File { name, media_type, bytes: decode(encoded)? }));
    }
    if let Some(url) = string(file, &["url", "uri"]) {
        return Ok(Part::Link(Link { name, media_type, url }));
    }
    if !value["data"].is_null() {
        return Ok(Part::Data(value["data"].clone()));
    }
    let describes = |key: &str| matches!(key, "kind" | "mediaType" | "media_type" | "metadata" | "filename");
    let holds_nothing = match value {
        Value::Object(fields) => fields.iter().all(|(key, value)| describes(key) || value.is_null()),
        other => other.is_null(),
    };
    // A part of an unknown shape is kept as data, so that nothing is lost.
    Ok(if holds_nothing { Part::Text(String::new()) } else { Part::Data(value.clone()) })
}

fn decode(encoded: &str) -> Result<Vec<u8>, Malformed> {
    decode_base64(encoded).ok_or(Malformed("a file's contents are not base64"))
}

/// Either alphabet, with or without padding, as Protobuf's JSON allows.
pub fn decode_base64(encoded: &str) -> Option<Vec<u8>> {
    let standard = encoded.bytes().filter(|byte| *byte != b'=' && !byte.is_ascii_whitespace()).map(|byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        other => other,
    });
    STANDARD_NO_PAD.decode(standard.collect::<Vec<_>>()).ok()
}
