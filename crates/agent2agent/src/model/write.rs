//! Exact writing: strict peers refuse any field of the other version.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::Dialect::{V0_3, V1_0};
use super::{Artifact, Dialect, Message, Part, Role, State, Status, Task, Update, new_id};

pub fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

impl Update {
    pub fn write(&self, dialect: Dialect) -> Value {
        let (wrapper, body) = match self {
            Self::Task(task) => ("task", task.write(dialect)),
            Self::Message(message) => ("message", message.write(dialect)),
            Self::Status { task_id, context_id, status } => {
                let is_last = (dialect == V0_3).then(|| status.state.ends_turn());
                let body = json!({
                    "taskId": task_id, "contextId": context_id, "status": status.write(dialect), "final": is_last,
                });
                ("statusUpdate", of_kind("status-update", dialect, body))
            }
            Self::Artifact { task_id, context_id, artifact, append } => {
                let mut body = json!({
                    "taskId": task_id, "contextId": context_id, "append": append.then_some(true), "lastChunk": true,
                });
                body["artifact"] = artifact.write(dialect);
                ("artifactUpdate", of_kind("artifact-update", dialect, body))
            }
        };
        match dialect {
            V1_0 => Value::from_iter([(wrapper, body)]),
            V0_3 => body,
        }
    }
}

impl Task {
    pub fn write(&self, dialect: Dialect) -> Value {
        let mut body = json!({"id": self.id, "contextId": self.context_id, "status": self.status.write(dialect)});
        if !self.artifacts.is_empty() {
            body["artifacts"] = self.artifacts.iter().map(|artifact| artifact.write(dialect)).collect();
        }
        if !self.history.is_empty() {
            body["history"] = self.history.iter().map(|message| message.write(dialect)).collect();
        }
        of_kind("task", dialect, body)
    }
}

impl Message {
    pub fn write(&self, dialect: Dialect) -> Value {
        let role = match (self.role, dialect) {
            (Role::User, V1_0) => "ROLE_USER",
            (Role::Agent, V1_0) => "ROLE_AGENT",
            (Role::User, V0_3) => "user",
            (Role::Agent, V0_3) => "agent",
        };
        let id = self.id.clone().unwrap_or_else(new_id);
        let mut body = json!({"messageId": id, "role": role, "contextId": self.context_id, "taskId": self.task_id});
        body["parts"] = self.parts.iter().map(|part| part.write(dialect)).collect();
        of_kind("message", dialect, body)
    }
}

impl Artifact {
    pub fn write(&self, dialect: Dialect) -> Value {
        let mut body = json!({"artifactId": self.id, "name": self.name});
        body["parts"] = self.parts.iter().map(|part| part.write(dialect)).collect();
        without_nulls(body)
    }
}

impl Status {
    fn write(&self, dialect: Dialect) -> Value {
        without_nulls(json!({
            "state": self.state.write(dialect),
            "message": self.message.as_ref().map(|message| message.write(dialect)),
            "timestamp": self.timestamp.map(|time| format!("{time:.3}")),
        }))
    }
}

impl State {
    fn write(self, dialect: Dialect) -> String {
        let name = match self {
            Self::Unknown if dialect == V1_0 => "unspecified",
            Self::Unknown => "unknown",
            Self::Submitted => "submitted",
            Self::Working => "working",
            Self::InputRequired => "input-required",
            Self::AuthRequired => "auth-required",
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Canceled => "canceled",
            Self::Rejected => "rejected",
        };
        match dialect {
            V1_0 => format!("TASK_STATE_{}", name.to_ascii_uppercase().replace('-', "_")),
            V0_3 => name.to_owned(),
        }
    }
}

impl Part {
    fn write(&self, dialect: Dialect) -> Value {
        let (name, media_type, (key, old_key), content) = match self {
            Self::Text(text) => return of_kind("text", dialect, json!({"text": text})),
            // 0.3 allows only an object here.
            Self::Data(data) if dialect == V0_3 && !data.is_object() => {
                return json!({"kind": "data", "data": {"value": data}});
            }
            Self::Data(data) => return of_kind("data", dialect, json!({"data": data})),
            Self::File(file) => (&file.name, &file.media_type, ("raw", "bytes"), STANDARD.encode(&file.bytes)),
            Self::Link(link) => (&link.name, &link.media_type, ("url", "uri"), link.url.clone()),
        };
        match dialect {
            V1_0 => without_nulls(json!({key: content, "filename": name, "mediaType": media_type})),
            V0_3 => {
                let file = without_nulls(json!({old_key: content, "name": name, "mimeType": media_type}));
                json!({"kind": "file", "file": file})
            }
        }
    }
}

fn of_kind(kind: &str, dialect: Dialect, mut body: Value) -> Value {
    if dialect == V0_3 {
        body["kind"] = kind.into();
    }
    without_nulls(body)
}
