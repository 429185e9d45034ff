//! Adds lines to a transcript, and counts how much this process has added.

use std::fs::{File, OpenOptions};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use jiff::Timestamp;

use super::entry::{Content, Entry};
use super::place::{Place, unless_missing};
use crate::store::json_lines;

/// What the smallest file takes on a disk.
pub(super) const BLOCK: u64 = 4096;

static GROWTH: AtomicU64 = AtomicU64::new(0);

pub fn started(place: &Place, executor: &str) -> io::Result<()> {
    add(place, Content::Started { executor: executor.into() })
}

/// Whether the transcripts have grown by `bytes` since this last said so.
pub fn has_grown_by(bytes: u64) -> bool {
    GROWTH.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |grown| (grown >= bytes).then_some(0)).is_ok()
}

/// A transcript that was never begun, or has been forgotten, takes nothing.
pub(super) fn add(place: &Place, content: Content) -> io::Result<()> {
    let file = OpenOptions::new().read(true).append(true).open(place.main());
    unless_missing(file.and_then(|mut file| append(&mut file, &Entry::new(Timestamp::now(), content)).map(drop)))
}

/// Returns the file's new length.
pub(super) fn append(file: &mut File, entry: &Entry) -> io::Result<u64> {
    let json = serde_json::to_string(entry)?;
    count(json.len() as u64);
    json_lines::append(file, &json)
}

pub(super) fn count(bytes: u64) {
    GROWTH.fetch_add(bytes, Ordering::Relaxed);
}
