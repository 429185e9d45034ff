//! Owns the app's state, and reaches the screen only through [`Shell`].

mod agent2agent;
mod agents;
mod approvals;
mod demo;
mod diagnostics;
mod executor;
#[cfg(test)]
pub mod fake;
mod followed;
mod history;
mod pairing;
mod quit;
mod restart;
mod rooms;
mod shell;
mod state;
mod task;
#[cfg(test)]
mod tests;
mod update;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;

use a2a_engine::profile::{Profile, Profiles};
use a2a_engine::tasks::{Tally, Titles};
use a2a_engine::{Engine, Home, Problem, Scope, Settings, problem};
use parking_lot::{Mutex, MutexGuard};
use serde_json::Value;
use tokio::sync::{Notify, OnceCell};

pub use agents::Place;
pub use approvals::ShownApproval;
pub use diagnostics::DiagnosticReport;
pub use executor::{Enforcement, Flaw};
pub use followed::TaskChoice;
pub use history::{HistoryFilter, Tasks};
pub use pairing::{PairForm, Paired};
pub use shell::{Pick, QuitChoice, Shell};
pub use task::FileChoice;

use self::followed::Followed;
use self::state::State;
use crate::names::PROGRAM;
use crate::tray::Action;
use crate::view::Destination;

pub type Result<T = ()> = std::result::Result<T, Problem>;

pub struct Controller {
    engine: Engine,
    shell: Box<dyn Shell>,
    state: Mutex<State>,
    tally: Mutex<Tally>,
    titles: Mutex<Titles>,
    followed: Mutex<Option<Followed>>,
    stale: Notify,
    settings_changed: Notify,
    /// Held while an executor is tested, and while the demo starts.
    trial_lock: tokio::sync::Mutex<()>,
    shut_down: OnceCell<()>,
}

impl Controller {
    /// Must be called inside a tokio runtime.
    pub fn start(home: Home, shell: impl Shell) -> Arc<Self> {
        let controller = Arc::new(Self {
            engine: Engine::start(home, Scope::All, PROGRAM),
            shell: Box::new(shell),
            state: Mutex::default(),
            tally: Mutex::default(),
            titles: Mutex::default(),
            followed: Mutex::default(),
            stale: Notify::new(),
            settings_changed: Notify::new(),
            trial_lock: tokio::sync::Mutex::default(),
            shut_down: OnceCell::new(),
        });
        tokio::spawn(controller.clone().watch(controller.engine.events()));
        controller
    }

    /// Carries out a click on the tray, its menu or a notification. It may block.
    pub fn act(self: &Arc<Self>, action: Action) {
        let done = match action {
            Action::Open(destination) => return self.open(destination),
            Action::Take { agent, step } => tokio::runtime::Handle::current().block_on(self.take_step(agent, step)),
            Action::TakeForAll(step) => tokio::runtime::Handle::current().block_on(self.take_step_for_all(step)),
            Action::SetAutostart(wanted) => self.set_autostart(wanted),
            Action::Quit => self.quit(),
            Action::KeepRunning => self.keep_running(),
        };
        if let Err(problem) = done {
            self.shell.alert(&problem.to_text());
        }
    }

    pub fn open(&self, destination: Option<Destination>) {
        self.shell.open_window();
        self.change(|state| state.destination = destination);
    }

    pub fn arrived(&self) -> Result {
        self.state().destination = None;
        Ok(())
    }

    pub fn redraw(&self) -> Result {
        self.stale.notify_one();
        Ok(())
    }

    /// With no tray to click on, the window is the only way in. A tray that has been there comes back: GNOME takes it
    /// away while the screen is locked.
    pub fn set_has_tray(&self, has_tray: bool) {
        if !has_tray && !self.state().has_had_tray && !self.shell.window_is_open() {
            self.shell.open_window();
        }
        self.change(|state| (state.lacks_tray, state.has_had_tray) = (!has_tray, state.has_had_tray || has_tray));
    }

    pub fn window_closed(&self) {
        self.state().stop_test.cancel();
        self.leave_task().ok();
    }

    /// Blocks until the user has read it.
    pub fn window_failed(&self, problem: &Problem) {
        if !self.state().quitting {
            self.shell.alert(&problem.to_text());
        }
    }

    pub fn set_autostart(&self, wanted: bool) -> Result {
        if wanted && let Ok(program) = std::env::current_exe() {
            a2a_engine::location::require_lasting(&program).inspect_err(|_| self.stale.notify_one())?;
        }
        let done = self.shell.set_autostart(wanted);
        self.stale.notify_one();
        done.map_err(|error| problem!(Storage, "autostart_failed", error = error))
    }

    pub fn set_setting(&self, key: String, value: Value) -> Result {
        Settings::set(self.engine.home(), &key, value)?;
        self.settings_changed.notify_one();
        self.reload(&self.engine);
        Ok(())
    }

    pub fn pick(&self, what: Pick, near: Option<String>) -> Result<Option<PathBuf>> {
        let near = near.map(|path| a2a_engine::home::expand_tilde(path.as_ref())).filter(|path| path.is_dir());
        Ok(self.shell.pick(what, near))
    }

    /// The real engine, then the demo's if it runs.
    fn engines(&self) -> Vec<Engine> {
        [self.engine.clone()].into_iter().chain(self.demo_engine()).collect()
    }

    /// The profile with this key, and the engine in whose home it lies.
    fn find(&self, agent: &str) -> Result<(Engine, Profile)> {
        let engine = self.demo_engine_of(agent).unwrap_or_else(|| self.engine.clone());
        let profile = Profiles::load(engine.home())?.get(agent)?.clone();
        Ok((engine, profile))
    }

    fn reload(&self, engine: &Engine) {
        engine.reload();
        self.stale.notify_one();
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.stale.notify_one();
        result
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}
