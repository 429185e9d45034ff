//! All that a front end draws. It holds no token, and no task text but progress.

use std::time::Duration;

use a2a_base::{Area, Home, Problem, Text, problem, text};
use a2a_executor::supervisor::open_questions;
use a2a_executor::{Mapping, Question, RemoteAgent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::lock;
use crate::config::Settings;
use crate::config::profile::{ExecutorOrigin, Profile};
use crate::store::kept::{self, Undelivered};
use crate::store::{AgentDir, runs};

/// What a published state may be late by, beyond three heartbeats.
const LATENESS: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Snapshot {
    pub agents: Vec<AgentSnapshot>,
    /// Those of `runtime.json` and `settings.json`, which belong to no one agent.
    pub problems: Vec<Problem>,
    pub settings: Settings,
}

/// The process that runs a profile leaves this in a file for the others, which may be of another release.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AgentSnapshot {
    pub profile: String,
    pub agent_id: String,
    pub runtime_id: String,
    pub agent_name: String,
    /// `None` for a local profile.
    pub api_base: Option<String>,
    pub state: AgentState,
    pub online: bool,
    pub paused: bool,
    pub heartbeat: HeartbeatStatus,
    pub pull: PullState,
    /// `None` unless a process runs the profile.
    pub admission: Option<Admission>,
    /// `None` unless a process runs the profile, and has counted.
    pub today: Option<Today>,
    pub executor: ExecutorStatus,
    /// `None` unless a running process is to share this agent.
    pub sharing: Option<SharingStatus>,
    pub running_tasks: Vec<RunningTask>,
    /// The steps that wait for the owner.
    pub approvals: Vec<OpenApproval>,
    pub awaiting_delivery: u32,
    /// The platform's share of those, in the order in which they finished.
    pub waiting_results: Vec<WaitingResult>,
    pub undelivered: Vec<Undelivered>,
    /// Results that may or may not have arrived.
    pub unconfirmed: Vec<Undelivered>,
    /// What keeps tasks from running, root cause first.
    pub problems: Vec<Problem>,
    /// What stops nothing but should be known.
    pub warnings: Vec<Problem>,
    /// The process that runs this profile, if one does.
    pub holder: Option<Holder>,
    /// Whether that process can be asked to replace itself.
    #[ts(skip)]
    pub can_restart: bool,
    /// Changes whenever the ledger has grown.
    #[ts(type = "number")]
    pub ledger_revision: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AgentState {
    /// No process runs the profile.
    #[default]
    Stopped,
    Connecting,
    Online,
    Working,
    Paused,
    Offline,
    NeedsAttention,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct HeartbeatStatus {
    pub last_ok: Option<Timestamp>,
    pub failing_since: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PullState {
    /// Not running, not connected yet, or a local profile.
    #[default]
    Inactive,
    Ok,
    /// Every slot is taken.
    Busy,
    Paused,
    /// A problem keeps tasks from being claimed.
    Blocked,
    /// The platform does not answer pulls properly.
    Failing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ExecutorStatus {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The adapter's address, or the agent's folder.
    pub location: Option<String>,
    pub origin: Option<ExecutorOrigin>,
    /// `None` until it has been checked.
    pub ready: Option<bool>,
}

/// How sharing stands for an agent that is to be shared. With neither field, the server is starting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SharingStatus {
    /// Where it listens.
    pub url: Option<String>,
    /// Why it does not.
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RunningTask {
    pub task_run_id: String,
    /// `None` while it waits for a slot or for its executor.
    pub started_at: Option<Timestamp>,
    pub progress: Option<Text>,
}

/// [`approvals::list`](crate::approvals::list) has the step itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct OpenApproval {
    pub id: String,
    pub task_run_id: String,
    pub tool: String,
}

/// Whether a task may start now, and if not, why and until when.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct Admission {
    pub open: bool,
    /// A problem's code, or a word such as `outside_hours`. Later releases may add more.
    pub reason: Option<String>,
    pub message: Option<Text>,
    /// When work resumes, or is next tried, if that is known.
    pub until: Option<Timestamp>,
}

/// What has been used since local midnight, as the daily caps count it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct Today {
    pub tasks: u32,
    /// `None` if there have been tasks, and none has reported one.
    pub cost_usd: Option<f64>,
    /// Likewise.
    #[ts(type = "number | null")]
    pub tokens: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct WaitingResult {
    pub task_run_id: String,
    /// What waits is the report that the task has failed.
    pub is_failure: bool,
    /// Why the latest try did not pass.
    pub error: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Holder {
    pub pid: u32,
    /// `a2a-tray` or `a2a-runtime`.
    pub program: String,
    pub since: Timestamp,
}

impl AgentSnapshot {
    /// The state that the process running this profile has published, or else what the disk tells.
    pub fn read(home: &Home, profile: &Profile) -> Self {
        let dir = AgentDir::of(home, profile);
        let (undelivered, unconfirmed) = (kept::list_undelivered(&dir), kept::list_unconfirmed(&dir));
        if lock::is_held(&dir) {
            let starting = || Self { state: AgentState::Connecting, ..Self::of(profile) };
            return Self { undelivered, unconfirmed, ..read_published(home, &dir).unwrap_or_else(starting) };
        }
        let going_on = runs::under_way(&dir).count();
        let unattended = (going_on > 0).then(|| {
            let limit = Settings::in_force(home).unattended_timeout_seconds.get();
            problem!(Process, "runs_unattended", count = going_on, limit = limit).with_command("a2a-runtime start")
        });
        let awaiting_delivery = dir.journal().count().saturating_sub(going_on) as u32;
        let warnings = unattended.into_iter().chain(dir.journal().warning()).collect();
        Self {
            paused: dir.pause_file().exists(),
            approvals: runs::under_way(&dir)
                .flat_map(|run| open_questions(&run))
                .map(|it| OpenApproval::of(&it))
                .collect(),
            awaiting_delivery,
            undelivered,
            unconfirmed,
            warnings,
            ..Self::of(profile)
        }
    }

    pub fn is_running(&self) -> bool {
        self.state != AgentState::Stopped
    }

    /// Whether a process other than this one runs the profile.
    pub fn is_held_elsewhere(&self) -> bool {
        self.holder.as_ref().is_some_and(|holder| holder.pid != std::process::id())
    }

    /// The fields that the profile alone decides.
    pub(crate) fn of(profile: &Profile) -> Self {
        let mapping = profile.mapping().ok();
        let location = |mapping: Mapping| {
            let agents = mapping.remote_agents().iter().map(RemoteAgent::label).reduce(|all, next| all + ", " + &next);
            agents.or(mapping.url).or(mapping.cwd).or(mapping.workspace).or(mapping.reference)
        };
        Self {
            profile: profile.key.clone(),
            agent_id: profile.agent_id.clone(),
            runtime_id: profile.runtime_id.clone(),
            agent_name: profile.name(),
            api_base: profile.platform(),
            executor: ExecutorStatus {
                kind: mapping.as_ref().map(|mapping| mapping.kind.clone()),
                location: mapping.and_then(location).map(|location| Text::verbatim(&location).to_string()),
                origin: Some(profile.executor_origin()),
                ready: None,
            },
            ..Self::default()
        }
    }

    /// The one word for a running agent.
    pub(crate) fn derive_state(&self) -> AgentState {
        match self.problems.first().map(|problem| problem.area) {
            Some(Area::Network) => AgentState::Offline,
            Some(_) => AgentState::NeedsAttention,
            None if !self.running_tasks.is_empty() => AgentState::Working,
            None if self.paused => AgentState::Paused,
            None if self.online || self.api_base.is_none() => AgentState::Online,
            None => AgentState::Connecting,
        }
    }
}

impl OpenApproval {
    pub(crate) fn of(question: &Question) -> Self {
        Self { id: question.id.clone(), task_run_id: question.task_run_id.clone(), tool: question.tool.clone() }
    }
}

impl Admission {
    pub(crate) fn open() -> Self {
        Self { open: true, ..Self::default() }
    }

    pub(crate) fn closed(reason: &str, message: Text, until: Option<Timestamp>) -> Self {
        Self { open: false, reason: Some(reason.into()), message: Some(message), until }
    }
}

impl AgentState {
    pub fn label(self) -> Text {
        match self {
            Self::Stopped => text!("state_stopped"),
            Self::Connecting => text!("state_connecting"),
            Self::Online => text!("state_online"),
            Self::Working => text!("state_working"),
            Self::Paused => text!("state_paused"),
            Self::Offline => text!("state_offline"),
            Self::NeedsAttention => text!("state_needs_attention"),
        }
    }
}

impl PullState {
    pub fn label(self) -> Text {
        match self {
            Self::Inactive => text!("pulling_inactive"),
            Self::Ok => text!("pulling_ok"),
            Self::Busy => text!("pulling_busy"),
            Self::Paused => text!("pulling_paused"),
            Self::Blocked => text!("pulling_blocked"),
            Self::Failing => text!("pulling_failing"),
        }
    }
}

/// A running process writes the file at least once a heartbeat, so an old one tells of a process that is frozen.
fn read_published(home: &Home, dir: &AgentDir) -> Option<AgentSnapshot> {
    let written = dir.status_file().metadata().and_then(|about| about.modified()).ok()?;
    let mut published: AgentSnapshot = serde_json::from_slice(&std::fs::read(dir.status_file()).ok()?).ok()?;
    let age = written.elapsed().unwrap_or_default();
    // An earlier release, which has no admission, writes only when its heartbeat or its state changes.
    let keeps_writing = published.admission.is_some() || published.online;
    if keeps_writing && age > LATENESS && age > Settings::in_force(home).heartbeat_seconds.get() * 3 + LATENESS {
        let frozen = problem!(Process, "holder_frozen", pid = published.holder.as_ref().map_or(0, |holder| holder.pid));
        published.admission = Some(Admission::closed(&frozen.code, frozen.cause.clone(), None));
        (published.online, published.state, published.pull) = (false, AgentState::Offline, PullState::Inactive);
        published.problems.insert(0, frozen);
    }
    Some(published)
}
