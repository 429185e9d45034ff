//! A new program beside the one that it is to replace, where a rename can put it in place.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use a2a_base::{Problem, disk, problem};

use crate::control::successor;

/// The Windows installer uses the same ending for what it sets aside.
const SET_ASIDE: &str = ".replaced";

/// Dropping it leaves the old program, and nothing else.
pub struct Draft {
    path: PathBuf,
    program: PathBuf,
}

impl Draft {
    /// Fails unless the new program starts on this computer.
    pub async fn write(program: &Path, content: &[u8]) -> Result<Self, Problem> {
        let name = program.file_stem().unwrap_or_default().to_string_lossy();
        // Always the same name, so that what a crash leaves is written over.
        let draft = Self { path: program.with_file_name(format!(".{name}.new{EXE_SUFFIX}")), program: program.into() };
        let write = || {
            let mut file = File::create(&draft.path)?;
            file.write_all(content)?;
            file.set_permissions(program.metadata()?.permissions())?;
            file.sync_all()
        };
        write().map_err(|error| unwritable(program, &error))?;
        let has_started =
            successor::try_out(&draft.path, &["--version".into()], |said| said.starts_with(b"a2a-")).await;
        has_started.map_err(|cause| problem!(Process, "update_does_not_start", cause = cause))?;
        Ok(draft)
    }

    pub fn put_in_place(self) -> Result<(), Problem> {
        let replaced = if cfg!(windows) { self.change_places() } else { fs::rename(&self.path, &self.program) };
        let folder = self.program.parent().unwrap_or(&self.program);
        replaced.and_then(|()| disk::sync_folder(folder)).map_err(|error| unwritable(&self.program, &error))
    }

    /// Windows lets a running program's file be renamed, but neither replaced nor deleted.
    fn change_places(&self) -> io::Result<()> {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy();
        for entry in self.program.parent().into_iter().flat_map(disk::entries) {
            if entry.file_name().to_str().is_some_and(|old| old.starts_with(&*name) && old.ends_with(SET_ASIDE)) {
                fs::remove_file(entry.path()).ok();
            }
        }
        let aside =
            self.program.with_file_name(format!("{name}.{}{SET_ASIDE}", jiff::Timestamp::now().as_millisecond()));
        fs::rename(&self.program, &aside)?;
        fs::rename(&self.path, &self.program).inspect_err(|_| drop(fs::rename(&aside, &self.program)))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    problem!(Storage, "update_unwritable", folder = path.parent().unwrap_or(path), error = error)
}
