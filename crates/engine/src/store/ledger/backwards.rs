use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const BLOCK: u64 = 64 * 1024;
/// Far above any record. A longer line is damage, and is passed over rather than held.
const LONGEST_LINE: usize = 1 << 20;

/// A file's lines from last to first, at a cost that does not depend on its length.
pub struct Backwards {
    file: File,
    /// The file's bytes from `start` up to the last line returned.
    pending: Vec<u8>,
    start: u64,
    overlong: bool,
}

pub struct Line {
    pub bytes: Vec<u8>,
    /// The offset after its last byte.
    pub end: u64,
}

impl Backwards {
    /// Begins at `offset`, or at the end if that comes first.
    pub fn before(path: &Path, offset: u64) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { start: file.metadata()?.len().min(offset), file, pending: Vec::new(), overlong: false })
    }

    /// The bytes that it has not fetched yet.
    pub fn unread(&self) -> u64 {
        self.start
    }

    fn previous(&mut self) -> io::Result<Option<Line>> {
        loop {
            let line_break = memchr::memrchr(b'\n', &self.pending);
            if line_break.is_none() && self.start > 0 {
                self.read_block()?;
                continue;
            }
            if self.pending.is_empty() {
                return Ok(None);
            }
            let end = self.start + self.pending.len() as u64;
            let bytes = self.pending.split_off(line_break.map_or(0, |at| at + 1));
            self.pending.pop();
            if !std::mem::take(&mut self.overlong) && !bytes.is_empty() {
                return Ok(Some(Line { bytes, end }));
            }
        }
    }

    fn read_block(&mut self) -> io::Result<()> {
        if self.pending.len() > LONGEST_LINE {
            self.pending.clear();
            self.overlong = true;
        }
        let mut block = vec![0; self.start.min(BLOCK) as usize];
        self.start -= block.len() as u64;
        self.file.seek(SeekFrom::Start(self.start))?;
        self.file.read_exact(&mut block)?;
        block.append(&mut self.pending);
        self.pending = block;
        Ok(())
    }
}

impl Iterator for Backwards {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.previous().transpose()
    }
}
