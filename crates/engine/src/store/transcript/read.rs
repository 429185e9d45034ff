//! Reads a transcript, also while it grows. A line that is torn or unknown is passed over.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use a2a_base::{Problem, disk, problem, text};
use a2a_executor::Mapping;
use jiff::Timestamp;

use super::entry::{Content, Entry, FORMAT, FileCopy, Header, ListedFile, Reported, Request};
use super::place::{Place, unless_missing};

/// The latest attempt without its steps.
#[derive(Default)]
pub struct Outline {
    pub task_run_id: String,
    pub received_at: Timestamp,
    pub request: Option<Box<Request>>,
    pub report: Option<Box<Reported>>,
    pub has_ended: bool,
}

/// How far one attempt has been read.
pub struct Reading {
    place: Place,
    attempt: u32,
    main: u64,
    steps: u64,
}

impl Outline {
    pub fn read(place: &Place) -> Option<Self> {
        Self::of(&fs::read(place.main()).ok()?)
    }

    pub(super) fn of(main_file: &[u8]) -> Option<Self> {
        let header: Header = serde_json::Deserializer::from_slice(main_file).into_iter().next()?.ok()?;
        let mut outline = Self { task_run_id: header.task_run_id, ..Self::default() };
        for entry in entries_in(main_file).filter(|_| header.format <= FORMAT) {
            match entry.content {
                Content::Request(request) => (outline.received_at, outline.request) = (entry.at, Some(request)),
                Content::Report(report) => outline.report = Some(report),
                Content::End(_) => outline.has_ended = true,
                _ => {}
            }
        }
        Some(outline)
    }
}

impl Reading {
    /// One for each attempt that is kept, oldest first.
    pub fn of_attempts(latest: &Place) -> Result<Vec<Self>, Problem> {
        let mut readings = Vec::new();
        for place in latest.attempts() {
            match place.header() {
                Ok(Some(header)) if header.format > FORMAT => {
                    return Err(problem!(Storage, "transcript_of_later_release", path = place.main()));
                }
                Ok(Some(Header { attempt, .. })) => readings.push(Self { place, attempt, main: 0, steps: 0 }),
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(disk::unreadable(&place.main(), &error));
                }
                _ => {}
            }
        }
        Ok(readings)
    }

    pub fn attempt(&self) -> u32 {
        self.attempt
    }

    /// What has come since the last call. `None` means that the attempt has been deleted.
    pub fn read_on(&mut self) -> Result<Option<Vec<Entry>>, Problem> {
        // A new attempt moves this one.
        let is_ours = |place: &Place| place.header().ok().flatten().is_some_and(|found| found.attempt == self.attempt);
        let Some(place) = self.place.attempts().filter(is_ours).last() else { return Ok(None) };
        // In this order: all steps are written before the report.
        let mut main = new_entries(&place.main(), &mut self.main)?;
        let mut steps = new_entries(&place.steps(), &mut self.steps)?;
        // A restart can repeat a start, a report or an end. The last one holds.
        main.reverse();
        main.dedup_by_key(|entry| discriminant(&entry.content));
        main.reverse();
        let is_opening = |entry: &&Entry| matches!(entry.content, Content::Request(_) | Content::Started { .. });
        let closing = main.split_off(main.iter().take_while(is_opening).count());
        steps.pop_if(|last| closing.iter().any(|entry| entry.content.repeats(&last.content)));
        let note = main.last().and_then(note_on_executor);
        let mut entries: Vec<_> = main.into_iter().chain(note).chain(steps).chain(closing).collect();
        entries.iter_mut().for_each(|entry| locate_files(entry, &place));
        Ok(Some(entries))
    }
}

fn new_entries(path: &Path, read_up_to: &mut u64) -> Result<Vec<Entry>, Problem> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(*read_up_to))?;
        file.read_to_end(&mut bytes).map(drop)
    });
    unless_missing(read).map_err(|error| disk::unreadable(path, &error))?;
    let whole_lines = &bytes[..memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1)];
    *read_up_to += whole_lines.len() as u64;
    Ok(entries_in(whole_lines).collect())
}

fn entries_in(bytes: &[u8]) -> impl Iterator<Item = Entry> {
    let mut start = 0;
    let lines = memchr::memchr_iter(b'\n', bytes).map(move |end| &bytes[std::mem::replace(&mut start, end + 1)..end]);
    lines.filter_map(|line| serde_json::from_slice(line).ok()).map(|entry| Entry { number: None, ..entry })
}

/// Added in reading, which spares each such task a file.
fn note_on_executor(started: &Entry) -> Option<Entry> {
    let Content::Started { executor } = &started.content else { return None };
    let note = match executor.as_str() {
        Mapping::HTTP => text!("transcript_of_adapter"),
        Mapping::A2A => text!("transcript_of_peer"),
        _ => return None,
    };
    Some(Entry::new(started.at, Content::Note { text: note.to_string() }))
}

fn locate_files(entry: &mut Entry, place: &Place) {
    let settle = |file: &mut ListedFile, path: Option<PathBuf>| {
        let found = path.filter(|path| path.is_file()).map(|path| path.to_string_lossy().into_owned());
        if file.path.is_some() && found.is_none() {
            file.copy = FileCopy::Missing;
        }
        file.path = found;
    };
    match &mut entry.content {
        Content::Request(request) => {
            request
                .files
                .iter_mut()
                .for_each(|file| settle(file, file.path.as_ref().map(|name| place.input().join(name))));
        }
        // An earlier attempt's files have made way for the latest one's.
        Content::Report(report) => {
            report
                .files
                .iter_mut()
                .for_each(|file| settle(file, file.path.as_ref().filter(|_| place.is_latest()).map(Into::into)));
        }
        _ => {}
    }
}
