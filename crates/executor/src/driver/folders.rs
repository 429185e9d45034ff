//! A task's two folders in the workspace: one for what it delivers, one for what we give it to read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use a2a_base::Problem;
use a2a_base::disk::{self, names};

const PARENT: &str = ".a2a-out";

pub struct Folders {
    pub output: PathBuf,
    /// Beside the output folder, so that its files never become artifacts. It is made when first needed.
    pub input: PathBuf,
}

impl Folders {
    pub(super) fn create(workspace: &Path, task_id: &str) -> Result<Self, Problem> {
        let parent = workspace.join(PARENT);
        let output =
            fresh_folder(&parent, &names::file_name(task_id)).map_err(|error| disk::unwritable(&parent, &error))?;
        let input = parent.join(format!(".input-{}", output.file_name().unwrap_or_default().display()));
        remove_input(&input);
        Ok(Self { output, input })
    }

    /// Writes a file for the agent to read, and gives its path.
    pub fn write_input(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf, Problem> {
        let path = self.input.join(name);
        // The program may be started a second time, after it has put a link in a folder's place.
        let mut folders =
            path.ancestors().skip(1).take_while(|folder| folder.starts_with(self.input.with_file_name("")));
        if folders.any(Path::is_symlink) {
            return Err(disk::unwritable(&path, &io::ErrorKind::NotADirectory.into()));
        }
        disk::write_atomically(&path, content.as_ref()).map_err(|error| disk::unwritable(&path, &error))?;
        Ok(path)
    }
}

impl Drop for Folders {
    fn drop(&mut self) {
        remove_input(&self.input);
    }
}

pub fn remove_input(folder: &Path) {
    // An agent may have put a link in the parent's place.
    if folder.parent().is_some_and(|parent| parent.ends_with(PARENT) && !parent.is_symlink()) {
        fs::remove_dir_all(folder).or_else(|_| fs::remove_file(folder)).ok();
    }
}

/// Whatever already bears the name is left alone: it may be the only copy of an earlier result.
fn fresh_folder(parent: &Path, name: &str) -> io::Result<PathBuf> {
    let mut result = Err(io::ErrorKind::AlreadyExists.into());
    for attempt in 1..100 {
        let folder = parent.join(if attempt == 1 { name.to_owned() } else { format!("{name}.{attempt}") });
        result = prepare_parent(parent).and_then(|()| {
            fs::remove_dir(&folder).ok();
            fs::create_dir(&folder).map(|()| folder)
        });
        if !result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists) {
            break;
        }
    }
    result
}

fn prepare_parent(parent: &Path) -> io::Result<()> {
    if parent.is_symlink() {
        fs::remove_file(parent).or_else(|_| fs::remove_dir(parent))?;
    }
    fs::create_dir_all(parent)?;
    match File::create_new(parent.join(".gitignore")) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        created => created?.write_all(b"*\n"),
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn no_input_is_written_through_a_link() {
        let (workspace, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let folders = Folders::create(workspace.path(), "t").unwrap();
        folders.write_input("message.txt", "").unwrap();
        std::os::unix::fs::symlink(outside.path(), folders.input.join("files")).unwrap();

        folders.write_input("files/a.txt", "x").unwrap_err();
        assert_eq!(disk::entries(outside.path()).count(), 0);
    }
}
