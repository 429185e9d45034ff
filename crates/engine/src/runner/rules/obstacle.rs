//! What can stand in a task's way, and how that is put to the owner and to a peer.

use a2a_base::{Problem, Text, problem, text};
use jiff::{Timestamp, Zoned};

use super::delivery_schedule::Backlog;
use super::health::Source;
use crate::control::outlook::clock_time;
use crate::control::snapshot::{Admission, PullState};

#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub reason: Reason,
    /// When it ends by itself, if that is known.
    pub until: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Stopping,
    Restarting,
    Paused,
    /// One that a loop has reported.
    Reported(Problem),
    /// A breaker's rest, or its trial.
    Resting(Source, Problem),
    /// The one task that a breaker has let through.
    Proving,
    DailyCap(Problem),
    Backlog(Backlog),
    OutsideHours,
    JustWoke,
    Connecting,
    CheckingExecutor,
    /// A task that could not start is being tried again.
    Holding,
    RateLimited,
    Busy,
}

impl Obstacle {
    /// The problem that it is, unless it is a calm one or has been reported already.
    pub fn own_problem(&self, now: &Zoned) -> Option<(Source, Problem)> {
        match &self.reason {
            Reason::Resting(source, cause) => {
                let next = match self.until {
                    Some(until) => text!("resting_until", next = cause.next, time = clock_time(until, now)),
                    None => text!("resting_for_trial", next = cause.next),
                };
                Some((*source, Problem { next, ..cause.clone() }))
            }
            Reason::DailyCap(problem) => Some((Source::DailyCap, problem.clone())),
            Reason::Backlog(Backlog { results, bytes, error: Some(error) }) => {
                let problem =
                    problem!(Platform, "delivery_backlog", count = results, size = bytes >> 20, cause = error);
                Some((Source::Backlog, problem.with_command("a2a-runtime cancel TASK")))
            }
            _ => None,
        }
    }

    pub fn to_admission(&self, now: &Zoned) -> Admission {
        let time = || self.until.map(|until| clock_time(until, now)).unwrap_or_default();
        let (reason, message) = match &self.reason {
            Reason::Reported(problem) | Reason::Resting(_, problem) | Reason::DailyCap(problem) => {
                (&*problem.code, problem.cause.clone())
            }
            Reason::Stopping => ("stopping", text!("admission_stopping")),
            Reason::Restarting => ("restarting", text!("admission_restarting")),
            Reason::Paused => ("paused", problem!(Process, "paused").cause),
            Reason::Proving => ("proving", text!("admission_proving")),
            Reason::Backlog(backlog) => ("delivery_backlog", text!("admission_backlog", count = backlog.results)),
            Reason::OutsideHours => ("outside_hours", text!("admission_outside_hours", time = time())),
            Reason::JustWoke => ("just_woke", text!("admission_just_woke")),
            Reason::Connecting => ("connecting", text!("admission_connecting")),
            Reason::CheckingExecutor => ("checking_executor", text!("admission_checking_executor")),
            Reason::Holding => ("holding", text!("admission_holding")),
            Reason::RateLimited => ("rate_limited", text!("admission_rate_limited", time = time())),
            Reason::Busy => ("busy", text!("admission_busy")),
        };
        Admission::closed(reason, message, self.until)
    }

    pub fn pull_state(&self) -> PullState {
        match &self.reason {
            Reason::Paused | Reason::OutsideHours | Reason::JustWoke => PullState::Paused,
            Reason::Stopping | Reason::Connecting | Reason::CheckingExecutor => PullState::Inactive,
            Reason::Busy | Reason::Restarting | Reason::Proving | Reason::Holding => PullState::Busy,
            Reason::Backlog(Backlog { error: None, .. }) => PullState::Busy,
            Reason::RateLimited => PullState::Failing,
            Reason::Reported(_) | Reason::Resting(..) | Reason::DailyCap(_) | Reason::Backlog(_) => PullState::Blocked,
        }
    }

    /// A stranger is told that the agent cannot work and for how long, and only its owner why.
    pub fn told_to_peer(&self, now: Timestamp) -> Text {
        let told = match self.reason {
            Reason::Stopping => text!("peer_told_stopping"),
            Reason::Restarting => text!("peer_told_restarting"),
            Reason::Paused => text!("peer_told_paused"),
            Reason::DailyCap(_) => text!("peer_told_capped"),
            Reason::OutsideHours => text!("peer_told_outside_hours"),
            _ => text!("peer_told_not_ready"),
        };
        let Some(wait) = self.until.map(|until| until.duration_since(now).unsigned_abs()) else { return told };
        text!("peer_told_when", told = told, wait = wait)
    }
}
