//! Private files, written so that a crash leaves either the old content or the new, and the encodings of text.

pub mod encoding;
mod replace;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

pub use replace::remove;
use replace::replace;

const DRAFT_PREFIX: &str = ".draft-";

/// Replaces `path` atomically, and returns once the new content would survive a power cut.
pub fn write_durably(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = draft_beside(path, content)?;
    draft.as_file().sync_all()?;
    replace(path, draft)?;
    sync_folder(folder_of(path))
}

/// Replaces `path` atomically, for content that is not worth a disk flush.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    replace(path, draft_beside(path, content)?)
}

/// Writes a file that must not exist yet. It survives a kill at once, but not yet a power cut.
pub fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = in_folder(folder_of(path), || private_file().write(true).create_new(true).open(path))?;
    file.write_all(content).inspect_err(|_| drop(fs::remove_file(path)))
}

/// Whether this is what a crash in the middle of a write leaves behind.
pub fn is_draft(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes())
}

pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Options that create a file only its owner can read. On Windows the user's profile folder sees to that.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).read(true);
    options
}

pub fn open_for_append(path: &Path) -> io::Result<File> {
    in_folder(folder_of(path), || private_file().append(true).open(path))
}

/// Keeps what the file holds.
pub fn open_for_writing(path: &Path) -> io::Result<File> {
    in_folder(folder_of(path), || private_file().write(true).open(path))
}

/// Opens a file that is only ever locked, never read or written.
pub fn open_lock(path: &Path) -> io::Result<File> {
    open_for_writing(path)
}

/// The entries of a folder; one that cannot be read has none.
pub fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn draft_beside(path: &Path, content: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = folder_of(path);
    let mut draft = in_folder(folder, || tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(folder))?;
    draft.write_all(content)?;
    Ok(draft)
}

/// Makes the folder only if `create` misses it, which spares the usual case a system call.
fn in_folder<T>(folder: &Path, create: impl Fn() -> io::Result<T>) -> io::Result<T> {
    create().or_else(|error| match error.kind() {
        io::ErrorKind::NotFound => create_private_dir(folder).and_then(|()| create()),
        _ => Err(error),
    })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// Returns once the folder's list of names would survive a power cut.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and NTFS journals the rename itself.
    if cfg!(windows) { Ok(()) } else { File::open(folder)?.sync_all() }
}
