//! Runs one agent: a file for each loop, all sharing one [`Agent`].

mod awake;
mod conclude;
mod daily;
mod deliver;
mod health;
mod heartbeat;
mod intake;
mod progress;
mod publish;
mod pull;
mod readiness;
mod run;
mod share;
mod slots;
mod state;

use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Problem, problem};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::health::Source;
use self::slots::Slots;
use self::state::State;
use crate::agent_dir::AgentDir;
use crate::control::Request;
use crate::host::Host;
use crate::journal::{Completed, Journal};
use crate::lock::Lock;
use crate::profile::Profile;
use crate::report::kept;
use crate::snapshot::{AgentSnapshot, Holder};
use crate::{Settings, ledger};

pub use heartbeat::{inactive, token_invalid, unreachable};

/// How long running tasks may go on after a stop, and how long the whole stop may take.
const GRACE: Duration = Duration::from_secs(10);
const LONGEST_STOP: Duration = Duration::from_secs(27);

pub struct Agent {
    host: Arc<Host>,
    dir: AgentDir,
    holder: Holder,
    journal: Journal,
    profile: watch::Sender<Arc<Profile>>,
    state: watch::Sender<State>,
    slots: Slots,
    executor: readiness::Built,
    completed: Mutex<Completed>,
    today: Mutex<daily::Tally>,
    /// Cuts every loop's pause short.
    nudges: watch::Sender<()>,
    /// What a stop waits for: tasks, and a pull that may be claiming one.
    work: TaskTracker,
    stop: Stop,
    lock: Mutex<Option<Lock>>,
}

/// The stages of a stop, in order.
#[derive(Default)]
struct Stop {
    pulling: CancellationToken,
    tasks: CancellationToken,
    everything: CancellationToken,
}

/// One loop's way to pause. A nudge that comes while the loop is busy ends its next pause.
struct Naps(watch::Receiver<()>);

impl Agent {
    pub fn start(host: &Arc<Host>, profile: &Profile, lock: Lock) -> Arc<Self> {
        let dir = AgentDir::of(&host.home, profile);
        let agent = Arc::new(Self {
            host: host.clone(),
            holder: Holder { pid: std::process::id(), program: host.program.into(), since: Timestamp::now() },
            journal: dir.journal(),
            profile: watch::Sender::new(Arc::new(profile.clone())),
            state: watch::Sender::new(State::new(profile, &dir)),
            slots: Slots::new(profile.mapping().map_or(1, |mapping| mapping.slots())),
            executor: readiness::Built::default(),
            completed: Mutex::new(Completed::load(dir.completed_file())),
            today: Mutex::default(),
            nudges: watch::Sender::new(()),
            work: TaskTracker::new(),
            stop: Stop::default(),
            lock: Mutex::new(Some(lock)),
            dir,
        });
        agent.record(&ledger::Event::RuntimeStarted);
        intake::recover(&agent);
        publish::write(&agent);
        if !profile.is_local() {
            agent.spawn_loop(heartbeat::run(agent.clone()));
        }
        agent.spawn_loop(publish::run(agent.clone()));
        agent.spawn_work(pull::run(agent.clone()));
        agent.spawn_work(share::run(agent.clone()));
        agent
    }

    /// Stops pulling, gives running tasks a moment, ends them, and reports. What is left is in the journal.
    pub async fn stop(&self) {
        self.stop.pulling.cancel();
        self.work.close();
        if timeout(GRACE, self.work.wait()).await.is_err() {
            self.stop.tasks.cancel();
            timeout(LONGEST_STOP - GRACE, self.work.wait()).await.ok();
        }
        self.stop.everything.cancel();
        self.work.wait().await;
        self.lock.lock().take();
    }

    /// Takes up a changed profile and pause. A running task keeps the executor that it began with.
    pub fn apply(&self, profile: Option<&Profile>) {
        let paused = self.dir.pause_file().exists();
        self.state.send_if_modified(|state| {
            let before = (state.paused, state.removed);
            (state.paused, state.removed) = (paused, profile.is_none());
            before != (state.paused, state.removed)
        });
        let Some(profile) = profile.filter(|profile| **profile != *self.profile()) else { return };
        self.profile.send_replace(Arc::new(profile.clone()));
        self.slots.resize(profile.mapping().map_or(1, |mapping| mapping.slots()));
        self.state.send_modify(|state| state.take_up(profile));
        self.nudge();
    }

    pub fn obey(&self, request: &Request) {
        match request {
            Request::Cancel(task_id) => {
                self.state.borrow().tasks.get(task_id).iter().for_each(|task| task.cancel.cancel())
            }
            Request::Retry => {
                self.state.send_modify(State::forgive_executor);
                self.report(Source::Pull, None);
                self.executor.forget();
                self.nudge();
            }
            Request::Refresh => self.refresh_undelivered(),
        }
    }

    pub fn nudge(&self) {
        self.nudges.send_replace(());
    }

    pub fn dir(&self) -> &AgentDir {
        &self.dir
    }

    pub fn is_running_a_task(&self) -> bool {
        !self.slots.is_idle()
    }

    pub fn snapshot(&self) -> AgentSnapshot {
        let has_free_slot = self.slots.has_free();
        AgentSnapshot { holder: Some(self.holder.clone()), ..self.state.borrow().snapshot(has_free_slot) }
    }

    fn profile(&self) -> Arc<Profile> {
        self.profile.borrow().clone()
    }

    fn settings(&self) -> Settings {
        self.host.settings()
    }

    fn naps(&self) -> Naps {
        Naps(self.nudges.subscribe())
    }

    /// Shows or clears what `source` has to say, and logs a problem when it first appears.
    fn report(&self, source: Source, problem: Option<Problem>) {
        let news = problem.clone().filter(|new| !self.state.borrow().health.shows(source, &new.code));
        self.state.send_if_modified(|state| state.health.set(source, problem));
        if let Some(problem) = news {
            let command = problem.command.as_ref().map(|command| format!(" → {command}")).unwrap_or_default();
            tracing::warn!("[{}] {problem}{command}", self.profile().name());
        }
    }

    fn log(&self, message: &a2a_base::Text) {
        tracing::info!("[{}] {message}", self.profile().name());
    }

    /// A ledger that cannot be written warns, and stops nothing.
    fn record(&self, event: &ledger::Event) {
        let profile = self.profile();
        let written = ledger::append(&self.host.home, &profile, event);
        if let Ok(length) = written {
            self.state.send_modify(|state| state.shown.ledger_revision = length);
        }
        let path = || self.host.home.ledger_file(&profile.agent_id);
        let warning = written.err().map(|error| problem!(Storage, "ledger_unwritable", path = path(), error = error));
        self.report(Source::Ledger, warning);
    }

    fn refresh_undelivered(&self) {
        let undelivered = kept::list_undelivered(&self.dir);
        self.state.send_modify(|state| state.shown.undelivered = undelivered);
    }

    fn spawn_loop(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.stop.everything.clone().run_until_cancelled_owned(Box::pin(work)));
    }

    fn spawn_work(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.work.spawn(self.stop.everything.clone().run_until_cancelled_owned(Box::pin(work)));
    }
}

impl Naps {
    async fn take(&mut self, length: Duration) {
        timeout(length, self.0.changed()).await.ok();
    }

    fn ignore_nudges_so_far(&mut self) {
        self.0.mark_unchanged();
    }
}
