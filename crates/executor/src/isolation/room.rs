//! A conversation's own folder: `files` to work in, a `home`, and what it has `delivered`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use a2a_base::{Home, Problem, disk};
use serde::{Deserialize, Serialize};

use super::mirror::{self, Mirror};
use super::protected::Protected;
use super::template::{OUTPUT, Template};

pub(super) const LABEL: &str = "room.json";
pub(super) const LOCK: &str = "room.lock";
pub(super) const FILES: &str = "files";

/// All its paths are real ones. It is not swept while this value lives.
pub struct Room {
    /// A task has no business here.
    pub root: PathBuf,
    /// The task's workspace.
    pub files: PathBuf,
    pub home: PathBuf,
    _lock: File,
}

/// Whose a room is. It is written anew at each use, which dates the room.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Label {
    pub executor: String,
    pub agent_id: Option<String>,
    /// `None` for the room of a single task.
    pub conversation_id: Option<String>,
    /// The latest.
    pub task_id: String,
}

pub(super) fn folder(home: &Home) -> PathBuf {
    home.root().join("rooms")
}

impl Room {
    /// Takes the room, which may be bare.
    pub(super) fn enter(home: &Home, key: &str, label: &Label) -> Result<Self, Problem> {
        let root = folder(home).join(key);
        let enter = || loop {
            let lock = disk::open_lock(&root.join(LOCK))?;
            lock.lock_shared()?;
            // A sweep that held the lock has taken the file with it.
            if root.join(LOCK).exists() {
                disk::write_atomically(&root.join(LABEL), &serde_json::to_vec_pretty(label)?)?;
                let root = dunce::canonicalize(&root)?;
                return Ok(Self { files: root.join(FILES), home: root.join("home"), root, _lock: lock });
            }
        };
        enter().map_err(|error| disk::unwritable(&root, &error))
    }

    /// Copies the template unless the room has its copy, and says whether it did.
    pub(super) fn furnish(&self, template: &Template) -> Result<bool, Problem> {
        let unwritable = |error: io::Error| disk::unwritable(&self.root, &error);
        let is_real = |folder: &Path| folder.symlink_metadata().is_ok_and(|about| about.is_dir());
        if !is_real(&self.home) {
            mirror::remove(&self.home).and_then(|()| disk::create_private_dir(&self.home)).map_err(unwritable)?;
        }
        if is_real(&self.files) {
            return Ok(false);
        }
        // Half a copy must never pass for a whole one.
        let draft = self.root.join("files.draft");
        mirror::remove(&self.files).and_then(|()| mirror::remove(&draft)).map_err(unwritable)?;
        template.copy_to(&draft, &self.files).inspect_err(|_| drop(mirror::remove(&draft)))?;
        fs::rename(&draft, &self.files).map(|()| true).map_err(unwritable)
    }

    /// Brings in the owner's edits, and takes out those of tasks. `planted` are instructions that the owner has not.
    pub(super) fn renew(&self, template: &Template, protected: &Protected, planted: &[PathBuf]) -> Result<(), Problem> {
        self.set_aside(planted);
        let target_of = |link: &Path| template.target_of(link, &self.files);
        let mut mirror = Mirror { target_of: &target_of, clear: &mut |path| mirror::remove(path).map(|()| true) };
        let nothing = self.root.join("nothing");
        for path in protected.all().filter(|path| path.is_relative()) {
            let from = if protected.settings.contains(path) { nothing.clone() } else { template.folder.join(path) };
            let to = self.files.join(path);
            mirror.run(&from, &self.files, &to).map_err(|error| disk::unwritable(&to, &error))?;
        }
        Ok(())
    }

    /// They may be the conversation's own work, so they stay, under names that no agent obeys.
    fn set_aside(&self, planted: &[PathBuf]) {
        // The deepest first, while their paths still lead to them.
        for path in planted.iter().rev().map(|path| self.files.join(path)) {
            let aside = path.with_added_extension("set-aside");
            let moved = mirror::remove(&aside).and_then(|()| fs::rename(&path, &aside));
            if let Err(error) = moved {
                tracing::warn!(%error, "instructions that a task left in its room could not be set aside");
            }
        }
    }

    /// For a room that nobody will come back to. What is in the output folder has still to be sent.
    pub(super) fn clear_out(self, has_output: bool) -> io::Result<()> {
        if !has_output {
            return mirror::remove(&self.root);
        }
        let mut entries = disk::entries(&self.files).filter(|entry| entry.file_name() != OUTPUT);
        entries.try_for_each(|entry| mirror::remove(&entry.path())).and_then(|()| mirror::remove(&self.home))
    }
}
