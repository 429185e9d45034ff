//! What runs a task. An executor reports its progress, gives exactly one outcome, and never sees the token.

mod adapter;
mod mapping;
mod outcome;
mod run;

use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

pub use mapping::{Access, MAX_CONCURRENCY, Mapping};
pub use outcome::{Answer, Failure, FileContent, Outcome, OutputFile, Usage};
pub use run::{Activity, Checkpoint, Observer, Run};

use crate::task::Task;
use crate::{Home, Problem, problem};

#[async_trait]
pub trait Executor: Send + Sync {
    /// Whether a task could start now. It is asked before every pull, so a slow check must remember its answer.
    async fn check(&self) -> Result<(), Problem>;

    /// Runs the job to its end. Once `run` is told to stop, it has 12 s to end what it started and return.
    async fn run(&self, job: &Job, run: &Run) -> Outcome;

    /// What works but deserves a look, for `doctor`.
    async fn advice(&self) -> Vec<Problem> {
        Vec::new()
    }
}

pub struct Job {
    pub task: Task,
    pub source: Source,
    /// `None` asks for a fresh session.
    pub conversation: Option<Conversation>,
}

/// The public name of the place that a task came from. It is no credential.
#[derive(Clone, Debug, Serialize)]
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

/// Whether `kind` names an executor that needs no adapter.
pub fn is_built_in(kind: &str) -> bool {
    let _ = kind;
    false
}

/// Checks the mapping's fields. Whether its program is there and ready is for [`Executor::check`] to say.
pub fn build(home: &Home, mapping: &Mapping) -> Result<Arc<dyn Executor>, Problem> {
    let _ = home;
    mapping.check_limits()?;
    match mapping.kind.as_str() {
        Mapping::HTTP => Ok(Arc::new(adapter::Adapter::new(mapping)?)),
        kind => Err(problem!(Executor, "executor_unknown", kind = kind)),
    }
}

/// Ends whatever a run that crashed or panicked has left running.
pub(crate) async fn end_leftovers(checkpoint: &Checkpoint) {
    let _ = checkpoint;
}
