//! On Windows, only Codex's elevated sandbox can keep a task from reading a folder. An administrator sets it up, once.

use std::path::Path;

use a2a_base::{Problem, problem};

/// Without it, Codex would raise Windows' prompt for an administrator in the middle of a task.
pub fn require_sandbox(data_folder: &Path) -> Result<(), Problem> {
    let missing = || problem!(Executor, "codex_sandbox_not_set_up");
    match data_folder.join(".sandbox/setup_marker.json").exists() {
        true => Ok(()),
        false => Err(missing().with_command("codex sandbox setup --elevated --current-user")),
    }
}

#[test]
fn the_log_of_a_set_up_that_failed_is_not_enough() {
    let data = tempfile::tempdir().unwrap();
    let write = |name| a2a_base::disk::write_new(&data.path().join(".sandbox").join(name), b"{}").unwrap();
    write("sandbox.log");
    assert!(require_sandbox(data.path()).unwrap_err().is("codex_sandbox_not_set_up"));
    write("setup_marker.json");
    require_sandbox(data.path()).unwrap();
}
