use std::path::PathBuf;

use agent2agent::client::Ticket;
use serde::{Deserialize, Serialize};

use crate::process::ProcessTree;

/// What must be known of a run if this process dies in the middle of it. It is stored in the journal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    /// Paths under this folder become relative in all that is reported.
    pub workspace: Option<PathBuf>,
    /// Regular files left here become artifacts. The watcher takes the folder away afterwards.
    pub output_dir: Option<PathBuf>,
    /// Holds what the agent was given to read. The executor removes it, as does `end_leftovers`.
    pub input_dir: Option<PathBuf>,
    /// The conversation's earlier files. Copies of them start out in `output_dir`, and count only once changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivered_dir: Option<PathBuf>,
    pub processes: Option<ProcessTree>,
    /// Work that goes on elsewhere, and that [`Executor::resuming`](super::Executor::resuming) can take up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remote: Vec<Sent>,
    /// The folder of the supervisor that has the run, whose event file holds all the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run_dir: Option<PathBuf>,
}

/// A message that was, or may have been, sent to a remote agent. It holds ids only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    pub(crate) agent: String,
    pub(crate) ticket: Ticket,
}
