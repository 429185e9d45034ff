//! Keeps the instructions in a shared folder as they were, where the agent cannot keep a task from writing them.
//!
//! They are copied when the first of the runs in a folder begins, and put back whenever one begins or ends. Nothing
//! tells a task's change from one that the owner made meanwhile, so what is replaced is set aside and never deleted.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use a2a_base::Home;
use a2a_base::disk::{self, names};
use serde::{Deserialize, Serialize};

use super::mirror::{self, Mirror};
use super::protected::{Protected, nested};
use crate::contract::Access;
use crate::discovery::Kind;

/// How often a run shows that it lives.
pub(super) const PULSE: Duration = Duration::from_secs(2);
/// File times lag behind the clock, by up to 2 s on FAT.
const CLOCK_SLACK: Duration = Duration::from_secs(2);
const RECORD: &str = "guarded.json";

pub(super) struct Guard {
    home: Home,
    workspace: PathBuf,
    in_any_folder: &'static [&'static str],
    store: PathBuf,
    /// Every run holds it shared.
    running: File,
}

/// It exists while a run does, and after one that died.
#[derive(Serialize, Deserialize)]
struct Record {
    paths: BTreeSet<PathBuf>,
    /// The agent keeps tasks from writing these, so a change to one is the owner's.
    #[serde(default)]
    safe: BTreeSet<PathBuf>,
    since: SystemTime,
}

pub(super) fn set_aside_folder(home: &Home) -> PathBuf {
    home.state_dir().join("set-aside")
}

impl Guard {
    /// `find` says what to keep, once all is as the owner left it. That is also given back.
    pub fn begin(
        home: &Home,
        kind: &Kind,
        access: Access,
        workspace: &Path,
        find: impl Fn() -> Protected,
    ) -> io::Result<(Self, Protected)> {
        let protects_itself = (kind.taught.protects_itself)(access);
        let key = names::digest(&format!("{} {protects_itself} {}", kind.id, workspace.display()));
        let store = home.state_dir().join("guarded").join(key);
        let running = disk::open_lock(&store.join("running.lock"))?;
        let in_any_folder = kind.taught.in_any_folder;
        let guard = Self { home: home.clone(), workspace: workspace.into(), in_any_folder, store, running };
        let _turn = guard.wait_for_turn()?;
        let is_first = guard.running.try_lock().is_ok();
        // After a run that died, later changes are the owner's.
        let last_sign = guard.store.join(RECORD).metadata().and_then(|about| about.modified());
        guard.put_back(last_sign.ok().filter(|_| is_first).map(|time| time + PULSE + CLOCK_SLACK))?;
        let mut protected = find();
        protected.instructions.extend(guard.nested());
        if is_first {
            guard.unlock();
            guard.copy(&protected, protects_itself)?;
        }
        guard.running.lock_shared()?;
        Ok((guard, protected))
    }

    pub fn pulse(&self) {
        let record = File::options().write(true).open(self.store.join(RECORD));
        record.and_then(|record| record.set_modified(SystemTime::now())).ok();
    }

    /// Gives what had to be put back.
    pub fn end(self) -> io::Result<Vec<PathBuf>> {
        let _turn = self.wait_for_turn()?;
        let changed = self.put_back(None)?;
        self.unlock();
        if self.running.try_lock().is_ok() {
            self.unlock();
            disk::remove(&self.store.join(RECORD))?;
        }
        Ok(changed)
    }

    /// On Windows the library unlocks twice, and Wine takes the second time for an error.
    fn unlock(&self) {
        self.running.unlock().ok();
    }

    fn wait_for_turn(&self) -> io::Result<File> {
        let turn = disk::open_lock(&self.store.join("turn.lock"))?;
        turn.lock().map(|()| turn)
    }

    fn copy(&self, protected: &Protected, protects_itself: bool) -> io::Result<()> {
        let (since, copies) = (SystemTime::now(), self.store.join("copies"));
        // Without a record, half a copy is never put back.
        mirror::remove(&self.store.join(RECORD))?;
        disk::create_private_dir(&copies)?;
        let is_safe = |path: &PathBuf| protects_itself && self.workspace.join(path).exists();
        let (safe, paths): (BTreeSet<_>, BTreeSet<_>) = protected.all().cloned().partition(is_safe);
        let wanted: BTreeSet<_> = paths.iter().map(|path| self.copy_of(path)).collect();
        let mut stale = disk::entries(&copies).map(|entry| entry.path()).filter(|copy| !wanted.contains(copy));
        stale.try_for_each(|copy| mirror::remove(&copy))?;
        paths.iter().try_for_each(|path| mirror::copy(&self.workspace.join(path), &copies, &self.copy_of(path)))?;
        disk::write_atomically(&self.store.join(RECORD), &serde_json::to_vec(&Record { paths, safe, since })?)
    }

    fn put_back(&self, until: Option<SystemTime>) -> io::Result<Vec<PathBuf>> {
        let record = fs::read(self.store.join(RECORD)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let Some(Record { mut paths, safe, since }) = record else { return Ok(Vec::new()) };
        // The search is bounded, so an old file may be one that it did not reach before.
        let is_new = |path: &PathBuf| changed_at(&self.workspace.join(path)) >= Some(since - CLOCK_SLACK);
        paths.extend(self.nested().into_iter().filter(|path| !safe.contains(path)).filter(is_new));
        // Finding the time zone takes milliseconds, and few turns set anything aside.
        let stamp = || jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S%.3f").to_string();
        let aside = LazyCell::new(|| set_aside_folder(&self.home).join(stamp()));
        let mut changed = Vec::<PathBuf>::new();
        let mut clear = |path: &Path| {
            if until.is_some() && path.ancestors().find_map(changed_at) > until {
                return Ok(false);
            }
            let name = path.strip_prefix(&self.workspace).unwrap_or(path.file_name().unwrap_or_default().as_ref());
            // Python writes these whenever a skill's script runs.
            let is_cache = name.iter().any(|step| step == "__pycache__");
            // An agent's sandbox makes these to mount on.
            let is_empty = |about: fs::Metadata| {
                if about.is_dir() { disk::entries(path).next().is_none() } else { about.len() == 0 }
            };
            let is_placeholder = path.symlink_metadata().is_ok_and(is_empty) && !self.copy_of(name).exists();
            if !is_cache && !is_placeholder {
                disk::create_private_dir(&aside)?;
                mirror::copy(path, &aside, &aside.join(name))?;
                changed.extend((!changed.iter().any(|above| name.starts_with(above))).then(|| name.to_owned()));
            }
            mirror::remove(path).map(|()| true)
        };
        let mut mirror = Mirror { target_of: &|link| fs::read_link(link), clear: &mut clear };
        paths
            .iter()
            .try_for_each(|path| mirror.run(&self.copy_of(path), &self.workspace, &self.workspace.join(path)))?;
        if !changed.is_empty() {
            tracing::warn!(?changed, set_aside = %aside.display(), "instructions that changed during a task were put back");
        }
        Ok(changed)
    }

    fn nested(&self) -> Vec<PathBuf> {
        nested(&self.workspace, self.in_any_folder, self.home.root())
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        self.store.join("copies").join(names::digest(&path.to_string_lossy()))
    }
}

/// On Unix, the time that a program cannot set.
fn changed_at(path: &Path) -> Option<SystemTime> {
    let about = path.symlink_metadata().ok()?;
    #[cfg(unix)]
    return Some(
        SystemTime::UNIX_EPOCH + Duration::from_secs(std::os::unix::fs::MetadataExt::ctime(&about).try_into().ok()?),
    );
    #[cfg(not(unix))]
    about.modified().ok()
}
