//! Begins a transcript with what was asked.

use std::io;
use std::sync::LazyLock;

use a2a_base::disk::{self, names};
use a2a_base::json;
use a2a_base::task::Task;
use a2a_executor::{Excerpt, Input, InputFile};
use a2a_redact::{Redactor, Screened};
use jiff::Timestamp;
use serde_json::Value;

use super::entry::{Content, Entry, FORMAT, FileCopy, Header, ListedFile, Piece, Request};
use super::place::Place;
use super::write::{BLOCK, count};

const REQUEST_BYTES: usize = 1 << 20;
const CONTEXT_BYTES: usize = 256 << 10;
const FILE_BYTES: usize = 16 << 20;
const LONGEST_LABEL: usize = 1000;
/// The platform documents no such field.
const REQUESTER_FIELDS: [&str; 8] = [
    "requester_name",
    "requester",
    "sender_name",
    "sender",
    "from_agent_name",
    "from_agent",
    "source_agent_name",
    "source_agent",
];

static REDACTOR: LazyLock<Redactor> = LazyLock::new(Redactor::new);

/// An earlier attempt at the task is set aside.
pub fn begin(place: &Place, task: &Task, received_at: Timestamp) -> io::Result<()> {
    let attempt = match place.header() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => 1,
        earlier => {
            place.set_aside()?;
            earlier.ok().flatten().map_or(1, |earlier| earlier.attempt.saturating_add(1))
        }
    };
    let input = Input::as_far_as_readable(task);
    let words = match task.caller {
        Some(_) => agent2agent::server::Request::without_markers(&input.text),
        None => &input.text,
    };
    let (files, copies): (_, Vec<_>) = screen(&input.files).unzip();
    let request = Request {
        attempt,
        words: piece(words, REQUEST_BYTES),
        files,
        context: input.context.as_deref().map(|context| piece(context, CONTEXT_BYTES)),
        fields: input.fields.as_deref().map(|fields| piece(fields, CONTEXT_BYTES)),
        requester: requester(task).as_deref().map(label),
        is_from_peer: task.caller.is_some(),
        conversation_id: task.conversation_id.as_deref().map(label),
        task_type: task.task_type.as_deref().map(label),
    };
    let header = Header { format: FORMAT, task_run_id: label(&task.id), attempt };
    let entry = Entry::new(received_at, Content::Request(Box::new(request)));
    let lines = format!("{}\n{}\n", serde_json::to_string(&header)?, serde_json::to_string(&entry)?);
    count(BLOCK + lines.len() as u64);
    disk::write_new(&place.main(), lines.as_bytes())?;
    copies.into_iter().flatten().try_for_each(|(name, bytes)| {
        count(BLOCK + bytes.len() as u64);
        disk::write_new(&place.input().join(name), &bytes)
    })
}

/// Each file's listing, and the name and contents of its copy if it gets one.
fn screen(files: &[InputFile]) -> impl Iterator<Item = (ListedFile, Option<(String, Vec<u8>)>)> {
    let mut room = FILE_BYTES;
    files.iter().zip(1..).map(move |(file, number)| {
        let fits = file.bytes.len() <= room;
        let (copy, bytes) = match fits.then(|| a2a_redact::screen_file(&file.name, &file.bytes, file.text().is_some()))
        {
            None => (FileCopy::Missing, None),
            Some(Screened::Withheld) => (FileCopy::Withheld, None),
            Some(Screened::Rewritten(bytes)) => (FileCopy::Redacted, Some(bytes)),
            Some(Screened::Unchanged) => (FileCopy::Whole, Some(file.bytes.clone())),
        };
        room = room.saturating_sub(bytes.as_ref().map_or(0, Vec::len));
        let (name, media_type, size) = (label(&file.name), label(&file.media_type), file.bytes.len() as u64);
        // Redaction can make two names one.
        let path = bytes.is_some().then(|| format!("{number}-{}", names::portable(&name)));
        (ListedFile { name, media_type, size, copy, path: path.clone() }, path.zip(bytes))
    })
}

fn requester(task: &Task) -> Option<String> {
    if let Some(caller) = &task.caller {
        return caller.peer.clone();
    }
    let holders = [Some(&task.other_fields), task.context.as_object()].into_iter().flatten();
    let holders = holders.filter(|fields| !fields.is_empty());
    let mut named = holders.flat_map(|fields| REQUESTER_FIELDS.iter().filter_map(|name| json::field(fields, name)));
    named.find_map(|value| match value {
        Value::Object(who) => ["name", "display_name", "agent_name"].iter().find_map(|name| json::string(who, name)),
        other => json::as_string(other),
    })
}

fn piece(text: &str, bytes: usize) -> Piece {
    Piece::of(&Excerpt::of_text(text, bytes), &REDACTOR)
}

fn label(text: &str) -> String {
    REDACTOR.redact(text).shortened(LONGEST_LABEL).into_string()
}
