//! `events.jsonl`: a header, a run's events, and its ending, each on a line of its own.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::watchdog::Ending;
use crate::contract::RunEvent;
use crate::discovery::KeyFiles;
use crate::process::ProcessTree;

/// A new kind of line or event needs no new version, since a reader skips what it does not know.
pub const VERSION: u32 = 1;
/// Beyond these, what is only for the transcript is left out.
const LARGEST_FILE: usize = 128 << 20;
const LARGEST_BACKLOG: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line<Event = RunEvent, End = Ending> {
    Header(Header),
    /// Those that turn up in the next line, or in the run's files.
    Secrets(Vec<String>),
    Event {
        at: Timestamp,
        event: Event,
    },
    Ending(End),
}

pub type LineToWrite<'a> = Line<&'a RunEvent, &'a Ending>;

/// Every version keeps `version`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub version: u32,
    pub supervisor: Option<ProcessTree>,
    pub key_files: KeyFiles,
}

/// What the disk refuses waits in memory, and is offered again with the next line.
pub struct Writer {
    file: File,
    written: usize,
    backlog: Vec<u8>,
}

impl Writer {
    pub fn new(file: File) -> Self {
        Self { file, written: 0, backlog: Vec::new() }
    }

    pub fn is_crowded(&self) -> bool {
        self.written > LARGEST_FILE || self.backlog.len() > LARGEST_BACKLOG
    }

    pub fn append(&mut self, lines: Vec<u8>) -> io::Result<()> {
        if self.backlog.is_empty() {
            self.backlog = lines;
        } else {
            self.backlog.extend(lines);
        }
        self.flush()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        while !self.backlog.is_empty() {
            let count = self.file.write(&self.backlog)?;
            self.backlog.drain(..count);
            self.written += count;
        }
        Ok(())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }
}

/// Waits at a line that has no end yet, so a torn one is never read.
pub struct Reader {
    path: PathBuf,
    file: Option<BufReader<File>>,
    unfinished: Vec<u8>,
}

impl Reader {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None, unfinished: Vec::new() }
    }

    /// `None` means that there is no further line for now.
    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(BufReader::new(File::open(&self.path)?)),
        };
        while file.read_until(b'\n', &mut self.unfinished)? > 0 && self.unfinished.ends_with(b"\n") {
            if let Some(line) = decode(&std::mem::take(&mut self.unfinished)) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

pub fn encode(line: &LineToWrite) -> Vec<u8> {
    let encoded = serde_json::to_vec(line).inspect_err(|error| tracing::warn!("an event cannot be written: {error}"));
    let mut bytes = encoded.unwrap_or_default();
    bytes.push(b'\n');
    bytes
}

pub fn decode(line: &[u8]) -> Option<Line> {
    serde_json::from_slice(line).ok()
}
