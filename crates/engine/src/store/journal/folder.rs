//! What the journal's folder holds, as any process may read it. A task's last line in the log overrules its file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use a2a_base::disk::{self, names};
use serde::Deserialize;

use super::line::{self, Kind, Line};

/// Of an entry. The log's own format is in its name.
pub const VERSION: u32 = 1;
const LOG: &str = "format-2.log";

#[derive(Clone)]
pub struct Folder(pub PathBuf);

/// Tasks go by their file names here.
#[derive(Default)]
pub struct Contents {
    /// Entries in the log, and the broken lines of tasks that have nothing else.
    pub logged: BTreeMap<String, Vec<u8>>,
    /// Entries in files of their own.
    pub filed: BTreeSet<String>,
    /// Any file that these still have is outdated.
    pub removed: BTreeSet<String>,
    /// Their ids, oldest first.
    pub completed: Vec<String>,
}

/// What a later release has left, which this one must not touch.
#[derive(Default)]
pub struct Later {
    pub paths: Vec<PathBuf>,
    pub names: BTreeSet<String>,
}

impl Folder {
    pub fn log(&self) -> PathBuf {
        self.0.join(LOG)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.json"))
    }

    pub fn read(&self) -> io::Result<Contents> {
        // The log first: an entry that is leaving it has its file by the time it is gone.
        let log = match fs::read(self.log()) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Vec::new(),
            log => log?,
        };
        let (mut contents, mut broken) = (Contents::default(), BTreeMap::new());
        for line in line::decode(&log) {
            match line {
                Line::Whole { task_id, kind, entry } => {
                    broken.remove(&names::file_name(&task_id));
                    contents.apply(task_id, kind, entry);
                }
                Line::Broken(bytes) => {
                    let id = line::task_id_in(bytes).unwrap_or_else(|| format!("{:08x}", crc32fast::hash(bytes)));
                    broken.insert(names::file_name(&id), (id, bytes));
                }
            }
        }
        let is_overruled = |name: &String| contents.logged.contains_key(name) || contents.removed.contains(name);
        contents.filed = self.stems("json").filter(|name| !is_overruled(name)).collect();
        // A line is erased only once its successor is synced. So if an earlier one is left, this one was cut short by
        // a power cut, and nothing was done on the strength of it.
        for (name, (id, bytes)) in broken {
            if !contents.holds(&name) && !contents.completed.contains(&id) {
                contents.removed.remove(&name);
                contents.logged.insert(name, bytes.into());
            }
        }
        Ok(contents)
    }

    pub fn later(&self) -> Later {
        let mut later = Later::default();
        let Contents { logged, filed, .. } = self.read().unwrap_or_default();
        let logged = logged.into_iter().filter(|(_, entry)| is_later(entry)).map(|(name, _)| (self.log(), name));
        let filed = filed.into_iter().map(|name| (self.file(&name), name)).filter(|(path, _)| is_later_file(path));
        (later.paths, later.names) = logged.chain(filed).unzip();
        for path in self.later_logs() {
            let log = fs::read(&path).unwrap_or_default();
            let ids = log.split(|byte| *byte == b'\n').filter_map(line::task_id_in);
            later.names.extend(ids.map(|id| names::file_name(&id)));
            later.paths.push(path);
        }
        later
    }

    pub fn later_logs(&self) -> impl Iterator<Item = PathBuf> {
        let logs = self.stems("log").filter(|stem| stem.starts_with("format-"));
        logs.map(|stem| self.0.join(format!("{stem}.log"))).filter(|path| !path.ends_with(LOG))
    }

    fn stems(&self, extension: &str) -> impl Iterator<Item = String> {
        disk::entries(&self.0).filter_map(move |entry| {
            Some(entry.file_name().to_str()?.strip_suffix(extension)?.strip_suffix('.')?.to_owned())
        })
    }
}

impl Contents {
    pub fn holds(&self, name: &str) -> bool {
        self.logged.contains_key(name) || self.filed.contains(name)
    }

    pub fn remove(&mut self, name: String) {
        self.logged.remove(&name);
        self.filed.remove(&name);
        self.removed.insert(name);
    }

    fn apply(&mut self, task_id: String, kind: Kind, entry: &[u8]) {
        let name = names::file_name(&task_id);
        self.removed.remove(&name);
        match kind {
            Kind::Entry => drop(self.logged.insert(name, entry.into())),
            Kind::Filed => drop(self.logged.remove(&name)),
            Kind::Removed | Kind::Completed => self.remove(name),
        }
        self.completed.extend((kind == Kind::Completed).then_some(task_id));
    }
}

/// Whatever else a later entry holds, and in whatever shape, it says its version.
fn is_later(entry: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Versioned {
        version: f64,
    }
    serde_json::from_slice(entry).is_ok_and(|Versioned { version }| version > f64::from(VERSION))
}

/// One of ours, however large, is known by its first bytes.
fn is_later_file(path: &Path) -> bool {
    let ours = format!("{{\"version\":{VERSION},");
    let mut start = vec![0; ours.len()];
    let is_ours =
        fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == ours.as_bytes();
    !is_ours && fs::read(path).is_ok_and(|entry| is_later(&entry))
}
