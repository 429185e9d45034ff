//! Stops the taking of tasks when they fail one after another, whatever the words, until the fault is shown to be over.

use std::time::Duration;

use a2a_base::Problem;
use jiff::Timestamp;

pub const FAILURES_TO_STOP: u32 = 3;
const LONGEST_REST: Duration = Duration::from_secs(30 * 60);
/// A weekly limit is the longest that providers have. A wrong date must not park the agent for good.
const LONGEST_LIMIT: Duration = Duration::from_secs(8 * 86_400);

#[derive(Clone, Debug, Default)]
pub struct Breaker {
    failures: u32,
    /// Doubles the next rest.
    rests: u32,
    /// Since a task last worked. A fault that trials miss must not get three tasks a second.
    trials_passed: u32,
    /// Tells the tasks that began before a stop from those after it.
    stops: u32,
    stop: Option<Stop>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub cause: Problem,
    pub until: Timestamp,
    since: Timestamp,
    /// The trial, or the one task, is under way.
    pub is_proving: bool,
}

#[derive(Clone, Copy)]
pub struct Policy {
    pub proof: Proof,
    pub first_rest: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// A turn of our own.
    Trial,
    /// One requester's task, where we can send nothing of our own.
    Task,
}

/// Lets a task or a trial begin. Each must be handed back to [`Breaker::settle`].
#[derive(Clone, Copy, Debug)]
pub struct Permit(u32);

#[derive(Clone, Debug)]
pub enum Verdict {
    Worked,
    /// A refusal, a cancel or a cap, which say nothing of the next task.
    Neutral,
    Failed(Fault),
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Problem,
    pub is_sure_to_recur: bool,
    pub lifts_at: Option<Timestamp>,
}

impl Breaker {
    /// One that an earlier process left stopped. Its proof is due at once.
    pub fn stopped_by(cause: Problem, now: Timestamp) -> Self {
        Self { rests: 1, stop: Some(Stop { cause, until: now, since: now, is_proving: false }), ..Self::default() }
    }

    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    /// Gives the one permit of a stop whose rest is over.
    pub fn begin_proof(&mut self, now: Timestamp) -> Option<Permit> {
        self.stop.as_mut().filter(|stop| stop.is_due(now))?.is_proving = true;
        self.stops += 1;
        Some(Permit(self.stops))
    }

    /// For a requester's task.
    pub fn permit(&mut self, proof: Proof, now: Timestamp) -> Option<Permit> {
        match (&self.stop, proof) {
            (None, _) => Some(Permit(self.stops)),
            (Some(_), Proof::Task) => self.begin_proof(now),
            (Some(_), Proof::Trial) => None,
        }
    }

    pub fn settle(&mut self, permit: Permit, verdict: Verdict, policy: Policy, now: Timestamp) {
        // It was under way when the stop came, and met the same fault if any.
        if permit.0 != self.stops {
            if let (Verdict::Failed(Fault { lifts_at: Some(lifts_at), cause, .. }), Some(stop)) =
                (verdict, &mut self.stop)
                && bounded(lifts_at, now) > stop.until
            {
                (stop.cause, stop.until) = (cause, bounded(lifts_at, now));
            }
            return;
        }
        match verdict {
            Verdict::Worked if self.stop.is_some() && policy.proof == Proof::Trial => {
                self.trials_passed += 1;
                (self.stop, self.rests) = (None, self.trials_passed);
            }
            Verdict::Worked => *self = Self { stops: self.stops, ..Self::default() },
            Verdict::Neutral => self.stop.iter_mut().for_each(|stop| stop.is_proving = false),
            Verdict::Failed(fault) => {
                self.failures += 1;
                if fault.is_sure_to_recur || self.failures >= FAILURES_TO_STOP || self.stop.is_some() {
                    self.trip(fault, policy, now);
                }
            }
        }
    }

    pub fn trip(&mut self, fault: Fault, policy: Policy, now: Timestamp) {
        let doublings = if policy.proof == Proof::Trial { self.rests.checked_sub(1) } else { Some(self.rests) };
        let rest = doublings.map(|doublings| policy.first_rest.saturating_mul(2u32.saturating_pow(doublings)));
        let rested = now + rest.unwrap_or_default().min(LONGEST_REST.max(policy.first_rest));
        let until = fault.lifts_at.map_or(rested, |lifts_at| bounded(lifts_at, now).max(rested));
        self.stop = Some(Stop { cause: fault.cause, until, since: now, is_proving: false });
        (self.failures, self.rests, self.stops) = (0, self.rests.saturating_add(1), self.stops + 1);
    }

    /// The owner has done something about the fault, so the proof need not wait.
    pub fn end_rest(&mut self, now: Timestamp) {
        self.stop.iter_mut().for_each(|stop| (stop.since, stop.until) = (now, now));
        self.rests = self.rests.min(1);
    }
}

impl Stop {
    /// A clock that was set back ends a rest, which could otherwise last as long as the jump.
    pub fn is_due(&self, now: Timestamp) -> bool {
        !self.is_proving && !(self.since..self.until).contains(&now)
    }
}

fn bounded(lifts_at: Timestamp, now: Timestamp) -> Timestamp {
    lifts_at.min(now + LONGEST_LIMIT)
}
