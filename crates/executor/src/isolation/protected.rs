//! The paths in the owner's folder that make the agent what it is, and that no task may change for a later one.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use a2a_base::disk::left_out;
use a2a_base::home::expand_tilde;
use walkdir::WalkDir;

use crate::discovery::{Part, Taught};

/// A shared folder has no limit to its size, and may be a whole home.
const MOST_ENTRIES_SEARCHED: usize = 60_000;

/// Each path starts at the folder's top, unless it lies outside. It need not exist, and no parent of it is a link.
#[derive(Clone, Debug, Default)]
pub struct Protected {
    pub instructions: BTreeSet<PathBuf>,
    /// These stay out of rooms.
    pub settings: BTreeSet<PathBuf>,
}

impl Protected {
    /// All but what [`nested`] finds, which takes a search.
    pub fn of(taught: &Taught, folder: &Path, instruction_file: Option<&str>) -> Self {
        let mut protected = Self::default();
        for (part, name) in taught.in_workspace {
            let paths = if *part == Part::Settings { &mut protected.settings } else { &mut protected.instructions };
            add(paths, folder, &folder.join(name), taught.has_imports && *part == Part::Instructions);
        }
        if let Some(file) = instruction_file.map(|file| folder.join(expand_tilde(Path::new(file)))) {
            add(&mut protected.instructions, folder, &file, false);
            protected.instructions.extend(dunce::canonicalize(file).ok().filter(|real| !real.starts_with(folder)));
        }
        // A linked `.claude` is on the way to both.
        protected.settings.retain(|path| !protected.instructions.contains(path));
        protected
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.instructions.iter().chain(&self.settings)
    }
}

/// The files and folders of these names below the folder's top. `ours` is not searched.
pub fn nested(folder: &Path, names: &[&str], ours: &Path) -> Vec<PathBuf> {
    let is_searched = |entry: &walkdir::DirEntry| {
        let path = entry.path();
        let is_aside = || path == ours || path.ends_with(super::template::OUTPUT) || left_out::is_history(path);
        entry.depth() == 0 || !entry.file_type().is_dir() || !(is_aside() || left_out::holds_dependencies(path))
    };
    let most = if names.is_empty() { 0 } else { MOST_ENTRIES_SEARCHED };
    let entries = WalkDir::new(folder).into_iter().filter_entry(is_searched).take(most).flatten();
    let found = entries.filter(|entry| names.iter().any(|name| entry.path().ends_with(name)));
    let found = found.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned()));
    found.filter(|path| folder_of(path, names).file_name().is_some()).collect()
}

/// The folder whose instructions `path`, one of those that [`nested`] finds, holds.
pub fn folder_of<'a>(path: &'a Path, names: &[&str]) -> &'a Path {
    let steps = names.iter().find(|name| path.ends_with(name)).map_or(1, |name| Path::new(name).iter().count());
    path.ancestors().nth(steps).unwrap_or(Path::new(""))
}

/// Adds `path`, and all inside `folder` that it leads to.
fn add(paths: &mut BTreeSet<PathBuf>, folder: &Path, path: &Path, with_imports: bool) {
    let Ok(relative) = path.strip_prefix(folder) else { return };
    let steps: Vec<_> = relative.ancestors().filter(|step| step.file_name().is_some()).collect();
    let link = steps.into_iter().rev().find(|step| folder.join(step).is_symlink());
    let is_plain = |path: &Path| path.iter().all(|step| step != "..");
    if link.is_some() || !is_plain(relative) {
        paths.extend(link.filter(|link| is_plain(link)).map(Path::to_owned));
        return dunce::canonicalize(path).iter().for_each(|real| add(paths, folder, real, with_imports));
    }
    if relative.file_name().is_none() || !paths.insert(relative.components().collect()) {
        return;
    }
    for entry in WalkDir::new(path).into_iter().filter_entry(|entry| !left_out::is_history(entry.path())).flatten() {
        let imported = if with_imports && entry.file_type().is_file() { imports(entry.path()) } else { Vec::new() };
        let linked = entry.path_is_symlink().then(|| entry.into_path());
        imported.iter().chain(&linked).for_each(|next| add(paths, folder, next, with_imports));
    }
}

fn imports(file: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(file).unwrap_or_default();
    let named = text.split_whitespace().filter_map(|word| word.strip_prefix('@')?.split('#').next());
    let paths = named.filter_map(|name| Some(file.parent()?.join(expand_tilde(Path::new(name)))));
    paths.filter(|path| path.is_file()).collect()
}
