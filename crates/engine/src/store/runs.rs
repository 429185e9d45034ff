//! The folders of an agent's supervised runs.

use a2a_executor::supervisor::RunFolder;

use super::AgentDir;
use super::journal::{Entry, Journal, Stage};

/// The run that the journal has down for a task.
pub fn named_by(stage: &Stage) -> Option<RunFolder> {
    let Stage::Started(checkpoint) = stage else { return None };
    checkpoint.run_dir.as_ref().map(RunFolder::at)
}

pub fn all(dir: &AgentDir) -> impl Iterator<Item = RunFolder> + use<> {
    RunFolder::all_in(&dir.runs_root())
}

pub fn under_way(dir: &AgentDir) -> impl Iterator<Item = RunFolder> + use<> {
    all(dir).filter(RunFolder::has_supervisor)
}

/// Removes what no task will take up. An entry that could not be read just now keeps its run.
pub fn remove_strays(dir: &AgentDir, journal: &Journal, recovered: &[Entry]) {
    for folder in all(dir) {
        let name = folder.path().file_name().unwrap_or_default();
        let is_wanted = match recovered.iter().find(|entry| folder.is_of(&entry.task.id)) {
            Some(entry) => named_by(&entry.stage).is_some_and(|named| named.path().ends_with(name)),
            None => journal.holds_file_of(name),
        };
        if !is_wanted {
            folder.remove();
        }
    }
}
