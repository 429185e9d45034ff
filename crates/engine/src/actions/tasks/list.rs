//! The ledger's tasks, with what their transcripts add.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use a2a_base::{Home, Problem};
use jiff::Zoned;
use serde::Serialize;
use ts_rs::TS;

use super::Period;
use crate::actions::history::{self, Beyond, Cursor, Format, Row};
use crate::store::transcript::{self, Outline, Place};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// Its search also covers requests, answers, file names and requesters.
    pub history: history::Query,
    pub conversation_id: Option<String>,
    /// A task belongs to the day of its latest event.
    pub period: Period,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Page {
    /// Newest first.
    pub tasks: Vec<Listed>,
    pub next: Option<Cursor>,
}

/// One attempt at a task.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "ListedTask")]
#[non_exhaustive]
pub struct Listed {
    #[serde(flatten)]
    pub row: Row,
    pub has_transcript: bool,
    /// The request's first line.
    pub title: Option<String>,
    pub requester: Option<String>,
    /// Those that came with the request, then those of the answer.
    pub file_names: Vec<String>,
}

pub fn page(home: &Home, query: &Query, cursor: Option<&Cursor>, length: usize) -> Result<Page, Problem> {
    let history::Page { rows, next } = history::page_within(home, &query.history, query.beyond(home), cursor, length)?;
    Ok(Page { tasks: rows.into_iter().map(|row| listed(home, row)).collect(), next })
}

/// Writes the ledger's rows of all that [`page`] would list, and returns their number.
pub fn export(home: &Home, query: &Query, format: Format, path: &Path) -> Result<usize, Problem> {
    history::export_within(home, &query.history, query.beyond(home), format, path)
}

impl Query {
    fn beyond(&self, home: &Home) -> Beyond {
        let now = Zoned::now();
        Beyond {
            conversation_id: self.conversation_id.clone(),
            found: self.found_in_transcripts(home, &self.history.agent_ids),
            days: self.period.days(now.date()).map(|days| (days, now.time_zone().clone())),
            ..Beyond::default()
        }
    }

    pub(super) fn found_in_transcripts(&self, home: &Home, agent_ids: &[String]) -> HashMap<String, HashSet<String>> {
        let words = self.history.search.trim();
        let searched = agent_ids.iter().filter(|_| !words.is_empty());
        let found = searched.map(|id| (id.clone(), transcript::search(&transcript::folder_of(home, id), words)));
        found.filter(|(_, tasks)| !tasks.is_empty()).collect()
    }
}

fn listed(home: &Home, row: Row) -> Listed {
    let outline = Outline::read(&Place::of(home, &row.agent_id, &row.task_run_id));
    let has_transcript = outline.is_some();
    let Outline { received_at, request, report, .. } = outline.unwrap_or_default();
    // The row may be an earlier attempt's, which had the same request and another answer.
    let report = report.filter(|_| row.at > Some(received_at));
    let files = request.iter().flat_map(|request| &request.files).chain(report.iter().flat_map(|report| &report.files));
    Listed {
        has_transcript,
        title: request.as_ref().map(|request| request.title()),
        file_names: files.map(|file| file.name.clone()).collect(),
        requester: request.and_then(|request| request.requester).or_else(|| row.peer.clone()),
        row,
    }
}
