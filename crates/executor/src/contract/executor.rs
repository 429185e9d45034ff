//! The trait, and what it is given.

use std::sync::Arc;

use a2a_base::Problem;
use a2a_base::task::Task;
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Checkpoint, Outcome, Run};

#[async_trait]
pub trait Executor: Send + Sync {
    /// Whether a task could start now. It is asked before every pull, so a slow check must remember its answer.
    async fn check(&self) -> Result<(), Problem>;

    /// What is refused when the mapping is set, and takes too long to ask before every pull.
    async fn vet(&self) -> Result<(), Problem> {
        Ok(())
    }

    /// Runs the job to its end. Once `run` is told to stop, it has 12 s to end what it started and return.
    async fn run(&self, job: &Job, run: &Run) -> Outcome;

    /// An executor whose run takes up what an earlier process left at `checkpoint`, and starts nothing anew.
    fn resuming(&self, _checkpoint: &Checkpoint) -> Option<Arc<dyn Executor>> {
        None
    }

    /// What works but deserves a look, for `doctor`.
    async fn advice(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// Set for one whose runs can be handed to another process.
    fn portable(&self) -> Option<&dyn Portable> {
        None
    }
}

#[async_trait]
pub trait Portable: Send + Sync {
    /// All that another process needs to build the executor again, with no probing. An error means that it is not ready.
    async fn pack(&self) -> Result<Box<RawValue>, Problem>;

    /// Hears how a run ended, wherever it ran.
    async fn learn_from(&self, outcome: &Outcome);
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    pub source: Source,
    /// `None` asks for a fresh session.
    pub conversation: Option<Conversation>,
}

/// The public name of the place that a task came from. It is no credential.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub origin: String,
}

/// A conversation's whole identity, less the executor's part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conversation {
    /// The platform's API base, or another name for the place that chose `id`.
    pub platform: String,
    pub agent_id: String,
    pub id: String,
}

#[cfg(test)]
impl Job {
    pub(crate) fn of(task: Task) -> Self {
        Self { task, source: Source { name: "test".into(), origin: "test".into() }, conversation: None }
    }
}
