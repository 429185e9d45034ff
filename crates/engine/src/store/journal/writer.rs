//! Changes the journal, in an order that is safe wherever the power is cut: nothing is erased until what replaces it
//! has been synced.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::{io, mem};

use a2a_base::disk::{self, names};
use parking_lot::{Mutex, MutexGuard};

use super::completed::Completed;
use super::folder::Folder;
use super::line::{self, Kind};
use super::log::Log;
use super::sync;

/// A larger entry has a file of its own, where it lies untouched for as long as it waits.
pub const LARGEST_LOGGED: usize = 16 << 10;

pub struct Writer {
    folder: Folder,
    /// Held by whoever waits for the disk, and taken before `state`. Adding and removing need only `state`.
    turn: Mutex<()>,
    state: Mutex<State>,
}

/// Tasks go by their file names here.
struct State {
    log: Log,
    completed: Completed,
    lines: HashMap<String, Range<u64>>,
    filed: BTreeSet<String>,
    /// These two are erased after the next sync.
    outdated_lines: Vec<Range<u64>>,
    outdated_files: Vec<String>,
    /// Tasks whose removal the log would not take.
    removed_unlogged: BTreeSet<String>,
    /// Another process may hold the journal by now.
    is_closed: bool,
}

impl Writer {
    pub fn new(folder: Folder, completed_file: PathBuf) -> Self {
        let state = State {
            log: Log::at(folder.log()),
            completed: Completed::at(completed_file),
            lines: HashMap::new(),
            filed: BTreeSet::new(),
            outdated_lines: Vec::new(),
            outdated_files: Vec::new(),
            removed_unlogged: BTreeSet::new(),
            is_closed: false,
        };
        Self { folder, turn: Mutex::new(()), state: Mutex::new(state) }
    }

    /// Takes over from an earlier process. If the disk refuses, its log stays, and is still read.
    pub fn open(&self) -> io::Result<()> {
        let (_turn, mut state) = (self.turn.lock(), self.state()?);
        state.completed.load();
        self.empty_log(&mut state)?;
        state.log.delete()
    }

    /// Leaves a file for each task and no log, which is what every release can read.
    pub fn close(&self) -> io::Result<()> {
        let _turn = self.turn.lock();
        let Ok(mut state) = self.state() else { return Ok(()) };
        state.is_closed = true;
        self.empty_log(&mut state)?;
        state.log.delete()
    }

    /// Makes no sync.
    pub fn add(&self, task_id: &str, entry: &[u8]) -> io::Result<()> {
        let mut state = self.state()?;
        if fits_a_line(entry) {
            return state.append(task_id, Kind::Entry, entry);
        }
        disk::write_new(&self.folder.file(&names::file_name(task_id)), entry)?;
        state.append(task_id, Kind::Filed, &[])
    }

    /// Returns once the entry would survive a power cut, and the task's earlier one is erased.
    pub fn save(&self, task_id: &str, entry: &[u8]) -> io::Result<()> {
        let _turn = self.turn.lock();
        if fits_a_line(entry) {
            self.make_room(entry.len())?.append(task_id, Kind::Entry, entry)?;
        } else {
            drop(self.make_room(0)?);
            sync::replace(&self.folder.file(&names::file_name(task_id)), entry)?;
            self.state()?.append(task_id, Kind::Filed, &[])?;
        }
        self.sync()
    }

    /// Makes no sync: until the next one, a power cut brings the finished entry back.
    pub fn remove(&self, task_id: &str) -> io::Result<()> {
        let mut state = self.state()?;
        let kind = if state.completed.is_unwritten(task_id) { Kind::Completed } else { Kind::Removed };
        let logged = state.append(task_id, kind, &[]);
        state.removed_unlogged.extend(logged.is_err().then(|| names::file_name(task_id)));
        logged
    }

    /// Syncs the removals, and erases what they removed.
    pub fn settle(&self) -> io::Result<()> {
        let _turn = self.turn.lock();
        drop(self.make_room(0)?);
        self.sync()?;
        self.state()?.log.let_go();
        Ok(())
    }

    pub fn has_completed(&self, task_id: &str) -> bool {
        self.state.lock().completed.contains(task_id)
    }

    pub fn note_completed(&self, task_id: &str) {
        self.state.lock().completed.add(task_id);
    }

    fn state(&self) -> io::Result<MutexGuard<'_, State>> {
        Some(self.state.lock())
            .filter(|state| !state.is_closed)
            .ok_or_else(|| io::Error::other("the journal is closed"))
    }

    fn make_room(&self, length: usize) -> io::Result<MutexGuard<'_, State>> {
        let mut state = self.state()?;
        if !state.log.is_fit_for(length) {
            state.log.distrust();
            self.empty_log(&mut state)?;
            state.log.renew()?;
        }
        Ok(state)
    }

    fn sync(&self) -> io::Result<()> {
        let mut state = self.state()?;
        let file = state.log.open()?;
        let (lines, files) = (mem::take(&mut state.outdated_lines), mem::take(&mut state.outdated_files));
        let synced = MutexGuard::unlocked(&mut state, || sync::file(&file, &self.folder.log()));
        synced.inspect_err(|_| state.log.distrust())?;

        let erased = lines.into_iter().try_for_each(|place| state.log.erase(place));
        let mut files = files.iter().filter(|name| !state.filed.contains(*name));
        // The sync has worked all the same. Emptying the log will try these again.
        if erased.and(files.try_for_each(|name| disk::remove(&self.folder.file(name)))).is_err() {
            state.log.distrust();
        }
        Ok(())
    }

    /// Brings the files up to date, after which the log says nothing that they do not. An entry moves to its file only
    /// once, however many logs it outlasts.
    fn empty_log(&self, state: &mut State) -> io::Result<()> {
        let mut contents = self.folder.read()?;
        state.removed_unlogged.iter().for_each(|name| contents.remove(name.clone()));
        state.filed.extend(contents.filed.iter().chain(contents.logged.keys()).cloned());
        contents.completed.iter().for_each(|task_id| state.completed.add(task_id));
        // Before the entries go that stand in for them.
        state.completed.write_down()?;
        for (name, entry) in &contents.logged {
            sync::replace(&self.folder.file(name), entry)?;
        }
        for name in &contents.removed {
            state.filed.remove(name);
            disk::remove(&self.folder.file(name))?;
        }
        if !contents.removed.is_empty() && self.folder.0.is_dir() {
            sync::folder(&self.folder.0)?;
        }
        (state.lines, state.outdated_lines, state.outdated_files, state.removed_unlogged) = Default::default();
        Ok(())
    }
}

impl State {
    fn append(&mut self, task_id: &str, kind: Kind, entry: &[u8]) -> io::Result<()> {
        let (place, name) = (self.log.append(&line::encode(task_id, kind, entry))?, names::file_name(task_id));
        self.removed_unlogged.remove(&name);
        self.outdated_lines.extend(self.lines.remove(&name));
        if kind == Kind::Filed {
            self.filed.insert(name);
            return Ok(());
        }
        self.outdated_files.extend(self.filed.take(&name));
        self.lines.extend((kind == Kind::Entry).then_some((name, place)));
        Ok(())
    }
}

fn fits_a_line(entry: &[u8]) -> bool {
    entry.len() <= LARGEST_LOGGED && line::can_hold(entry)
}
