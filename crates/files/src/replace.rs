//! Replacing and removing files that someone else has open, which Windows may refuse.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use tempfile::NamedTempFile;

/// A virus scanner or an indexer holds a new file for a moment.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(20);
const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;

/// Not `persist`: on Windows that fails while anyone reads `path`, whereas `fs::rename` does not.
pub fn replace(path: &Path, draft: NamedTempFile) -> io::Result<()> {
    let draft = draft.into_temp_path().keep()?;
    patiently(|| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Removes a file; one that is gone already is no error.
pub fn remove(path: &Path) -> io::Result<()> {
    match patiently(|| fs::remove_file(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

fn patiently(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let is_in_use = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    let began = Instant::now();
    loop {
        match change() {
            Err(error) if is_in_use(&error) && began.elapsed() < PATIENCE => std::thread::sleep(PAUSE),
            result => return result,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{entries, write_atomically};

    #[test]
    fn a_file_that_cannot_be_replaced_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("taken");
        fs::create_dir_all(path.join("inside")).unwrap();

        write_atomically(&path, b"new").unwrap_err();

        assert_eq!(entries(folder.path()).count(), 1);
    }

    #[cfg(windows)]
    #[test]
    fn a_file_is_replaced_once_a_scanner_lets_go_of_it() {
        use std::os::windows::fs::OpenOptionsExt;

        let folder = tempfile::tempdir().unwrap();
        let [path, draft] = ["status.json", "draft"].map(|name| folder.path().join(name));
        fs::write(&path, "old").unwrap();
        fs::write(&draft, "new").unwrap();
        let scanner = std::cell::Cell::new(Some(fs::OpenOptions::new().read(true).share_mode(0).open(&path).unwrap()));

        patiently(|| fs::rename(&draft, &path).inspect_err(|_| drop(scanner.take()))).unwrap();

        assert!(scanner.take().is_none());
        assert_eq!(fs::read_to_string(path).unwrap(), "new");
    }
}
