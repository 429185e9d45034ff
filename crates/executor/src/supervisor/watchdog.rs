//! Reads a run's events, passes them on, and ends the run if it is told to, hangs or reaches a cap.

use std::pin::pin;
use std::time::Duration;

use a2a_base::{Text, text};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep_until};

use super::events::RunEvents;
use super::limits::Limits;
use super::told::told;
use crate::contract::{Activity, Cause, CauseKind, Checkpoint, Executor, Failure, Job, Outcome, RunEvent, Usage};
use crate::driver::end_leftovers;

/// Silence is counted in ticks rather than read off a clock, so a night's sleep counts as one.
const TICK: Duration = Duration::from_secs(5);
/// A little more than executors are promised.
pub(super) const TIME_TO_STOP: Duration = Duration::from_secs(13);
/// How long a task may go on once the runtime has been asked to quit.
pub const TIME_TO_FINISH: Duration = Duration::from_secs(10);
const LONG_SILENCE: Duration = Duration::from_secs(3600);

pub trait Watcher: Send {
    /// Read again and again, so that raising a limit saves a running task.
    fn limits(&self) -> Limits;

    /// Whether there is no time for an agent program to clean up once it has been told to stop.
    fn is_in_a_hurry(&self) -> bool {
        false
    }

    /// Gets every event but the last, which [`supervise`] returns.
    fn observe(&mut self, event: &RunEvent) -> impl Future<Output = ()> + Send;
}

/// What a run's events add up to.
#[derive(Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    pub outcome: Outcome,
    /// Of a failure, where it is known.
    pub cause: Option<Cause>,
    /// What the requester hears of a failure whose own reason is for the owner alone.
    pub told: Option<Text>,
    pub checkpoint: Checkpoint,
    pub at: Timestamp,
}

impl Ending {
    pub fn of(outcome: Outcome) -> Self {
        Self { outcome, cause: None, told: None, checkpoint: Checkpoint::default(), at: Timestamp::now() }
    }
}

#[derive(Default)]
struct Seen {
    activity: Activity,
    usage: Usage,
    http_status: Option<u16>,
    cause: Option<Cause>,
    checkpoint: Checkpoint,
    open_questions: usize,
    /// Why the run has been told to stop.
    stopping: Option<(Text, CauseKind)>,
}

/// `stop` resolves, with the reason, if the run is to end early. An answer that arrives all the same is kept.
pub async fn supervise(
    executor: &dyn Executor,
    job: &Job,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> Ending {
    supervise_events(RunEvents::of(executor, job, None), watcher, stop).await
}

pub(super) async fn supervise_events(
    mut events: RunEvents<'_>,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> Ending {
    let mut seen = Seen::default();
    let outcome = follow(&mut events, &mut seen, watcher, stop).await;
    let has_cleaned_up = outcome.is_some() && !events.has_panicked;
    drop(events);
    if !has_cleaned_up {
        end_leftovers(&seen.checkpoint).await;
    }
    seen.end_with(outcome.unwrap_or_else(|| Outcome::failed(Text::default())))
}

/// `None` means that the executor did not heed the stop.
async fn follow(
    events: &mut RunEvents<'_>,
    seen: &mut Seen,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> Option<Outcome> {
    let mut stop = pin!(stop);
    let (mut silence, mut tick) = (Duration::ZERO, TICK.min(watcher.limits().shortest_silence()));
    let mut due = Instant::now() + tick;
    loop {
        let stopping = tokio::select! {
            event = events.next() => {
                if let RunEvent::Ended(outcome) = event {
                    return Some(outcome);
                }
                if seen.is_news(&event) {
                    watcher.observe(&event).await;
                }
                if let Some(step) = seen.step_after(&event) {
                    watcher.observe(&RunEvent::Step(step)).await;
                }
                if seen.stopping.is_none() && !matches!(event, RunEvent::Checkpoint(_)) {
                    (silence, due) = (Duration::ZERO, Instant::now() + tick);
                }
                let spent = if let RunEvent::Usage(usage) = &event { watcher.limits().spent(usage) } else { None };
                seen.note(event);
                spent.map(|reason| (reason, CauseKind::Cap))
            }
            reason = &mut stop, if seen.stopping.is_none() => Some((reason, CauseKind::Stopped)),
            () = sleep_until(due) => {
                if seen.stopping.is_some() {
                    return None;
                }
                if seen.open_questions > 0 {
                    due = Instant::now() + tick;
                    continue;
                }
                if silence < LONG_SILENCE && silence + tick >= LONG_SILENCE {
                    watcher.observe(&RunEvent::LongSilence).await;
                }
                let limits = watcher.limits();
                (silence, tick) = (silence + tick, TICK.min(limits.shortest_silence()));
                due = Instant::now() + tick;
                limits.overdue(&seen.activity, silence).map(|reason| (reason, CauseKind::Silent))
            }
        };
        if stopping.is_some() && seen.stopping.is_none() {
            events.stop();
            (seen.stopping, due) = (stopping, Instant::now() + TIME_TO_STOP);
        }
    }
}

impl Seen {
    fn is_news(&self, event: &RunEvent) -> bool {
        match event {
            RunEvent::Step(step) => {
                self.stopping.is_none() && self.open_questions == 0 && self.activity.step.as_ref() != Some(step)
            }
            _ => true,
        }
    }

    /// While a question is open, progress says that and nothing else.
    fn step_after(&self, event: &RunEvent) -> Option<Text> {
        match (event, self.open_questions) {
            _ if self.stopping.is_some() => None,
            (RunEvent::Asked(_), 0) => Some(text!("step_asking")),
            (RunEvent::Settled { .. }, 1) => Some(self.activity.step.clone().unwrap_or_else(|| text!("step_answered"))),
            _ => None,
        }
    }

    fn note(&mut self, event: RunEvent) {
        match event {
            RunEvent::Usage(usage) => self.usage = usage,
            RunEvent::HttpStatus(status) => self.http_status = Some(status),
            RunEvent::Cause(cause) => self.cause = Some(cause),
            RunEvent::Checkpoint(checkpoint) => self.checkpoint = checkpoint,
            RunEvent::Asked(_) => self.open_questions += 1,
            RunEvent::Settled { .. } => self.open_questions = self.open_questions.saturating_sub(1),
            event => self.activity.follow(&event),
        }
    }

    fn end_with(self, mut outcome: Outcome) -> Ending {
        if let Outcome::Failed(Failure { usage, .. }) = &mut outcome
            && *usage == Usage::default()
        {
            *usage = self.usage;
        }
        let (outcome, cause) = match (outcome, self.stopping) {
            (Outcome::Failed(failure), Some((reason, kind))) => {
                (Outcome::Failed(Failure { reason, blocks_executor: None, ..failure }), Some(kind.into()))
            }
            (failed @ Outcome::Failed(_), None) => (failed, self.cause),
            (other, _) => (other, None),
        };
        let told = if matches!(outcome, Outcome::Answered(_)) {
            None
        } else {
            told(cause, self.http_status, Timestamp::now())
        };
        Ending { cause, told, checkpoint: self.checkpoint, ..Ending::of(outcome) }
    }
}
