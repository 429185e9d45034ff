//! When a run has gone too far.

use crate::contract::Activity;
use a2a_base::{Text, text};
use std::time::Duration;

/// How long an executor may stay silent.
#[derive(Clone, Copy)]
pub struct Limits {
    pub idle: Duration,
    pub in_tool: Duration,
    /// For one that cannot report while it works.
    pub silent_by_design: Duration,
}

impl Limits {
    pub(super) fn shortest_silence(&self) -> Duration {
        self.idle.min(self.in_tool).min(self.silent_by_design)
    }

    pub(super) fn overdue(&self, activity: &Activity, silence: Duration) -> Option<Text> {
        let (limit, setting) = match activity {
            Activity { silent_by_design: true, .. } => (self.silent_by_design, "silent_timeout_seconds"),
            Activity { in_tool: true, .. } => (self.in_tool, "tool_timeout_seconds"),
            _ => (self.idle, "idle_timeout_seconds"),
        };
        (silence >= limit).then(|| text!("task_went_silent", limit = limit, setting = setting))
    }
}
