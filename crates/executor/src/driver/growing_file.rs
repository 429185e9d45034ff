//! Follows a file to which an agent appends lines.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

const LONGEST_READ: u64 = 16 << 20;

pub struct GrowingFile {
    path: PathBuf,
    read_up_to: u64,
}

impl GrowingFile {
    pub fn from_start(path: PathBuf) -> Self {
        Self { path, read_up_to: 0 }
    }

    pub fn from_end(path: PathBuf) -> Self {
        Self { read_up_to: path.metadata().map_or(0, |metadata| metadata.len()), path }
    }

    /// The whole lines that have come since the last call.
    pub fn new_lines(&mut self) -> Option<String> {
        let mut file = File::open(&self.path).ok()?;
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
