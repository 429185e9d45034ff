//! Follows a running task's events: stores its checkpoints, shows its steps, and stops it when told to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use a2a_base::{Text, text};
use a2a_executor::supervisor::{Ending, Limits, Watcher, supervise};
use a2a_executor::{Checkpoint, Executor, Job, RunEvent};
use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::hold::{end_hold, is_held};
use super::rules::health::Source;
use super::state::Phase;
use super::{Event, Runner, awake, progress};
use crate::store::journal::{Entry, Stage};
use crate::store::report::redactor_for;

/// A quick task does not keep the machine awake.
const WORTH_STAYING_AWAKE: Duration = Duration::from_secs(2);
/// A held task that has run this long is no longer shown with its obstacle. Nothing is claimed until that is sure.
const PROBABLY_STARTED: Duration = Duration::from_secs(30);

/// `None` means that the runtime stops and has left the run going elsewhere.
pub async fn supervise_run(
    runner: &Arc<Runner>,
    entry: &mut Entry,
    executor: &dyn Executor,
    job: &Job,
    cancel: &CancellationToken,
) -> Option<Ending> {
    runner.change_task(&entry.task.id, |task| (task.phase, task.started_at) = (Phase::Running, Some(Timestamp::now())));

    let (steps, latest_step) = watch::channel(None);
    let stop = async {
        let once_started = async {
            sleep(WORTH_STAYING_AWAKE).await;
            let _awake = runner.settings().keep_awake.then(awake::hold);
            sleep(PROBABLY_STARTED).await;
            if is_held(runner, &job.task.id)
                && !runner.state.borrow().health.shows(Source::Unstarted, "executor_stalled")
            {
                runner.report(Source::Unstarted, None);
            }
            std::future::pending().await
        };
        tokio::select! {
            () = cancel.cancelled() => text!("task_cancelled"),
            () = runner.stop.tasks.cancelled() => text!("task_shut_down"),
            () = progress::report(runner, &job.task.id, latest_step) => text!("task_closed_by_platform"),
            never = once_started => never,
        }
    };
    let is_resumable = &AtomicBool::new(matches!(&entry.stage, Stage::Started(at) if !at.remote.is_empty()));
    let leave = async {
        runner.stop.tasks.cancelled().await;
        is_resumable.load(Ordering::Relaxed) && job.task.caller.is_none() && !cancel.is_cancelled()
    };
    let mut watching = Watching { runner, entry, steps, is_resumable };
    tokio::select! {
        biased;
        true = leave => None,
        ending = supervise(executor, job, &mut watching, stop) => Some(ending),
    }
}

struct Watching<'a> {
    runner: &'a Runner,
    entry: &'a mut Entry,
    steps: watch::Sender<Option<Text>>,
    is_resumable: &'a AtomicBool,
}

impl Watcher for Watching<'_> {
    fn limits(&self) -> Limits {
        self.runner.limits()
    }

    async fn observe(&mut self, event: &RunEvent) {
        match event {
            RunEvent::Started => end_hold(self.runner, &self.entry.task.id),
            RunEvent::Checkpoint(checkpoint) => self.store(checkpoint).await,
            RunEvent::Step(step) => self.show(step),
            RunEvent::LongSilence => {
                self.runner.process.announce(Event::TaskSilent(self.runner.task_ref(&self.entry.task)))
            }
            _ => {}
        }
    }
}

impl Watching<'_> {
    async fn store(&mut self, checkpoint: &Checkpoint) {
        self.entry.stage = Stage::Started(checkpoint.clone());
        let is_saved = self.runner.save(self.entry).await;
        self.is_resumable.store(is_saved && !checkpoint.remote.is_empty(), Ordering::Relaxed);
    }

    fn show(&mut self, step: &Text) {
        let Stage::Started(checkpoint) = &self.entry.stage else { return };
        let redactor = redactor_for(checkpoint.workspace.as_deref());
        let step = step.map(|words| redactor.redact(words).shortened(300).into_string());
        self.runner.change_task(&self.entry.task.id, |task| task.progress = Some(step.clone()));
        self.steps.send_replace(Some(step));
    }
}
