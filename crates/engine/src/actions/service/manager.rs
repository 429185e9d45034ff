//! What each system's service manager must do, and what they have in common.

use std::path::Path;
use std::time::Duration;

use a2a_base::{Problem, disk};

use super::job::Job;
use super::tools::Tools;

/// How long the system waits before it kills us. The engine ends its tasks and reports them within 30 s.
pub const STOP_PATIENCE: Duration = Duration::from_secs(45);
pub const RESTART_DELAY: Duration = Duration::from_secs(15);

pub trait Manager {
    fn definition(&self) -> &Path;

    /// Returns what the user should know.
    fn install(&self, job: &Job, tools: &dyn Tools) -> Result<Vec<Problem>, Problem>;

    fn remove(&self, tools: &dyn Tools) -> Result<bool, Problem>;
}

pub fn write(path: &Path, content: &[u8]) -> Result<(), Problem> {
    disk::write_durably(path, content).map_err(|error| disk::unwritable(path, &error))
}

pub fn delete(path: &Path) -> Result<(), Problem> {
    disk::remove(path).map_err(|error| disk::unwritable(path, &error))
}

pub fn xml_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
