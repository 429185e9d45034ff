//! The ledger grouped by task. It is read from the end, so a page costs the same however long the ledger is.

mod days;
mod export;
mod scan;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use a2a_base::{Home, Problem, disk, json};
use a2a_redact::Redactor;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use self::scan::{Filter, Position, Scan};
use crate::ledger::{self, Backwards, Record};

pub use days::{Day, DayCounter};
pub use export::{Format, export};

/// A timeline looks no further back than this for its task's beginning.
const LONGEST_TIMELINE_SEARCH: usize = 200_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "HistoryQuery")]
pub struct Query {
    pub agent_ids: Vec<String>,
    pub outcome: Option<Outcome>,
    /// Looked for, ignoring case, in ids, summaries and errors.
    pub search: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TaskOutcome")]
pub enum Outcome {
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
    pub outcome: Outcome,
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
    /// Where its latest event ends in the ledger, for [`timeline`].
    #[ts(type = "number")]
    pub position: u64,
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "HistoryPage")]
pub struct Page {
    /// Newest first.
    pub rows: Vec<Row>,
    /// Asks for the following page, with the same query. `None` after the last.
    pub next: Option<Cursor>,
}

/// Stays valid while the ledger grows.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(rename = "HistoryCursor", type = "unknown")]
pub struct Cursor(BTreeMap<String, Position>);

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct TimelineEvent {
    pub event: String,
    pub at: Option<Timestamp>,
}

/// It reads files, so call it off the async threads.
pub fn page(home: &Home, query: &Query, cursor: Option<&Cursor>, length: usize) -> Result<Page, Problem> {
    let filter = Filter::new(query);
    let mut merged = Merged::open(home, query, &filter, cursor)?;
    let rows = merged.by_ref().take(length).collect::<Result<_, _>>()?;
    let has_more = merged.0.iter().any(|scan| scan.peek().is_some());
    let positions = || Cursor(merged.0.iter().map(|scan| (scan.agent_id().to_owned(), scan.position())).collect());
    Ok(Page { rows, next: has_more.then(positions) })
}

/// The events of the attempt whose row has this `position`, oldest first.
pub fn timeline(home: &Home, agent_id: &str, task_id: &str, position: u64) -> Result<Vec<TimelineEvent>, Problem> {
    let path = home.ledger_file(agent_id);
    let unreadable = |error| disk::unreadable(&path, &error);
    let mut events = Vec::new();
    for line in Backwards::before(&path, position).map_err(unreadable)?.take(LONGEST_TIMELINE_SEARCH) {
        let record = ledger::parse(&line.map_err(unreadable)?.bytes, agent_id);
        let Some(record) = record.filter(|record| words(record, "task_run_id").as_deref() == Some(task_id)) else {
            continue;
        };
        let event = words(&record, "event").unwrap_or_default();
        if !events.is_empty() && Outcome::of_event(&event) != Outcome::Unfinished {
            break;
        }
        let is_first = event == ledger::TASK_PULLED;
        events.push(TimelineEvent { event, at: ledger::time_of(&record) });
        if is_first {
            break;
        }
    }
    events.reverse();
    Ok(events)
}

/// Several agents' rows as one list, newest first.
struct Merged<'a>(Vec<Scan<'a>>);

impl<'a> Merged<'a> {
    fn open(home: &Home, query: &Query, filter: &'a Filter, cursor: Option<&Cursor>) -> Result<Self, Problem> {
        let agent_ids: std::collections::BTreeSet<&String> = query.agent_ids.iter().collect();
        let open = |id: &String| {
            Scan::open(home, id, filter, cursor.map(|cursor| cursor.0.get(id).cloned().unwrap_or_default()))
        };
        agent_ids.into_iter().filter_map(|id| open(id).transpose()).collect::<Result<_, _>>().map(Self)
    }
}

impl Iterator for Merged<'_> {
    type Item = Result<Row, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let waiting = self.0.iter_mut().filter(|scan| scan.peek().is_some());
        waiting.max_by_key(|scan| scan.peek().map(|row| row.at.unwrap_or(Timestamp::MAX)))?.advance().transpose()
    }
}

impl Outcome {
    fn of_event(event: &str) -> Self {
        match event {
            ledger::TASK_COMPLETED => Self::Completed,
            ledger::TASK_FAILED => Self::Failed,
            _ => Self::Unfinished,
        }
    }
}

impl Row {
    fn read(record: &Record, agent_id: &str, position: u64) -> Option<Self> {
        let number = |name| json::field(record, name).and_then(Value::as_f64);
        let references = json::field(record, "artifact_refs").and_then(Value::as_array).into_iter().flatten();
        let ids = references.filter_map(|reference| json::as_string(reference.get("artifact_id").unwrap_or(reference)));
        Some(Self {
            agent_id: agent_id.into(),
            task_run_id: words(record, "task_run_id")?,
            outcome: Outcome::of_event(&words(record, "event")?),
            at: ledger::time_of(record),
            duration_ms: number("duration_ms"),
            summary: words(record, "error_summary").or_else(|| words(record, "summary")).unwrap_or_default(),
            artifact_ids: ids.map(|id| clean(&id)).collect(),
            conversation_id: words(record, "conversation_id"),
            task_type: words(record, "task_type"),
            input_tokens: number("input_tokens"),
            output_tokens: number("output_tokens"),
            cost_usd: number("cost_usd"),
            position,
        })
    }
}

fn words(record: &Record, field: &str) -> Option<String> {
    json::string(record, field).as_deref().map(clean)
}

/// Another runtime may have written the line.
fn clean(text: &str) -> String {
    Redactor::default().redact(text).into_string()
}
