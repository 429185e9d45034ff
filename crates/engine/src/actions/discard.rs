//! Deletes what was kept of a task for the owner to look at.

use std::fs;

use a2a_base::{Home, Problem, disk};

use crate::config::profile::Profile;
use crate::control;
use crate::store::AgentDir;
use crate::store::kept::results_of;

/// Deletes a task's refused and unconfirmed results.
pub fn discard_undelivered(home: &Home, profile: &Profile, task_id: &str) -> Result<(), Problem> {
    for result in results_of(&AgentDir::of(home, profile), task_id) {
        fs::remove_dir_all(&result.path).map_err(|error| disk::unwritable(&result.path, &error))?;
    }
    control::refresh(home, profile)
}
