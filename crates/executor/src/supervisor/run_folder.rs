//! The folder through which a supervisor and the runtime talk. Locks show who lives, so no process id is trusted.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::disk::{self, names};
use a2a_base::{Problem, Text, text};
use jiff::Timestamp;

use super::limits::Limits;

const EVENTS: &str = "events.jsonl";
const SUPERVISOR_LOCK: &str = "supervisor.lock";
const FOLLOWER_LOCK: &str = "follower.lock";
const LIMITS: &str = "limits.json";
const STOP: &str = "stop";
const SHUTDOWN: &str = "shutdown";

/// `<task>.<microsecond>`, so that no two attempts share one. Removing it ends the run.
#[derive(Clone, Debug, PartialEq)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    pub fn create(parent: &Path, task_id: &str) -> Result<Self, Problem> {
        let path = parent.join(format!("{}.{}", names::file_name(task_id), Timestamp::now().as_microsecond()));
        let create = || {
            disk::create_private_dir(&path)?;
            [SUPERVISOR_LOCK, FOLLOWER_LOCK].iter().try_for_each(|name| disk::open_lock(&path.join(name)).map(drop))
        };
        create().map_err(|error| disk::unwritable(&path, &error))?;
        Ok(Self(path))
    }

    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn all_in(parent: &Path) -> impl Iterator<Item = Self> + use<> {
        disk::entries(parent).map(|entry| Self(entry.path()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_of(&self, task_id: &str) -> bool {
        self.0.file_stem().is_some_and(|stem| *stem == *names::file_name(task_id))
    }

    pub fn began(&self) -> Option<Timestamp> {
        Timestamp::from_microsecond(self.0.extension()?.to_str()?.parse().ok()?).ok()
    }

    pub fn has_supervisor(&self) -> bool {
        self.is_locked(SUPERVISOR_LOCK)
    }

    pub async fn supervisor_gone(&self) {
        while self.has_supervisor() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// A full disk takes the file, if not its content.
    pub fn ask_to_stop(&self, reason: &Text) {
        let (path, content) = (self.0.join(STOP), serde_json::json!(reason).to_string());
        if self.exists() && disk::write_atomically(&path, content.as_bytes()).is_err() {
            File::create(path).ok();
        }
    }

    /// The runtime is quitting. The run then ends even if the runtime does not live to stop it.
    pub fn announce_shutdown(&self) {
        File::create(self.0.join(SHUTDOWN)).ok();
    }

    pub fn remove(&self) {
        if fs::remove_dir_all(&self.0).is_err() {
            self.ask_to_stop(&text!("run_stopped"));
        }
    }

    pub(super) fn exists(&self) -> bool {
        self.0.try_exists().unwrap_or(true)
    }

    pub(super) fn events_file(&self) -> PathBuf {
        self.0.join(EVENTS)
    }

    /// Only one caller ever succeeds. So a runtime that does knows that no supervisor has begun, or still can.
    pub(super) fn claim_events_file(&self) -> io::Result<File> {
        disk::private_file().append(true).create_new(true).open(self.events_file())
    }

    pub(super) fn lock_as_supervisor(&self) -> io::Result<File> {
        self.lock(SUPERVISOR_LOCK, File::lock)
    }

    pub(super) fn lock_as_follower(&self) -> io::Result<File> {
        self.lock(FOLLOWER_LOCK, |file| Ok(file.try_lock()?))
    }

    pub(super) fn has_follower(&self) -> bool {
        self.is_locked(FOLLOWER_LOCK)
    }

    pub(super) fn is_deserted(&self) -> bool {
        self.events_file().exists() && !self.has_supervisor() && !self.has_follower()
    }

    pub(super) fn stop_reason(&self) -> Option<Text> {
        let content = fs::read(self.0.join(STOP)).ok().or_else(|| (!self.exists()).then(Vec::new))?;
        Some(serde_json::from_slice(&content).unwrap_or_else(|_| text!("run_stopped")))
    }

    pub(super) fn is_shutdown_announced(&self) -> bool {
        self.0.join(SHUTDOWN).exists()
    }

    pub(super) fn set_limits(&self, limits: &Limits) -> io::Result<()> {
        if self.exists() { disk::write_atomically(&self.0.join(LIMITS), &serde_json::to_vec(limits)?) } else { Ok(()) }
    }

    pub(super) fn limits(&self) -> Option<Limits> {
        serde_json::from_slice(&fs::read(self.0.join(LIMITS)).ok()?).ok()
    }

    fn lock(&self, name: &str, lock: impl Fn(&File) -> io::Result<()>) -> io::Result<File> {
        let file = File::options().write(true).open(self.0.join(name))?;
        lock(&file).map(|()| file)
    }

    fn is_locked(&self, name: &str) -> bool {
        File::open(self.0.join(name)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}
