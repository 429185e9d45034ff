//! Runs one task on the executor, once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use a2a_base::{Problem, Text, problem, text};
use a2a_executor::supervisor::{Limits, Watcher, supervise};
use a2a_executor::{Checkpoint, Executor, Job, Outcome, RunEvent};
use futures_util::FutureExt;
use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::health::Source;
use super::slots::Ticket;
use super::{Event, Runner, awake, progress, readiness};
use crate::store::journal::{Entry, Stage};
use crate::store::ledger;
use crate::store::report::redactor_for;

/// An executor that cannot start says so well within this time.
const SURELY_STARTED: Duration = Duration::from_secs(2);

/// Gives the outcome and how long the run took. `None` means that the runtime stops, and the journal carries
/// the task to the next start: it has not begun, or it goes on elsewhere.
pub async fn run(runner: &Arc<Runner>, entry: &mut Entry, ticket: &Ticket) -> Option<(Outcome, Option<Duration>)> {
    let cancel = runner.state.borrow().tasks.get(&entry.task.id)?.cancel.clone();
    if entry.stage != Stage::Received {
        return resume(runner, entry, &cancel).await;
    }
    let its_turn = async || {
        ticket.turn().await;
        readiness::rested(runner).await;
    };
    // One that starts at once is synced as started.
    if its_turn().now_or_never().is_none() {
        runner.save(entry).await;
    }
    let mut sleeper = runner.sleeper();
    let mut held_since: Option<Instant> = None;
    loop {
        let turn = async {
            its_turn().await;
            if held_since.is_some() {
                sleeper.sleep(runner.settings().pull_idle_seconds.get()).await;
            }
        };
        tokio::select! {
            biased;
            () = cancel.cancelled() => {
                // With this task goes the only thing that could have cleared its obstacle.
                if held_since.is_some() {
                    runner.report(Source::Unstarted, None);
                }
                return Some((Outcome::failed(text!("task_cancelled")), None));
            }
            () = runner.stop.pulling.cancelled() => {
                // Only the journal can carry it to the next start, and not a peer's task.
                let is_carried = entry.task.caller.is_none() && runner.save(entry).await;
                return (!is_carried).then(|| (Outcome::failed(text!("task_shut_down")), None));
            }
            () = turn => {}
        }

        let began = Instant::now();
        let obstacle = match attempt(runner, entry, &cancel, held_since.is_none()).await? {
            Outcome::NotStarted(obstacle) => obstacle,
            outcome => {
                learn_from(runner, &outcome);
                return Some((outcome, Some(began.elapsed())));
            }
        };
        entry.stage = Stage::Received;
        runner.save(entry).await;
        runner.change_task(&entry.task.id, |task| task.started_at = None);
        if let Some(outcome) = hold(runner, obstacle, *held_since.get_or_insert(began)) {
            return Some((outcome, None));
        }
    }
}

/// The executor that can take up a run which an earlier process left at `stage`.
pub fn resumer(runner: &Runner, stage: &Stage) -> Option<Arc<dyn Executor>> {
    let Stage::Started(checkpoint) = stage else { return None };
    runner.executor().ok()?.resuming(checkpoint)
}

/// Cancels whatever an abandoned run has left going elsewhere.
pub async fn call_off(runner: &Runner, entry: &Entry) {
    if let (Some(executor), Ok(job)) = (resumer(runner, &entry.stage), job(runner, entry)) {
        let (run, a2a_executor::Observer { stop, checkpoints, .. }) = a2a_executor::Run::new();
        drop(checkpoints);
        stop.cancel();
        executor.run(&job, &run).await;
    }
}

/// The work is under way elsewhere, so it waits for no slot.
async fn resume(
    runner: &Arc<Runner>,
    entry: &mut Entry,
    cancel: &CancellationToken,
) -> Option<(Outcome, Option<Duration>)> {
    let (Some(executor), Ok(job)) = (resumer(runner, &entry.stage), job(runner, entry)) else {
        return Some((Outcome::failed(text!("task_interrupted")), None));
    };
    let outcome = supervise_run(runner, entry, &*executor, &job, cancel).await?;
    Some((outcome, Timestamp::now().duration_since(entry.received_at).try_into().ok()))
}

async fn attempt(
    runner: &Arc<Runner>,
    entry: &mut Entry,
    cancel: &CancellationToken,
    is_first: bool,
) -> Option<Outcome> {
    let prepared = async {
        let (executor, job) = (runner.executor()?, job(runner, entry)?);
        entry.stage = Stage::Started(Checkpoint::default());
        // Unless the journal knows that it began, a crash would run it a second time.
        runner.journal.save(entry).await?;
        Ok((executor, job))
    };
    let (executor, job) = match prepared.await {
        Ok(prepared) => prepared,
        Err(obstacle) => return Some(Outcome::NotStarted(obstacle)),
    };
    if is_first {
        runner.record(&ledger::Event::TaskStarted(&entry.task));
        runner.log(&text!("log_task_started", task = entry.task.id));
    }
    supervise_run(runner, entry, &*executor, &job, cancel).await
}

fn job(runner: &Runner, entry: &Entry) -> Result<Job, Problem> {
    let source = match &entry.task.caller {
        Some(caller) => a2a_executor::Source { name: "Agent2Agent".into(), origin: caller.origin() },
        None => {
            a2a_executor::Source { name: "A2A Platform".into(), origin: runner.profile().api_base()?.public_site() }
        }
    };
    Ok(Job { task: entry.task.clone(), source, conversation: runner.conversation_of(&entry.task) })
}

/// `None` means that the runtime stops and has left the run going elsewhere.
async fn supervise_run(
    runner: &Arc<Runner>,
    entry: &mut Entry,
    executor: &dyn Executor,
    job: &Job,
    cancel: &CancellationToken,
) -> Option<Outcome> {
    runner.change_task(&entry.task.id, |task| task.started_at = Some(Timestamp::now()));

    let (steps, latest_step) = watch::channel(None);
    let stop = async {
        let once_started = async {
            sleep(SURELY_STARTED).await;
            runner.report(Source::Unstarted, None);
            let _awake = runner.settings().keep_awake.then(awake::hold);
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
        ending = supervise(executor, job, &mut watching, stop) => Some(ending.outcome),
    }
}

/// Keeps a task that could not start waiting, in case the user mends the executor, and gives up after a while.
fn hold(runner: &Runner, obstacle: Problem, since: Instant) -> Option<Outcome> {
    let patience = runner.settings().executor_hold_seconds.get();
    let source = if obstacle.area == a2a_base::Area::Storage { Source::Disk } else { Source::Unstarted };
    if since.elapsed() < patience {
        runner.report(source, Some(obstacle));
        return None;
    }
    if source == Source::Unstarted {
        let stalled = problem!(Executor, "executor_stalled", cause = obstacle.cause, advice = obstacle.next);
        runner.report(source, Some(stalled.with_command("a2a-runtime resume")));
    }
    Some(Outcome::failed(text!("task_never_started", waited = patience, cause = obstacle.cause)))
}

fn learn_from(runner: &Runner, outcome: &Outcome) {
    runner.report(Source::Unstarted, None);
    let (usage, blocker) = match outcome {
        Outcome::Answered(answer) => (answer.usage, None),
        Outcome::Failed(failure) => (failure.usage, failure.blocks_executor.clone()),
        Outcome::NotStarted(_) => return,
    };
    runner.today.lock().cost_usd += usage.cost_usd.unwrap_or_default();
    match blocker {
        Some(cause) => readiness::rest(runner, cause),
        None => runner.state.send_modify(|state| state.failures_in_a_row = 0),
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
