//! The ledger grouped by task. It is read from the end, so a page costs the same however long the ledger is.

mod days;
mod export;
mod row;
mod scan;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use a2a_base::{Home, Problem, disk};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::row::words;
use self::scan::{Filter, Merged, Position, Scan};
use crate::store::ledger::{self, Lines};

pub use days::{Day, DayCounter};
pub(super) use export::export_within;
pub use export::{Format, export};
pub use row::{Query, Row, TaskOutcome};
pub(super) use scan::Beyond;

/// A timeline looks no further back than this for its task's beginning.
const LONGEST_TIMELINE_SEARCH: usize = 200_000;

#[derive(Debug, Serialize, TS)]
#[ts(rename = "HistoryPage")]
pub struct Page {
    /// Newest first.
    pub rows: Vec<Row>,
    /// Asks for the following page, with the same query. `None` after the last.
    pub next: Option<Cursor>,
}

/// Stays valid while the ledger grows, and when it goes on in a new file.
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
    page_within(home, query, Beyond::default(), cursor, length)
}

pub(super) fn page_within(
    home: &Home,
    query: &Query,
    beyond: Beyond,
    cursor: Option<&Cursor>,
    length: usize,
) -> Result<Page, Problem> {
    let filter = Filter::new(query).with(beyond);
    let mut merged = Merged::open(home, query, &filter, cursor.map(|cursor| &cursor.0))?;
    let rows = merged.by_ref().take(length).collect::<Result<_, _>>()?;
    let has_more = merged.0.iter().any(|scan| scan.peek().is_some());
    let positions = || Cursor(merged.0.iter().map(|scan| (scan.agent_id().to_owned(), scan.position())).collect());
    Ok(Page { rows, next: has_more.then(positions) })
}

/// The position at which an agent's ledger ends now.
pub(super) fn end_of(home: &Home, agent_id: &str) -> u64 {
    Lines::before(&home.ledger_file(agent_id), u64::MAX).map_or(0, |lines| lines.start())
}

/// One agent's rows that lie before `position`, newest first, until `visit` breaks.
pub(super) fn visit_rows<T>(
    home: &Home,
    (agent_id, position): (&str, u64),
    search: &str,
    beyond: Beyond,
    mut visit: impl FnMut(Row) -> ControlFlow<T>,
) -> Result<Option<T>, Problem> {
    let filter = Filter::new(&Query { search: search.into(), ..Query::default() }).with(beyond);
    let Some(mut scan) = Scan::open(home, agent_id, &filter, Some(Position::before(position)))? else {
        return Ok(None);
    };
    while let Some(row) = scan.peek() {
        if let ControlFlow::Break(found) = visit(row.clone()) {
            return Ok(Some(found));
        }
        scan.advance()?;
    }
    Ok(None)
}

/// The events of the attempt whose row has this `position`, oldest first.
pub fn timeline(home: &Home, agent_id: &str, task_id: &str, position: u64) -> Result<Vec<TimelineEvent>, Problem> {
    let path = home.ledger_file(agent_id);
    let unreadable = |error| disk::unreadable(&path, &error);
    let mut events = Vec::new();
    for line in Lines::before(&path, position).map_err(unreadable)?.take(LONGEST_TIMELINE_SEARCH) {
        let record = ledger::parse(&line.map_err(unreadable)?.bytes, agent_id);
        let Some(record) = record.filter(|record| words(record, "task_run_id").as_deref() == Some(task_id)) else {
            continue;
        };
        let event = words(&record, "event").unwrap_or_default();
        if !events.is_empty() && TaskOutcome::of_event(&event) != TaskOutcome::Unfinished {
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
