//! Keeps the running agents in step with `runtime.json`.

use std::sync::{Arc, Weak};

use a2a_base::Problem;

use super::{Host, Scope};
use crate::agent_dir::AgentDir;
use crate::profile::{Profile, Profiles};
use crate::runner::Agent;
use crate::snapshot::{AgentSnapshot, AgentState};
use crate::{Settings, control, lock};

pub struct Roster {
    host: Arc<Host>,
    only: Option<Box<Profile>>,
    profiles: Profiles,
    seats: Vec<(String, Seat)>,
    /// Agents whose profile is gone, finishing their tasks. An editor's save can make it vanish for a moment.
    leaving: Vec<Arc<Agent>>,
    stopping: Vec<Weak<Agent>>,
    problems: Vec<Problem>,
}

enum Seat {
    Here(Arc<Agent>),
    Elsewhere(Box<AgentSnapshot>),
}

impl Roster {
    pub fn new(host: Arc<Host>, scope: Scope) -> Self {
        let only = match scope {
            Scope::All => None,
            Scope::One(profile) => Some(profile),
        };
        let (seats, leaving, stopping, problems) = Default::default();
        Self { host, only, profiles: Profiles::default(), seats, leaving, stopping, problems }
    }

    /// Returns whether the snapshot has changed.
    pub fn reconcile(&mut self) -> bool {
        let before = (self.snapshots(), self.problems.clone(), self.host.settings());
        self.read_files();
        let mut earlier = std::mem::take(&mut self.seats);
        earlier.extend(self.leaving.drain(..).map(|agent| (agent.dir().key().to_owned(), Seat::Here(agent))));
        for profile in self.wanted() {
            let key = profile.agent_key();
            let seat = match earlier.iter().position(|(own, _)| *own == key).map(|index| earlier.swap_remove(index).1) {
                Some(Seat::Here(agent)) => {
                    agent.apply(Some(&profile));
                    Seat::Here(agent)
                }
                _ => self.seat(&profile),
            };
            self.seats.push((key, seat));
        }
        for (_, seat) in earlier {
            if let Seat::Here(agent) = seat {
                self.dismiss(agent);
            }
        }
        self.pass_on_requests();
        if before.2 != self.host.settings() {
            self.agents().for_each(|agent| agent.nudge());
        }
        before != (self.snapshots(), self.problems.clone(), self.host.settings())
    }

    pub fn agents(&self) -> impl Iterator<Item = &Arc<Agent>> {
        let seated =
            self.seats.iter().filter_map(|(_, seat)| if let Seat::Here(agent) = seat { Some(agent) } else { None });
        seated.chain(&self.leaving)
    }

    pub fn all_to_stop(&self) -> Vec<Arc<Agent>> {
        self.agents().cloned().chain(self.stopping.iter().filter_map(Weak::upgrade)).collect()
    }

    pub fn snapshots(&self) -> Vec<AgentSnapshot> {
        let snapshot = |(_, seat): &(String, Seat)| match seat {
            Seat::Here(agent) => agent.snapshot(),
            Seat::Elsewhere(snapshot) => AgentSnapshot::clone(snapshot),
        };
        self.seats.iter().map(snapshot).collect()
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn is_empty(&self) -> bool {
        self.seats.is_empty() && self.leaving.is_empty()
    }

    pub fn needs_polling(&self) -> bool {
        !self.leaving.is_empty() || self.seats.iter().any(|(_, seat)| matches!(seat, Seat::Elsewhere(_)))
    }

    /// A file that cannot be read changes nothing: its last good content goes on.
    fn read_files(&mut self) {
        let home = &self.host.home;
        let profiles = Profiles::load(home).map(|profiles| self.profiles = profiles);
        let settings = Settings::load(home).map(|settings| *self.host.settings.lock() = settings);
        let problems: Vec<_> =
            profiles.err().into_iter().chain(settings.err()).chain(self.profiles.unusable.clone()).collect();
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

    fn seat(&self, profile: &Profile) -> Seat {
        let (home, dir) = (&self.host.home, AgentDir::of(&self.host.home, profile));
        match lock::acquire(&dir) {
            Ok(Some(lock)) => {
                // Requests to a process that has died must not hit the tasks of this one.
                control::take_requests(home, |key| key == dir.key());
                Seat::Here(Agent::start(&self.host, profile, lock))
            }
            Ok(None) => Seat::Elsewhere(Box::new(AgentSnapshot::read(home, profile))),
            Err(problem) => {
                let state = AgentState::NeedsAttention;
                Seat::Elsewhere(Box::new(AgentSnapshot {
                    state,
                    problems: vec![problem],
                    ..AgentSnapshot::of(profile)
                }))
            }
        }
    }

    fn dismiss(&mut self, agent: Arc<Agent>) {
        agent.apply(None);
        if agent.is_running_a_task() {
            return self.leaving.push(agent);
        }
        self.host.changed();
        self.stopping.retain(|agent| agent.strong_count() > 0);
        self.stopping.push(Arc::downgrade(&agent));
        tokio::spawn(async move { agent.stop().await });
    }

    fn pass_on_requests(&self) {
        let find = |key: &str| self.agents().find(|agent| agent.dir().key() == key);
        for (key, request) in control::take_requests(&self.host.home, |key| find(key).is_some()) {
            find(&key).iter().for_each(|agent| agent.obey(&request));
        }
    }
}
