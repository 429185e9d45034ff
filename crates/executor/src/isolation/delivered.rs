//! What a conversation has delivered. Its next task finds those files in its output folder, and may change them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use a2a_base::disk::left_out;
use walkdir::WalkDir;

use super::mirror;
use crate::contract::{MAX_FILE_MIB, MAX_FILES};

pub(super) const FOLDER: &str = "delivered";

/// Gives the names of the files.
pub(super) fn lay_out(store: &Path, output: &Path) -> io::Result<Vec<PathBuf>> {
    let names: Vec<_> = files(store).map(|(name, _)| name).collect();
    names.iter().try_for_each(|name| mirror::copy(&store.join(name), output, &output.join(name)))?;
    Ok(names)
}

/// Removes from the output folder what is as it was, but for `except`.
pub(super) fn take_back(store: &Path, output: &Path, except: &[PathBuf]) {
    for (name, _) in files(store) {
        let path = output.join(&name);
        let is_real = dunce::canonicalize(&path).is_ok_and(|real| real == path);
        if is_real && !except.contains(&path) && mirror::has_same_content(&store.join(&name), &path) {
            fs::remove_file(&path).ok();
            let parents = name.ancestors().skip(1).filter(|parent| parent.file_name().is_some());
            parents.map(|parent| fs::remove_dir(output.join(parent))).take_while(Result::is_ok).for_each(drop);
        }
    }
}

/// The files that are about to be sent: none, if they are past a limit.
pub(super) fn to_send(output: &Path) -> Vec<PathBuf> {
    let found: Vec<_> = files(output).take(MAX_FILES + 1).collect();
    let fits = found.len() <= MAX_FILES && found.iter().all(|(_, about)| about.len() <= MAX_FILE_MIB << 20);
    found.into_iter().filter(|_| fits).map(|(name, _)| name).collect()
}

/// Adds these files, and drops the oldest past the number that one task may deliver.
pub(super) fn keep(store: &Path, output: &Path, names: &[PathBuf]) -> io::Result<()> {
    fs::create_dir_all(store)?;
    names.iter().try_for_each(|name| mirror::copy(&output.join(name), store, &store.join(name)))?;
    let mut all: Vec<_> = files(store).collect();
    all.sort_by_key(|(name, about)| std::cmp::Reverse((names.contains(name), about.modified().ok())));
    all.iter().skip(MAX_FILES).try_for_each(|(name, _)| fs::remove_file(store.join(name)))
}

/// The regular files that a report would take. A folder that a link leads to has none.
fn files(folder: &Path) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
    let is_real = dunce::canonicalize(folder).is_ok_and(|real| real == folder);
    let is_work = move |entry: &walkdir::DirEntry| {
        let holds_dependencies = || entry.file_type().is_dir() && left_out::holds_dependencies(entry.path());
        is_real && (entry.depth() == 0 || !(left_out::is_history(entry.path()) || holds_dependencies()))
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_work).flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .filter_map(move |entry| Some((entry.path().strip_prefix(folder).ok()?.to_owned(), entry.metadata().ok()?)))
}
