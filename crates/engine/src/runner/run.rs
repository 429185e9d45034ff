//! Runs one task on the executor, once.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::task::Task;
use a2a_base::{Problem, Text, text};
use a2a_executor::supervisor::{self, Ending, RunFolder};
use a2a_executor::{Checkpoint, Executor, Job, Outcome};
use futures_util::FutureExt;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::hold::{end_hold, hold};
use super::rules::breaker::Verdict;
use super::rules::health::Source;
use super::slots::Ticket;
use super::state::Phase;
use super::verdict::Signs;
use super::watch::{Watched, Way, supervise_run};
use super::{Runner, gate, transcribe};
use crate::store::journal::{Entry, Stage};
use crate::store::{ledger, runs};

pub struct Ran {
    pub outcome: Outcome,
    pub duration: Option<Duration>,
    /// The requester's version of a failure.
    pub told: Option<Text>,
    /// `None` if the executor had no part in the end.
    pub signs: Option<Signs>,
}

enum Attempt {
    Ended(Box<Ending>),
    /// Nothing ran, for want of the journal or of the executor.
    Blocked(Source, Problem),
}

/// `None` means that the runtime stops, and the journal carries the task to the next start: it has not begun, or it
/// goes on elsewhere. A task without a `ticket` is a rerun, which gets one when its wait is over.
pub async fn run(runner: &Arc<Runner>, entry: &mut Entry, ticket: &mut Option<Ticket>) -> Option<Ran> {
    let task_id = entry.task.id.clone();
    let cancel = runner.state.borrow().tasks.get(&task_id)?.cancel.clone();
    let is_taken_up = entry.stage != Stage::Received;
    if is_taken_up {
        match take_up(runner, entry, &cancel).await {
            Watched::Ended(ending) => {
                let began = runs::named_by(&entry.stage).and_then(|folder| folder.began()).unwrap_or(entry.received_at);
                let duration = ending.at.duration_since(began).try_into().ok();
                return Some(Ran::of(*ending, duration));
            }
            Watched::Left => return None,
            Watched::NeverBegan => step_back(runner, entry).await,
        }
    }
    // One that starts at once is synced as started.
    if its_turn(runner, &entry.task, ticket).now_or_never().is_none() {
        runner.save(entry).await;
    }
    let mut sleeper = runner.sleeper();
    let mut held_since: Option<Instant> = None;
    loop {
        let turn = async {
            if held_since.is_some() {
                sleeper.sleep(runner.settings().pull_idle_seconds.get()).await;
            }
            its_turn(runner, &entry.task, ticket).await;
        };
        tokio::select! {
            biased;
            () = cancel.cancelled() => {
                // With this task goes the only thing that could have cleared its obstacle.
                end_hold(runner, &task_id);
                return Some(Ran::without_running(text!("task_cancelled")));
            }
            () = runner.stop.pulling.cancelled() => {
                // Only the journal can carry it to the next start, and a peer's task only through a restart.
                let is_restart = runner.stop.handing_over.is_cancelled() && runner.state.borrow().runs_a_program();
                let is_carried = (entry.task.caller.is_none() || is_restart) && runner.save(entry).await;
                return (!is_carried).then(|| Ran::without_running(supervisor::shut_down()));
            }
            () = turn => {}
        }

        let began = Instant::now();
        let (source, obstacle) = match attempt(runner, entry, &cancel, held_since.is_none() && !is_taken_up).await? {
            Attempt::Blocked(source, obstacle) => (source, obstacle),
            Attempt::Ended(ending) => {
                end_hold(runner, &task_id);
                return Some(Ran::of(*ending, Some(began.elapsed())));
            }
        };
        runner.change_task(&task_id, |task| task.is_held = true);
        step_back(runner, entry).await;
        if let Some(reason) = hold(runner, source, obstacle, *held_since.get_or_insert(began)) {
            runner.change_task(&task_id, |task| task.is_held = false);
            return Some(Ran { told: Some(text!("told_never_started")), ..Ran::without_running(reason) });
        }
    }
}

/// For a task of which certainly nothing has run.
async fn step_back(runner: &Runner, entry: &mut Entry) {
    let folder = runs::named_by(&std::mem::replace(&mut entry.stage, Stage::Received));
    runner.change_task(&entry.task.id, |task| (task.phase, task.started_at) = (Phase::Waiting, None));
    gate::settle_run(runner, &entry.task.id, Verdict::Neutral);
    if runner.save(entry).await {
        folder.iter().for_each(RunFolder::remove);
    }
}

async fn its_turn(runner: &Runner, task: &Task, ticket: &mut Option<Ticket>) {
    if ticket.is_none() {
        let not_before = runner.state.borrow().reruns.not_before(&task.id);
        sleep_until(not_before.unwrap_or_else(Instant::now)).await;
        runner.change_task(&task.id, |task| task.phase = Phase::Waiting);
    }
    ticket.get_or_insert_with(|| runner.slots.enter(runner.conversation_of(task))).turn().await;
    runner.process.catch_up_with_files().await;
    gate::begin(runner, &task.id).await;
}

impl Ran {
    fn of(ending: Ending, duration: Option<Duration>) -> Self {
        Self { signs: Some(Signs::of(&ending)), outcome: ending.outcome, told: ending.told, duration }
    }

    fn without_running(reason: Text) -> Self {
        Self { outcome: Outcome::failed(reason), duration: None, told: None, signs: None }
    }
}

/// Whether a run that an earlier process left at `stage` goes on, under a supervisor or on a peer.
pub fn can_take_up(runner: &Runner, stage: &Stage) -> bool {
    runs::named_by(stage).is_some() || resumer(runner, stage).is_some()
}

/// Ends an abandoned run, wherever it goes on.
pub async fn call_off(runner: &Arc<Runner>, entry: &mut Entry) {
    if can_take_up(runner, &entry.stage) {
        let cancel = CancellationToken::new();
        cancel.cancel();
        take_up(runner, entry, &cancel).await;
    }
}

fn resumer(runner: &Runner, stage: &Stage) -> Option<Arc<dyn Executor>> {
    let Stage::Started(checkpoint) = stage else { return None };
    runner.executor().ok()?.resuming(checkpoint)
}

/// The work is under way, so it waits for nothing.
async fn take_up(runner: &Arc<Runner>, entry: &mut Entry, cancel: &CancellationToken) -> Watched {
    if let Some(folder) = runs::named_by(&entry.stage) {
        runner.log(&text!("log_task_taken_up", task = entry.task.id));
        gate::adopt(runner, &entry.task.id);
        return supervise_run(runner, entry, Way::TakeUp(&folder), cancel).await;
    }
    match (resumer(runner, &entry.stage), job(runner, entry)) {
        (Some(executor), Ok(job)) => supervise_run(runner, entry, Way::Begin(&*executor, &job), cancel).await,
        _ => Watched::Ended(Box::new(Ending::of(Outcome::failed(supervisor::interrupted())))),
    }
}

async fn attempt(
    runner: &Arc<Runner>,
    entry: &mut Entry,
    cancel: &CancellationToken,
    is_first: bool,
) -> Option<Attempt> {
    let (executor, job) = match runner.executor().and_then(|executor| Ok((executor, job(runner, entry)?))) {
        Ok(prepared) => prepared,
        Err(obstacle) => return Some(Attempt::Blocked(Source::Unstarted, obstacle)),
    };
    let apart = supervisor::runs_apart(&*executor).then(|| RunFolder::create(&runner.dir.runs_root(), &entry.task.id));
    let run_dir = match apart.transpose() {
        Ok(folder) => folder.map(|folder| folder.path().to_owned()),
        Err(obstacle) => return Some(Attempt::Blocked(Source::Unstarted, obstacle)),
    };
    entry.stage = Stage::Started(Checkpoint { run_dir, ..Checkpoint::default() });
    // Unless the journal knows that it began, a crash would run it a second time.
    if let Err(obstacle) = runner.journal.save(entry).await {
        return Some(Attempt::Blocked(Source::Disk, obstacle));
    }
    if is_first {
        runner.record(&ledger::Event::TaskStarted(&entry.task));
        transcribe::started(runner, &entry.task.id);
        runner.log(&text!("log_task_started", task = entry.task.id));
    }
    let Watched::Ended(ending) = supervise_run(runner, entry, Way::Begin(&*executor, &job), cancel).await else {
        return None;
    };
    Some(match ending.outcome {
        Outcome::NotStarted(obstacle) => Attempt::Blocked(Source::Unstarted, obstacle),
        _ => Attempt::Ended(ending),
    })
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
