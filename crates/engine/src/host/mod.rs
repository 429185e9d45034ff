//! The engine that a front end hosts: it runs agents, follows the files that configure them, and tells what changed.

mod roster;
pub mod signals;
pub(crate) mod succession;
pub(crate) mod watcher;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use a2a_base::{Home, disk};
use parking_lot::Mutex;
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::roster::Roster;
use crate::config::Settings;
use crate::config::share::Listen;
use crate::control::snapshot::Snapshot;
use crate::runner::{Event, Process, Real, watch_clock};
use crate::store::kept;

pub use roster::Scope;

/// How often we look for what no file event announces: another process's end, or its state.
const STANDBY_POLL: Duration = Duration::from_secs(1);
const SWEEP_INTERVAL: Duration = Duration::from_secs(6 * 3600);

/// Commands go through [`crate::control`], `config::profile` and [`crate::config::Settings`], whichever process runs the agent.
#[derive(Clone)]
pub struct Engine {
    process: Arc<Process>,
    roster: Arc<Mutex<Roster>>,
    runtime: tokio::runtime::Handle,
    stopped: CancellationToken,
    /// Runners that are letting go of their agents for a restart.
    handing_over: TaskTracker,
}

impl Engine {
    /// Must be called inside a tokio runtime. `program` is the name that other processes are told.
    pub fn start(home: Home, scope: Scope, program: &'static str) -> Self {
        let process = Arc::new(Process::new(home, program, Arc::new(Real)));
        // Before the first reading, so that no change falls between the two.
        let files = watcher::Files::watch(&process.home);
        let roster = Arc::new(Mutex::new(Roster::new(process.clone(), scope)));
        let (runtime, stopped, handing_over) =
            (tokio::runtime::Handle::current(), CancellationToken::new(), TaskTracker::new());
        handing_over.close();
        let engine = Self { process, roster, runtime, stopped, handing_over };
        engine.reload();
        engine.spawn(engine.clone().follow(files));
        engine.spawn(engine.clone().sweep());
        let waking = engine.clone();
        engine.spawn(watch_clock(engine.process.clone(), move || {
            waking.roster.lock().runners().for_each(|runner| runner.wake())
        }));
        engine
    }

    pub fn home(&self) -> &Home {
        &self.process.home
    }

    pub fn snapshot(&self) -> Snapshot {
        let roster = self.roster.lock();
        Snapshot { agents: roster.snapshots(), problems: roster.problems().to_vec(), settings: self.process.settings() }
    }

    /// Whether no agent is left to run or to finish.
    pub fn is_empty(&self) -> bool {
        self.roster.lock().is_empty()
    }

    /// Signals whenever [`Self::snapshot`] may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.process.changes.subscribe()
    }

    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.process.events.subscribe()
    }

    /// Shares the agent of a [`Scope::One`] for as long as this engine runs, whichever agent the settings share.
    pub fn serve(&self, listen: Listen) {
        *self.process.serving.lock() = Some(listen);
        self.roster.lock().runners().for_each(|runner| runner.wake());
    }

    /// Reads the files again now. Changes are noticed without this too, a moment later.
    pub fn reload(&self) {
        let _inside = self.runtime.enter();
        let mut roster = self.roster.lock();
        if !self.stopped.is_cancelled() && roster.reconcile() {
            self.process.changed();
        }
    }

    /// While this holds, no new task is taken. Unlike a pause it ends with the process, and other processes are not bound.
    pub fn wind_down(&self, is_wanted: bool) {
        self.process.is_winding_down.store(is_wanted, Ordering::Relaxed);
        self.roster.lock().runners().for_each(|runner| runner.wake());
    }

    /// Stops pulling, gives running tasks 10 s, ends them and reports, all within 30 s.
    pub async fn shutdown(&self) {
        self.stopped.cancel();
        // A stop that comes during a restart still ends and reports the tasks, so they are taken back first.
        self.handing_over.wait().await;
        self.roster.lock().take_back();
        let runners = self.roster.lock().all_to_stop();
        futures_util::future::join_all(runners.iter().map(|runner| crate::runner::stop(runner))).await;
    }

    /// From now on a shutdown, begun or not, gives tasks 1 s, and their programs 1 s more to end. A logout kills after 5 s.
    pub fn hurry(&self) {
        self.process.hurry.cancel();
    }

    async fn restart_ordered(&self) -> String {
        let mut changes = self.changes();
        loop {
            if let Some(order_id) = self.roster.lock().take_restart_order() {
                return order_id;
            }
            changes.changed().await.ok();
        }
    }

    /// Lets go of every agent, and leaves its runs going. It is carried through even if nobody waits for it.
    async fn hand_over(&self) {
        {
            let mut roster = self.roster.lock();
            for runner in if self.stopped.is_cancelled() { Vec::new() } else { roster.suspend() } {
                self.handing_over.spawn(async move { crate::runner::hand_over(&runner).await });
            }
        }
        self.handing_over.wait().await;
    }

    /// After a restart that did not come about.
    fn go_on(&self) {
        let mut roster = self.roster.lock();
        if !self.stopped.is_cancelled() {
            roster.take_back();
            roster.runners().for_each(|runner| crate::runner::close_for_restart(runner, false));
            self.process.changed();
        }
    }

    /// A successor has the agents now.
    fn retire(&self) {
        self.stopped.cancel();
        self.roster.lock().give_up();
    }

    async fn follow(self, mut files: watcher::Files) {
        let mut changes = self.changes();
        loop {
            let must_poll = self.roster.lock().needs_polling() || files.needs_polling();
            tokio::select! {
                () = files.changed() => {}
                () = self.process.reading.is_asked_for() => {}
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
            let dirs: Vec<_> = self.roster.lock().runners().map(|runner| runner.dir().clone()).collect();
            if let Some(days) = Settings::days_to_keep_files(self.home()) {
                disk::blocking(move || dirs.iter().for_each(|dir| kept::sweep(dir, days))).await;
            }
            let home = self.home().clone();
            disk::blocking(move || crate::runner::sweep_transcripts(&home)).await;
            if let (Some(days), home) = (Settings::days_to_keep_rooms(self.home()), self.home().clone()) {
                disk::blocking(move || a2a_executor::rooms::sweep(&home, days)).await;
            }
            tokio::time::sleep(SWEEP_INTERVAL).await;
        }
    }

    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.stopped.clone().run_until_cancelled_owned(work));
    }
}
