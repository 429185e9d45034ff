//! Commands for whichever process runs a profile. They travel as files, so no port is opened.

use std::fs;
use std::time::Duration;

use a2a_base::{Home, Problem, disk, problem};
use serde::{Deserialize, Serialize};

use crate::config::profile::Profile;
use crate::control::lock;
use crate::control::snapshot::AgentSnapshot;
use crate::store::AgentDir;

const REQUEST_EXTENSION: &str = "request";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request {
    Cancel(String),
    Retry,
    Refresh,
    /// For the whole process. It names its order.
    Restart(String),
}

/// Stops pulling; running tasks go on. It lasts across restarts.
pub fn pause(home: &Home, profile: &Profile) -> Result<(), Problem> {
    let path = AgentDir::of(home, profile).pause_file();
    disk::write_atomically(&path, b"").map_err(|error| disk::unwritable(&path, &error))
}

/// Ends a pause, and also any rest after an executor's failure.
pub fn resume(home: &Home, profile: &Profile) -> Result<(), Problem> {
    let path = AgentDir::of(home, profile).pause_file();
    disk::remove(&path).map_err(|error| disk::unwritable(&path, &error))?;
    retry(home, profile)
}

/// Tries again at once whatever is waiting for its next try: the keychain, the network, the executor, a delivery.
pub fn retry(home: &Home, profile: &Profile) -> Result<(), Problem> {
    send(home, profile, &Request::Retry)
}

pub fn cancel(home: &Home, profile: &Profile, task_id: &str) -> Result<(), Problem> {
    if !lock::is_held(&AgentDir::of(home, profile)) {
        return Err(not_running());
    }
    send(home, profile, &Request::Cancel(task_id.into()))
}

/// Waits until the agent's state shows that a command has been carried out.
pub async fn wait_until(
    home: &Home,
    profile: &Profile,
    patience: Duration,
    is_done: impl Fn(&AgentSnapshot) -> bool,
) -> Result<AgentSnapshot, Problem> {
    let watching = async {
        loop {
            match AgentSnapshot::read(home, profile) {
                agent if is_done(&agent) => return agent,
                _ => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    };
    tokio::time::timeout(patience, watching).await.map_err(|_| problem!(Process, "holder_silent", waited = patience))
}

pub(crate) fn refresh(home: &Home, profile: &Profile) -> Result<(), Problem> {
    send(home, profile, &Request::Refresh)
}

pub(crate) fn not_running() -> Problem {
    problem!(Process, "not_running").with_command("a2a-runtime start")
}

/// Removes and returns the requests for the agents that `is_ours` accepts, each with its agent's key.
pub(crate) fn take_requests(home: &Home, is_ours: impl Fn(&str) -> bool) -> Vec<(String, Request)> {
    let take = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let (key, _) = name.strip_suffix(REQUEST_EXTENSION)?.split_once('.').filter(|(key, _)| is_ours(key))?;
        let content = fs::read(entry.path()).ok()?;
        fs::remove_file(entry.path()).ok()?;
        Some((key.to_owned(), serde_json::from_slice(&content).ok()?))
    };
    disk::entries(&home.control_dir()).filter_map(take).collect()
}

pub(crate) fn send(home: &Home, profile: &Profile, request: &Request) -> Result<(), Problem> {
    let dir = AgentDir::of(home, profile);
    if !lock::is_held(&dir) {
        return Ok(());
    }
    let path = home.control_dir().join(format!("{}.{}.{REQUEST_EXTENSION}", dir.key(), uuid::Uuid::new_v4().simple()));
    let content = serde_json::json!(request).to_string();
    disk::write_atomically(&path, content.as_bytes()).map_err(|error| disk::unwritable(&path, &error))
}
