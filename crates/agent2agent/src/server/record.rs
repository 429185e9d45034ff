//! What is remembered of a task. The caller's message is not, and the answer stays on disk.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::callback::Callback;
use super::limits::{CALLBACKS_PER_TASK, STATUS_CHARS};
use crate::model::{Artifact, Message, Part, Role, State, Status, Task, Update, clip};
use crate::rpc::Fault;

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
    /// The ids of the messages that answered its questions, one for each turn after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reply_ids: Vec<String>,
    pub state: State,
    pub text: Option<String>,
    pub updated: Timestamp,
    pub answer_bytes: u64,
    pub callbacks: Vec<Callback>,
}

impl Record {
    pub fn new(id: String, owner: Owner, context_id: String, callback: Option<Callback>) -> Self {
        Self {
            id,
            owner,
            context_id,
            message_id: None,
            reply_ids: Vec::new(),
            state: State::Submitted,
            text: None,
            updated: Timestamp::now(),
            answer_bytes: 0,
            callbacks: callback.into_iter().collect(),
        }
    }

    /// Names the latest turn, and the file of its answer.
    pub fn turn_id(&self) -> String {
        self.id_of_turn(self.reply_ids.len() + 1)
    }

    pub fn turn_ids(&self) -> impl Iterator<Item = String> {
        (1..=self.reply_ids.len() + 1).map(|number| self.id_of_turn(number))
    }

    /// Each turn's end is pushed anew.
    pub fn end_turn(&mut self, state: State, text: Option<&str>) {
        self.set(state, text);
        self.callbacks.iter_mut().for_each(|callback| callback.settled = false);
    }

    /// Replaces one with the same id.
    pub fn add_callback(&mut self, callback: Callback) -> Result<(), Fault> {
        self.callbacks.retain(|other| other.id != callback.id);
        if self.callbacks.len() >= CALLBACKS_PER_TASK {
            return Err(Fault::params(format!("A task may have {CALLBACKS_PER_TASK} push configs. Delete one first.")));
        }
        self.callbacks.push(callback);
        Ok(())
    }

    pub fn set(&mut self, state: State, text: Option<&str>) {
        self.state = state;
        self.text = text.filter(|text| !text.trim().is_empty()).map(|text| clip(text, STATUS_CHARS));
        self.updated = Timestamp::now();
    }

    pub fn owes_push(&self) -> bool {
        self.state.ends_turn() && self.callbacks.iter().any(|callback| !callback.settled)
    }

    pub fn task(&self, artifacts: Vec<Artifact>) -> Task {
        let (id, context_id) = (self.id.clone(), self.context_id.clone());
        Task { id, context_id, status: self.status(), artifacts, history: Vec::new() }
    }

    pub fn status_update(&self) -> Update {
        Update::Status { task_id: self.id.clone(), context_id: self.context_id.clone(), status: self.status() }
    }

    fn id_of_turn(&self, number: usize) -> String {
        if number == 1 { self.id.clone() } else { format!("{}-{number}", self.id) }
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
