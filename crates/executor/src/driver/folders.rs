//! A task's folders. In the workspace: one for what it delivers, one for what we give it to read. Outside: those that
//! only the agent's program reads.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use a2a_base::disk::{self, names};
use a2a_base::{Home, Problem};

use crate::isolation::{lend, rooms};

const PARENT: &str = ".a2a-out";

pub struct Folders {
    pub output: PathBuf,
    /// Beside the output folder, so that its files never become artifacts. It is made when first needed.
    pub input: PathBuf,
    /// In our own folder, which no task may read. It too is made when first needed.
    private: PathBuf,
    lent: PathBuf,
}

impl Folders {
    pub(super) fn create(home: &Home, workspace: &Path, task_id: &str) -> Result<Self, Problem> {
        let parent = workspace.join(PARENT);
        let output =
            fresh_folder(&parent, &names::file_name(task_id)).map_err(|error| disk::unwritable(&parent, &error))?;
        let input = parent.join(format!(".input-{}", output.file_name().unwrap_or_default().display()));
        remove_input(&input);
        let name = format!("a2a-{}", uuid::Uuid::new_v4().simple());
        let temporary = dunce::canonicalize(std::env::temp_dir()).unwrap_or_else(|_| std::env::temp_dir());
        Ok(Self { output, input, private: rooms::settings_of_runs(home).join(&name), lent: temporary.join(name) })
    }

    /// Writes a file for the agent to read, and gives its path.
    pub fn write_input(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf, Problem> {
        let (path, parent) = (self.input.join(name), self.input.with_file_name(""));
        // The program may be started a second time, after it has put a link in a folder's place.
        if path.ancestors().skip(1).take_while(|folder| folder.starts_with(&parent)).any(Path::is_symlink) {
            return Err(disk::unwritable(&path, &io::ErrorKind::NotADirectory.into()));
        }
        write(path, content.as_ref())
    }

    /// Makes a folder outside the workspace that has only these of its parts, and gives its path.
    pub fn lend(&self, workspace: &Path, parts: &[&str]) -> Result<PathBuf, Problem> {
        let lend_one = |name: &&str| lend(&workspace.join(name), &self.lent.join(name));
        let made = disk::create_private_dir(&self.lent).and_then(|()| parts.iter().try_for_each(lend_one));
        made.map(|()| self.lent.clone()).map_err(|error| disk::unwritable(&self.lent, &error))
    }

    pub(super) fn write_private(&self, name: &str, content: &[u8]) -> Result<PathBuf, Problem> {
        write(self.private.join(name), content)
    }
}

impl Drop for Folders {
    fn drop(&mut self) {
        remove_input(&self.input);
        [&self.private, &self.lent].into_iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    }
}

fn write(path: PathBuf, content: &[u8]) -> Result<PathBuf, Problem> {
    disk::write_atomically(&path, content).map_err(|error| disk::unwritable(&path, &error))?;
    Ok(path)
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
        let folders = Folders::create(&Home::at(workspace.path()), workspace.path(), "t").unwrap();
        folders.write_input("message.txt", "").unwrap();
        std::os::unix::fs::symlink(outside.path(), folders.input.join("files")).unwrap();

        folders.write_input("files/a.txt", "x").unwrap_err();
        assert_eq!(disk::entries(outside.path()).count(), 0);
    }
}
