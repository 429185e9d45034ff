//! One model for both versions. `read` accepts either, or a mix; `write` gives exactly the one asked for.

mod card;
pub mod read;
#[cfg(test)]
mod tests;
mod write;

pub use card::{Card, Interface, Skill};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use write::without_nulls;

/// A version of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    #[serde(rename = "1.0")]
    V1_0,
    #[serde(rename = "0.3")]
    V0_3,
}

impl Dialect {
    /// `1.0` or `0.3`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::V1_0 => "1.0",
            Self::V0_3 => "0.3",
        }
    }

    pub(crate) fn parse(version: &str) -> Option<Self> {
        let mut numbers = version.trim().trim_start_matches('v').split('.');
        match (numbers.next()?, numbers.next()) {
            ("1", None | Some("0")) => Some(Self::V1_0),
            ("0", Some("2" | "3")) => Some(Self::V0_3),
            _ => None,
        }
    }
}

/// A piece of a message or of an answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    Data(Value),
    File(File),
    Link(Link),
}

impl Part {
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    pub(crate) fn file_name(&self) -> Option<&str> {
        match self {
            Self::File(File { name, .. }) | Self::Link(Link { name, .. }) => name.as_deref(),
            Self::Text(_) | Self::Data(_) => None,
        }
    }
}

/// A file with its contents. A name from a peer is just text: never use it as a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: Option<String>,
    pub media_type: Option<String>,
    pub bytes: Vec<u8>,
}

/// A file given by its address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub name: Option<String>,
    pub media_type: Option<String>,
    pub url: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    User,
    Agent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub id: Option<String>,
    pub role: Role,
    pub context_id: Option<String>,
    pub task_id: Option<String>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Unknown,
    Submitted,
    Working,
    InputRequired,
    AuthRequired,
    Completed,
    Failed,
    Canceled,
    Rejected,
}

impl State {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::Canceled | Self::Rejected)
    }

    pub fn awaits_caller(self) -> bool {
        matches!(self, Self::InputRequired | Self::AuthRequired)
    }

    /// No work is under way: the task has ended, or waits for its caller.
    pub fn ends_turn(self) -> bool {
        self.is_final() || self.awaits_caller()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub state: State,
    pub message: Option<Message>,
    pub timestamp: Option<Timestamp>,
}

impl Status {
    pub fn text(&self) -> String {
        self.message.as_ref().map(|message| text_of(&message.parts, "\n")).unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Artifact {
    pub id: String,
    pub name: Option<String>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub id: String,
    pub context_id: String,
    pub status: Status,
    pub artifacts: Vec<Artifact>,
    pub history: Vec<Message>,
}

/// The result of a send, or one event of a stream.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    Task(Task),
    Message(Message),
    Status { task_id: String, context_id: String, status: Status },
    Artifact { task_id: String, context_id: String, artifact: Artifact, append: bool },
}

/// What is wrong with a piece of JSON.
#[derive(Debug, PartialEq, Eq)]
pub struct Malformed(pub &'static str);

pub fn text_of(parts: &[Part], separator: &str) -> String {
    let texts = parts.iter().filter_map(|part| match part {
        Part::Text(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect::<Vec<_>>().join(separator)
}

pub fn clip(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Unguessable, and safe as a file name and as Hermes' session key.
pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}
