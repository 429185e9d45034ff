//! The engine that a front end hosts: it runs agents, follows the files that configure them, and tells what changed.

mod clock;
mod roster;
pub(crate) mod watcher;

use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Home, disk};
use a2a_redact::Redacted;
use parking_lot::Mutex;
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;

use self::roster::Roster;
use crate::Settings;
use crate::profile::Profile;
use crate::report::kept;
use crate::share::Listen;
use crate::snapshot::Snapshot;

/// How often we look for what no file event announces: another process's end, or its state.
const STANDBY_POLL: Duration = Duration::from_secs(1);
const SWEEP_INTERVAL: Duration = Duration::from_secs(6 * 3600);

/// Commands go through [`crate::control`], [`crate::profile`] and [`Settings`], whichever process runs the agent.
#[derive(Clone)]
pub struct Engine {
    host: Arc<Host>,
    roster: Arc<Mutex<Roster>>,
    stopped: CancellationToken,
}

pub enum Scope {
    /// Every agent, those paired later too. One that another process runs is taken over when that process ends.
    All,
    /// This profile's agent, whatever runtime it is paired as later.
    One(Box<Profile>),
}

#[derive(Clone, Debug)]
pub enum Event {
    TaskEnded { task: TaskRef, failure: Option<Redacted>, duration: Duration },
    TaskSilent(TaskRef),
}

#[derive(Clone, Debug)]
pub struct TaskRef {
    pub profile: String,
    pub agent_name: String,
    pub task_run_id: String,
}

/// What all agents of a process share.
pub(crate) struct Host {
    pub home: Home,
    pub program: &'static str,
    runtime: tokio::runtime::Handle,
    settings: Mutex<Settings>,
    serving: Mutex<Option<Listen>>,
    changes: watch::Sender<()>,
    events: broadcast::Sender<Event>,
}

impl Engine {
    /// Must be called inside a tokio runtime. `program` is the name that other processes are told.
    pub fn start(home: Home, scope: Scope, program: &'static str) -> Self {
        let host = Arc::new(Host {
            home,
            program,
            runtime: tokio::runtime::Handle::current(),
            settings: Mutex::default(),
            serving: Mutex::default(),
            changes: watch::Sender::new(()),
            events: broadcast::Sender::new(64),
        });
        // Before the first reading, so that no change falls between the two.
        let files = watcher::Files::watch(&host.home);
        let roster = Arc::new(Mutex::new(Roster::new(host.clone(), scope)));
        let engine = Self { host, roster, stopped: CancellationToken::new() };
        engine.reload();
        engine.spawn(engine.clone().follow(files));
        engine.spawn(engine.clone().sweep());
        let waking = engine.clone();
        engine.spawn(clock::on_jump(move || waking.roster.lock().agents().for_each(|agent| agent.nudge())));
        engine
    }

    pub fn home(&self) -> &Home {
        &self.host.home
    }

    pub fn snapshot(&self) -> Snapshot {
        let roster = self.roster.lock();
        Snapshot { agents: roster.snapshots(), problems: roster.problems().to_vec(), settings: self.host.settings() }
    }

    /// Whether no agent is left to run or to finish.
    pub fn is_empty(&self) -> bool {
        self.roster.lock().is_empty()
    }

    /// Signals whenever [`Self::snapshot`] may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.host.changes.subscribe()
    }

    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.host.events.subscribe()
    }

    /// Shares the agent of a [`Scope::One`] for as long as this engine runs, whichever agent the settings share.
    pub fn serve(&self, listen: Listen) {
        *self.host.serving.lock() = Some(listen);
        self.roster.lock().agents().for_each(|agent| agent.nudge());
    }

    /// Reads the files again now. Changes are noticed without this too, a moment later.
    pub fn reload(&self) {
        let _inside = self.host.runtime.enter();
        let mut roster = self.roster.lock();
        if !self.stopped.is_cancelled() && roster.reconcile() {
            self.host.changed();
        }
    }

    /// Stops pulling, gives running tasks 10 s, ends them and reports, all within 30 s.
    pub async fn shutdown(&self) {
        self.stopped.cancel();
        let agents = self.roster.lock().all_to_stop();
        futures_util::future::join_all(agents.iter().map(|agent| agent.stop())).await;
    }

    async fn follow(self, mut files: watcher::Files) {
        let mut changes = self.changes();
        loop {
            let must_poll = self.roster.lock().needs_polling() || files.is_deaf();
            tokio::select! {
                () = files.changed() => {}
                () = tokio::time::sleep(STANDBY_POLL), if must_poll => {}
                // A reload by the front end may have brought something to poll for.
                _ = changes.changed(), if !must_poll => continue,
            }
            files.settle().await;
            self.reload();
        }
    }

    async fn sweep(self) {
        loop {
            let dirs: Vec<_> = self.roster.lock().agents().map(|agent| agent.dir().clone()).collect();
            let days = self.host.settings().keep_files_days;
            disk::blocking(move || dirs.iter().for_each(|dir| kept::sweep(dir, days))).await;
            tokio::time::sleep(SWEEP_INTERVAL).await;
        }
    }

    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.stopped.clone().run_until_cancelled_owned(work));
    }
}

impl Host {
    pub fn settings(&self) -> Settings {
        self.settings.lock().clone()
    }

    pub fn serving(&self) -> Option<Listen> {
        *self.serving.lock()
    }

    pub fn changed(&self) {
        self.changes.send_replace(());
    }

    pub fn announce(&self, event: Event) {
        self.events.send(event).ok();
    }
}
