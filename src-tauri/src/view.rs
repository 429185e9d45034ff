//! All that the window draws unasked. It holds no token, and no value of an executor's environment.

use std::collections::BTreeMap;

use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::{Language, Problem, Settings, Text};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::forms::{ExecutorForm, Site};
use crate::remedy::Remedies;

#[derive(Clone, Debug, Serialize, TS)]
pub struct View {
    pub agents: Vec<AgentView>,
    pub problems: Vec<Problem>,
    pub settings: Settings,
    pub language: Language,
    pub autostart: bool,
    pub has_tray: bool,
    /// The app quits once its running tasks have finished.
    pub finishing: bool,
    pub quitting: bool,
    pub demo: Option<DemoView>,
    /// The latest progress of the executor test that is running.
    pub test_step: Option<Text>,
    pub task_changes: TaskChanges,
    /// Where the window has been asked to go, until it says that it has arrived.
    pub destination: Option<Destination>,
    /// By kind of executor.
    #[ts(type = "{ [kind in string]?: Array<keyof Mapping> }")]
    pub required_fields: BTreeMap<&'static str, Vec<&'static str>>,
    pub updates_are_on: bool,
    pub update: UpdateView,
    pub version: &'static str,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct UpdateView {
    pub stage: UpdateStage,
    /// The newer one that is on offer.
    pub version: Option<String>,
    /// Of the last check that got an answer.
    pub checked_at: Option<Timestamp>,
    /// What kept it from being installed.
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum UpdateStage {
    #[default]
    Idle,
    Checking,
    Downloading,
    /// This includes the wait for tasks that could not go on across a restart.
    Installing,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AgentView {
    pub status: AgentSnapshot,
    pub title: Text,
    pub state_label: Text,
    /// What is going on, and what happens next.
    pub outlook: Text,
    pub held_elsewhere: bool,
    pub site: Option<Site>,
    pub executor: Option<ExecutorForm>,
    pub remedies: Remedies,
    /// Of its running tasks, by id.
    pub titles: BTreeMap<String, String>,
}

/// Each number changes when the page of a task should ask for that part again.
#[derive(Clone, Copy, Debug, Default, Serialize, TS)]
pub struct TaskChanges {
    pub overview: u64,
    pub steps: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DemoView {
    pub agent: String,
    pub echo: ExecutorForm,
    pub last_task: Option<DemoTask>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DemoTask {
    pub prompt: String,
    /// What the local platform was given, once the task has ended.
    pub reply: Option<Reply>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Reply {
    pub failure: Option<String>,
    pub answer: String,
    pub files: Vec<String>,
}

/// A screen that the tray or a notification can open. `agent` is a profile's key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "screen", rename_all = "snake_case")]
pub enum Destination {
    Agents,
    Pair { agent: Option<String> },
    Executor { agent: String },
    Approval { id: String },
    History,
    Settings,
    Task { agent: String, task: String },
}
