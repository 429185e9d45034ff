use serde_json::Value;

use super::banner::{self, Banner};
use super::files;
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

/// An ending, and what came with it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TurnEnd {
    pub ending: Ending,
    /// The text, data and files that came with a question. Empty after any other ending.
    pub draft: Answer,
}

impl TurnEnd {
    pub(super) fn of(task_id: &str, status: Status, artifacts: Vec<Artifact>) -> Self {
        if status.state != State::InputRequired {
            return Self { ending: Ending::of(status, artifacts), draft: Answer::default() };
        }
        let asked = status.text();
        let mut draft = Answer { remark: None, ..Answer::gather(status, artifacts) };
        let is_only_the_question = asked.trim().is_empty() || draft.text.trim() == asked.trim();
        let question = if is_only_the_question { std::mem::take(&mut draft.text) } else { asked };
        let question = question.trim_start().trim_start_matches("[INPUT_REQUIRED]").trim().to_owned();
        Self { ending: Ending::InputRequired { question, task_id: task_id.to_owned() }, draft }
    }
}

impl Ending {
    /// Whether the next message needs a new context: this one is full, its history is refused, or Hermes could give
    /// the late reply of this task to the next.
    pub fn needs_new_context(&self) -> bool {
        matches!(self, Self::ReplyTimeout | Self::Disconnected | Self::TurnCap { .. } | Self::Canceled)
            || self.banner() == Some(Banner::Refused)
    }

    /// Set if the reason for a failure is one of Hermes' banners.
    pub fn banner(&self) -> Option<Banner> {
        if let Self::Failed { reason } = self { banner::kind_of(reason) } else { None }
    }

    fn of(status: Status, artifacts: Vec<Artifact>) -> Self {
        let reason = status.text();
        match status.state {
            State::Completed => {
                let answer = Answer::gather(status, artifacts);
                let is_only_words = answer.files.is_empty() && answer.links.is_empty() && answer.data.is_empty();
                match banner::find(&answer.text).filter(|_| is_only_words) {
                    Some(banner) => Self::Failed { reason: banner.to_owned() },
                    None if answer == Answer::default() => Self::Empty,
                    None => Self::Completed(answer),
                }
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
    fn gather(status: Status, mut artifacts: Vec<Artifact>) -> Self {
        let has_text = |artifact: &&Artifact| !text_of(&artifact.parts, "").trim().is_empty();
        // The only text there is stays the answer, whatever it is called.
        let is_the_only_text = artifacts.iter().filter(has_text).count() == 1;
        for artifact in &mut artifacts {
            if let Some(file) = files::text_file(artifact) {
                artifact.parts.retain(|_| is_the_only_text);
                artifact.parts.push(Part::File(file));
            }
        }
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
