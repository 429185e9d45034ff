//! Deletes what is kept of a task for the owner to read.

use std::path::PathBuf;

use a2a_base::{Home, Problem, disk};

use super::Task;
use crate::store::{kept, transcript};

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Forgotten {
    pub had_transcript: bool,
    pub had_files: bool,
    /// It goes on unrecorded, and keeps the files that it is to deliver.
    pub is_in_flight: bool,
    /// Results that did not reach the platform, or may not have. They stay, since they are the only copies.
    pub results_left: Vec<PathBuf>,
}

/// The task's lines in the ledger stay.
pub fn forget(home: &Home, task: &Task) -> Result<Forgotten, Problem> {
    let place = task.place(home);
    let had_transcript = place.forget().map_err(|error| disk::unwritable(&place.main(), &error))?;
    let is_in_flight = transcript::is_in_flight(home, &place);
    let mut forgotten = Forgotten { had_transcript, is_in_flight, ..Forgotten::default() };
    for dir in task.agent_dirs(home) {
        if !is_in_flight {
            let had_files = kept::forget_files(&dir, &task.task_run_id);
            forgotten.had_files |= had_files.map_err(|error| disk::unwritable(&dir.kept_root(), &error))?;
        }
        forgotten.results_left.extend(kept::results_of(&dir, &task.task_run_id).into_iter().map(|result| result.path));
    }
    Ok(forgotten)
}

/// The folder of an agent's transcripts, if it has any.
pub fn transcripts_of(home: &Home, agent_id: &str) -> Option<PathBuf> {
    Some(transcript::folder_of(home, agent_id)).filter(|folder| disk::entries(folder).next().is_some())
}
