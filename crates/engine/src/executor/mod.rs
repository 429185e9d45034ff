//! What runs a task. An executor reports its progress, gives exactly one outcome, and never sees the token.

mod adapter;
mod agents;
mod complaint;
mod discovery;
mod driver;
mod mapping;
mod outcome;
mod process;
pub mod remote;
mod run;
pub mod sessions;
#[cfg(test)]
#[cfg(unix)]
mod stand_in;

use std::sync::Arc;

use a2a_base::task::Task;
use a2a_base::{Home, Problem, Text, problem};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

pub use discovery::{AgentRef, Installation, Login, detect, inspect};
pub use mapping::{Access, MAX_CONCURRENCY, Mapping};
pub use outcome::{Answer, Failure, FileContent, Outcome, OutputFile, Usage};
pub use process::ProcessTree;
pub use run::{Activity, Checkpoint, Observer, Run};

#[async_trait]
pub trait Executor: Send + Sync {
    /// Whether a task could start now. It is asked before every pull, so a slow check must remember its answer.
    async fn check(&self) -> Result<(), Problem>;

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
    kind == Mapping::A2A || agents::kind(kind).is_some()
}

/// The name that people know a kind by. An unknown kind is its own name.
pub fn display_name(kind: &str) -> &str {
    match kind {
        Mapping::HTTP => "HTTP",
        Mapping::A2A => "Agent2Agent",
        _ => agents::kind(kind).map_or(kind, |kind| kind.name),
    }
}

/// What a built-in kind really enforces at a level of access.
pub fn enforcement(kind: &str, access: Access) -> Option<Text> {
    agents::kind(kind).map(|kind| (kind.enforcement)(access))
}

/// Checks the mapping's fields. Whether its program is there and ready is for [`Executor::check`] to say.
pub fn build(home: &Home, mapping: &Mapping) -> Result<Arc<dyn Executor>, Problem> {
    mapping.check_limits()?;
    match mapping.kind.as_str() {
        Mapping::HTTP => Ok(Arc::new(adapter::Adapter::new(mapping)?)),
        Mapping::A2A => Ok(Arc::new(remote::Remote::new(home, mapping)?)),
        kind => {
            let kind = agents::kind(kind).ok_or_else(|| problem!(Executor, "executor_unknown", kind = kind))?;
            Ok(Arc::new(driver::Driver::new(kind, home, mapping)?))
        }
    }
}

/// Ends whatever a run that crashed or panicked has left running.
pub async fn end_leftovers(checkpoint: &Checkpoint) {
    driver::end_leftovers(checkpoint).await;
}
