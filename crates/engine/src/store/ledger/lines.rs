//! The lines of all of a ledger's files, from last to first.

use std::io;
use std::path::{Path, PathBuf};

use super::backwards::{Backwards, Line};
use super::parts;

/// A position is a file's number and an offset in it, so it stays true when the file is renamed. JavaScript can hold it.
const OFFSET_BITS: u32 = 36;

pub struct Lines {
    current: PathBuf,
    reading: Option<(u64, Backwards)>,
    /// The numbers of the files still to come, oldest first.
    older: Vec<u64>,
    start: u64,
}

impl Lines {
    /// Begins at `position`, or at the end if that comes first. Each line's `end` is such a position.
    pub fn before(current: &Path, position: u64) -> io::Result<Self> {
        let offset_in = |number| position.saturating_sub(position_of(number));
        loop {
            let older = parts::older(current);
            let number = parts::next_after(&older);
            let reading = match Backwards::before(current, offset_in(number)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && !older.is_empty() => None,
                lines => Some((number, lines?)),
            };
            // Otherwise the file was renamed meanwhile, and this number may not be its own.
            if parts::older(current) == older {
                let length = reading.as_ref().map_or(0, |(_, lines)| lines.unread());
                let start = position.min(position_of(number) + length);
                return Ok(Self { current: current.into(), reading, older, start });
            }
        }
    }

    /// The position at which it began.
    pub fn start(&self) -> u64 {
        self.start
    }

    fn previous(&mut self) -> io::Result<Option<Line>> {
        loop {
            if let Some((number, lines)) = &mut self.reading
                && let Some(line) = lines.next().transpose()?
            {
                return Ok(Some(Line { end: position_of(*number) + line.end, ..line }));
            }
            let Some(number) = self.older.pop() else { return Ok(None) };
            let offset = self.start.saturating_sub(position_of(number));
            self.reading = match Backwards::before(&parts::path_of(&self.current, number), offset) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                lines => Some((number, lines?)),
            };
        }
    }
}

impl Iterator for Lines {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.previous().transpose()
    }
}

fn position_of(number: u64) -> u64 {
    (number - 1).saturating_mul(1 << OFFSET_BITS)
}
