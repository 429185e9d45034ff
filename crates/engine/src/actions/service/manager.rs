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

    /// Changes what an earlier release wrote for `home` and this one would not, and nothing else. Returns whether it did.
    fn bring_up_to_date(&self, _home: &str, _tools: &dyn Tools) -> Result<bool, Problem> {
        Ok(false)
    }
}

/// `change` gives `None` for a text that is to stay. A file that is no UTF-8 is not of our writing.
pub fn amend(path: &Path, change: impl FnOnce(&str) -> Option<String>) -> Result<bool, Problem> {
    let Some(changed) = std::fs::read_to_string(path).ok().and_then(|text| change(&text)) else { return Ok(false) };
    // Replacing a link would cut the file off from the user's dotfiles.
    write(&dunce::canonicalize(path).unwrap_or_else(|_| path.into()), changed.as_bytes()).map(|()| true)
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
