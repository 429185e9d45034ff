//! When a run has gone too far.

use std::time::Duration;

use a2a_base::{Text, text};
use serde::{Deserialize, Serialize};

use crate::contract::{Activity, Usage};

/// How long an executor may stay silent, and how much one task may use.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub idle: Duration,
    pub in_tool: Duration,
    /// For one that cannot report while it works.
    pub silent_by_design: Duration,
    /// How long a run may go on with no runtime to follow it.
    pub unattended: Duration,
    /// How long a question waits for the owner.
    #[serde(default)]
    pub approval: Duration,
    pub cost_usd: Option<f64>,
    pub tokens: Option<u64>,
}

impl Limits {
    pub(super) fn spent(&self, usage: &Usage) -> Option<Text> {
        if let Some(cap) = self.cost_usd.filter(|cap| usage.cost_usd.is_some_and(|cost| cost >= *cap)) {
            return Some(text!("task_cost_cap_reached", cap = cap.to_string()));
        }
        self.tokens.filter(|cap| usage.tokens() >= *cap).map(|cap| text!("task_token_cap_reached", cap = cap))
    }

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
