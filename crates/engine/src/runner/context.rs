//! The state that one profile's loops share.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use a2a_base::task::{Caller, Task};
use a2a_base::{Problem, problem};
use a2a_executor::supervisor::Limits;
use a2a_executor::{Conversation, Executor, Mapping};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::rules::health::Source;
use super::sleeper::Sleeper;
use super::slots::Slots;
use super::state::{InFlight, Phase, State};
use super::{Process, TaskRef};
use crate::config::Settings;
use crate::config::profile::Profile;
use crate::control::Request;
use crate::control::lock::Lock;
use crate::control::snapshot::Holder;
use crate::platform::Waits;
use crate::store::journal::{Entry, Journal};
use crate::store::{AgentDir, kept, ledger};

pub struct Runner {
    pub(super) process: Arc<Process>,
    pub(super) dir: AgentDir,
    pub(super) holder: Holder,
    pub(super) journal: Journal,
    pub(super) profile: watch::Sender<Arc<Profile>>,
    pub(super) state: watch::Sender<State>,
    pub(super) slots: Slots,
    /// The executor for the current mapping, kept so that it can remember what it has found out.
    pub(super) executor: Mutex<Option<(Mapping, Arc<dyn Executor>)>>,
    /// Outlives a connection, as a `Retry-After` does.
    pub(super) waits: Arc<Waits>,
    /// Cuts every loop's pause short.
    pub(super) wake_ups: watch::Sender<()>,
    /// What a stop waits for: tasks, and a pull that may be claiming one.
    pub(super) work: TaskTracker,
    pub(super) is_pulling: AtomicBool,
    pub(super) stop: Stop,
    pub(super) lock: Mutex<Option<Lock>>,
}

/// The stages of a stop, in order.
#[derive(Default)]
pub(super) struct Stop {
    pub(super) pulling: CancellationToken,
    /// In place of `tasks`, when another process is to take over.
    pub(super) handing_over: CancellationToken,
    pub(super) tasks: CancellationToken,
    pub(super) everything: CancellationToken,
}

impl Runner {
    pub(super) fn new(process: &Arc<Process>, profile: &Profile, lock: Lock) -> Self {
        let dir = AgentDir::of(&process.home, profile);
        Self {
            process: process.clone(),
            holder: Holder { pid: std::process::id(), program: process.program.into(), since: Timestamp::now() },
            journal: dir.journal(),
            profile: watch::Sender::new(Arc::new(profile.clone())),
            state: watch::Sender::new(State::new(profile, &dir, process.dependencies.now().timestamp())),
            slots: Slots::new(profile.mapping().map_or(1, |mapping| mapping.slots())),
            executor: Mutex::default(),
            waits: Arc::default(),
            wake_ups: watch::Sender::new(()),
            work: TaskTracker::new(),
            is_pulling: AtomicBool::new(false),
            stop: Stop::default(),
            lock: Mutex::new(Some(lock)),
            dir,
        }
    }

    /// Takes up a changed profile and pause. A running task keeps the executor that it began with.
    pub fn apply(&self, profile: Option<&Profile>) {
        self.read_pause();
        self.state.send_if_modified(|state| std::mem::replace(&mut state.removed, profile.is_none()) != state.removed);
        let Some(profile) = profile.filter(|profile| **profile != *self.profile()) else { return };
        self.profile.send_replace(Arc::new(profile.clone()));
        self.slots.resize(profile.mapping().map_or(1, |mapping| mapping.slots()));
        self.state.send_modify(|state| state.take_up(profile, self.now()));
        self.wake();
    }

    pub fn handle(&self, request: &Request) {
        match request {
            Request::Cancel(task_id) => match self.state.borrow().tasks.get(task_id) {
                Some(task) if task.phase == Phase::Delivering => task.cancel_delivery.cancel(),
                Some(task) => task.cancel.cancel(),
                None => {}
            },
            Request::Retry => {
                self.state.send_modify(|state| {
                    state.retry_executor(self.now());
                    state.refusals.end_rest(self.now());
                    state.health.set(Source::Pull, None);
                    state.health.set(Source::Unread, None);
                });
                self.executor.lock().take();
                crate::config::token::DENIALS.forget();
                self.wake();
            }
            Request::Refresh => self.refresh_kept_results(),
            Request::Restart(_) => {}
        }
    }

    pub fn wake(&self) {
        self.wake_ups.send_replace(());
    }

    pub fn dir(&self) -> &AgentDir {
        &self.dir
    }

    pub fn is_running_a_task(&self) -> bool {
        !self.slots.is_idle()
    }

    pub(super) fn read_pause(&self) {
        let paused = self.dir.pause_file().exists();
        self.state.send_if_modified(|state| std::mem::replace(&mut state.paused, paused) != paused);
    }

    pub(super) fn executor(&self) -> Result<Arc<dyn Executor>, Problem> {
        let mapping = self.state.borrow().mapping.clone()?;
        let mut built = self.executor.lock();
        if let Some((_, executor)) = built.as_ref().filter(|(own, _)| *own == mapping) {
            return Ok(executor.clone());
        }
        let executor = self.process.dependencies.executor(&self.process.home, &mapping)?;
        Ok(built.insert((mapping, executor)).1.clone())
    }

    /// Returns whether the entry is on disk. If it is not, pulling stops and the task goes on from memory.
    pub(super) async fn save(&self, entry: &Entry) -> bool {
        let Err(problem) = self.journal.save(entry).await else { return true };
        self.report(Source::Disk, Some(problem));
        false
    }

    pub(super) fn conversation_of(&self, task: &Task) -> Option<Conversation> {
        let (profile, id) = (self.profile(), task.conversation_id.clone()?);
        let platform = task.caller.as_ref().map(Caller::origin).or(profile.platform()).unwrap_or_default();
        Some(Conversation { platform, agent_id: profile.agent_id.clone(), id })
    }

    pub(super) fn change_task(&self, task_id: &str, change: impl FnOnce(&mut InFlight)) {
        self.state.send_modify(|state| state.tasks.get_mut(task_id).map_or((), change));
    }

    pub(super) fn task_ref(&self, task: &Task) -> TaskRef {
        let profile = self.profile();
        TaskRef { profile: profile.key.clone(), agent_name: profile.name(), task_run_id: task.id.clone() }
    }

    pub(super) fn profile(&self) -> Arc<Profile> {
        self.profile.borrow().clone()
    }

    pub(super) fn settings(&self) -> Settings {
        self.process.settings()
    }

    pub(super) fn now(&self) -> Timestamp {
        self.process.dependencies.now().timestamp()
    }

    pub(super) fn limits(&self) -> Limits {
        self.settings().limits_under(self.state.borrow().mapping.as_ref().unwrap_or(&Mapping::default()))
    }

    pub(super) fn sleeper(&self) -> Sleeper {
        Sleeper(self.wake_ups.subscribe())
    }

    /// Shows or clears what `source` has to say, and logs a problem when it first appears.
    pub(super) fn report(&self, source: Source, problem: Option<Problem>) {
        let news = problem.clone().filter(|new| !self.state.borrow().health.shows(source, &new.code));
        self.state.send_if_modified(|state| state.health.set(source, problem));
        news.iter().for_each(|problem| self.warn(problem));
    }

    pub(super) fn warn(&self, problem: &Problem) {
        let command = problem.command.as_ref().map(|command| format!(" → {command}")).unwrap_or_default();
        tracing::warn!("[{}] {problem}{command}", self.profile().name());
    }

    pub(super) fn log(&self, message: &a2a_base::Text) {
        tracing::info!("[{}] {message}", self.profile().name());
    }

    /// A ledger that cannot be written warns, and stops nothing.
    pub(super) fn record(&self, event: &ledger::Event) {
        let profile = self.profile();
        let written = ledger::append(&self.process.home, &profile, event);
        if let Ok(length) = written {
            self.state.send_modify(|state| state.shown.ledger_revision = length);
        }
        let path = || self.process.home.ledger_file(&profile.agent_id);
        let warning = written.err().map(|error| problem!(Storage, "ledger_unwritable", path = path(), error = error));
        self.report(Source::Ledger, warning);
    }

    pub(super) fn refresh_kept_results(&self) {
        let lists = kept::list_both(&self.dir, self.settings().language.resolve());
        self.state.send_modify(|state| (state.shown.undelivered, state.shown.unconfirmed) = lists);
    }

    pub(super) fn spawn_loop(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.stop.everything.clone().run_until_cancelled_owned(Box::pin(work)));
    }

    pub(super) fn spawn_work(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.work.spawn(self.stop.everything.clone().run_until_cancelled_owned(Box::pin(work)));
    }
}
