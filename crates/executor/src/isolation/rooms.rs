//! The rooms on this computer, as their owner sees them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::{Home, Problem, disk, problem};
use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;

use super::room::{self, FILES, LABEL, LOCK, Label};
use super::template::OUTPUT;
use super::{guard, mirror};

const DAY: Duration = Duration::from_secs(86_400);
/// A finished task's files are still in its room until the runtime has taken them.
const SHORTEST_IDLE: Duration = Duration::from_secs(3600);
const LONGEST_RUN: Duration = Duration::from_secs(7 * 86_400);
const OF_ONE_TASK: &str = "-task";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct StoredRoom {
    /// The same as that of the conversation's session.
    pub key: String,
    pub executor: String,
    pub agent_id: Option<String>,
    /// `None` for the room of a single task.
    pub conversation_id: Option<String>,
    /// The latest.
    pub task_id: String,
    pub folder: PathBuf,
    pub last_used: Timestamp,
}

/// The most recently used first.
pub fn list(home: &Home) -> Vec<StoredRoom> {
    let mut rooms: Vec<_> = roots(home).filter(|root| !is_spent(root)).filter_map(describe).collect();
    rooms.sort_by(|a, b| (b.last_used, &a.key).cmp(&(a.last_used, &b.key)));
    rooms
}

/// The room of a key, a conversation or a task.
pub fn find(home: &Home, name: &str) -> Result<StoredRoom, Problem> {
    let is_named =
        |room: &StoredRoom| room.key == name || room.task_id == name || room.conversation_id.as_deref() == Some(name);
    let unknown = || problem!(Input, "room_unknown", room = name).with_command("a2a-runtime rooms list");
    list(home).into_iter().find(is_named).ok_or_else(unknown)
}

/// Removes the rooms that have been idle for `days`, and instructions that were set aside as long ago.
pub fn sweep(home: &Home, days: u16) {
    let longest = (DAY * days.into()).max(SHORTEST_IDLE);
    let is_idle = |path: &Path, longest| idle_since(path).and_then(|it| it.elapsed().ok()) >= Some(longest);
    for root in roots(home) {
        if let Err(problem) = remove_if(&root, || is_spent(&root) || is_idle(&root, longest)) {
            tracing::debug!(%problem, "a room was not swept");
        }
    }
    for (folder, longest) in [(guard::set_aside_folder(home), longest), (settings_of_runs(home), LONGEST_RUN)] {
        let paths = disk::entries(&folder).map(|entry| entry.path());
        paths.filter(|path| is_idle(path, longest)).for_each(|path| drop(mirror::remove(&path)));
    }
}

/// Holds a folder for each run that needs settings of its own. Only a run that was killed leaves one behind.
pub(crate) fn settings_of_runs(home: &Home) -> PathBuf {
    home.state_dir().join("run-settings")
}

/// Says whether there was such a room.
pub(crate) fn remove(home: &Home, key: &str) -> Result<bool, Problem> {
    let root = roots(home).find(|root| root.file_name().is_some_and(|name| name == key));
    root.map_or(Ok(false), |root| remove_if(&root, || true).map(|()| true))
}

/// A key for a task outside any conversation. The rooms of earlier ones go now, as no runtime may be there to sweep.
pub(super) fn key_for_one_task(home: &Home) -> String {
    roots(home).for_each(|root| drop(remove_if(&root, || is_spent(&root))));
    format!("{}{OF_ONE_TASK}", uuid::Uuid::new_v4().simple())
}

fn roots(home: &Home) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = disk::entries(&room::folder(home));
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path())
}

fn describe(root: PathBuf) -> Option<StoredRoom> {
    let label = fs::read(root.join(LABEL)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let Label { executor, agent_id, conversation_id, task_id } = label.unwrap_or_default();
    let (key, last_used) = (root.file_name()?.to_str()?.to_owned(), idle_since(&root)?.try_into().ok()?);
    Some(StoredRoom { key, executor, agent_id, conversation_id, task_id, folder: root, last_used })
}

/// Writing a room's label anew also dates its folder.
fn idle_since(path: &Path) -> Option<std::time::SystemTime> {
    path.symlink_metadata().and_then(|about| about.modified()).ok()
}

/// The room of a single task, cleared out, whose output has since been taken.
fn is_spent(root: &Path) -> bool {
    let holds_only = |folder: PathBuf, name: &str| {
        !folder.is_symlink() && disk::entries(&folder).map(|entry| entry.file_name()).eq([name])
    };
    root.to_string_lossy().ends_with(OF_ONE_TASK)
        && holds_only(root.join(FILES), OUTPUT)
        && holds_only(root.join(FILES).join(OUTPUT), ".gitignore")
}

/// `is_due` is asked again under the lock, since a task may have come and gone.
fn remove_if(root: &Path, is_due: impl Fn() -> bool) -> Result<(), Problem> {
    if !is_due() {
        return Ok(());
    }
    let lock = File::options().write(true).open(root.join(LOCK)).ok();
    if lock.as_ref().is_some_and(|lock| lock.try_lock().is_err()) {
        return Err(problem!(Input, "room_in_use"));
    }
    if !is_due() {
        return Ok(());
    }
    let unwritable = |error| disk::unwritable(root, &error);
    // Half of the files must never pass for all of them.
    fs::rename(root.join(FILES), root.join("files.going")).ok();
    // The lock goes last, so that a task which arrives meanwhile waits for it.
    let mut contents = disk::entries(root).filter(|entry| entry.file_name() != LOCK);
    contents.try_for_each(|entry| mirror::remove(&entry.path())).map_err(unwritable)?;
    mirror::remove(&root.join(LOCK)).map_err(unwritable)?;
    drop(lock);
    fs::remove_dir(root).ok();
    Ok(())
}
