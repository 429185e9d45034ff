//! The one answer to "may a task start now, and if not, why and until when?"

use std::time::Duration;

use a2a_executor::Mapping;
use jiff::{Timestamp, Zoned};

use super::breaker::{Breaker, Proof};
use super::caps::Tally;
use super::delivery_schedule::Backlog;
use super::health::{Health, Source};
use super::obstacle::{Obstacle, Reason};

/// A laptop with its lid closed wakes for less than this, and would take a task back to sleep with it.
const SETTLED_AWAKE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    Pull,
    /// A peer's task needs no platform, and may queue for a slot.
    Peer,
    /// The breaker's trial, which costs money and so waits until it could lead to work.
    Trial,
}

#[derive(Clone)]
pub struct Facts<'a> {
    pub now: Zoned,
    pub woke_at: Option<Timestamp>,
    pub is_stopping: bool,
    pub is_restarting: bool,
    /// The process is to stop once its tasks have finished.
    pub is_winding_down: bool,
    pub is_paused: bool,
    pub is_online: bool,
    pub is_executor_checked: bool,
    pub health: &'a Health,
    pub mapping: Option<&'a Mapping>,
    pub today: Tally,
    pub breaker: &'a Breaker,
    pub proof: Proof,
    /// Counts the results that the platform refuses.
    pub refusals: &'a Breaker,
    pub backlog: Option<Backlog>,
    /// A task has been claimed and has not begun.
    pub has_waiting_task: bool,
    pub has_held_task: bool,
    /// What is left of a `Retry-After` on pulls.
    pub pull_wait: Option<Duration>,
    pub has_free_slot: bool,
}

/// `None` is a yes. Of several obstacles it names the first, and the time at which the last is known to end.
pub fn decide(facts: &Facts, asker: Asker) -> Option<Obstacle> {
    let obstacles = obstacles(facts, asker);
    let until = obstacles.iter().filter_map(|obstacle| obstacle.until).max();
    obstacles.into_iter().next().map(|first| Obstacle { until: first.until.and(until), ..first })
}

/// The owner's own doing first, then faults from the root cause on, then what passes by itself.
pub fn obstacles(facts: &Facts, asker: Asker) -> Vec<Obstacle> {
    let (now, mut found) = (facts.now.timestamp(), Vec::new());
    let (is_pull, is_task) = (asker == Asker::Pull, asker != Asker::Trial);
    // A task that has been claimed must get its trial at any hour.
    let keeps_limits = is_task || !facts.has_waiting_task;
    let mut add = |applies: bool, obstacle: Option<Obstacle>| found.extend(obstacle.filter(|_| applies));
    let when = |is_so: bool, reason| is_so.then_some(Obstacle { reason, until: None });
    let until = |until: Option<Timestamp>, reason| until.map(|_| Obstacle { reason, until });
    let reported = |source| when(true, Reason::Reported(facts.health.get(source)?.clone()));

    add(true, when(facts.is_stopping, Reason::Stopping));
    add(keeps_limits, when(facts.is_restarting, Reason::Restarting));
    add(keeps_limits, when(facts.is_winding_down, Reason::Stopping));
    add(keeps_limits, when(facts.is_paused, Reason::Paused));
    add(is_pull, reported(Source::Connection));
    add(is_pull, reported(Source::Inactive));
    add(is_task, reported(Source::Executor));
    add(keeps_limits, reported(Source::Unstarted));
    add(true, executor_breaker(facts, asker));
    add(keeps_limits, daily_cap(facts));
    add(is_task, reported(Source::Disk));
    add(is_pull, reported(Source::Unread));
    add(is_pull, one_task_at_a_time(facts.refusals, Source::Refusals, false, now));
    add(is_pull, facts.backlog.clone().and_then(|backlog| when(true, Reason::Backlog(backlog))));
    add(keeps_limits, until(hours_begin(facts), Reason::OutsideHours));
    add(true, until(facts.woke_at.map(|at| at + SETTLED_AWAKE).filter(|settled| now < *settled), Reason::JustWoke));
    add(is_pull, when(!facts.is_online, Reason::Connecting));
    add(is_task, when(!facts.is_executor_checked, Reason::CheckingExecutor));
    add(is_task, when(facts.has_held_task, Reason::Holding));
    add(is_pull, until(facts.pull_wait.map(|wait| now + wait), Reason::RateLimited));
    add(is_pull, when(!facts.has_free_slot, Reason::Busy));
    found
}

fn executor_breaker(facts: &Facts, asker: Asker) -> Option<Obstacle> {
    let now = facts.now.timestamp();
    if facts.proof == Proof::Task {
        return one_task_at_a_time(facts.breaker, Source::Breaker, facts.has_waiting_task, now);
    }
    let stop = facts.breaker.stop().filter(|stop| asker != Asker::Trial || !stop.is_due(now))?;
    let until = (!stop.is_due(now) && !stop.is_proving).then_some(stop.until);
    Some(Obstacle { reason: Reason::Resting(Source::Breaker, stop.cause.clone()), until })
}

fn one_task_at_a_time(breaker: &Breaker, source: Source, has_one: bool, now: Timestamp) -> Option<Obstacle> {
    let stop = breaker.stop()?;
    if stop.is_proving || stop.is_due(now) {
        return (stop.is_proving || has_one).then_some(Obstacle { reason: Reason::Proving, until: None });
    }
    Some(Obstacle { reason: Reason::Resting(source, stop.cause.clone()), until: Some(stop.until) })
}

fn daily_cap(facts: &Facts) -> Option<Obstacle> {
    let problem = facts.today.cap_reached(facts.mapping?, facts.now.date())?;
    let midnight = facts.now.tomorrow().and_then(|tomorrow| tomorrow.start_of_day());
    Some(Obstacle { reason: Reason::DailyCap(problem), until: midnight.ok().map(|midnight| midnight.timestamp()) })
}

/// Hours that cannot be read fail the executor's check, and stop the work that way.
fn hours_begin(facts: &Facts) -> Option<Timestamp> {
    Some(facts.mapping?.working_hours().ok()??.next_start(&facts.now)?.timestamp())
}
