//! Tasks on disk: a small `<id>.json` each, and an `.answer` for each turn that gave one, so that a start reads little.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::answer::{Answer, Stored, artifacts_of};
use super::record::Record;
use crate::model::{Artifact, File};

#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Runs blocking work on the folder.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let store = self.clone();
        tokio::task::spawn_blocking(move || work(&store)).await?
    }

    /// Reads all records, and ends the unfinished turns whose answer is there.
    pub fn load(&self) -> io::Result<Vec<Record>> {
        fs::create_dir_all(&self.folder)?;
        #[cfg(unix)]
        fs::set_permissions(&self.folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let mut records = Vec::new();
        for entry in fs::read_dir(&self.folder)?.collect::<io::Result<Vec<_>>>()? {
            let name = entry.file_name().to_string_lossy().into_owned();
            if a2a_files::is_draft(name.as_ref()) {
                fs::remove_file(entry.path()).ok();
            }
            let Some(id) = name.strip_suffix(".json") else { continue };
            match serde_json::from_slice::<Record>(&fs::read(entry.path())?) {
                Ok(record) if record.id == id => records.push(self.settle(record)?),
                _ => tracing::warn!(file = name, "skipped a damaged Agent2Agent task file"),
            }
        }
        Ok(records)
    }

    /// The answer goes first: once it is there, the turn counts as ended whatever its record says.
    pub fn save(&self, record: &Record, answer: Option<&[u8]>) -> io::Result<()> {
        if let Some(answer) = answer {
            self.save_answer(&record.turn_id(), answer)?;
        }
        a2a_files::write_durably(&self.record_path(&record.id), &serde_json::to_vec(record)?)
    }

    fn save_answer(&self, id: &str, answer: &[u8]) -> io::Result<()> {
        a2a_files::write_durably(&self.answer_path(id), answer)
    }

    /// The artifacts of all turns. `unsaved` is the latest turn's answer, if the disk refused it.
    pub fn read_artifacts(&self, record: &Record, unsaved: Option<&[u8]>) -> io::Result<Vec<Artifact>> {
        let read = |turn_id: String| match unsaved.filter(|_| turn_id == record.turn_id()) {
            Some(answer) => Stored::decode(answer),
            None => Stored::decode(&fs::read(self.answer_path(&turn_id))?),
        };
        record.turn_ids().map(read).collect::<io::Result<_>>().map(artifacts_of)
    }

    pub fn remove(&self, record: &Record) -> io::Result<()> {
        let answers = record.turn_ids().map(|turn_id| self.answer_path(&turn_id));
        answers.chain([self.record_path(&record.id)]).try_for_each(|path| a2a_files::remove(&path))
    }

    fn settle(&self, mut record: Record) -> io::Result<Record> {
        if record.state.ends_turn() {
            return Ok(record);
        }
        let bytes = fs::read(self.answer_path(&record.turn_id())).unwrap_or_default();
        let Ok(answer) = Stored::decode(&bytes) else { return Ok(record) };
        record.end_turn(answer.state(), answer.question.as_deref());
        record.answer_bytes += bytes.len() as u64;
        self.save(&record, None)?;
        Ok(record)
    }

    fn record_path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    fn answer_path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.answer"))
    }
}

/// Stores an answer ahead of the task's ending, whether or not a server runs on `folder`. After a crash the task
/// then counts as completed, so a host that keeps a journal can let go of its own copy. Blocks.
pub fn store_answer(folder: &Path, task_id: &str, text: &str, files: &[File]) -> io::Result<()> {
    store_turn(folder, task_id, &Answer::of(text.into(), files.into()))
}

/// [`store_answer`] for any turn of a task, and for a question too.
pub fn store_turn(folder: &Path, turn_id: &str, answer: &Answer) -> io::Result<()> {
    Store::new(folder.into()).save_answer(turn_id, &Stored::new(answer.clone()).encode())
}
