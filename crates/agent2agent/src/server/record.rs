//! What is remembered of a task. The caller's message is not, and the answer stays on disk.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::callback::Callback;
use super::limits::STATUS_CHARS;
use crate::model::{Artifact, Message, Part, Role, State, Status, Task, Update, clip};

pub const INTERRUPTED: &str = "Interrupted: the agent was stopped before this task ended, and did not run it again. \
                               Part of the work may be done. To try again, send a message with a new messageId.";

/// Who may see a task.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Owner {
    pub peer: Option<String>,
    pub tenant: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub owner: Owner,
    pub context_id: String,
    /// None for a message that was rejected before it ran, and so may come again.
    pub message_id: Option<String>,
    pub state: State,
    pub text: Option<String>,
    pub updated: Timestamp,
    pub answer_bytes: u64,
    pub callbacks: Vec<Callback>,
}

impl Record {
    pub fn set(&mut self, state: State, text: Option<&str>) {
        self.state = state;
        self.text = text.filter(|text| !text.trim().is_empty()).map(|text| clip(text, STATUS_CHARS));
        self.updated = Timestamp::now();
    }

    pub fn owes_push(&self) -> bool {
        self.state.is_final() && self.callbacks.iter().any(|callback| !callback.settled)
    }

    pub fn task(&self, artifacts: Vec<Artifact>) -> Task {
        let (id, context_id) = (self.id.clone(), self.context_id.clone());
        Task { id, context_id, status: self.status(), artifacts, history: Vec::new() }
    }

    pub fn status_update(&self) -> Update {
        Update::Status { task_id: self.id.clone(), context_id: self.context_id.clone(), status: self.status() }
    }

    fn status(&self) -> Status {
        let message = self.text.as_ref().map(|text| Message {
            id: Some(format!("{}-{}", self.id, self.updated.as_microsecond())),
            role: Role::Agent,
            context_id: Some(self.context_id.clone()),
            task_id: Some(self.id.clone()),
            parts: vec![Part::Text(text.clone())],
        });
        Status { state: self.state, message, timestamp: Some(self.updated) }
    }
}
