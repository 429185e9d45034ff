//! How many tasks ended on each of the last 14 days.

use std::collections::{BTreeMap, HashMap};

use a2a_base::{Home, json};
use jiff::civil::Date;
use jiff::{ToSpan, Zoned};
use memchr::memmem;
use serde::Serialize;
use ts_rs::TS;

use super::TaskOutcome;
use crate::store::ledger::{self, Lines};

const DAYS: i64 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Day {
    pub date: Date,
    pub completed: u32,
    pub failed: u32,
}

/// Keep one between calls: it then reads only what each ledger has gained.
#[derive(Default)]
pub struct DayCounter(HashMap<std::path::PathBuf, Counted>);

#[derive(Default)]
struct Counted {
    up_to: u64,
    days: BTreeMap<Date, (u32, u32)>,
}

impl DayCounter {
    /// Oldest first, in the time zone of `now`. A ledger that cannot be read counts nothing.
    pub fn count(&mut self, home: &Home, agent_ids: &[String], now: &Zoned) -> Vec<Day> {
        let first = now.date().saturating_sub((DAYS - 1).days());
        let mut days: Vec<Day> =
            first.series(1.day()).take(DAYS as usize).map(|date| Day { date, completed: 0, failed: 0 }).collect();
        for agent_id in agent_ids.iter().collect::<std::collections::BTreeSet<_>>() {
            let counted = self.0.entry(home.ledger_file(agent_id)).or_default();
            counted.catch_up(home, agent_id, first, now);
            for day in &mut days {
                let (completed, failed) = counted.days.get(&day.date).copied().unwrap_or_default();
                (day.completed, day.failed) = (day.completed + completed, day.failed + failed);
            }
        }
        days
    }
}

impl Counted {
    fn catch_up(&mut self, home: &Home, agent_id: &str, first: Date, now: &Zoned) {
        let lines = Lines::before(&home.ledger_file(agent_id), u64::MAX);
        let end = lines.as_ref().map_or(0, Lines::start);
        if end < self.up_to {
            *self = Self::default();
        }
        let known = std::mem::replace(&mut self.up_to, end);
        let endings = [ledger::TASK_COMPLETED, ledger::TASK_FAILED].map(memmem::Finder::new);
        let lines = lines.into_iter().flatten().map_while(Result::ok);
        for line in lines.take_while(|line| line.end > known) {
            let record = Some(&line.bytes).filter(|bytes| endings.iter().any(|ending| ending.find(bytes).is_some()));
            let Some(record) = record.and_then(|bytes| ledger::parse(bytes, agent_id)) else { continue };
            let Some(date) = ledger::time_of(&record).map(|time| now.time_zone().to_datetime(time).date()) else {
                continue;
            };
            if date < first {
                break;
            }
            let (completed, failed) = self.days.entry(date).or_default();
            match TaskOutcome::of_event(&json::string(&record, "event").unwrap_or_default()) {
                TaskOutcome::Completed => *completed += 1,
                TaskOutcome::Failed => *failed += 1,
                TaskOutcome::Unfinished => {}
            }
        }
        self.days.retain(|date, _| *date >= first);
    }
}
