//! The one stream that tells of a run. Progress, the watchdog and the caps all read it.

use a2a_base::Text;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Checkpoint, Detail, Outcome, Question, Usage};

/// Each event of the executor's counts as a sign of life.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RunEvent {
    /// The agent's program runs, or a peer has accepted the task. An adapter cannot tell.
    Started,
    Alive,
    /// Which tool or step; never contents.
    Step(Text),
    InTool(bool),
    /// Contents, for the transcript alone.
    Detail(Detail),
    /// The executor cannot report while it works, so silence says nothing about its health.
    SilentByDesign,
    /// The task's total so far.
    Usage(Usage),
    /// Why the failure that follows came about.
    Cause(Cause),
    /// The status of the call that failed, which unlike its words can be told to anyone.
    HttpStatus(u16),
    /// The executor waits until its reader asks for the next event, and so has stored this.
    Checkpoint(Checkpoint),
    /// A step waits for the owner. Until it is settled, silence says nothing.
    Asked(Box<Question>),
    /// With the receipt of the answer that did it, if one did.
    Settled {
        question: String,
        receipt: Option<String>,
    },
    /// The watchdog has heard nothing for an hour.
    LongSilence,
    /// Always the last.
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    pub kind: CauseKind,
    /// When a limit is known to end.
    pub lifts_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CauseKind {
    /// The executor works, and has said no to this task. The reason is meant for the requester.
    Declined,
    /// Whoever runs it asked for the stop.
    Stopped,
    /// The task reached one of the owner's caps.
    Cap,
    Silent,
    /// The connection to the executor broke, so the task may have partly run.
    Lost,
    TurnLimit,
    /// The model's provider will not take this request, though it would take another.
    RequestRejected,
    Login,
    Quota,
    /// The provider does not serve the place that the call came from.
    Region,
    Offline,
    Overloaded,
    ModelUnavailable,
    /// One that a later release has named.
    #[serde(other)]
    Unknown,
}

impl From<CauseKind> for Cause {
    fn from(kind: CauseKind) -> Self {
        Self { kind, lifts_at: None }
    }
}
