use serde_json::Value;

use crate::model::{Artifact, File, Link, Part, State, Status, text_of};

/// How a task ended. Texts are the peer's and may be empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Completed(Answer),
    /// Completed, with nothing in it.
    Empty,
    /// Answer through [`Client::follow_up`](super::Client::follow_up) with this task id.
    InputRequired {
        question: String,
        task_id: String,
    },
    AuthRequired {
        reason: String,
    },
    Failed {
        reason: String,
    },
    /// Hermes gave up waiting for its own agent: raise `A2A_REPLY_TIMEOUT` on the gateway.
    ReplyTimeout,
    /// Hermes failed the task because our stream broke. Its agent works on, and the reply is lost.
    Disconnected,
    /// The context has had all its turns. Nothing ran; a new context starts the count again.
    TurnCap {
        reason: String,
    },
    Rejected {
        reason: String,
    },
    Canceled,
}

impl Ending {
    /// Whether the next message needs a new context: this one is full, or Hermes could give the late reply
    /// of this task to the next.
    pub fn needs_new_context(&self) -> bool {
        matches!(self, Self::ReplyTimeout | Self::Disconnected | Self::TurnCap { .. } | Self::Canceled)
    }

    pub(super) fn of(task_id: &str, status: Status, artifacts: Vec<Artifact>) -> Self {
        let reason = status.text();
        match status.state {
            State::Completed => {
                let answer = Answer::gather(status, artifacts);
                if answer == Answer::default() { Self::Empty } else { Self::Completed(answer) }
            }
            State::InputRequired => {
                let question = if reason.trim().is_empty() { Answer::gather(status, artifacts).text } else { reason };
                let question = question.trim_start().trim_start_matches("[INPUT_REQUIRED]").trim().to_owned();
                Self::InputRequired { question, task_id: task_id.to_owned() }
            }
            State::AuthRequired => Self::AuthRequired { reason },
            State::Canceled => Self::Canceled,
            State::Rejected if reason.starts_with("Anti-loop protection:") => Self::TurnCap { reason },
            State::Rejected => Self::Rejected { reason },
            _ => match reason.trim() {
                "[agent did not reply in time]" | "[profile did not reply in time]" => Self::ReplyTimeout,
                "[task orphaned — no reply produced]" => Self::ReplyTimeout,
                "[client disconnected]" => Self::Disconnected,
                _ => Self::Failed { reason },
            },
        }
    }
}

/// Everything that a completed task holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// The text of all artifacts or, if they have none, of the closing message.
    pub text: String,
    /// The closing message, if it says something that `text` does not.
    pub remark: Option<String>,
    pub data: Vec<Value>,
    /// Files sent inline, and those fetched from the peer's own origin.
    pub files: Vec<File>,
    /// Files that are elsewhere, too large, or could not be fetched.
    pub links: Vec<Link>,
}

impl Answer {
    fn gather(status: Status, artifacts: Vec<Artifact>) -> Self {
        // The parts of one artifact may be the chunks of a stream, cut in mid-word.
        let texts = artifacts.iter().map(|artifact| text_of(&artifact.parts, ""));
        let text = texts.filter(|text| !text.trim().is_empty()).collect::<Vec<_>>().join("\n\n");
        let closing = Some(status.text()).filter(|closing| !text.contains(closing.trim()));
        let mut answer = match text.is_empty() {
            true => Self { text: closing.unwrap_or_default(), ..Self::default() },
            false => Self { text, remark: closing, ..Self::default() },
        };

        let mut parts: Vec<_> = artifacts.into_iter().flat_map(|artifact| artifact.parts).collect();
        let mut closing_parts = status.message.map(|message| message.parts).unwrap_or_default();
        closing_parts.retain(|part| !parts.contains(part));
        parts.append(&mut closing_parts);
        for part in parts {
            match part {
                Part::Text(_) => {}
                Part::Data(data) => answer.data.push(data),
                Part::File(file) => answer.files.push(file),
                Part::Link(link) => answer.links.push(link),
            }
        }
        answer
    }
}
