//! Keeps the running agents in step with `runtime.json`.

use std::sync::{Arc, Weak};

use a2a_base::Problem;

use crate::config::profile::{Profile, Profiles};
use crate::config::settings::{self, StoredSettings};
use crate::control::restart_order::Order;
use crate::control::snapshot::{AgentSnapshot, AgentState};
use crate::control::{self, lock, successor};
use crate::runner::{self, Process, Runner, Stamps};
use crate::store::AgentDir;

pub enum Scope {
    /// Every agent, those paired later too. One that another process runs is taken over when that process ends.
    All,
    /// This profile's agent, whatever runtime it is paired as later.
    One(Box<Profile>),
}

pub struct Roster {
    process: Arc<Process>,
    only: Option<Box<Profile>>,
    profiles: Profiles,
    placements: Vec<(String, Placement)>,
    /// Agents whose profile is gone, finishing their tasks. An editor's save can make it vanish for a moment.
    leaving: Vec<Arc<Runner>>,
    stopping: Vec<Weak<Runner>>,
    problems: Vec<Problem>,
    restart_order: Option<String>,
    /// The runners have been told to hand over, and are only shown.
    is_suspended: bool,
}

enum Placement {
    Here(Arc<Runner>),
    Elsewhere(Box<AgentSnapshot>),
}

impl Roster {
    pub fn new(process: Arc<Process>, scope: Scope) -> Self {
        let only = match scope {
            Scope::All => None,
            Scope::One(profile) => Some(profile),
        };
        let (profiles, placements, leaving, stopping, problems, restart_order) = Default::default();
        Self { process, only, profiles, placements, leaving, stopping, problems, restart_order, is_suspended: false }
    }

    /// Returns whether the snapshot has changed.
    pub fn reconcile(&mut self) -> bool {
        if self.is_suspended {
            return false;
        }
        let before = (self.snapshots(), self.problems.clone(), self.process.settings());
        let stamps = Stamps::of(&self.process.home);
        self.read_files();
        let mut earlier = std::mem::take(&mut self.placements);
        earlier.extend(self.leaving.drain(..).map(|runner| (runner.dir().key().to_owned(), Placement::Here(runner))));
        for profile in self.wanted() {
            let key = profile.agent_key();
            let placement =
                match earlier.iter().position(|(own, _)| *own == key).map(|index| earlier.swap_remove(index).1) {
                    Some(Placement::Here(runner)) => {
                        runner.apply(Some(&profile));
                        Placement::Here(runner)
                    }
                    _ => self.place(&profile),
                };
            self.placements.push((key, placement));
        }
        for (_, placement) in earlier {
            if let Placement::Here(runner) = placement {
                self.retire(runner);
            }
        }
        self.process.reading.record(stamps);
        self.pass_on_requests();
        if before.2 != self.process.settings() {
            self.runners().for_each(|runner| runner.wake());
        }
        if before.2.language != self.process.settings().language {
            // The reasons of kept results are listed in one language.
            self.runners().for_each(|runner| runner.handle(&control::Request::Refresh));
        }
        before != (self.snapshots(), self.problems.clone(), self.process.settings())
    }

    pub fn runners(&self) -> impl Iterator<Item = &Arc<Runner>> {
        let here = self
            .placements
            .iter()
            .filter_map(|(_, placement)| if let Placement::Here(runner) = placement { Some(runner) } else { None });
        here.chain(&self.leaving)
    }

    pub fn all_to_stop(&self) -> Vec<Arc<Runner>> {
        self.runners().cloned().chain(self.stopping.iter().filter_map(Weak::upgrade)).collect()
    }

    pub fn take_restart_order(&mut self) -> Option<String> {
        self.restart_order.take()
    }

    /// Gives the runners that are to hand over. No agent is placed until [`Self::take_back`].
    pub fn suspend(&mut self) -> Vec<Arc<Runner>> {
        self.is_suspended = true;
        self.runners().cloned().collect()
    }

    pub fn take_back(&mut self) {
        if self.is_suspended {
            self.give_up();
            self.reconcile();
        }
    }

    /// Forgets the runners that have handed over.
    pub fn give_up(&mut self) {
        (self.placements, self.leaving, self.is_suspended) = (Vec::new(), Vec::new(), false);
    }

    pub fn snapshots(&self) -> Vec<AgentSnapshot> {
        let snapshot = |(_, placement): &(String, Placement)| match placement {
            Placement::Here(runner) => runner::snapshot(runner),
            Placement::Elsewhere(snapshot) => AgentSnapshot::clone(snapshot),
        };
        self.placements.iter().map(snapshot).collect()
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn is_empty(&self) -> bool {
        self.placements.is_empty() && self.leaving.is_empty()
    }

    pub fn needs_polling(&self) -> bool {
        !self.leaving.is_empty()
            || self.placements.iter().any(|(_, placement)| matches!(placement, Placement::Elsewhere(_)))
    }

    /// A file that cannot be read changes nothing: its last good content goes on.
    fn read_files(&mut self) {
        let home = &self.process.home;
        let profiles = Profiles::load(home).map(|profiles| self.profiles = profiles);
        let stored =
            StoredSettings::read(home).inspect(|stored| *self.process.settings.lock() = stored.settings.clone());
        self.process.settings().proxy.make_current();
        let problems: Vec<_> = profiles
            .err()
            .into_iter()
            .chain(settings::problems_of(&stored))
            .chain(self.profiles.unusable.clone())
            .collect();
        for problem in problems.iter().filter(|problem| !self.problems.contains(problem)) {
            tracing::warn!("{problem}");
        }
        self.problems = problems;
    }

    fn wanted(&self) -> Vec<Profile> {
        let live = self.profiles.one_per_agent().into_iter();
        let Some(only) = &self.only else { return live.cloned().collect() };
        let successor = || live.into_iter().find(|profile| profile.agent_key() == only.agent_key());
        self.profiles.get(&only.key).ok().or_else(successor).into_iter().cloned().collect()
    }

    fn place(&self, profile: &Profile) -> Placement {
        let (home, dir) = (&self.process.home, AgentDir::of(&self.process.home, profile));
        // A process on standby must not take an agent in the moment between a process and its successor.
        let is_promised =
            |order: Order| order.agents.iter().any(|key| key == dir.key()) && !successor::is_heir_to(&order);
        match if Order::standing(home).is_some_and(is_promised) { Ok(None) } else { lock::acquire(&dir) } {
            Ok(Some(lock)) => {
                // Requests to a process that has died must not hit the tasks of this one.
                control::take_requests(home, |key| key == dir.key());
                Placement::Here(runner::start(&self.process, profile, lock))
            }
            Ok(None) => Placement::Elsewhere(Box::new(AgentSnapshot::read(home, profile))),
            Err(problem) => {
                let state = AgentState::NeedsAttention;
                Placement::Elsewhere(Box::new(AgentSnapshot {
                    state,
                    problems: vec![problem],
                    ..AgentSnapshot::of(profile)
                }))
            }
        }
    }

    fn retire(&mut self, runner: Arc<Runner>) {
        runner.apply(None);
        if runner.is_running_a_task() {
            return self.leaving.push(runner);
        }
        self.process.changed();
        self.stopping.retain(|runner| runner.strong_count() > 0);
        self.stopping.push(Arc::downgrade(&runner));
        tokio::spawn(async move { runner::stop(&runner).await });
    }

    fn pass_on_requests(&mut self) {
        let find = |key: &str| self.runners().find(|runner| runner.dir().key() == key);
        let mut ordered = None;
        for (key, request) in control::take_requests(&self.process.home, |key| find(key).is_some()) {
            match request {
                control::Request::Restart(order_id) => ordered = Some(order_id),
                request => find(&key).iter().for_each(|runner| runner.handle(&request)),
            }
        }
        if ordered.is_some() {
            self.restart_order = ordered;
            self.process.changed();
        }
    }
}
