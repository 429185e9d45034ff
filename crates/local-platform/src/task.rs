use axum::http::StatusCode;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use crate::CompletionForm;
use crate::artifact::{StoredArtifact, check_write_request};
use crate::refusal::{Refusal, required_text};

/// A task to put in an agent's queue.
#[derive(Clone, Debug)]
pub struct NewTask {
    pub(crate) id: String,
    pub(crate) fields: Value,
}

impl NewTask {
    pub fn new(input: impl Into<Value>) -> Self {
        let id = Uuid::new_v4().to_string();
        let fields = json!({"task_run_id": id, "task_type": "message", "input": input.into(), "context": {}});
        Self { id, fields }
    }

    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.id = id.into();
        self.fields["task_run_id"] = json!(self.id);
        self
    }

    pub fn conversation(self, conversation_id: impl Into<String>) -> Self {
        self.field("conversation_id", conversation_id.into())
    }

    pub fn context(self, context: Value) -> Self {
        self.field("context", context)
    }

    pub fn task_type(self, task_type: impl Into<String>) -> Self {
        self.field("task_type", task_type.into())
    }

    /// Any other field, beside `input`.
    pub fn field(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields[key] = value.into();
        self
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TaskState {
    #[default]
    Queued,
    Running,
    Completed,
    Failed,
    /// Ended by the platform.
    Closed,
}

impl TaskState {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }
}

/// All that the platform knows of a task.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskRecord {
    pub id: String,
    pub state: TaskState,
    pub times_pulled: usize,
    /// A fault swallowed the reply to a pull that claimed this task.
    pub pull_reply_lost: bool,
    pub progress: Vec<String>,
    pub artifacts: Vec<StoredArtifact>,
    /// The body of the accepted `complete`.
    pub completion: Option<Value>,
    /// The reason in the accepted `fail`.
    pub reason: Option<String>,
}

impl TaskRecord {
    /// The completion's summary, in whichever form it came; empty without one.
    pub fn summary(&self) -> String {
        self.completion_field("summary").and_then(Value::as_str).unwrap_or_default().to_owned()
    }

    /// The completion's text parts, a line each, or else its `output.text`; empty without either.
    pub fn text(&self) -> String {
        let parts = self.completion_field("parts").and_then(Value::as_array).into_iter().flatten();
        let texts: Vec<&str> = parts.filter_map(|part| part["text"].as_str()).collect();
        if texts.is_empty() {
            return self.completion_field("text").and_then(Value::as_str).unwrap_or_default().to_owned();
        }
        texts.join("\n")
    }

    pub(crate) fn must_be_running(&self) -> Result<(), Refusal> {
        if self.state != TaskState::Running {
            let state = format!("{:?}", self.state).to_lowercase();
            return Err(Refusal::new(StatusCode::CONFLICT, format!("The task run is {state}")));
        }
        Ok(())
    }

    pub(crate) fn add_progress(&mut self, body: &Value) -> Result<Value, Refusal> {
        self.progress.push(required_text(body, "message")?.to_owned());
        Ok(json!({"ok": true}))
    }

    pub(crate) fn add_artifact(&mut self, request: Value) -> Result<Value, Refusal> {
        check_write_request(&request)?;
        let id = format!("art_{}", Uuid::new_v4().simple());
        let mut metadata = Map::from_iter([("artifact_id".to_owned(), json!(id))]);
        for key in ["artifact_type", "filename", "title", "summary", "mime_type"] {
            metadata.extend(request.get(key).map(|value| (key.to_owned(), value.clone())));
        }
        self.artifacts.push(StoredArtifact { id, request });
        Ok(metadata.into())
    }

    pub(crate) fn complete(&mut self, body: Value, accepted: CompletionForm) -> Result<Value, Refusal> {
        accepted.check(&body, &self.artifacts)?;
        self.completion = Some(body);
        self.state = TaskState::Completed;
        Ok(json!({"task_run_id": self.id, "status": "completed"}))
    }

    pub(crate) fn fail(&mut self, body: &Value) -> Result<Value, Refusal> {
        self.reason = Some(required_text(body, "reason")?.to_owned());
        self.state = TaskState::Failed;
        Ok(json!({"task_run_id": self.id, "status": "failed"}))
    }

    fn completion_field(&self, key: &str) -> Option<&Value> {
        let completion = self.completion.as_ref()?;
        completion.get(key).or_else(|| completion["output"].get(key))
    }
}
