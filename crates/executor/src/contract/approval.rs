//! A step that waits for the owner, and the way by which their answer comes.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Excerpt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Question {
    /// Random, so that nobody can answer before the asking.
    pub id: String,
    pub task_run_id: String,
    pub tool: String,
    /// Whole and not redacted, since what is left out could be the part that does harm.
    pub arguments: Value,
    pub scope: Scope,
    /// The step is a command that no sandbox holds.
    pub is_unconfined: bool,
    /// What the requester asked for.
    pub request: Excerpt,
    pub asked_at: Timestamp,
    pub expires_at: Timestamp,
}

/// What [`Decision::AllowForTask`] allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ApprovalScope")]
#[non_exhaustive]
pub enum Scope {
    /// Every command.
    Commands,
    /// This tool, on these files.
    Files,
    /// This very step, again. Nothing tells what else its tool can do.
    Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    Allow,
    AllowForTask,
    Deny,
}

pub enum Reply {
    /// `receipt` tells this answer from others that are given at the same time.
    Owners { decision: Decision, receipt: String },
    /// It came from a task, or nothing shows that it did not.
    Forged,
}

/// The owner, as a run reaches them.
pub trait Approver: Send + Sync {
    /// How long a question waits.
    fn patience(&self) -> Duration;

    fn reply_to(&self, question: &str) -> Option<Reply>;
}
