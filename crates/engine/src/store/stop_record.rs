//! Why the breaker has stopped the agent, kept so that a restart does not spend three more tasks to learn it again.

use std::{fs, io};

use a2a_base::{Problem, disk};

use super::AgentDir;

pub fn load(dir: &AgentDir) -> Option<Problem> {
    serde_json::from_slice(&fs::read(dir.stop_file()).ok()?).ok()
}

pub fn store(dir: &AgentDir, cause: Option<&Problem>) -> io::Result<()> {
    match cause {
        Some(cause) => disk::write_atomically(&dir.stop_file(), &serde_json::to_vec(cause)?),
        None => disk::remove(&dir.stop_file()),
    }
}
