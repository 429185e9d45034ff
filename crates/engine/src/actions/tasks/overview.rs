//! All that is known of one attempt at a task, but for its steps.

use a2a_executor::{CauseKind, Usage, display_name};
use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;

use super::{File, State};
use crate::actions::history::{Row, TaskOutcome};
use crate::store::transcript::{Content, End, Entry, Piece, Reported, Request};

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "TaskOverview")]
#[non_exhaustive]
pub struct Overview {
    pub state: State,
    /// `None` without a transcript.
    pub request: Option<Asked>,
    pub requester: Option<String>,
    pub conversation_id: Option<String>,
    /// Those that are kept, oldest first.
    pub attempts: Vec<Attempt>,
    pub executor: Option<String>,
    pub received_at: Option<Timestamp>,
    pub started_at: Option<Timestamp>,
    pub ended_at: Option<Timestamp>,
    /// As the requester is given it. Without a transcript, its summary.
    pub answer: Option<Piece>,
    /// The answer's structured parts, as JSON.
    pub data: Option<String>,
    /// What was redacted or withheld, and whatever else the summary admits.
    pub notes: Vec<String>,
    pub files: Vec<File>,
    pub failure: Option<Failure>,
    pub duration_ms: Option<u64>,
    pub usage: Usage,
    pub artifact_ids: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "TaskRequest")]
#[non_exhaustive]
pub struct Asked {
    pub title: String,
    pub words: Piece,
    pub context: Option<Piece>,
    pub fields: Option<Piece>,
    pub task_type: Option<String>,
    pub is_from_peer: bool,
    pub files: Vec<File>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "TaskAttempt")]
#[non_exhaustive]
pub struct Attempt {
    pub number: u32,
    /// The time that opens it.
    pub at: Option<Timestamp>,
    pub is_open: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "TaskFailure")]
#[non_exhaustive]
pub struct Failure {
    pub fault: Fault,
    pub reason: String,
    /// What the requester was told in its place.
    pub told: Option<String>,
}

/// Where the owner would look to keep it from failing again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TaskFault")]
#[non_exhaustive]
pub enum Fault {
    Declined,
    Stopped,
    Limit,
    /// The agent's sign-in or quota, or the way to its model.
    Model,
    /// The run went well, and its result did not arrive.
    Delivery,
    Other,
}

impl Overview {
    pub(super) fn empty() -> Self {
        Self {
            state: State::Unknown,
            request: None,
            requester: None,
            conversation_id: None,
            attempts: Vec::new(),
            executor: None,
            received_at: None,
            started_at: None,
            ended_at: None,
            answer: None,
            data: None,
            notes: Vec::new(),
            files: Vec::new(),
            failure: None,
            duration_ms: None,
            usage: Usage::default(),
            artifact_ids: Vec::new(),
        }
    }

    /// Gives back an entry that is a step.
    pub(super) fn take(&mut self, entry: Entry) -> Option<Entry> {
        match entry.content {
            Content::Request(request) => self.take_request(*request, entry.at),
            Content::Started { executor } => {
                (self.executor, self.started_at) = (Some(display_name(&executor).into()), Some(entry.at));
            }
            Content::Report(report) => self.take_report(*report),
            Content::End(end) => self.take_end(end, entry.at),
            _ => return Some(entry),
        }
        None
    }

    /// Fills in what the transcript lacks, which is everything once it is gone.
    pub(super) fn complete_from(&mut self, row: Row) {
        self.artifact_ids = row.artifact_ids;
        self.requester = self.requester.take().or(row.peer);
        self.conversation_id = self.conversation_id.take().or(row.conversation_id);
        if self.ended_at.is_some() || row.outcome == TaskOutcome::Unfinished {
            return;
        }
        let whole = |number: Option<f64>| number.map(|number| number as u64);
        (self.ended_at, self.duration_ms) = (row.at, whole(row.duration_ms));
        self.usage = Usage {
            input_tokens: whole(row.input_tokens),
            output_tokens: whole(row.output_tokens),
            cost_usd: row.cost_usd,
        };
        if row.outcome == TaskOutcome::Failed {
            self.state = State::Failed;
            self.failure.get_or_insert(Failure { fault: Fault::Other, reason: row.summary, told: None });
        } else {
            self.state = if row.unconfirmed { State::Unconfirmed } else { State::Completed };
            self.answer.get_or_insert(Piece { text: row.summary, cut_from: None });
        }
    }

    fn take_request(&mut self, request: Request, at: Timestamp) {
        let title = request.title();
        let Request { words, files, context, fields, requester, is_from_peer, conversation_id, task_type, .. } =
            request;
        let files = files.into_iter().map(File::of_request).collect();
        self.request = Some(Asked { title, words, context, fields, task_type, is_from_peer, files });
        (self.requester, self.conversation_id, self.received_at) = (requester, conversation_id, Some(at));
    }

    fn take_report(&mut self, report: Reported) {
        (self.answer, self.notes) = (report.answer, report.notes);
        self.data =
            Some(report.parts).filter(|parts| !parts.is_empty()).map(|parts| format!("{:#}", serde_json::json!(parts)));
        self.files = report.files.into_iter().map(File::of_answer).collect();
        self.failure = report.failure.map(|reason| Failure { fault: Fault::of(report.cause), reason, told: None });
        (self.duration_ms, self.usage) = (report.duration_ms, report.usage);
    }

    fn take_end(&mut self, End { outcome, reason, told, delivered }: End, at: Timestamp) {
        (self.state, self.ended_at) = (State::after(outcome), Some(at));
        let fault = self.failure.as_ref().map_or(Fault::Delivery, |of_run| of_run.fault);
        self.failure = reason.map(|reason| Failure { fault, reason, told });
        self.files.iter_mut().for_each(|file| file.is_unsent = !delivered.contains(&file.name));
    }
}

impl Fault {
    fn of(cause: Option<CauseKind>) -> Self {
        use CauseKind::*;
        match cause {
            Some(Declined | RequestRejected) => Self::Declined,
            Some(Stopped) => Self::Stopped,
            Some(Cap | TurnLimit) => Self::Limit,
            Some(Login | Quota | Region | Offline | Overloaded | ModelUnavailable) => Self::Model,
            _ => Self::Other,
        }
    }
}
