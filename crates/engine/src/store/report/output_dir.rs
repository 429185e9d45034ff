//! The folder in the workspace where a built-in executor leaves its files.

use std::fs;
use std::path::{Path, PathBuf};

use a2a_base::disk::{encoding, left_out};
use a2a_base::{Text, text};
use a2a_executor::{FileContent, MAX_FILES, OutputFile};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::sorter::{self, Sorter};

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
        let found = self.list(sorter).map_err(left_here)?;
        sorter::check_limits(found.iter().map(|file| (&*file.name, file.size))).map_err(left_here)?;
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

    /// Dependencies can be fetched again, and go. Version history has no other copy, and stays.
    pub fn clear(&self) {
        let Some(staying) = self.staying.as_ref().filter(|_| !self.parent_is_link()) else { return };
        let entries =
            self.walk().into_iter().filter_entry(|entry| entry.depth() == 0 || !left_out::is_history(entry.path()));
        let paths: Vec<_> = entries.flatten().map(walkdir::DirEntry::into_path).collect();
        for path in paths.iter().rev().filter(|path| !staying.contains(&self.name_of(path))) {
            // On Windows a link to a folder goes as a folder does.
            fs::remove_file(path).or_else(|_| fs::remove_dir(path)).ok();
        }
    }

    /// Regular files, and links to files inside the folder. It stops one past the limit.
    fn list(&self, sorter: &mut Sorter) -> Result<Vec<Found>, Text> {
        let mut found = Vec::new();
        if self.path.is_symlink() || self.parent_is_link() {
            sorter.skipped.push(self.path.to_string_lossy().into_owned());
            return Ok(found);
        }
        let root = dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let mut entries = self.walk().min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| text!("file_not_read", name = self.path, error = error.to_string()))?;
            let name = self.name_of(entry.path());
            let is_folder = entry.file_type().is_dir();
            if left_out::is_history(entry.path()) || (is_folder && left_out::holds_dependencies(entry.path())) {
                sorter.leave_out(&format!("{name}{}", if is_folder { "/" } else { "" }));
                if is_folder {
                    entries.skip_current_dir();
                }
                continue;
            }
            if is_folder || matches!(entry.file_name().to_str(), Some(".DS_Store" | "Thumbs.db")) {
                continue;
            }
            let target = dunce::canonicalize(entry.path()).ok().filter(|target| target.starts_with(&root));
            match target.and_then(|path| Some((path.metadata().ok().filter(fs::Metadata::is_file)?.len(), path))) {
                Some((size, path)) => found.push(Found { name, path, size }),
                None if sorter.skipped.len() < MAX_FILES => sorter.skipped.push(name),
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
