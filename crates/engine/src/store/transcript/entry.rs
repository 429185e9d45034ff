//! A transcript's lines, as they are stored and as front ends get them. All text in them is redacted.

use std::collections::BTreeMap;

use a2a_base::json::Object;
use a2a_executor::{CauseKind, Excerpt, Usage};
use a2a_redact::Redactor;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

/// A new type of entry or a new field needs no new format: a reader passes over what it does not know.
pub(super) const FORMAT: u32 = 1;
const LONGEST_TITLE: usize = 120;

/// The first line of an attempt.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub format: u32,
    pub task_run_id: String,
    pub attempt: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    pub at: Timestamp,
    #[serde(flatten)]
    pub content: Content,
    /// Of the run's detail that it was made from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) number: Option<u64>,
}

/// In the order in which an attempt has them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Content {
    /// Begins an attempt.
    Request(Box<Request>),
    Started {
        executor: String,
    },
    Said(Piece),
    Call(Call),
    /// Of the latest call with this `id`.
    Result {
        id: String,
        #[serde(flatten)]
        result: Piece,
        is_error: bool,
    },
    /// The owner was asked whether this call may be made.
    Question(Call),
    /// Of the question with this `id`.
    Decision {
        id: String,
        is_allowed: bool,
        how: String,
    },
    /// Our own words on what the transcript lacks.
    Note {
        text: String,
    },
    Report(Box<Reported>),
    End(End),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Piece {
    pub text: String,
    /// The size of the whole in bytes, if `text` is only its start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cut_from: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Request {
    /// Counts from 1. The platform may hand a failed task out again.
    pub attempt: u32,
    #[serde(flatten)]
    pub words: Piece,
    pub files: Vec<ListedFile>,
    pub context: Option<Piece>,
    /// The sender's fields beside `input`, as JSON.
    pub fields: Option<Piece>,
    /// A peer's name is that of its token. The platform's is only what the task says.
    pub requester: Option<String>,
    pub is_from_peer: bool,
    pub conversation_id: Option<String>,
    pub task_type: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    pub id: String,
    pub tool: String,
    pub arguments: Object,
    /// The sizes in bytes of the arguments that are only the start of what was given.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cut_from: BTreeMap<String, u64>,
}

/// What the run came to, before its delivery.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reported {
    /// As the requester is given it.
    pub answer: Option<Piece>,
    pub parts: Vec<Value>,
    /// What the summary admits, such as what was redacted or withheld.
    pub notes: Vec<String>,
    pub files: Vec<ListedFile>,
    pub failure: Option<String>,
    /// Of the failure, where the executor has named one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<CauseKind>,
    pub duration_ms: Option<u64>,
    pub usage: Usage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct End {
    pub outcome: Verdict,
    pub reason: Option<String>,
    /// What the requester was told in place of `reason`.
    pub told: Option<String>,
    /// The names of the files that the requester has.
    pub delivered: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    Completed,
    /// The platform may not have the result.
    Unconfirmed,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ListedFile {
    pub name: String,
    pub media_type: String,
    pub size: u64,
    pub copy: FileCopy,
    /// Set while there is a copy.
    pub path: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FileCopy {
    /// As it came, or as it was sent.
    Whole,
    Redacted,
    /// It holds a secret that cannot be taken out.
    Withheld,
    /// There was no room for it, or it has been deleted since.
    Missing,
}

impl Entry {
    pub(super) fn new(at: Timestamp, content: Content) -> Self {
        Self { at, content, number: None }
    }
}

impl Content {
    /// Whether this is a report whose answer `step` has said already, as an agent's last words most often do.
    pub(crate) fn repeats(&self, step: &Self) -> bool {
        let (Self::Report(report), Self::Said(said)) = (self, step) else { return false };
        report.answer.as_ref().is_some_and(|answer| answer.text.trim() == said.text.trim())
    }
}

impl Piece {
    pub(super) fn of(excerpt: &Excerpt, redactor: &Redactor) -> Self {
        match excerpt.redacted("", redactor) {
            (Value::String(text), cut_from) => Self { text, cut_from },
            (other, cut_from) => Self { text: other.to_string(), cut_from },
        }
    }

    /// Only for text that is redacted already.
    pub(super) fn cut_to(mut self, bytes: usize) -> Self {
        if self.text.len() > bytes {
            self.cut_from.get_or_insert(self.text.len() as u64);
            self.text.truncate(self.text.floor_char_boundary(bytes));
        }
        self
    }
}

impl Request {
    /// The first line that says anything: a request in JSON begins with a brace. A heading loses its marks.
    pub fn title(&self) -> String {
        let lines = || self.words.text.lines().map(str::trim);
        let line = lines().find(|line| line.contains(char::is_alphanumeric)).or_else(|| lines().next());
        let line = line.unwrap_or_default();
        let line = line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line).trim_start();
        let bold = line.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
        let mut characters = bold.filter(|words| !words.contains("**")).unwrap_or(line).chars();
        let start: String = characters.by_ref().take(LONGEST_TITLE).collect();
        if characters.next().is_some() { start + "…" } else { start }
    }
}
