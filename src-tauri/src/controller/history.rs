use std::collections::{BTreeMap, HashMap};

use a2a_engine::history::{Cursor, Format, Outcome};
use a2a_engine::tasks::{self, Listed, Period, Query, Totals};
use a2a_engine::{Home, ledger};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Controller, Pick, Result};

const PAGE_LENGTH: usize = 50;

#[derive(Default, Deserialize, TS)]
pub struct HistoryFilter {
    /// `None` means all of them.
    pub agent: Option<String>,
    pub outcome: Option<Outcome>,
    pub search: String,
    pub period: Period,
    pub conversation: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Tasks {
    pub entries: Vec<Entry>,
    pub next: Option<Cursor>,
    /// Set if older tasks have been deleted to keep a ledger within its bound.
    pub kept_since: Option<jiff::Timestamp>,
}

#[derive(Serialize, TS)]
pub struct Entry {
    /// Unique in its page, and the same as the task moves on.
    pub key: String,
    pub agent: String,
    pub task: Listed,
}

/// The ledgers to read.
struct Ledgers {
    home: Home,
    /// By agent id.
    profiles: BTreeMap<String, String>,
}

impl Controller {
    pub fn list_tasks(&self, filter: HistoryFilter, cursor: Option<Cursor>) -> Result<Tasks> {
        let ledgers = self.ledgers(filter.agent.as_deref());
        let page = tasks::page(&ledgers.home, &ledgers.query(filter), cursor.as_ref(), PAGE_LENGTH)?;
        let mut attempts = HashMap::<String, usize>::new();
        let entries = page.tasks.into_iter().map(|task| {
            let name = format!("{}/{}", task.row.agent_id, task.row.task_run_id);
            let attempt = attempts.entry(name.clone()).and_modify(|seen| *seen += 1).or_default();
            let agent = ledgers.profiles.get(&task.row.agent_id).cloned().unwrap_or_default();
            Entry { key: format!("{attempt}/{name}"), agent, task }
        });
        let kept_since = ledgers.profiles.keys().filter_map(|id| ledger::kept_since(&ledgers.home, id)).max();
        Ok(Tasks { entries: entries.collect(), next: page.next, kept_since })
    }

    pub fn total_tasks(&self, filter: HistoryFilter) -> Result<Totals> {
        let ledgers = self.ledgers(filter.agent.as_deref());
        self.tally.lock().totals(&ledgers.home, &ledgers.query(filter), &jiff::Zoned::now())
    }

    /// The number of tasks written, or `None` if the user chose no file.
    pub fn export_tasks(&self, filter: HistoryFilter, format: Format) -> Result<Option<usize>> {
        let extension = if format == Format::Csv { "csv" } else { "json" };
        let name = format!("a2a-history-{}.{extension}", jiff::Zoned::now().date());
        let Some(path) = self.shell.pick(Pick::NewFile(name), None) else { return Ok(None) };
        let ledgers = self.ledgers(filter.agent.as_deref());
        tasks::export(&ledgers.home, &ledgers.query(filter), format, &path).map(Some)
    }

    /// "All" means the demo's agent only while there is no real one.
    fn ledgers(&self, agent: Option<&str>) -> Ledgers {
        let mut each = self.engines().into_iter().map(|engine| {
            let chosen = engine.snapshot().agents.into_iter().filter(|one| agent.is_none_or(|key| key == one.profile));
            Ledgers { home: engine.home().clone(), profiles: chosen.map(|one| (one.agent_id, one.profile)).collect() }
        });
        let none = || Ledgers { home: self.engine.home().clone(), profiles: BTreeMap::new() };
        each.find(|ledgers| !ledgers.profiles.is_empty()).unwrap_or_else(none)
    }
}

impl Ledgers {
    fn query(&self, filter: HistoryFilter) -> Query {
        let mut query = Query::default();
        query.history.agent_ids = self.profiles.keys().cloned().collect();
        (query.history.outcome, query.history.search) = (filter.outcome, filter.search);
        (query.period, query.conversation_id) = (filter.period, filter.conversation);
        query
    }
}
