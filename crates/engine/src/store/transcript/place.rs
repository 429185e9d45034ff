//! Where a transcript lies. Its steps have a file of their own, so that a search never reads them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use a2a_base::Home;
use a2a_base::disk::{self, names};

use super::entry::Header;

/// The latest attempt at a task, and the two before it.
const ATTEMPTS_KEPT: usize = 3;
const LONGEST_HEADER: u64 = 64 << 10;
const ENDINGS: [&str; 3] = ["jsonl", "steps.jsonl", "input"];

/// The files of one attempt.
#[derive(Clone, Debug)]
pub struct Place {
    folder: PathBuf,
    name: String,
    /// How many attempts have come since.
    age: usize,
}

pub fn root(home: &Home) -> PathBuf {
    home.state_dir().join("transcripts")
}

/// Named for the agent's id alone, as the ledger that lists the tasks is.
pub fn folder_of(home: &Home, agent_id: &str) -> PathBuf {
    root(home).join(names::file_name(agent_id))
}

impl Place {
    /// That of the latest attempt.
    pub fn of(home: &Home, agent_id: &str, task_id: &str) -> Self {
        Self { folder: folder_of(home, agent_id), name: names::file_name(task_id), age: 0 }
    }

    /// The attempt that a file belongs to, and whether it is that attempt's main file.
    pub(super) fn owning(folder: &Path, file: &fs::DirEntry) -> Option<(Self, bool)> {
        let file_name = file.file_name();
        let (name, rest) = file_name.to_str()?.split_once('.')?;
        let aged = rest.split_once('.').and_then(|(age, ending)| Some((age.parse().ok()?, ending)));
        let (age, ending) = aged.unwrap_or((0, rest));
        ENDINGS
            .contains(&ending)
            .then(|| (Self { folder: folder.into(), name: name.into(), age }, ending == ENDINGS[0]))
    }

    /// The latest attempt at each task in a folder.
    pub(super) fn all_in(folder: &Path) -> impl Iterator<Item = Self> {
        let owners = disk::entries(folder).filter_map(|file| Self::owning(folder, &file));
        owners.filter(|(place, is_main)| *is_main && place.is_latest()).map(|(place, _)| place)
    }

    pub fn main(&self) -> PathBuf {
        self.path(ENDINGS[0])
    }

    pub(super) fn steps(&self) -> PathBuf {
        self.path(ENDINGS[1])
    }

    pub(super) fn input(&self) -> PathBuf {
        self.path(ENDINGS[2])
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn agent_name(&self) -> &str {
        self.folder.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub(super) fn is_latest(&self) -> bool {
        self.age == 0
    }

    /// Oldest first, whether they exist or not.
    pub(super) fn attempts(&self) -> impl Iterator<Item = Self> {
        (0..ATTEMPTS_KEPT).rev().map(|age| Self { age, ..self.clone() })
    }

    /// `None` if it is torn.
    pub(super) fn header(&self) -> io::Result<Option<Header>> {
        let mut line = Vec::new();
        BufReader::new(File::open(self.main())?.take(LONGEST_HEADER)).read_until(b'\n', &mut line)?;
        Ok(serde_json::from_slice(&line).ok())
    }

    /// Frees this place for a new attempt.
    pub(super) fn set_aside(&self) -> io::Result<()> {
        let attempts: Vec<_> = self.attempts().collect();
        attempts[0].remove()?;
        for pair in attempts.windows(2) {
            ENDINGS.iter().try_for_each(|end| unless_missing(fs::rename(pair[1].path(end), pair[0].path(end))))?;
        }
        Ok(())
    }

    /// The main file goes first, which ends the writing of a task that still runs.
    pub(super) fn remove(&self) -> io::Result<()> {
        [self.main(), self.steps()].iter().try_for_each(|file| unless_missing(disk::remove(file)))?;
        unless_missing(fs::remove_dir_all(self.input()))
    }

    /// Deletes every attempt, and tells whether there was one.
    pub fn forget(&self) -> io::Result<bool> {
        let has_any = self.attempts().any(|attempt| attempt.main().exists());
        self.attempts().try_for_each(|attempt| attempt.remove()).map(|()| has_any)
    }

    fn path(&self, ending: &str) -> PathBuf {
        self.folder.join(match self.age {
            0 => format!("{}.{ending}", self.name),
            age => format!("{}.{age}.{ending}", self.name),
        })
    }
}

pub(super) fn unless_missing(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
