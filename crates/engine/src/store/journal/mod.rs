//! One file for each task in flight: written before the task starts, and again before its outcome is sent.

mod completed;

use std::path::{Path, PathBuf};
use std::{fs, io};

use a2a_base::disk::{self, names};
use a2a_base::task::Task;
use a2a_base::{Problem, problem};
use a2a_executor::Checkpoint;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::store::report::Report;

pub use completed::Completed;

const VERSION: u32 = 1;
/// Room for a task and its result. With less, no new task is claimed.
const LEAST_FREE_MIB: u64 = 16;

#[derive(Clone)]
pub struct Journal {
    folder: PathBuf,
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
    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub async fn save(&self, entry: &Entry) -> Result<(), Problem> {
        let (path, content) = (self.path(&entry.task.id), serde_json::to_vec(entry));
        let saved = disk::blocking(move || disk::write_durably(&path, &content?)).await;
        saved.map_err(|error| self.unwritable(&error))
    }

    /// The first write of a task that has just been claimed. It needs no draft and waits for no other thread, so a
    /// kill can lose the task only in the instant before. It is not synced: the caller goes straight on to a `save`.
    pub async fn add(&self, entry: &Entry) -> Result<(), Problem> {
        let written = serde_json::to_vec(entry).map_err(io::Error::from);
        match written.and_then(|content| disk::write_new(&self.path(&entry.task.id), &content)) {
            Ok(()) => Ok(()),
            Err(_) => self.save(entry).await,
        }
    }

    pub fn remove(&self, task_id: &str) -> io::Result<()> {
        disk::remove(&self.path(task_id))
    }

    pub fn count(&self) -> usize {
        self.files().count()
    }

    pub fn holds_file_of(&self, name: &std::ffi::OsStr) -> bool {
        self.folder.join(name).with_extension("json").exists()
    }

    /// All entries, oldest first. Only the process that holds the profile may call this, as it tidies up.
    pub fn recover(&self) -> (Vec<Entry>, Vec<Damaged>) {
        for draft in disk::entries(&self.folder).filter(|entry| disk::is_draft(&entry.file_name())) {
            fs::remove_file(draft.path()).ok();
        }
        let (mut entries, mut damaged) = (Vec::new(), Vec::new());
        for path in self.files().collect::<Vec<_>>() {
            // A file that is merely out of reach waits for the next start.
            let read = fs::read(&path).inspect_err(|error| tracing::warn!("{}", disk::unreadable(&path, error)));
            let Ok(content) = read else { continue };
            match serde_json::from_slice::<Entry>(&content) {
                Ok(entry) if entry.version <= VERSION => entries.push(entry),
                _ if content.is_empty() => drop(fs::remove_file(&path)),
                _ => damaged.push(set_aside(&path, &content)),
            }
        }
        entries.sort_by_key(|entry| entry.received_at);
        (entries, damaged)
    }

    /// Whether a new task would fit. `prove` also writes a file, which a full quota or a read-only disk refuses.
    pub fn check_room(&self, prove: bool) -> Result<(), Problem> {
        if prove {
            let probe = self.folder.join("probe");
            let written = disk::write_atomically(&probe, &[0; 4096]).and_then(|()| disk::remove(&probe));
            written.map_err(|error| self.unwritable(&error))?;
        }
        match fs4::available_space(&self.folder) {
            Ok(free) if free < LEAST_FREE_MIB << 20 => {
                Err(problem!(Storage, "disk_full", path = self.folder, least = LEAST_FREE_MIB))
            }
            _ => Ok(()),
        }
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        disk::entries(&self.folder)
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|e| e == "json"))
    }

    fn path(&self, task_id: &str) -> PathBuf {
        self.folder.join(format!("{}.json", names::file_name(task_id)))
    }

    fn unwritable(&self, error: &io::Error) -> Problem {
        problem!(Storage, "journal_unwritable", path = self.folder, error = error)
    }
}

/// The id stands near the start of the file, and so outlives most damage.
fn set_aside(path: &Path, content: &[u8]) -> Damaged {
    const KEY: &[u8] = b"\"task_run_id\":";
    let after_key = memchr::memmem::find(content, KEY).map(|at| &content[at + KEY.len()..]);
    let task_id = after_key.and_then(|rest| serde_json::Deserializer::from_slice(rest).into_iter().next()?.ok());
    let kept_at = path.with_extension("damaged");
    fs::rename(path, &kept_at).ok();
    Damaged { task_id, kept_at }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(id: &str) -> Entry {
        Entry::new(Task { id: id.into(), input: "你好".into(), ..Task::default() })
    }

    #[tokio::test]
    async fn entries_with_odd_ids_stay_apart_and_come_back_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::at(folder.path().join("journal"));
        let mut entries = ["b", "B", "../b", "NUL", "任务"].map(entry);
        for (second, entry) in entries.iter_mut().enumerate() {
            entry.received_at = Timestamp::from_second(second as i64).unwrap();
            journal.add(entry).await.unwrap();
        }
        entries[1].task.input = "the platform's retry".into();
        journal.add(&entries[1]).await.unwrap();
        journal.remove("b").unwrap();

        assert_eq!(journal.recover().0, entries[1..]);
    }

    #[tokio::test]
    async fn a_damaged_entry_is_kept_and_still_names_its_task() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::at(folder.path().into());
        journal.save(&entry("任务 1")).await.unwrap();
        let whole = fs::read(journal.path("任务 1")).unwrap();
        fs::write(journal.path("任务 1"), &whole[..whole.len() - 9]).unwrap();

        let (entries, damaged) = journal.recover();

        assert_eq!((entries.len(), damaged[0].task_id.as_deref()), (0, Some("任务 1")));
        assert!(damaged[0].kept_at.exists());
    }
}
