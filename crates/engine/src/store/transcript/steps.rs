//! Writes a run's steps as they come: each once, and within the room that one task has.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader};

use a2a_base::json::Object;
use a2a_base::{Text, disk, text};
use a2a_executor::{Deed, Detail, Excerpt};
use a2a_redact::Redactor;
use jiff::Timestamp;
use serde_json::Value;

use super::entry::{Call, Content, Entry, Piece};
use super::place::Place;
use super::write::{BLOCK, append, count};

/// Up to here steps are kept as they come. From then on only their beginnings are, which leaves room for many more.
const ROOM_IN_FULL: u64 = 8 << 20;
const ROOM: u64 = 16 << 20;
const BRIEF_BYTES: usize = 200;

pub struct Steps {
    place: Place,
    /// Opened at the first step, which many tasks never have.
    open: Option<Open>,
}

struct Open {
    file: File,
    length: u64,
    /// What an earlier process has written. A run that is taken up tells it all again.
    known: HashSet<(u64, Timestamp)>,
    /// A peer that is picked up again repeats its last words.
    last_known: Option<Content>,
}

impl Steps {
    pub fn new(place: Place) -> Self {
        Self { place, open: None }
    }

    pub fn add(&mut self, detail: &Detail, redactor: &Redactor) -> io::Result<()> {
        let open = match &mut self.open {
            Some(open) => open,
            None if !self.place.main().exists() => return Ok(()),
            none => none.insert(Open::at(&self.place)?),
        };
        if open.length >= ROOM || open.known.contains(&(detail.number, detail.at)) {
            return Ok(());
        }
        let is_brief = open.length >= ROOM_IN_FULL;
        let Some(content) = content_of(&detail.deed, redactor, is_brief) else { return Ok(()) };
        if open.last_known.take().is_some_and(|last| matches!(last, Content::Said(_)) && last == content) {
            return Ok(());
        }
        open.length = append(&mut open.file, &Entry { at: detail.at, content, number: Some(detail.number) })?;
        let note = match open.length {
            ROOM.. => text!("transcript_full", mib = ROOM >> 20),
            ROOM_IN_FULL.. if !is_brief => text!("transcript_brief", mib = ROOM_IN_FULL >> 20),
            _ => return Ok(()),
        };
        open.length = append(&mut open.file, &Entry::new(detail.at, Content::Note { text: note.to_string() }))?;
        Ok(())
    }
}

impl Open {
    fn at(place: &Place) -> io::Result<Self> {
        let file = disk::open_for_append(&place.steps())?;
        count(BLOCK);
        let (mut known, mut last_known) = (HashSet::new(), None);
        for line in BufReader::new(&file).split(b'\n') {
            if let Ok(Entry { at, content, number: Some(number) }) = serde_json::from_slice(&line?) {
                known.insert((number, at));
                last_known = Some(content);
            }
        }
        Ok(Self { length: file.metadata()?.len(), file, known, last_known })
    }
}

fn content_of(deed: &Deed, redactor: &Redactor, is_brief: bool) -> Option<Content> {
    let longest = if is_brief { BRIEF_BYTES } else { usize::MAX };
    let piece = |excerpt| Piece::of(excerpt, redactor).cut_to(longest);
    let words = |text: &Text| redactor.redact(&text.to_string()).into_string();
    Some(match deed {
        Deed::Said(said) => Content::Said(piece(said)),
        Deed::Called { call, tool, arguments } => Content::Call(call_of(call, tool, arguments, redactor, longest)),
        Deed::Returned { call, result, is_error } => {
            Content::Result { id: call.clone(), result: piece(result), is_error: *is_error }
        }
        Deed::Asked { question, tool, arguments } => {
            Content::Question(call_of(question, tool, arguments, redactor, usize::MAX))
        }
        Deed::Decided { question, is_allowed, how } => {
            Content::Decision { id: question.clone(), is_allowed: *is_allowed, how: words(how) }
        }
        Deed::Noted(note) => Content::Note { text: words(note) },
        _ => return None,
    })
}

fn call_of(id: &str, tool: &str, given: &[(String, Excerpt)], redactor: &Redactor, longest: usize) -> Call {
    let (mut arguments, mut cuts) = (Object::new(), BTreeMap::new());
    for (name, excerpt) in given {
        let (mut value, mut cut_from) = excerpt.redacted(name, redactor);
        if longest < usize::MAX {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            if text.len() > longest {
                let brief = Piece { text, cut_from }.cut_to(longest);
                (value, cut_from) = (Value::String(brief.text), brief.cut_from);
            }
        }
        let name = redactor.redact(name).into_string();
        cuts.extend(cut_from.map(|whole| (name.clone(), whole)));
        arguments.insert(name, value);
    }
    Call { id: id.into(), tool: redactor.redact(tool).into_string(), arguments, cut_from: cuts }
}
