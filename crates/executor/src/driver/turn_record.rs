//! What a turn came to, in terms that all agents share.

use std::collections::BTreeSet;

use a2a_base::{Text, text};
use jiff::Timestamp;
use serde_json::Value;

use super::ModelError;
use crate::contract::{CauseKind, Run, Usage};
use crate::process::Tail;
use crate::sessions::{self, Thread};

#[derive(Default)]
pub struct TurnRecord {
    pub began: Timestamp,
    pub ending: Option<Ending>,
    pub phase: Phase,
    /// The turn may have left work running outside our process tree.
    pub has_work_elsewhere: bool,
    /// Tools may have run without our hearing of them.
    pub may_miss_tools: bool,
    /// The program serves turn after turn, so how it ends once this one is over says nothing of it.
    pub is_of_a_server: bool,
    pub session: Option<Thread>,
    pub usage: Usage,
    /// Files that the answer names, as the agent wrote them.
    pub attachments: Vec<String>,
    /// What an answer must admit.
    pub notes: Vec<Text>,
    /// Lines of standard output that the reader did not understand.
    pub stray: Tail,
    /// The transcript misses steps that the agent has only in its own store.
    pub lacks_steps: bool,
    /// How far that store has been read.
    pub(super) steps_read: u64,
    pub(super) denied: BTreeSet<String>,
    steps: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Working,
    /// The agent has given its last record for now. It speaks again if a command in the background ends.
    AwaitingBackground,
    /// The agent has given its last record, so it ought to exit now.
    Over,
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    Answer(String),
    Error(ModelError),
    /// It gave up. The words may be the model's, so they name no cause.
    Halted(String),
    /// Its output holds an answer, but we cannot tell where.
    Unreadable(Text),
    /// For a reason that the reader words itself.
    Failed(Text, Option<CauseKind>),
    TurnLimit,
    /// It stopped by itself at the task's cost cap.
    CostCap,
    /// The session to resume is gone, and nothing ran.
    SessionGone,
    /// The program could not begin just now, and nothing ran.
    Busy(String),
}

impl TurnRecord {
    pub(super) fn beginning_now() -> Self {
        Self { began: Timestamp::now(), ..Self::default() }
    }

    /// The JSON object on a line. Any other line is kept, in case it explains a failure.
    pub fn record(&self, line: &str) -> Option<Value> {
        let record = line.find('{').and_then(|at| a2a_base::json::parse(&line.as_bytes()[at..]));
        if record.is_none() {
            self.stray.push(line.to_owned());
        }
        record
    }

    pub fn set_session(&mut self, id: Option<&str>) {
        if let Some(id) = id.filter(|id| sessions::is_valid_id(id)) {
            id.clone_into(&mut self.session.get_or_insert_default().id);
        }
    }

    pub fn tools_used(&self) -> usize {
        self.steps
    }

    pub fn tool_used(&mut self, name: &str, run: &Run) {
        self.steps += 1;
        run.step(text!("step_tool", number = self.steps, tool = tool_name(name)));
    }

    pub fn tool_denied(&mut self, name: &str) {
        self.denied.insert(tool_name(name).to_owned());
    }
}

/// The sum of the named counts, if any of them is there.
pub fn tokens(counts: &Value, names: &[&str]) -> Option<u64> {
    names.iter().filter_map(|name| counts[name].as_u64()).reduce(u64::saturating_add)
}

/// A model can put anything in a tool's name, and progress must never carry contents.
pub(super) fn tool_name(name: &str) -> &str {
    let is_a_name =
        (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if is_a_name { name } else { "tool" }
}
