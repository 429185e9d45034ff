use std::collections::{BTreeMap, HashMap};

use a2a_engine::history::{self, Cursor, Day, Format, Outcome, Query, Row, TimelineEvent};
use a2a_engine::{Home, kept, ledger};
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
    pub row: Row,
}

#[derive(Serialize, TS)]
pub struct Trail {
    pub timeline: Vec<TimelineEvent>,
    pub has_files: bool,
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
        let page = history::page(&ledgers.home, &ledgers.query(filter), cursor.as_ref(), PAGE_LENGTH)?;
        let mut attempts = HashMap::<String, usize>::new();
        let entries = page.rows.into_iter().map(|row| {
            let task = format!("{}/{}", row.agent_id, row.task_run_id);
            let attempt = attempts.entry(task.clone()).and_modify(|seen| *seen += 1).or_default();
            let agent = ledgers.profiles.get(&row.agent_id).cloned().unwrap_or_default();
            Entry { key: format!("{attempt}/{task}"), agent, row }
        });
        let kept_since = ledgers.profiles.keys().filter_map(|id| ledger::kept_since(&ledgers.home, id)).max();
        Ok(Tasks { entries: entries.collect(), next: page.next, kept_since })
    }

    pub fn count_days(&self, agent: Option<String>) -> Result<Vec<Day>> {
        let Ledgers { home, profiles } = self.ledgers(agent.as_deref());
        let mut counter = self.day_counter.lock();
        Ok(counter.count(&home, &profiles.into_keys().collect::<Vec<_>>(), &jiff::Zoned::now()))
    }

    pub fn trail_of(&self, agent: String, task: String, position: u64) -> Result<Trail> {
        let (engine, profile) = self.find(&agent)?;
        Ok(Trail {
            timeline: history::timeline(engine.home(), &profile.agent_id, &task, position)?,
            has_files: kept::folder_of(engine.home(), &profile, &task).is_some(),
        })
    }

    /// The number of tasks written, or `None` if the user chose no file.
    pub fn export_tasks(&self, filter: HistoryFilter, format: Format) -> Result<Option<usize>> {
        let extension = if format == Format::Csv { "csv" } else { "json" };
        let name = format!("a2a-history-{}.{extension}", jiff::Zoned::now().date());
        let Some(path) = self.shell.pick(Pick::NewFile(name), None) else { return Ok(None) };
        let ledgers = self.ledgers(filter.agent.as_deref());
        history::export(&ledgers.home, &ledgers.query(filter), format, &path).map(Some)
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
        Query { agent_ids: self.profiles.keys().cloned().collect(), outcome: filter.outcome, search: filter.search }
    }
}
