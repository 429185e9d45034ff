//! What the tasks of a list come to, in all and by day.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use a2a_base::{Home, Problem};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{ToSpan, Zoned};
use serde::Serialize;
use ts_rs::TS;

use super::Query;
use crate::actions::history::{self, Beyond, Row, TaskOutcome};

/// How many days are given for a period without a beginning, and for any.
const FEWEST_DAYS: i64 = 14;
const MOST_DAYS: i64 = 62;

#[derive(Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Totals {
    pub sums: Sums,
    /// Of the tasks that have ended, from 0 to 1.
    pub success_rate: Option<f64>,
    /// Oldest first, with no gaps. Of a long period, only its end.
    pub days: Vec<DayTotals>,
}

#[derive(Debug, Serialize, TS)]
#[non_exhaustive]
pub struct DayTotals {
    pub date: Date,
    pub sums: Sums,
}

/// An amount is `None` where no task has reported one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Sums {
    pub tasks: u32,
    pub completed: u32,
    pub failed: u32,
    pub duration_ms: Option<f64>,
    /// Read and written together.
    pub tokens: Option<f64>,
    pub cost_usd: Option<f64>,
    /// How many tasks have ended without reporting them.
    pub without_tokens: u32,
    pub without_cost: u32,
}

/// Keep one between calls: while the search stays the same, it reads only what each ledger has gained.
#[derive(Default)]
pub struct Tally {
    /// The search, the conversation and the time zone that `ledgers` is for.
    counted_for: Option<(String, Option<String>, TimeZone)>,
    ledgers: HashMap<PathBuf, Counted>,
}

#[derive(Default)]
struct Counted {
    up_to: u64,
    completed: BTreeMap<Option<Date>, Sums>,
    failed: BTreeMap<Option<Date>, Sums>,
    /// By task, since its end takes the place of this.
    unfinished: HashMap<String, Vec<Option<Date>>>,
}

impl Tally {
    /// Days are those of the time zone of `now`.
    pub fn totals(&mut self, home: &Home, query: &Query, now: &Zoned) -> Result<Totals, Problem> {
        let wanted = (query.history.search.trim().to_owned(), query.conversation_id.clone(), now.time_zone().clone());
        if self.counted_for.as_ref() != Some(&wanted) {
            *self = Self { counted_for: Some(wanted), ledgers: HashMap::new() };
        }
        let period = query.period.days(now.date());
        let is_within =
            |day: &Option<Date>| period.as_ref().is_none_or(|days| day.is_some_and(|day| days.contains(&day)));
        let mut by_day = BTreeMap::<Option<Date>, Sums>::new();
        for agent_id in query.history.agent_ids.iter().collect::<BTreeSet<_>>() {
            // One that fails half way is not put back.
            let ledger = home.ledger_file(agent_id);
            let counted = self.ledgers.remove(&ledger).unwrap_or_default();
            let counted = counted.caught_up(home, agent_id, query, now.time_zone())?;
            for (day, sums) in counted.with_outcome(query.history.outcome).filter(|(day, _)| is_within(day)) {
                by_day.entry(day).or_default().add(sums);
            }
            self.ledgers.insert(ledger, counted);
        }
        let mut sums = Sums::default();
        by_day.values().for_each(|day| sums.add(*day));
        let ended = sums.completed + sums.failed;
        let days = days_to_show(period, by_day.keys().find_map(|day| *day), now.date());
        Ok(Totals {
            sums,
            success_rate: (ended > 0).then(|| f64::from(sums.completed) / f64::from(ended)),
            days: days.map(|date| DayTotals { date, sums: by_day.remove(&Some(date)).unwrap_or_default() }).collect(),
        })
    }
}

impl Counted {
    fn caught_up(self, home: &Home, agent_id: &String, query: &Query, zone: &TimeZone) -> Result<Self, Problem> {
        // Before the search, so that each task up to here has its whole transcript by then.
        let end = history::end_of(home, agent_id);
        if end == self.up_to {
            return Ok(self);
        }
        let mut counted = if end < self.up_to { Self::default() } else { self };
        let beyond = Beyond {
            conversation_id: query.conversation_id.clone(),
            found: query.found_in_transcripts(home, std::slice::from_ref(agent_id)),
            after: std::mem::replace(&mut counted.up_to, end),
            ..Beyond::default()
        };
        let mut unfinished = HashMap::<_, Vec<_>>::new();
        history::visit_rows(home, (agent_id, end), &query.history.search, beyond, |row| {
            let day = row.at.map(|at| zone.to_datetime(at).date());
            counted.unfinished.remove(&row.task_run_id);
            match row.outcome {
                TaskOutcome::Completed => counted.completed.entry(day).or_default().add(Sums::of_ended(&row)),
                TaskOutcome::Failed => counted.failed.entry(day).or_default().add(Sums::of_ended(&row)),
                TaskOutcome::Unfinished => unfinished.entry(row.task_run_id).or_default().push(day),
            }
            ControlFlow::<()>::Continue(())
        })?;
        counted.unfinished.extend(unfinished);
        Ok(counted)
    }

    fn with_outcome(&self, wanted: Option<TaskOutcome>) -> impl Iterator<Item = (Option<Date>, Sums)> {
        let ended = [(TaskOutcome::Completed, &self.completed), (TaskOutcome::Failed, &self.failed)].into_iter();
        let ended = ended.flat_map(|(outcome, days)| days.iter().map(move |(day, sums)| (outcome, *day, *sums)));
        let one = Sums { tasks: 1, ..Sums::default() };
        let unfinished = self.unfinished.values().flatten().map(move |day| (TaskOutcome::Unfinished, *day, one));
        let chosen =
            ended.chain(unfinished).filter(move |(outcome, ..)| wanted.is_none_or(|wanted| wanted == *outcome));
        chosen.map(|(_, day, sums)| (day, sums))
    }
}

impl Sums {
    fn of_ended(row: &Row) -> Self {
        let tokens = plus(row.input_tokens, row.output_tokens);
        Self {
            tasks: 1,
            completed: (row.outcome == TaskOutcome::Completed).into(),
            failed: (row.outcome == TaskOutcome::Failed).into(),
            duration_ms: row.duration_ms,
            tokens,
            cost_usd: row.cost_usd,
            without_tokens: tokens.is_none().into(),
            without_cost: row.cost_usd.is_none().into(),
        }
    }

    fn add(&mut self, more: Self) {
        *self = Self {
            tasks: self.tasks + more.tasks,
            completed: self.completed + more.completed,
            failed: self.failed + more.failed,
            duration_ms: plus(self.duration_ms, more.duration_ms),
            tokens: plus(self.tokens, more.tokens),
            cost_usd: plus(self.cost_usd, more.cost_usd),
            without_tokens: self.without_tokens + more.without_tokens,
            without_cost: self.without_cost + more.without_cost,
        };
    }
}

fn plus(some: Option<f64>, more: Option<f64>) -> Option<f64> {
    some.into_iter().chain(more).reduce(|sum, next| sum + next)
}

fn days_to_show(
    period: Option<RangeInclusive<Date>>,
    earliest: Option<Date>,
    today: Date,
) -> impl Iterator<Item = Date> {
    let (from, to) = period.map_or((Date::MIN, Date::MAX), RangeInclusive::into_inner);
    let last = to.min(today.max(from));
    let back = |days: i64| last.saturating_sub((days - 1).days());
    let first = if from == Date::MIN { earliest.unwrap_or(last).min(back(FEWEST_DAYS)) } else { from };
    first.max(back(MOST_DAYS)).series(1.day()).take_while(move |day| *day <= last)
}
