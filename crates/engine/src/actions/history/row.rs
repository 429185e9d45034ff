//! One attempt at a task, as the ledger tells it, and the query that chooses among them.

use a2a_base::json;
use a2a_redact::Redactor;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::store::ledger::{self, Record};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "HistoryQuery")]
pub struct Query {
    pub agent_ids: Vec<String>,
    pub outcome: Option<TaskOutcome>,
    /// Looked for, ignoring case, in ids, summaries, errors and the names of peers.
    pub search: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskOutcome {
    Completed,
    Failed,
    /// Running, waiting to be delivered, or never heard of again.
    Unfinished,
}

/// One attempt at a task: the platform's retry of a failed task is a row of its own.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "HistoryRow")]
pub struct Row {
    pub agent_id: String,
    pub task_run_id: String,
    pub outcome: TaskOutcome,
    /// Completed as far as we can tell: the platform may not have its result.
    pub unconfirmed: bool,
    /// Of its latest event.
    pub at: Option<Timestamp>,
    pub duration_ms: Option<f64>,
    /// The summary, or the error.
    pub summary: String,
    pub artifact_ids: Vec<String>,
    pub conversation_id: Option<String>,
    pub task_type: Option<String>,
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub cost_usd: Option<f64>,
    /// The Agent2Agent peer that sent it.
    #[serde(skip)]
    pub peer: Option<String>,
    /// Where its latest event ends in the ledger, for `timeline`.
    #[ts(type = "number")]
    pub position: u64,
}

impl TaskOutcome {
    pub(super) fn of_event(event: &str) -> Self {
        match event {
            ledger::TASK_COMPLETED => Self::Completed,
            ledger::TASK_FAILED => Self::Failed,
            _ => Self::Unfinished,
        }
    }
}

impl Row {
    pub(super) fn read(record: &Record, agent_id: &str, position: u64) -> Option<Self> {
        let number = |name| json::field(record, name).and_then(Value::as_f64);
        let references = json::field(record, "artifact_refs").and_then(Value::as_array).into_iter().flatten();
        let ids = references.filter_map(|reference| json::as_string(reference.get("artifact_id").unwrap_or(reference)));
        Some(Self {
            agent_id: agent_id.into(),
            task_run_id: words(record, "task_run_id")?,
            outcome: TaskOutcome::of_event(&words(record, "event")?),
            unconfirmed: json::flag(record, "unconfirmed"),
            at: ledger::time_of(record),
            duration_ms: number("duration_ms"),
            summary: words(record, "error_summary").or_else(|| words(record, "summary")).unwrap_or_default(),
            artifact_ids: ids.map(|id| clean(&id)).collect(),
            conversation_id: words(record, "conversation_id"),
            task_type: words(record, "task_type"),
            input_tokens: number("input_tokens"),
            output_tokens: number("output_tokens"),
            cost_usd: number("cost_usd"),
            peer: words(record, "peer"),
            position,
        })
    }
}

pub(super) fn words(record: &Record, field: &str) -> Option<String> {
    json::string(record, field).as_deref().map(clean)
}

/// Another runtime may have written the line.
fn clean(text: &str) -> String {
    Redactor::default().redact(text).into_string()
}
