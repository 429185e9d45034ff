//! Follows a file to which an agent appends lines.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

const LONGEST_READ: u64 = 16 << 20;

pub type Open = fn(&Path) -> io::Result<File>;

pub struct GrowingFile {
    path: PathBuf,
    open: Open,
    read_up_to: u64,
}

impl GrowingFile {
    pub fn from_start(path: PathBuf, open: Open) -> Self {
        Self { path, open, read_up_to: 0 }
    }

    pub fn from_end(path: PathBuf, open: Open) -> Self {
        Self { read_up_to: path.metadata().map_or(0, |metadata| metadata.len()), path, open }
    }

    /// The whole lines that have come since the last call.
    pub fn new_lines(&mut self) -> Option<String> {
        let mut file = (self.open)(&self.path).ok()?;
        if file.metadata().ok()?.len() < self.read_up_to {
            // It was rotated.
            self.read_up_to = 0;
        }
        file.seek(SeekFrom::Start(self.read_up_to)).ok()?;
        let mut bytes = Vec::new();
        let is_full = file.take(LONGEST_READ).read_to_end(&mut bytes).ok()? as u64 == LONGEST_READ;
        // A line longer than one read must not hold up those behind it.
        let whole = memchr::memrchr(b'\n', &bytes).map(|end| end + 1).or(is_full.then_some(bytes.len()))?;
        self.read_up_to += whole as u64;
        Some(String::from_utf8_lossy(&bytes[..whole]).into_owned())
    }
}

/// Opens a regular file by its real path, step by step: a running task may swap any step for a link or a pipe.
#[cfg(unix)]
pub fn open_without_links(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags, openat};
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    // A folder on the way, such as `/home`, may be one that we can pass and not list.
    #[cfg(target_os = "linux")]
    let passing = flags | OFlags::PATH | OFlags::DIRECTORY;
    #[cfg(not(target_os = "linux"))]
    let passing = flags;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    let folder = folder
        .iter()
        .try_fold(File::open("/")?.into(), |at: std::os::fd::OwnedFd, step| openat(at, step, passing, Mode::empty()))?;
    let file = File::from(openat(folder, name, flags, Mode::empty())?);
    if file.metadata()?.is_file() { Ok(file) } else { Err(io::ErrorKind::InvalidInput.into()) }
}

#[cfg(windows)]
pub fn open_without_links(_path: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_file_in_a_sandbox_is_not_read_through_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        std::fs::write(root.join("log"), "a line\n").unwrap();
        symlink("log", root.join("to-file")).unwrap();
        symlink(".", root.join("to-folder")).unwrap();

        let read = |name: &str| GrowingFile::from_start(root.join(name), open_without_links).new_lines();
        assert_eq!(["log", "to-file", "to-folder/log"].map(read), [Some("a line\n".into()), None, None]);
    }
}
