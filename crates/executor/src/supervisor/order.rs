//! What a supervisor is told. It travels over a pipe and never reaches the disk, since it holds the agent's environment.

use std::path::PathBuf;

use a2a_base::Language;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::limits::Limits;

/// After an update the reader is of a later release than the writer, so a new field needs a default.
#[derive(Serialize, Deserialize)]
pub struct Order<Job> {
    /// That of the event file which the runtime can read.
    pub version: u32,
    pub home: PathBuf,
    pub language: Language,
    pub executor: Box<RawValue>,
    pub job: Job,
    pub limits: Limits,
    /// Nobody will take the run up, so it ends with the runtime.
    pub is_trial: bool,
}
