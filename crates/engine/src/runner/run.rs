//! Runs one task on the executor, once.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::health::Source;
use super::slots::Ticket;
use super::{Agent, awake, locked, progress};
use crate::executor::{Checkpoint, Job, Outcome};
use crate::host::Event;
use crate::journal::{Entry, Stage};
use crate::report::redactor_for;
use crate::supervise::{Watcher, supervise};
use crate::{Problem, Settings, Text, ledger, problem, text};

/// An executor that cannot start says so well within this time.
const SURELY_STARTED: Duration = Duration::from_secs(2);

/// Gives the outcome and how long the run took. `None` means that the runtime stops and the task has not begun.
pub async fn run(agent: &Arc<Agent>, entry: &mut Entry, ticket: &Ticket) -> Option<(Outcome, Option<Duration>)> {
    let cancel = agent.state.borrow().tasks.get(&entry.task.id)?.cancel.clone();
    let mut naps = agent.naps();
    let mut held_since: Option<Instant> = None;
    loop {
        let turn = async {
            ticket.turn().await;
            agent.rested().await;
            if held_since.is_some() {
                naps.take(agent.settings().pull_idle_seconds.get()).await;
            }
        };
        tokio::select! {
            biased;
            () = cancel.cancelled() => return Some((Outcome::failed(text!("task_cancelled")), None)),
            () = agent.stop.pulling.cancelled() => {
                // Only the journal can carry it to the next start.
                return (!agent.save(entry).await).then(|| (Outcome::failed(text!("task_shut_down")), None));
            }
            () = turn => {}
        }

        let began = Instant::now();
        let obstacle = match attempt(agent, entry, &cancel, held_since.is_none()).await {
            Outcome::NotStarted(obstacle) => obstacle,
            outcome => {
                learn_from(agent, &outcome);
                return Some((outcome, Some(began.elapsed())));
            }
        };
        entry.stage = Stage::Received;
        agent.save(entry).await;
        agent.change_task(&entry.task.id, |task| task.started_at = None);
        if let Some(outcome) = hold(agent, obstacle, *held_since.get_or_insert(began)) {
            return Some((outcome, None));
        }
    }
}

async fn attempt(agent: &Arc<Agent>, entry: &mut Entry, cancel: &CancellationToken, is_first: bool) -> Outcome {
    let prepared = async {
        let (executor, source) = (agent.executor()?, agent.profile().api_base()?.source());
        entry.stage = Stage::Started(Checkpoint::default());
        // Unless the journal knows that it began, a crash would run it a second time.
        agent.journal.save(entry).await?;
        Ok((executor, Job { task: entry.task.clone(), source, conversation: agent.conversation_of(&entry.task) }))
    };
    let (executor, job) = match prepared.await {
        Ok(prepared) => prepared,
        Err(obstacle) => return Outcome::NotStarted(obstacle),
    };
    if is_first {
        agent.record(&ledger::Event::TaskStarted(&entry.task));
        agent.log(&text!("log_task_started", task = entry.task.id));
    }
    agent.change_task(&entry.task.id, |task| task.started_at = Some(Timestamp::now()));

    let (steps, latest_step) = watch::channel(None);
    let stop = async {
        let bystanders = async {
            sleep(SURELY_STARTED).await;
            agent.report(Source::Unstarted, None);
            let _awake = agent.settings().keep_awake.then(awake::hold);
            std::future::pending().await
        };
        tokio::select! {
            () = cancel.cancelled() => text!("task_cancelled"),
            () = agent.stop.tasks.cancelled() => text!("task_shut_down"),
            () = progress::report(agent, &job.task.id, latest_step) => text!("task_closed_by_platform"),
            never = bystanders => never,
        }
    };
    supervise(&*executor, &job, &mut Watching { agent, entry, steps }, stop).await.0
}

/// Keeps a task that could not start waiting, in case the user mends the executor, and gives up after a while.
fn hold(agent: &Agent, obstacle: Problem, since: Instant) -> Option<Outcome> {
    let patience = agent.settings().executor_hold_seconds.get();
    let source = if obstacle.area == crate::Area::Storage { Source::Disk } else { Source::Unstarted };
    if since.elapsed() < patience {
        agent.report(source, Some(obstacle));
        return None;
    }
    if source == Source::Unstarted {
        let stalled = problem!(Executor, "executor_stalled", cause = obstacle.cause, advice = obstacle.next);
        agent.report(source, Some(stalled.with_command("a2a-runtime resume")));
    }
    Some(Outcome::failed(text!("task_never_started", waited = patience, cause = obstacle.cause)))
}

fn learn_from(agent: &Agent, outcome: &Outcome) {
    agent.report(Source::Unstarted, None);
    let (usage, blocker) = match outcome {
        Outcome::Answered(answer) => (answer.usage, None),
        Outcome::Failed(failure) => (failure.usage, failure.blocks_executor.clone()),
        Outcome::NotStarted(_) => return,
    };
    locked(&agent.today).cost_usd += usage.cost_usd.unwrap_or_default();
    match blocker {
        Some(cause) => agent.rest(cause),
        None => agent.state.send_modify(|state| state.strikes = 0),
    }
}

struct Watching<'a> {
    agent: &'a Agent,
    entry: &'a mut Entry,
    steps: watch::Sender<Option<Text>>,
}

impl Watcher for Watching<'_> {
    fn settings(&self) -> Settings {
        self.agent.settings()
    }

    async fn store(&mut self, checkpoint: &Checkpoint) {
        self.entry.stage = Stage::Started(checkpoint.clone());
        self.agent.save(self.entry).await;
    }

    fn show(&mut self, step: &Text) {
        let Stage::Started(checkpoint) = &self.entry.stage else { return };
        let redactor = redactor_for(checkpoint.workspace.as_deref());
        let step = step.map(|words| redactor.redact(words).shortened(300).into_string());
        self.agent.change_task(&self.entry.task.id, |task| task.progress = Some(step.clone()));
        self.steps.send_replace(Some(step));
    }

    fn silent_for_an_hour(&mut self) {
        self.agent.host.announce(Event::TaskSilent(self.agent.task_ref(&self.entry.task)));
    }
}
