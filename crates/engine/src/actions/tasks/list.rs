//! The ledger's tasks, with what their transcripts add.

use a2a_base::{Home, Problem};
use serde::Serialize;

use crate::actions::history::{self, Beyond, Cursor, Row};
use crate::store::transcript::{self, Outline, Place};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// Its search also covers requests, answers, file names and requesters.
    pub history: history::Query,
    pub conversation_id: Option<String>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Page {
    /// Newest first.
    pub tasks: Vec<Listed>,
    pub next: Option<Cursor>,
}

/// One attempt at a task.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Listed {
    #[serde(flatten)]
    pub row: Row,
    pub has_transcript: bool,
    /// The request's first line.
    pub title: Option<String>,
    pub requester: Option<String>,
}

pub fn page(home: &Home, query: &Query, cursor: Option<&Cursor>, length: usize) -> Result<Page, Problem> {
    let words = query.history.search.trim();
    let searched = query.history.agent_ids.iter().filter(|_| !words.is_empty());
    let found = searched.map(|id| (id.clone(), transcript::search(&transcript::folder_of(home, id), words)));
    let found = found.filter(|(_, tasks)| !tasks.is_empty()).collect();
    let beyond = Beyond { conversation_id: query.conversation_id.clone(), found };
    let history::Page { rows, next } = history::page_within(home, &query.history, beyond, cursor, length)?;
    let listed = |row: Row| {
        let outline = Outline::read(&Place::of(home, &row.agent_id, &row.task_run_id));
        let has_transcript = outline.is_some();
        let request = outline.and_then(|outline| outline.request);
        let title = request.as_ref().map(|request| request.title());
        Listed { row, has_transcript, title, requester: request.and_then(|request| request.requester) }
    };
    Ok(Page { tasks: rows.into_iter().map(listed).collect(), next })
}
