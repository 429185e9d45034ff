//! The folder in the workspace where a built-in executor leaves its files.

use std::fs;
use std::path::{Path, PathBuf};

use a2a_base::disk::encoding;
use a2a_base::{Text, text};
use a2a_executor::{FileContent, MAX_FILES, OutputFile};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::files::{self, Sorter};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputDir {
    path: PathBuf,
    /// Once sorted: the files that stay, because our copy lacks their secrets or could not be made.
    staying: Option<Vec<String>>,
}

struct Found {
    name: String,
    path: PathBuf,
    size: u64,
}

impl OutputDir {
    /// An empty folder is removed on the spot.
    pub fn unless_empty(path: PathBuf) -> Option<Self> {
        (fs::remove_dir(&path).is_err() && path.symlink_metadata().is_ok()).then_some(Self { path, staying: None })
    }

    pub fn is_sorted(&self) -> bool {
        self.staying.is_some()
    }

    /// After an error the folder must be left as it is.
    pub fn sort(&mut self, sorter: &mut Sorter) -> Result<(), Text> {
        let left_here = |reason: Text| text!("files_left_in_workspace", reason = reason, folder = self.path);
        let found = self.list(&mut sorter.skipped).map_err(left_here)?;
        files::check_limits(found.iter().map(|file| (&*file.name, file.size))).map_err(left_here)?;
        let mut staying = Vec::new();
        for Found { name, path, .. } in found {
            let bytes =
                fs::read(path).map_err(|error| left_here(text!("file_not_read", name = name, error = error)))?;
            let file =
                OutputFile { filename: name.clone(), content: FileContent::Bytes(bytes), ..OutputFile::default() };
            if !sorter.add(file) {
                staying.push(name);
            }
        }
        self.staying = Some(staying);
        Ok(())
    }

    pub fn clear(&self) {
        let Some(staying) = self.staying.as_ref().filter(|_| !self.parent_is_link()) else { return };
        for entry in self.walk().contents_first(true).into_iter().flatten() {
            if !staying.contains(&self.name_of(entry.path())) {
                // On Windows a link to a folder goes as a folder does.
                fs::remove_file(entry.path()).or_else(|_| fs::remove_dir(entry.path())).ok();
            }
        }
    }

    /// Regular files, and links to files inside the folder. It stops one past the limit.
    fn list(&self, skipped: &mut Vec<String>) -> Result<Vec<Found>, Text> {
        let mut found = Vec::new();
        if self.path.is_symlink() || self.parent_is_link() {
            skipped.push(self.path.to_string_lossy().into_owned());
            return Ok(found);
        }
        let root = dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        for entry in self.walk().sort_by_file_name() {
            let entry = entry.map_err(|error| text!("file_not_read", name = self.path, error = error.to_string()))?;
            let name = self.name_of(entry.path());
            if entry.file_type().is_dir() || matches!(entry.file_name().to_str(), Some(".DS_Store" | "Thumbs.db")) {
                continue;
            }
            let target = dunce::canonicalize(entry.path()).ok().filter(|target| target.starts_with(&root));
            match target.and_then(|path| Some((path.metadata().ok().filter(fs::Metadata::is_file)?.len(), path))) {
                Some((size, path)) => found.push(Found { name, path, size }),
                None if skipped.len() < MAX_FILES => skipped.push(name),
                None => {}
            }
            if found.len() > MAX_FILES {
                break;
            }
        }
        Ok(found)
    }

    fn walk(&self) -> WalkDir {
        WalkDir::new(&self.path).follow_root_links(false)
    }

    /// An agent with a shell could point `.a2a-out` elsewhere, and have us upload and delete what lies there.
    fn parent_is_link(&self) -> bool {
        self.path.parent().is_some_and(Path::is_symlink)
    }

    fn name_of(&self, path: &Path) -> String {
        let parts = path.strip_prefix(&self.path).unwrap_or(path).iter();
        let decoded = parts.map(|part| encoding::decode_lossy(part.as_encoded_bytes()));
        decoded.collect::<Vec<_>>().join("/")
    }
}
