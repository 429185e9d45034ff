//! Tasks on disk: a small `<id>.json` each, and `<id>.answer` beside a completed one, so that a start reads little.

use std::path::PathBuf;
use std::{fs, io};

use serde_json::Value;

use super::record::{INTERRUPTED, Record};
use crate::model::{Artifact, Dialect, State, read};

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

    /// Reads all records, and settles those that the last run left unfinished.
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

    /// The answer goes first: once it is there, the task counts as completed whatever its record says.
    pub fn save(&self, record: &Record, answer: Option<&[u8]>) -> io::Result<()> {
        if let Some(answer) = answer {
            self.save_answer(&record.id, answer)?;
        }
        a2a_files::write_durably(&self.record_path(&record.id), &serde_json::to_vec(record)?)
    }

    pub fn save_answer(&self, id: &str, answer: &[u8]) -> io::Result<()> {
        a2a_files::write_durably(&self.answer_path(id), answer)
    }

    pub fn read_answer(&self, id: &str) -> io::Result<Vec<u8>> {
        fs::read(self.answer_path(id))
    }

    pub fn remove(&self, id: &str) -> io::Result<()> {
        [self.answer_path(id), self.record_path(id)].iter().try_for_each(|path| a2a_files::remove(path))
    }

    fn settle(&self, mut record: Record) -> io::Result<Record> {
        if record.state.is_final() {
            return Ok(record);
        }
        match fs::metadata(self.answer_path(&record.id)) {
            Ok(answer) => {
                record.set(State::Completed, None);
                record.answer_bytes = answer.len();
            }
            Err(_) => record.set(State::Failed, Some(INTERRUPTED)),
        }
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

pub fn encode(artifacts: &[Artifact]) -> Vec<u8> {
    artifacts.iter().map(|artifact| artifact.write(Dialect::V1_0)).collect::<Value>().to_string().into_bytes()
}

pub fn decode(answer: &[u8]) -> io::Result<Vec<Artifact>> {
    let artifacts: Vec<Value> = serde_json::from_slice(answer)?;
    artifacts.iter().map(|artifact| read::artifact(artifact).map_err(|error| io::Error::other(error.0))).collect()
}
