//! The tasks in flight: each is written before it starts, and again before its outcome is sent.
//!
//! A write is a line in a log, and costs one sync. An entry that is large, or that outlasts the log, has a file.

mod completed;
mod folder;
mod line;
mod log;
#[cfg(test)]
mod power_cuts;
mod sync;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, io};

use a2a_base::disk::{self, names};
use a2a_base::task::Task;
use a2a_base::{Problem, problem};
use a2a_executor::Checkpoint;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use self::folder::{Folder, VERSION};
use self::writer::Writer;
use crate::store::report::Report;

/// Room for a task and its result. With less, no new task is claimed.
const LEAST_FREE_MIB: u64 = 16;
/// How long a removal waits for the next task's sync before it gets one of its own.
const SETTLING_TIME: Duration = Duration::from_secs(1);

/// Any process may read it. Only the one that holds the profile writes, through one `Journal` and after `recover`.
pub struct Journal {
    folder: Folder,
    writer: Arc<Writer>,
    is_settling: Arc<AtomicBool>,
    /// The file names of the tasks that a later release has left.
    later: Mutex<BTreeSet<String>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    version: u32,
    pub received_at: Timestamp,
    /// Without its input and context once it has finished.
    pub task: Task,
    pub stage: Stage,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "only on Windows, and there is one for each task in flight")]
pub enum Stage {
    Received,
    /// It may have had effects, and is never run again.
    Started(Checkpoint),
    Finished(Box<Report>),
}

/// An entry that could not be read, and has been set aside.
pub struct Damaged {
    pub task_id: Option<String>,
    pub kept_at: PathBuf,
}

impl Entry {
    pub fn new(task: Task) -> Self {
        Self { version: VERSION, received_at: Timestamp::now(), task, stage: Stage::Received }
    }
}

impl Journal {
    pub fn at(folder: PathBuf, completed_file: PathBuf) -> Self {
        let writer = Arc::new(Writer::new(Folder(folder.clone()), completed_file));
        Self { folder: Folder(folder), writer, is_settling: Arc::default(), later: Mutex::default() }
    }

    /// Returns once the entry would survive a power cut.
    pub async fn save(&self, entry: &Entry) -> Result<(), Problem> {
        let (writer, task_id, content) = (self.writer.clone(), entry.task.id.clone(), serde_json::to_vec(entry));
        let saved = disk::blocking(move || writer.save(&task_id, &content?)).await;
        saved.map_err(|error| self.unwritable(&error))
    }

    /// The first write of a task that has just been claimed. It goes to no other thread, so a kill can lose the task
    /// only in the instant before. It is not synced: the caller goes straight on to a `save`.
    pub async fn add(&self, entry: &Entry) -> Result<(), Problem> {
        let written = serde_json::to_vec(entry).map_err(io::Error::from);
        match written.and_then(|content| self.writer.add(&entry.task.id, &content)) {
            Ok(()) => Ok(()),
            Err(_) => self.save(entry).await,
        }
    }

    /// Must be called inside a tokio runtime.
    pub fn remove(&self, task_id: &str) -> io::Result<()> {
        if !self.is_settling.swap(true, Ordering::Relaxed) {
            let (writer, is_settling) = (Arc::downgrade(&self.writer), self.is_settling.clone());
            tokio::spawn(async move {
                tokio::time::sleep(SETTLING_TIME).await;
                is_settling.store(false, Ordering::Relaxed);
                if let Some(Err(error)) = disk::blocking(move || writer.upgrade().map(|writer| writer.settle())).await {
                    tracing::debug!("cannot settle the journal: {error}");
                }
            });
        }
        self.writer.remove(task_id)
    }

    /// Remembers the task even if the disk refuses. It is written down with the removal of its entry.
    pub fn note_completed(&self, task_id: &str) {
        self.writer.note_completed(task_id);
    }

    pub fn has_completed(&self, task_id: &str) -> bool {
        self.writer.has_completed(task_id)
    }

    /// Whether a later release has this task in hand. It may have run, so this one neither runs nor fails it.
    pub fn is_of_a_later_release(&self, task_id: &str) -> bool {
        self.later.lock().contains(&names::file_name(task_id))
    }

    /// Names what a later release has left.
    pub fn warning(&self) -> Option<Problem> {
        let paths = self.folder.later().paths;
        Some(problem!(Storage, "journal_later_format", path = paths.first()?, others = paths.len() - 1))
    }

    pub fn count(&self) -> usize {
        self.folder.read().map_or(0, |contents| contents.logged.len() + contents.filed.len())
    }

    /// In doubt, it does.
    pub fn holds_file_of(&self, name: &std::ffi::OsStr) -> bool {
        // An earlier attempt's files are set aside under the task's name and a time.
        let name = Path::new(name).file_stem().unwrap_or(name).to_string_lossy();
        self.folder.later_logs().next().is_some() || self.folder.read().map_or(true, |contents| contents.holds(&name))
    }

    /// All entries that this release can read, oldest first.
    pub fn recover(&self) -> (Vec<Entry>, Vec<Damaged>) {
        for draft in disk::entries(&self.folder.0).filter(|entry| disk::is_draft(&entry.file_name())) {
            fs::remove_file(draft.path()).ok();
        }
        if let Err(error) = self.writer.open() {
            tracing::debug!("cannot empty the journal's log: {error}");
        }
        // What is merely out of reach waits for the next start.
        let warn = |path: &Path, error: &io::Error| tracing::warn!("{}", disk::unreadable(path, error));
        let contents = self.folder.read().inspect_err(|error| warn(&self.folder.log(), error)).unwrap_or_default();
        let later = self.folder.later().names;
        let filed = contents.filed.into_iter().filter_map(|name| {
            let path = self.folder.file(&name);
            Some((name, fs::read(&path).inspect_err(|error| warn(&path, error)).ok()?))
        });
        let (mut entries, mut damaged) = (Vec::new(), Vec::new());
        for (name, content) in contents.logged.into_iter().chain(filed).filter(|(name, _)| !later.contains(name)) {
            match serde_json::from_slice::<Entry>(&content) {
                Ok(entry) => entries.push(entry),
                _ if content.is_empty() => drop(fs::remove_file(self.folder.file(&name))),
                _ => damaged.push(set_aside(&self.folder.file(&name), &content)),
            }
        }
        *self.later.lock() = later;
        entries.sort_by_key(|entry| entry.received_at);
        (entries, damaged)
    }

    /// Call it before letting go of the profile. No write works after it.
    pub async fn close(&self) {
        let writer = self.writer.clone();
        if let Err(error) = disk::blocking(move || writer.close()).await {
            tracing::debug!("cannot close the journal: {error}");
        }
    }

    /// Whether a new task would fit. `prove` also writes a file, which a full quota or a read-only disk refuses.
    pub fn check_room(&self, prove: bool) -> Result<(), Problem> {
        if prove {
            let probe = self.folder.0.join("probe");
            let written = disk::write_atomically(&probe, &[0; 4096]).and_then(|()| disk::remove(&probe));
            written.map_err(|error| self.unwritable(&error))?;
        }
        match fs4::available_space(&self.folder.0) {
            Ok(free) if free < LEAST_FREE_MIB << 20 => {
                Err(problem!(Storage, "disk_full", path = self.folder.0, least = LEAST_FREE_MIB))
            }
            _ => Ok(()),
        }
    }

    fn unwritable(&self, error: &io::Error) -> Problem {
        problem!(Storage, "journal_unwritable", path = self.folder.0, error = error)
    }
}

fn set_aside(path: &Path, content: &[u8]) -> Damaged {
    let kept_at = path.with_extension("damaged");
    fs::rename(path, &kept_at).ok();
    Damaged { task_id: line::task_id_in(content), kept_at }
}
