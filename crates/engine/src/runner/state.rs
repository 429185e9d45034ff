//! The facts that a runner's loops share.

use std::collections::BTreeMap;
use std::sync::Arc;

use a2a_base::task::Task;
use a2a_base::{Problem, Text};
use a2a_executor::Mapping;
use agent2agent::server::TurnEnd;
use jiff::Timestamp;
use tokio::sync::oneshot;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::peer_link::PeerLink;
use super::rules::breaker::{Breaker, Permit, Proof};
use super::rules::caps::Tally;
use super::rules::delivery_schedule::DeliverySchedule;
use super::rules::health::{Health, Source};
use super::rules::reruns::Reruns;
use crate::config::profile::Profile;
use crate::control::snapshot::{AgentSnapshot, OpenApproval, SharingStatus};
use crate::platform::Platform;
use crate::store::{AgentDir, kept, stop_record};

pub struct State {
    /// The parts of the snapshot that are simply stored.
    pub shown: AgentSnapshot,
    pub health: Health,
    /// `None` while there is no token, or only a dead one.
    pub client: Option<Arc<dyn Platform>>,
    pub mapping: Result<Mapping, Problem>,
    pub paused: bool,
    /// The profile is gone from `runtime.json`; running tasks may finish.
    pub removed: bool,
    /// A restart waits for some tasks, and no new one is taken.
    pub is_restarting: bool,
    /// Counts the tasks that fail in the executor.
    pub breaker: Breaker,
    /// Counts the results that the platform refuses.
    pub refusals: Breaker,
    pub today: Tally,
    pub reruns: Reruns,
    pub deliveries: DeliverySchedule,
    /// Every task in flight, by id.
    pub tasks: BTreeMap<String, InFlight>,
    pub last_task_at: Option<Instant>,
    /// When the executor was checked, unless a task has failed since.
    pub checked_at: Option<Instant>,
    pub sharing: Option<SharingStatus>,
    /// Peers' tasks from the journal, which go on while no server has asked for their ends yet.
    pub unserved: BTreeMap<String, (PeerLink, oneshot::Receiver<TurnEnd>)>,
}

#[derive(Default)]
pub struct InFlight {
    pub phase: Phase,
    pub started_at: Option<Timestamp>,
    pub progress: Option<Text>,
    pub approvals: Vec<OpenApproval>,
    /// It could not start once, and has not certainly started since.
    pub is_held: bool,
    /// It has failed before, and the platform has handed it out again.
    pub is_rerun: bool,
    pub run_permit: Option<Permit>,
    pub delivery_permit: Option<Permit>,
    pub cancel: CancellationToken,
    /// Apart from `cancel`, since an answer that beats a cancel is still delivered.
    pub cancel_delivery: CancellationToken,
    /// The platform may know that the task has failed, though we have not heard so.
    pub failure_may_be_known: bool,
    /// The platform has handed the task out anew since, and it runs when this attempt is wound up.
    pub retry: Option<Task>,
    /// Its run is under a supervisor or at a remote agent, where the next process could take it up.
    pub can_be_left: bool,
    /// This process has let go of it, and the next takes it up.
    pub is_left: bool,
    pub is_from_peer: bool,
    /// The way back to that peer, unless the task came out of the journal and cannot go on.
    pub peer_link: Option<PeerLink>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// A rerun, which holds no slot while it waits.
    Delayed,
    #[default]
    Waiting,
    Running,
    Delivering,
}

impl State {
    pub fn new(profile: &Profile, dir: &AgentDir, now: Timestamp) -> Self {
        let (undelivered, unconfirmed) = (kept::list_undelivered(dir), kept::list_unconfirmed(dir));
        Self {
            shown: AgentSnapshot { undelivered, unconfirmed, ..AgentSnapshot::of(profile) },
            health: Health::default(),
            client: None,
            mapping: profile.mapping(),
            paused: dir.pause_file().exists(),
            removed: false,
            is_restarting: false,
            breaker: stop_record::load(dir).map(|cause| Breaker::stopped_by(cause, now)).unwrap_or_default(),
            refusals: Breaker::default(),
            today: Tally::default(),
            reruns: Reruns::default(),
            deliveries: DeliverySchedule::default(),
            tasks: BTreeMap::new(),
            last_task_at: None,
            checked_at: None,
            sharing: None,
            unserved: BTreeMap::new(),
        }
    }

    pub fn take_up(&mut self, profile: &Profile, now: Timestamp) {
        let AgentSnapshot { online, heartbeat, undelivered, unconfirmed, ledger_revision, executor, .. } =
            std::mem::take(&mut self.shown);
        self.shown = AgentSnapshot {
            online,
            heartbeat,
            undelivered,
            unconfirmed,
            ledger_revision,
            ..AgentSnapshot::of(profile)
        };
        let mapping = profile.mapping();
        if mapping == self.mapping {
            self.shown.executor.ready = executor.ready;
            return;
        }
        self.mapping = mapping;
        self.health.set(Source::Executor, None);
        self.retry_executor(now);
    }

    /// Someone has done something about the executor, so its proof need not wait.
    pub fn retry_executor(&mut self, now: Timestamp) {
        self.breaker.end_rest(now);
        self.health.set(Source::Unstarted, None);
    }

    pub fn proof(&self) -> Proof {
        if self.runs_a_program() { Proof::Trial } else { Proof::Task }
    }

    pub fn runs_a_program(&self) -> bool {
        self.mapping.as_ref().is_ok_and(|mapping| a2a_executor::is_agent_program(&mapping.kind))
    }
}
