//! The log's file. It is filled with zeros ahead of use, so that syncing a line changes none of the file system's own
//! records, which would cost a second write.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use a2a_base::disk;

use super::sync;

pub const SIZE: u64 = 256 << 10;

pub struct Log {
    path: PathBuf,
    file: Option<Arc<File>>,
    end: u64,
    /// This process has made it, and no write or sync has failed since. After a failed sync the system may forget
    /// which bytes it still has to write, so a later one proves nothing.
    is_sound: bool,
}

impl Log {
    pub fn at(path: PathBuf) -> Self {
        Self { path, file: None, end: 0, is_sound: false }
    }

    /// Whether a line of this length, once synced, would be found after a power cut.
    pub fn is_fit_for(&self, length: usize) -> bool {
        // Someone may have deleted it under the open handle.
        let is_in_place = || fs::metadata(&self.path).is_ok_and(|about| about.len() >= SIZE);
        self.is_sound && self.end + length as u64 <= SIZE && is_in_place()
    }

    /// Works on a log that is missing or full too. The line survives a kill, but not yet a power cut.
    pub fn append(&mut self, line: &[u8]) -> io::Result<Range<u64>> {
        self.open()?;
        let place = self.end..self.end + line.len() as u64;
        self.end = place.end;
        self.write_at(place.start, line).map(|()| place)
    }

    pub fn erase(&mut self, place: Range<u64>) -> io::Result<()> {
        self.write_at(place.start, &vec![0; (place.end - place.start) as usize])
    }

    /// Begins again with no lines.
    pub fn renew(&mut self) -> io::Result<()> {
        (self.file, self.is_sound) = (None, false);
        let file = self.open()?;
        // Synced by itself: of old lines that were half overwritten, an outdated one might be the last left.
        if file.metadata()?.len() > 0 {
            file.set_len(0)?;
            sync::file(&file, &self.path)?;
        }
        self.end = 0;
        // On a disk that is nearly full, the next line may still fit.
        io::copy(&mut io::repeat(0).take(SIZE), &mut &*file).ok();
        sync::file(&file, &self.path)?;
        sync::folder(self.folder())?;
        self.is_sound = true;
        Ok(())
    }

    pub fn delete(&mut self) -> io::Result<()> {
        (self.file, self.is_sound) = (None, false);
        if self.path.exists() {
            disk::remove(&self.path)?;
            sync::folder(self.folder())?;
        }
        self.end = 0;
        Ok(())
    }

    pub fn open(&mut self) -> io::Result<Arc<File>> {
        if let Some(file) = &self.file {
            return Ok(file.clone());
        }
        let opened = disk::open_for_writing(&self.path).inspect_err(|_| self.distrust())?;
        if !self.is_sound {
            self.end = self.end.max(opened.metadata()?.len());
        }
        Ok(self.file.insert(Arc::new(opened)).clone())
    }

    /// A process may have only so many files open, and may run a hundred agents.
    pub fn let_go(&mut self) {
        self.file = None;
    }

    pub fn distrust(&mut self) {
        self.is_sound = false;
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = &*self.open()?;
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes)).inspect_err(|_| self.distrust())
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
