//! Walks one ledger backwards and gives a row at each attempt's latest event.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use a2a_base::{Home, Problem, disk, json};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use memchr::memmem;
use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::{Query, Row, TaskOutcome};
use crate::store::ledger::{self, Lines};

/// More than can be in flight at once.
const MOST_OPEN: usize = 256;
/// After so many records in a row from before the days asked for, the rest are too. A few may be a wrong clock's.
const ENOUGH_TOO_OLD: usize = 1000;

pub struct Filter {
    outcome: Option<TaskOutcome>,
    search: String,
    /// Cheap tests on a raw line, which spare parsing nearly all that do not match.
    event: Option<memmem::Finder<'static>>,
    raw_search: Option<Regex>,
    raw_conversation: Option<memmem::Finder<'static>>,
    beyond: Beyond,
}

/// What a list asks that a [`Query`] cannot.
#[derive(Default)]
pub struct Beyond {
    pub conversation_id: Option<String>,
    /// By agent, the tasks that match the search whatever the ledger says of them.
    pub found: HashMap<String, HashSet<String>>,
    pub days: Option<(RangeInclusive<Date>, TimeZone)>,
    /// The lines up to this position are known already.
    pub after: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Position {
    /// The rest of the scan lies before this position.
    before: u64,
    /// Tasks that have had their row, and whose earlier events are still to come.
    open: VecDeque<String>,
}

pub struct Scan<'a> {
    agent_id: String,
    path: PathBuf,
    filter: &'a Filter,
    lines: Lines,
    open: VecDeque<String>,
    /// The next row, and the position from which a new scan would find it again.
    ahead: Option<(Row, Position)>,
}

impl Position {
    pub fn before(before: u64) -> Self {
        Self { before, open: VecDeque::new() }
    }
}

impl Filter {
    pub fn new(query: &Query) -> Self {
        let search = query.search.trim();
        let as_stored = serde_json::json!(search).to_string();
        // Some writers escape all that is not ASCII.
        let pattern = format!(r"{}|\\u", regex::escape(&as_stored[1..as_stored.len() - 1]));
        let event = match query.outcome {
            Some(TaskOutcome::Completed) => Some(ledger::TASK_COMPLETED),
            Some(TaskOutcome::Failed) => Some(ledger::TASK_FAILED),
            Some(TaskOutcome::Unfinished) | None => None,
        };
        Self {
            outcome: query.outcome,
            search: search.to_lowercase(),
            event: event.map(memmem::Finder::new),
            raw_search: (!search.is_empty())
                .then(|| RegexBuilder::new(&pattern).case_insensitive(true).build().ok())
                .flatten(),
            raw_conversation: None,
            beyond: Beyond::default(),
        }
    }

    pub fn with(self, beyond: Beyond) -> Self {
        let as_stored = beyond.conversation_id.as_ref().map(|id| serde_json::json!(id).to_string());
        Self { raw_conversation: as_stored.map(|id| memmem::Finder::new(&id).into_owned()), beyond, ..self }
    }

    fn may_match(&self, agent_id: &str, line: &[u8]) -> bool {
        let was_found = |found: &HashSet<String>| ledger::task_id_in(line).is_some_and(|id| found.contains(&id));
        [&self.event, &self.raw_conversation].into_iter().flatten().all(|words| words.find(line).is_some())
            && (self.raw_search.as_ref().is_none_or(|search| search.is_match(line))
                || self.beyond.found.get(agent_id).is_some_and(was_found))
    }

    fn is_too_old(&self, record: &ledger::Record) -> bool {
        let Some((days, zone)) = &self.beyond.days else { return false };
        ledger::time_of(record).is_some_and(|at| zone.to_datetime(at).date() < *days.start())
    }

    fn matches(&self, row: &Row) -> bool {
        let ids = [&row.task_run_id].into_iter().chain(&row.conversation_id).chain(&row.artifact_ids);
        let fields = ids.chain([&row.summary]).chain(&row.peer);
        let days = self.beyond.days.as_ref();
        self.outcome.is_none_or(|outcome| outcome == row.outcome)
            && days.is_none_or(|(days, zone)| row.at.is_some_and(|at| days.contains(&zone.to_datetime(at).date())))
            && self.beyond.conversation_id.as_ref().is_none_or(|id| row.conversation_id.as_ref() == Some(id))
            && (self.search.is_empty()
                || self.beyond.found.get(&row.agent_id).is_some_and(|found| found.contains(&row.task_run_id))
                || fields.map(|field| field.to_lowercase()).any(|field| field.contains(&self.search)))
    }
}

impl<'a> Scan<'a> {
    /// `None` means that the agent has no ledger.
    pub fn open(
        home: &Home,
        agent_id: &str,
        filter: &'a Filter,
        from: Option<Position>,
    ) -> Result<Option<Self>, Problem> {
        let path = home.ledger_file(agent_id);
        let Position { before, open } = from.unwrap_or(Position::before(u64::MAX));
        let lines = match Lines::before(&path, before) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            lines => lines.map_err(|error| disk::unreadable(&path, &error))?,
        };
        let mut scan = Self { agent_id: agent_id.into(), path, filter, lines, open, ahead: None };
        scan.advance()?;
        Ok(Some(scan))
    }

    pub fn agent_id(&self) -> &str {
        &self.agent_id
    }

    pub fn peek(&self) -> Option<&Row> {
        self.ahead.as_ref().map(|(row, _)| row)
    }

    pub fn position(&self) -> Position {
        self.ahead.as_ref().map(|(_, position)| position.clone()).unwrap_or_default()
    }

    /// Returns the row that [`Self::peek`] showed, and looks for the next.
    pub fn advance(&mut self) -> Result<Option<Row>, Problem> {
        let following = self.find_row().map_err(|error| disk::unreadable(&self.path, &error))?;
        Ok(std::mem::replace(&mut self.ahead, following).map(|(row, _)| row))
    }

    fn find_row(&mut self) -> io::Result<Option<(Row, Position)>> {
        let mut too_old = 0;
        while let Some(line) = self.lines.next().transpose()? {
            if line.end <= self.filter.beyond.after || too_old == ENOUGH_TOO_OLD {
                break;
            }
            let record = Some(&line.bytes).filter(|bytes| self.filter.may_match(&self.agent_id, bytes));
            let Some(record) = record.and_then(|bytes| ledger::parse(bytes, &self.agent_id)) else { continue };
            too_old = if self.filter.is_too_old(&record) { too_old + 1 } else { 0 };
            let (Some(id), Some(event)) = (json::string(&record, "task_run_id"), json::string(&record, "event")) else {
                continue;
            };
            let is_latest = TaskOutcome::of_event(&event) != TaskOutcome::Unfinished || !self.open.contains(&id);
            let row = is_latest.then(|| Row::read(&record, &self.agent_id, line.end)).flatten();
            let found = row
                .filter(|row| self.filter.matches(row))
                .map(|row| (row, Position { before: line.end, open: self.open.clone() }));

            self.open.retain(|open| *open != id);
            if event != ledger::TASK_PULLED && self.filter.event.is_none() {
                self.open.push_front(id);
                self.open.truncate(MOST_OPEN);
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// Several agents' rows as one list, newest first.
pub struct Merged<'a>(pub Vec<Scan<'a>>);

impl<'a> Merged<'a> {
    pub fn open(
        home: &Home,
        query: &Query,
        filter: &'a Filter,
        cursor: Option<&BTreeMap<String, Position>>,
    ) -> Result<Self, Problem> {
        let agent_ids: BTreeSet<&String> = query.agent_ids.iter().collect();
        let open = |id: &String| {
            Scan::open(home, id, filter, cursor.map(|cursor| cursor.get(id).cloned().unwrap_or_default()))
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
