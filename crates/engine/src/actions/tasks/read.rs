//! One task's transcript, from its beginning and then as it grows.

use a2a_base::{Home, Problem, problem};
use serde::Serialize;
use ts_rs::TS;

use super::Task;
use crate::control::lock;
use crate::store::transcript::{self, Content, Entry, Reading, Verdict};

pub struct Transcript {
    home: Home,
    task: Task,
    latest: Reading,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TaskState")]
#[non_exhaustive]
pub enum State {
    Waiting,
    Running,
    Delivering,
    Completed,
    Unconfirmed,
    Failed,
    /// The task has ended and its transcript does not say how: it was turned off or forgotten, or the disk was full.
    Unknown,
}

impl State {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Waiting | Self::Running | Self::Delivering)
    }

    pub(super) fn after(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Completed => Self::Completed,
            Verdict::Unconfirmed => Self::Unconfirmed,
            Verdict::Failed => Self::Failed,
        }
    }
}

impl Transcript {
    /// With the entries so far, of each attempt that is kept, oldest first.
    pub fn open(home: &Home, task: &Task) -> Result<(Self, Vec<Entry>), Problem> {
        let mut attempts = Reading::of_attempts(&task.place(home))?;
        let Some(latest) = attempts.pop() else {
            let command = "a2a-runtime tasks list --json --search TASK";
            return Err(problem!(Input, "transcript_gone", task = task.task_run_id).with_command(command));
        };
        let mut entries = Vec::new();
        for mut earlier in attempts {
            entries.extend(earlier.read_on()?.unwrap_or_default());
        }
        let mut transcript = Self { home: home.clone(), task: task.clone(), latest, state: State::Waiting };
        entries.extend(transcript.read_on()?);
        Ok((transcript, entries))
    }

    /// The entries that have come since.
    pub fn read_on(&mut self) -> Result<Vec<Entry>, Problem> {
        let mut entries = self.take_in()?;
        if !self.state.has_ended() && !transcript::is_in_flight(&self.home, &self.task.place(&self.home)) {
            // It may have ended just now.
            self.state = State::Unknown;
            entries.extend(self.take_in()?);
        }
        Ok(entries)
    }

    /// As of the last reading.
    pub fn state(&self) -> State {
        self.state
    }

    /// Whether a process runs the task's agent. While none does, the transcript stands still.
    pub fn is_attended(&self) -> bool {
        self.task.agent_dirs(&self.home).iter().any(lock::is_held)
    }

    fn take_in(&mut self) -> Result<Vec<Entry>, Problem> {
        let Some(entries) = self.latest.read_on()? else {
            self.state = State::Unknown;
            return Ok(Vec::new());
        };
        for entry in &entries {
            self.state = match &entry.content {
                Content::End(end) => State::after(end.outcome),
                _ if self.state.has_ended() => self.state,
                Content::Request(_) => State::Waiting,
                Content::Report(_) => State::Delivering,
                _ => State::Running,
            };
        }
        Ok(entries)
    }
}
