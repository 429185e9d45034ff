//! The owner's folder, as what rooms are copied from.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use a2a_base::{Problem, problem, text};
use ignore::{DirEntry, WalkBuilder, WalkState};
use walkdir::WalkDir;

use super::mirror;

/// Where tasks leave what they deliver. In a folder that was once shared, it may hold anyone's files.
pub const OUTPUT: &str = ".a2a-out";
const MOST_MIB: u64 = 500;
const MOST_FILES: u64 = 50_000;
/// Enough to name the largest folders, if the template is a whole home.
const MOST_FILES_MEASURED: usize = 500_000;
const COPYING_THREADS: usize = 4;

pub struct Template<'a> {
    pub folder: &'a Path,
    /// Paths that a copy leaves out, beside `.git` and what git ignores.
    pub except: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    files: u64,
    bytes: u64,
}

impl Template<'_> {
    /// `fs::copy` makes a reflink where the file system can.
    pub fn copy_to(&self, copy: &Path, final_name: &Path) -> Result<(), Problem> {
        let (files, bytes, failure) = (AtomicU64::new(0), AtomicU64::new(0), OnceLock::new());
        let copy_one = |entry: &DirEntry| {
            let to = copy.join(entry.path().strip_prefix(self.folder).map_err(io::Error::other)?);
            match entry.file_type() {
                Some(kind) if kind.is_dir() => fs::create_dir_all(to).map(|()| 0),
                Some(kind) if kind.is_symlink() => {
                    mirror::link(&self.target_of(entry.path(), final_name)?, &to, entry.path().is_dir()).map(|()| 0)
                }
                Some(kind) if kind.is_file() => fs::copy(entry.path(), to),
                _ => Ok(0),
            }
        };
        let visit = |entry: Result<DirEntry, ignore::Error>| {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.is_io() && !is_gone(error.io_error()) => return Err(self.uncopied(&error)),
                Err(_) => return Ok(()),
            };
            let copied = match copy_one(&entry) {
                Err(error) if is_gone(Some(&error)) && entry.path().symlink_metadata().is_err() => 0,
                copied => copied.map_err(|error| self.uncopied(&format!("{}: {error}", entry.path().display())))?,
            };
            let counted = u64::from(entry.file_type().is_some_and(|kind| kind.is_file()));
            let add = |total: &AtomicU64, more| total.fetch_add(more, Ordering::Relaxed) + more;
            let so_far = Size { files: add(&files, counted), bytes: add(&bytes, copied) };
            if so_far.load() > 1.0 { self.check_size(&[]) } else { Ok(()) }
        };
        self.walk().threads(COPYING_THREADS).build_parallel().run(|| {
            Box::new(|entry| match visit(entry).map_err(|problem| failure.set(problem)) {
                Ok(()) => WalkState::Continue,
                Err(_) => WalkState::Quit,
            })
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// A link's copy in `room` leads to the same file: in the room if that was in the template, else where it is.
    pub fn target_of(&self, link: &Path, room: &Path) -> io::Result<PathBuf> {
        let written = fs::read_link(link)?;
        let mut whole = PathBuf::new();
        for step in link.with_file_name(&written).components() {
            match step {
                Component::ParentDir => _ = whole.pop(),
                _ => whole.push(step),
            }
        }
        let real = dunce::canonicalize(link).unwrap_or_default();
        let inside = whole.strip_prefix(self.folder).or_else(|_| real.strip_prefix(self.folder));
        Ok(inside.map_or_else(|_| whole.clone(), |inside| room.join(inside)))
    }

    /// `whole` names what rooms get although it is among the exceptions.
    pub fn check_size(&self, whole: &[PathBuf]) -> Result<(), Problem> {
        let walked = self.walk().build().flatten().map(DirEntry::into_path);
        let added = whole.iter().flat_map(|path| WalkDir::new(path).follow_root_links(false)).flatten();
        let (mut total, mut parts) = (Size::default(), BTreeMap::<String, Size>::new());
        for path in walked.chain(added.map(walkdir::DirEntry::into_path)).take(MOST_FILES_MEASURED) {
            let Some(about) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) else { continue };
            let mut steps = path.strip_prefix(self.folder).into_iter().flatten();
            let (Some(top), is_folder) = (steps.next(), steps.next().is_some()) else { continue };
            let name = format!("{}{}", top.display(), if is_folder { "/" } else { "" });
            for size in [&mut total, parts.entry(name).or_default()] {
                *size = Size { files: size.files + 1, bytes: size.bytes + about.len() };
            }
        }
        if total.load() <= 1.0 {
            return Ok(());
        }
        let mut parts = Vec::from_iter(parts);
        parts.sort_by(|(_, a), (_, b)| b.load().total_cmp(&a.load()));
        let named = parts.iter().take(3).map(|(name, size)| {
            text!("template_part", name = name, mib = size.bytes.div_ceil(1 << 20), files = size.files)
        });
        let largest = named.reduce(|all, next| text!("template_parts", all = all, next = next)).unwrap_or_default();
        let (path, mib, files) = (self.folder, MOST_MIB, MOST_FILES);
        Err(problem!(Executor, "template_too_large", path = path, mib = mib, files = files, largest = largest))
    }

    fn walk(&self) -> WalkBuilder {
        // Outside a repository the folder's own `.gitignore` still counts, but not one that happens to lie above it.
        let is_in_repository = self.folder.ancestors().any(|folder| folder.join(".git").exists());
        let (mut walk, except) = (WalkBuilder::new(self.folder), self.except.clone());
        walk.hidden(false).ignore(false).parents(is_in_repository).require_git(is_in_repository);
        walk.current_dir(self.folder).filter_entry(move |entry| {
            let (name, path) = (entry.file_name(), entry.path().as_os_str());
            name != ".git" && name != OUTPUT && !except.iter().any(|left_out| left_out.as_os_str() == path)
        });
        walk
    }

    fn uncopied(&self, error: &dyn std::fmt::Display) -> Problem {
        problem!(Executor, "template_not_copied", path = self.folder, error = error.to_string())
    }
}

impl Size {
    /// As a share of the nearer limit.
    fn load(self) -> f64 {
        (self.files as f64 / MOST_FILES as f64).max(self.bytes as f64 / (MOST_MIB << 20) as f64)
    }
}

/// The owner may be at work in the folder.
fn is_gone(error: Option<&io::Error>) -> bool {
    error.is_some_and(|error| error.kind() == io::ErrorKind::NotFound)
}
