//! Watches one run of an executor: stores its checkpoints, passes on its steps, and ends it if it hangs or panics.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::time::Duration;

use a2a_base::{Text, text};
use futures_util::FutureExt;
use tokio::time::{Instant, sleep_until};

use crate::contract::{Activity, Checkpoint, Executor, Failure, Job, Observer, Outcome, Run};
use crate::driver::end_leftovers;

/// Silence is counted in ticks rather than read off a clock, so a night's sleep counts as one.
const TICK: Duration = Duration::from_secs(5);
/// A little more than executors are promised.
const TIME_TO_STOP: Duration = Duration::from_secs(13);
const NOTABLE_SILENCE: Duration = Duration::from_secs(3600);

/// How long an executor may stay silent.
#[derive(Clone, Copy)]
pub struct Limits {
    pub idle: Duration,
    pub in_tool: Duration,
    /// For one that cannot report while it works.
    pub silent_by_design: Duration,
}

pub trait Watcher: Send {
    /// Read at every tick, so that raising a limit saves a running task.
    fn limits(&self) -> Limits;
    fn store(&mut self, checkpoint: &Checkpoint) -> impl Future<Output = ()> + Send;
    fn show(&mut self, step: &Text);
    fn silent_for_an_hour(&mut self) {}
}

/// `stop` resolves, with the reason, if the run is to end early. An answer that arrives all the same is kept.
pub async fn supervise(
    executor: &dyn Executor,
    job: &Job,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> (Outcome, Checkpoint) {
    let (run, observer) = Run::new();
    let mut watch = Watch { observer, watcher, checkpoint: Checkpoint::default(), step: None };
    let outcome = {
        let running = pin!(AssertUnwindSafe(executor.run(job, &run)).catch_unwind().map(Result::ok));
        watch.follow(running, stop).await
    };
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(reason) => {
            end_leftovers(&watch.checkpoint).await;
            Outcome::failed(reason)
        }
    };
    (outcome, watch.checkpoint)
}

struct Watch<'a, W> {
    observer: Observer,
    watcher: &'a mut W,
    checkpoint: Checkpoint,
    step: Option<Text>,
}

impl<W: Watcher> Watch<'_, W> {
    /// An error means that the executor did not get to clean up after itself.
    async fn follow(
        &mut self,
        mut running: impl Future<Output = Option<Outcome>> + Unpin,
        stop: impl Future<Output = Text>,
    ) -> Result<Outcome, Text> {
        let mut stop = pin!(stop);
        let mut stopping: Option<Text> = None;
        let (mut silence, mut tick) = (Duration::ZERO, self.tick());
        let mut due = Instant::now() + tick;
        loop {
            let reason = tokio::select! {
                outcome = &mut running => return conclude(outcome, stopping),
                Some((checkpoint, _stored)) = self.observer.checkpoints.recv() => {
                    self.watcher.store(&checkpoint).await;
                    self.checkpoint = checkpoint;
                    continue;
                }
                Ok(()) = self.observer.activity.changed(), if stopping.is_none() => {
                    self.show_step();
                    (silence, due) = (Duration::ZERO, Instant::now() + tick);
                    continue;
                }
                reason = &mut stop, if stopping.is_none() => reason,
                () = sleep_until(due) => {
                    if let Some(reason) = stopping {
                        return Err(reason);
                    }
                    if silence < NOTABLE_SILENCE && silence + tick >= NOTABLE_SILENCE {
                        self.watcher.silent_for_an_hour();
                    }
                    silence += tick;
                    tick = self.tick();
                    due = Instant::now() + tick;
                    let Some(reason) = overdue(&self.observer.activity.borrow(), silence, &self.watcher.limits()) else { continue };
                    reason
                }
            };
            self.observer.stop.cancel();
            (stopping, due) = (Some(reason), Instant::now() + TIME_TO_STOP);
        }
    }

    fn show_step(&mut self) {
        let activity = self.observer.activity.borrow_and_update();
        if activity.step != self.step {
            self.step.clone_from(&activity.step);
            self.step.iter().for_each(|step| self.watcher.show(step));
        }
    }

    fn tick(&self) -> Duration {
        let Limits { idle, in_tool, silent_by_design } = self.watcher.limits();
        [idle, in_tool, silent_by_design].into_iter().fold(TICK, Duration::min)
    }
}

fn conclude(outcome: Option<Outcome>, stopping: Option<Text>) -> Result<Outcome, Text> {
    match (outcome, stopping) {
        (None, _) => Err(panicked()),
        (Some(Outcome::Failed(failure)), Some(reason)) => {
            Ok(Outcome::Failed(Failure { reason, blocks_executor: None, ..failure }))
        }
        (Some(outcome), _) => Ok(outcome),
    }
}

fn overdue(activity: &Activity, silence: Duration, limits: &Limits) -> Option<Text> {
    let (limit, setting) = match activity {
        Activity { silent_by_design: true, .. } => (limits.silent_by_design, "silent_timeout_seconds"),
        Activity { in_tool: true, .. } => (limits.in_tool, "tool_timeout_seconds"),
        _ => (limits.idle, "idle_timeout_seconds"),
    };
    (silence >= limit).then(|| text!("task_went_silent", limit = limit, setting = setting))
}

/// Why a task fails that met a bug of ours.
pub fn panicked() -> Text {
    text!("task_panicked")
}

#[cfg(test)]
mod tests {
    use async_trait::async_trait;
    use tokio::time::sleep;

    use super::*;
    use crate::contract::{Answer, Source};
    use a2a_base::Problem;

    const MINUTE: Duration = Duration::from_secs(60);

    /// Prepares, then gives `signs` of life `gap` apart, then answers.
    struct Scripted {
        prepare: fn(&Run),
        signs: u32,
        gap: Duration,
        heeds_stop: bool,
    }

    const HANGS: Scripted =
        Scripted { prepare: |_| {}, signs: 1, gap: Duration::from_secs(1_000_000), heeds_stop: true };

    #[async_trait]
    impl Executor for Scripted {
        async fn check(&self) -> Result<(), Problem> {
            Ok(())
        }

        async fn run(&self, _: &Job, run: &Run) -> Outcome {
            (self.prepare)(run);
            for _ in 0..self.signs {
                tokio::select! {
                    () = sleep(self.gap) => run.alive(),
                    () = run.stop_requested(), if self.heeds_stop => return Outcome::failed(Text::default()),
                }
            }
            Outcome::Answered(Answer::default())
        }
    }

    #[derive(Default)]
    struct Notices(u32);

    impl Watcher for Notices {
        fn limits(&self) -> Limits {
            Limits { idle: 30 * MINUTE, in_tool: 120 * MINUTE, silent_by_design: 360 * MINUTE }
        }

        async fn store(&mut self, _: &Checkpoint) {}

        fn show(&mut self, _: &Text) {}

        fn silent_for_an_hour(&mut self) {
            self.0 += 1;
        }
    }

    /// The failure's reason, the seconds that passed on the paused clock, and the notices of silence.
    async fn watch(executor: Scripted, stop: impl Future<Output = Text>) -> (Option<String>, u64, u32) {
        let source = Source { name: String::new(), origin: String::new() };
        let job = Job { task: Default::default(), source, conversation: None };
        let (began, mut notices) = (Instant::now(), Notices::default());
        let reason = match supervise(&executor, &job, &mut notices, stop).await.0 {
            Outcome::Failed(failure) => Some(failure.reason.to_string()),
            _ => None,
        };
        (reason, began.elapsed().as_secs(), notices.0)
    }

    #[tokio::test(start_paused = true)]
    async fn a_task_that_shows_signs_of_life_has_no_time_limit() {
        let executor = Scripted { signs: 50, gap: 29 * MINUTE, ..HANGS };
        assert_eq!(watch(executor, std::future::pending()).await, (None, 50 * 29 * 60, 0));
    }

    #[tokio::test(start_paused = true)]
    async fn each_kind_of_silence_has_its_own_limit_and_names_its_setting() {
        for (executor, minutes, setting, notices) in [
            (HANGS, 30, "idle_timeout_seconds", 0),
            (Scripted { prepare: |run| run.set_in_tool(true), ..HANGS }, 120, "tool_timeout_seconds", 1),
            (Scripted { prepare: Run::set_silent_by_design, ..HANGS }, 360, "silent_timeout_seconds", 1),
        ] {
            let (reason, seconds, noticed) = watch(executor, std::future::pending()).await;
            assert!(reason.unwrap().contains(setting));
            assert_eq!((seconds, noticed), (minutes * 60, notices));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_nights_sleep_is_not_silence() {
        let watching = tokio::spawn(watch(Scripted { gap: 490 * MINUTE, ..HANGS }, std::future::pending()));
        sleep(MINUTE).await;
        tokio::time::advance(480 * MINUTE).await;
        assert_eq!(watching.await.unwrap().0, None);
    }

    #[tokio::test(start_paused = true)]
    async fn an_executor_that_ignores_the_stop_is_given_up_on() {
        let stop = async { Text::verbatim("cancelled") };
        assert_eq!(watch(Scripted { heeds_stop: false, ..HANGS }, stop).await, (Some("cancelled".into()), 13, 0));
    }

    #[tokio::test(start_paused = true)]
    async fn an_answer_that_beats_the_stop_is_kept() {
        let executor = Scripted { gap: Duration::from_secs(2), heeds_stop: false, ..HANGS };
        assert_eq!(watch(executor, async { Text::verbatim("cancelled") }).await.0, None);
    }

    #[tokio::test(start_paused = true)]
    async fn a_panic_is_that_tasks_failure() {
        let (reason, ..) = watch(Scripted { prepare: |_| panic!("planted"), ..HANGS }, std::future::pending()).await;
        assert_eq!(reason, Some(panicked().to_string()));
    }
}
