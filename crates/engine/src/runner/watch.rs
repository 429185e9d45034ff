//! Follows a running task's events: stores its checkpoints, shows its steps, and stops it when told to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use a2a_base::{Text, text};
use a2a_executor::supervisor::{self, Ending, Limits, RunFolder, Watcher};
use a2a_executor::{Checkpoint, Executor, Job, Question, RunEvent};
use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::hold::{end_hold, is_held};
use super::rules::health::Source;
use super::state::Phase;
use super::{Event, Runner, awake, progress, transcribe};
use crate::control::snapshot::OpenApproval;
use crate::store::journal::{Entry, Stage};
use crate::store::report::redactor_for;
use crate::store::runs;

/// A quick task does not keep the machine awake.
const WORTH_STAYING_AWAKE: Duration = Duration::from_secs(2);
/// A held task that has run this long is no longer shown with its obstacle. Nothing is claimed until that is sure.
const PROBABLY_STARTED: Duration = Duration::from_secs(30);

pub enum Way<'a> {
    /// In a supervisor's process if the journal names a folder for one, and else in this.
    Begin(&'a dyn Executor, &'a Job),
    TakeUp(&'a RunFolder),
}

pub enum Watched {
    Ended(Box<Ending>),
    /// The runtime stops, and has left the run going.
    Left,
    /// The earlier process died before anything ran.
    NeverBegan,
}

pub async fn supervise_run(
    runner: &Arc<Runner>,
    entry: &mut Entry,
    way: Way<'_>,
    cancel: &CancellationToken,
) -> Watched {
    let (task_id, folder) = (&entry.task.id.clone(), runs::named_by(&entry.stage));
    let began = folder.as_ref().and_then(RunFolder::began).unwrap_or_else(Timestamp::now);
    runner.change_task(task_id, |task| (task.phase, task.started_at) = (Phase::Running, Some(began)));

    let (steps, latest_step) = watch::channel(None);
    let stop = async {
        let once_started = async {
            sleep(WORTH_STAYING_AWAKE).await;
            let _awake = runner.settings().keep_awake.then(awake::hold);
            sleep(PROBABLY_STARTED).await;
            if is_held(runner, task_id) && !runner.state.borrow().health.shows(Source::Unstarted, "executor_stalled") {
                runner.report(Source::Unstarted, None);
            }
            std::future::pending().await
        };
        tokio::select! {
            () = cancel.cancelled() => text!("task_cancelled"),
            () = runner.stop.tasks.cancelled() => supervisor::shut_down(),
            () = progress::report(runner, task_id, latest_step) => text!("task_closed_by_platform"),
            never = once_started => never,
        }
    };
    let is_resumable = &AtomicBool::new(matches!(&entry.stage, Stage::Started(at) if !at.remote.is_empty()));
    let is_from_peer = entry.task.caller.is_some();
    runner.change_task(task_id, |task| task.can_be_left = folder.is_some() || is_resumable.load(Ordering::Relaxed));
    let leave = async {
        let is_hand_over = tokio::select! {
            () = runner.stop.handing_over.cancelled() => true,
            () = runner.stop.tasks.cancelled() => false,
        };
        let goes_on = (is_resumable.load(Ordering::Relaxed) && !is_from_peer) || (is_hand_over && folder.is_some());
        goes_on && !cancel.is_cancelled()
    };
    let watching =
        &mut Watching { runner, entry, steps, is_resumable, folder: folder.as_ref(), transcript: Default::default() };
    let ending = async {
        match (way, &folder) {
            (Way::TakeUp(folder), _) => supervisor::take_up(folder, watching, stop).await,
            (Way::Begin(executor, job), Some(folder)) => {
                Some(supervisor::begin(&runner.process.home, folder, executor, job, watching, stop).await)
            }
            (Way::Begin(executor, job), None) => Some(supervisor::supervise(executor, job, watching, stop).await),
        }
    };
    let watched = tokio::select! {
        biased;
        true = leave => Watched::Left,
        ending = ending => ending.map_or(Watched::NeverBegan, |ending| Watched::Ended(Box::new(ending))),
    };
    runner.change_task(task_id, |task| task.approvals.clear());
    watched
}

struct Watching<'a> {
    runner: &'a Runner,
    entry: &'a mut Entry,
    steps: watch::Sender<Option<Text>>,
    is_resumable: &'a AtomicBool,
    folder: Option<&'a RunFolder>,
    transcript: transcribe::Steps,
}

impl Watcher for Watching<'_> {
    fn limits(&self) -> Limits {
        self.runner.limits()
    }

    fn is_in_a_hurry(&self) -> bool {
        self.runner.process.hurry.is_cancelled()
    }

    async fn observe(&mut self, event: &RunEvent) {
        match event {
            RunEvent::Started => end_hold(self.runner, &self.entry.task.id),
            RunEvent::Checkpoint(checkpoint) => self.store(checkpoint).await,
            RunEvent::Step(step) => self.show(step),
            RunEvent::Detail(detail) => self.transcript.add(self.runner, self.entry, detail),
            RunEvent::Asked(question) => self.announce(question),
            RunEvent::Settled { question, .. } => {
                self.runner.change_task(&self.entry.task.id, |task| task.approvals.retain(|open| open.id != *question));
            }
            RunEvent::LongSilence => {
                self.runner.process.announce(Event::TaskSilent(self.runner.task_ref(&self.entry.task)))
            }
            _ => {}
        }
    }
}

impl Watching<'_> {
    async fn store(&mut self, checkpoint: &Checkpoint) {
        let run_dir = self.folder.map(|folder| folder.path().to_owned());
        self.entry.stage = Stage::Started(Checkpoint { run_dir, ..checkpoint.clone() });
        // A supervisor's checkpoints are in its event file.
        if self.folder.is_none() {
            let is_saved = self.runner.save(self.entry).await;
            let is_resumable = is_saved && !checkpoint.remote.is_empty();
            self.is_resumable.store(is_resumable, Ordering::Relaxed);
            self.runner.change_task(&self.entry.task.id, |task| task.can_be_left = is_resumable);
        }
    }

    fn announce(&self, question: &Question) {
        self.runner.change_task(&self.entry.task.id, |task| task.approvals.push(OpenApproval::of(question)));
        self.runner.log(&text!("log_task_asks", task = self.entry.task.id, tool = question.tool));
    }

    fn show(&mut self, step: &Text) {
        let Stage::Started(checkpoint) = &self.entry.stage else { return };
        let redactor = redactor_for(checkpoint.workspace.as_deref());
        let step = step.map(|words| redactor.redact(words).shortened(300).into_string());
        self.runner.change_task(&self.entry.task.id, |task| task.progress = Some(step.clone()));
        self.steps.send_replace(Some(step));
    }
}
