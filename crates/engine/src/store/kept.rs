//! What stays on this machine after a task: its files for some days, and a refused result until the user removes it.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use a2a_base::disk::{self, names};
use a2a_base::{Home, Language, Text};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::config::profile::Profile;
use crate::store::AgentDir;
use crate::store::report::Report;

const RECEIPT: &str = "receipt.json";
const UNCONFIRMED: &str = ".a2a-unconfirmed.json";

/// A result that the platform finally refused, or that may not have reached it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Undelivered {
    pub task_run_id: String,
    pub reason: String,
    pub at: Timestamp,
    /// Holds `answer.md`, and the task's files under `files/`.
    pub path: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Receipt {
    #[serde(flatten)]
    result: Undelivered,
    /// The reason in both languages. An earlier release wrote none.
    words: Option<Text>,
}

/// The folder that holds what is kept of a task, if anything is.
pub fn folder_of(home: &Home, profile: &Profile, task_id: &str) -> Option<PathBuf> {
    let dir = AgentDir::of(home, profile);
    let refused = results_of(&dir, task_id).pop();
    refused.map(|result| result.path).or_else(|| Some(dir.kept_files(task_id)).filter(|folder| folder.is_dir()))
}

/// Oldest first.
pub(crate) fn list_undelivered(dir: &AgentDir) -> Vec<Undelivered> {
    list(&dir.undelivered_root(), Language::current())
}

/// The results that may or may not have arrived, oldest first.
pub(crate) fn list_unconfirmed(dir: &AgentDir) -> Vec<Undelivered> {
    list(&dir.unconfirmed_root(), Language::current())
}

/// All of a task's that are kept for the owner to look at.
pub(crate) fn results_of(dir: &AgentDir, task_id: &str) -> Vec<Undelivered> {
    let all = list_undelivered(dir).into_iter().chain(list_unconfirmed(dir));
    all.filter(|result| result.task_run_id == task_id).collect()
}

/// The refused and the unconfirmed ones.
pub(crate) fn list_both(dir: &AgentDir, language: Language) -> (Vec<Undelivered>, Vec<Undelivered>) {
    (list(&dir.undelivered_root(), language), list(&dir.unconfirmed_root(), language))
}

fn list(root: &Path, language: Language) -> Vec<Undelivered> {
    let read = |path: PathBuf| {
        let Receipt { result, words } = serde_json::from_slice(&fs::read(path.join(RECEIPT)).ok()?).ok()?;
        Some(Undelivered { path, reason: words.map_or(result.reason, |words| words.get(language).into()), ..result })
    };
    let mut results: Vec<_> = disk::entries(root).filter_map(|entry| read(entry.path())).collect();
    results.sort_by_key(|result| result.at);
    results
}

/// `received_at` tells one attempt at a task from the platform's retry of it.
pub(crate) fn keep_undelivered(
    dir: &AgentDir,
    task_id: &str,
    received_at: Timestamp,
    report: &Report,
) -> io::Result<PathBuf> {
    let path = dir.undelivered_root().join(format!("{}.{}", names::file_name(task_id), received_at.as_millisecond()));
    write_out(path, task_id, report, report.failure_words())
}

fn write_out(path: PathBuf, task_id: &str, report: &Report, words: Text) -> io::Result<PathBuf> {
    if let Some(answer) = &report.answer {
        disk::write_durably(&path.join("answer.md"), answer.to_markdown().as_bytes())?;
    }
    report.files.iter().try_for_each(|file| file.copy_to(&path.join("files")))?;
    let (task_run_id, reason) = (task_id.into(), words.to_string());
    let result = Undelivered { task_run_id, reason, at: Timestamp::now(), path: path.clone() };
    let receipt = Receipt { result, words: Some(words) };
    disk::write_durably(&path.join(RECEIPT), &serde_json::to_vec_pretty(&receipt)?)?;
    Ok(path)
}

/// Keeps a result whose delivery is in doubt: for the owner to read, and to send if its task is handed out again.
pub(crate) fn keep_unconfirmed(dir: &AgentDir, task_id: &str, report: &Report, doubt: Text) -> io::Result<PathBuf> {
    disk::write_durably(&dir.kept_files(task_id).join(UNCONFIRMED), &serde_json::to_vec(report)?)?;
    write_out(dir.unconfirmed_root().join(names::file_name(task_id)), task_id, report, doubt)
}

/// A reply to a pull that could not be read. It may hold the only copy of a task.
pub(crate) fn keep_unread_reply(dir: &AgentDir, reply: &[u8]) -> io::Result<PathBuf> {
    let path = dir.unread_replies().join(format!("{}.json", Timestamp::now().as_microsecond()));
    disk::write_durably(&path, reply).map(|()| path)
}

pub(crate) fn unconfirmed(dir: &AgentDir, task_id: &str) -> Option<Box<Report>> {
    serde_json::from_slice(&fs::read(dir.kept_files(task_id).join(UNCONFIRMED)).ok()?).ok()
}

pub(crate) fn forget_unconfirmed(dir: &AgentDir, task_id: &str) {
    disk::remove(&dir.kept_files(task_id).join(UNCONFIRMED)).ok();
    fs::remove_dir_all(dir.unconfirmed_root().join(names::file_name(task_id))).ok();
}

/// Makes room for the platform's retry of a task without touching the earlier attempt's files.
pub(crate) fn set_aside(folder: &Path) {
    if folder.exists() {
        fs::rename(folder, folder.with_extension(Timestamp::now().as_millisecond().to_string())).ok();
    }
}

/// Marks a task's files as kept from now, however long they waited for delivery.
pub(crate) fn start_keeping(folder: &Path) {
    // A passing file renews a folder's time on every OS.
    tempfile::NamedTempFile::new_in(folder).ok();
}

/// Deletes files older than `days`, except those of tasks that are still in flight.
pub(crate) fn sweep(dir: &AgentDir, days: u16) {
    let longest = Duration::from_secs(u64::from(days) * 86_400);
    let journal = dir.journal();
    for folder in disk::entries(&dir.kept_root()) {
        let age = folder.metadata().and_then(|about| about.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age >= longest) && !journal.holds_file_of(&folder.file_name()) {
            fs::remove_dir_all(folder.path()).ok();
        }
    }
}

/// Deletes the files of each attempt at a task, and tells whether there were any. A result in doubt still needs them.
pub(crate) fn forget_files(dir: &AgentDir, task_id: &str) -> io::Result<bool> {
    let (name, in_doubt) = (names::file_name(task_id), |folder: &Path| folder.join(UNCONFIRMED).exists());
    let folders = disk::entries(&dir.kept_root()).map(|folder| folder.path());
    let own: Vec<_> = folders.filter(|folder| folder.file_stem() == Some(name.as_ref()) && !in_doubt(folder)).collect();
    own.iter().try_for_each(fs::remove_dir_all).map(|()| !own.is_empty())
}
