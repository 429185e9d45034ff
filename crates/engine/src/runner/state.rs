//! The facts that an agent's loops share, and the snapshot that follows from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use a2a_base::task::Task;
use a2a_base::{Problem, Text};
use a2a_executor::Mapping;
use jiff::Timestamp;
use jiff::civil::Date;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::health::{Health, Source};
use super::peer_link::PeerLink;
use crate::config::profile::Profile;
use crate::control::snapshot::{AgentSnapshot, PullState, RunningTask, SharingStatus};
use crate::platform::Platform;
use crate::store::{AgentDir, kept};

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
    pub resting_until: Option<Instant>,
    /// Login or quota failures in a row.
    pub failures_in_a_row: u32,
    /// Every task in flight, by id.
    pub tasks: BTreeMap<String, InFlight>,
    pub last_task_at: Option<Instant>,
    pub sharing: Option<SharingStatus>,
}

#[derive(Default)]
pub struct InFlight {
    pub started_at: Option<Timestamp>,
    pub progress: Option<Text>,
    pub delivering: bool,
    pub cancel: CancellationToken,
    /// The platform may know that the task has failed, though we have not heard so.
    pub failure_may_be_known: bool,
    /// The platform has handed the task out anew since, and it runs when this attempt is wound up.
    pub retry: Option<Task>,
    pub is_from_peer: bool,
    /// The way back to that peer, unless the task came out of the journal.
    pub peer_link: Option<PeerLink>,
}

impl State {
    pub fn new(profile: &Profile, dir: &AgentDir) -> Self {
        Self {
            shown: AgentSnapshot { undelivered: kept::list_undelivered(dir), ..AgentSnapshot::of(profile) },
            health: Health::default(),
            client: None,
            mapping: profile.mapping(),
            paused: dir.pause_file().exists(),
            removed: false,
            resting_until: None,
            failures_in_a_row: 0,
            tasks: BTreeMap::new(),
            last_task_at: None,
            sharing: None,
        }
    }

    pub fn take_up(&mut self, profile: &Profile) {
        let AgentSnapshot { online, heartbeat, undelivered, ledger_revision, executor, .. } =
            std::mem::take(&mut self.shown);
        self.shown = AgentSnapshot { online, heartbeat, undelivered, ledger_revision, ..AgentSnapshot::of(profile) };
        let mapping = profile.mapping();
        if mapping == self.mapping {
            self.shown.executor.ready = executor.ready;
            return;
        }
        self.mapping = mapping;
        self.health.set(Source::Executor, None);
        self.reset_executor_failures();
    }

    /// The user has done something about the executor, so its past failures no longer count.
    pub fn reset_executor_failures(&mut self) {
        (self.resting_until, self.failures_in_a_row) = (None, 0);
        self.health.set(Source::Resting, None);
        self.health.set(Source::Unstarted, None);
    }

    /// Whether a pull lacks nothing but, perhaps, a ready executor and a free slot.
    pub fn is_connected(&self) -> bool {
        self.shown.online && !self.paused && !self.removed && !self.health.has(Source::Inactive)
    }

    pub fn client_for_pull(&self) -> Option<Arc<dyn Platform>> {
        let is_ready = self.shown.executor.ready == Some(true) && !self.health.forbids_pulling();
        self.client.clone().filter(|_| self.is_connected() && is_ready)
    }

    pub fn snapshot(&self, has_free_slot: bool) -> AgentSnapshot {
        let running = self.tasks.iter().filter(|(_, task)| !task.delivering).map(|(id, task)| RunningTask {
            task_run_id: id.clone(),
            started_at: task.started_at,
            progress: task.progress.clone(),
        });
        let mut running_tasks: Vec<RunningTask> = running.collect();
        running_tasks.sort_by_key(|task| task.started_at.unwrap_or(Timestamp::MAX));
        let mut snapshot = AgentSnapshot {
            paused: self.paused,
            pull: self.pull_state(has_free_slot),
            awaiting_delivery: (self.tasks.len() - running_tasks.len()) as u32,
            running_tasks,
            sharing: self.sharing.clone(),
            problems: self.health.problems(),
            warnings: self.health.warnings(),
            ..self.shown.clone()
        };
        snapshot.state = snapshot.derive_state();
        snapshot
    }

    fn pull_state(&self, has_free_slot: bool) -> PullState {
        if self.paused {
            PullState::Paused
        } else if self.health.forbids_pulling() {
            PullState::Blocked
        } else if !self.shown.online {
            PullState::Inactive
        } else if self.health.has(Source::Pull) {
            PullState::Failing
        } else if has_free_slot {
            PullState::Ok
        } else {
            PullState::Busy
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// `None` until a cap makes counting worthwhile.
    pub day: Option<Date>,
    pub tasks: u32,
    pub cost_usd: f64,
}
