use std::path::PathBuf;

use a2a_base::Text;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Environment, Taught};
use crate::contract::Access;

/// What is known of an agent without running it.
pub struct Kind {
    /// A mapping's `type`.
    pub id: &'static str,
    pub name: &'static str,
    /// Empty where the mapping must name it.
    pub program: &'static str,
    pub install_command: &'static str,
    pub update_command: &'static str,
    pub login_command: &'static str,
    /// A quick question, and whether a reply is the agent's. It tells the agent from other programs of its name.
    pub greeting: (&'static [&'static str], fn(&str) -> bool),
    /// Every agent counts tokens. This one also prices them.
    pub reports_cost: bool,
    pub reference: Need,
    pub folder: Need,
    /// The mapping's name for that folder.
    pub folder_field: &'static str,
    /// What the agent really enforces at a level.
    pub enforcement: fn(Access) -> Text,
    pub taught: Taught,
    /// A change to one of these files makes the last probe stale.
    pub config_files: fn(&Environment) -> Vec<PathBuf>,
    /// The same, but only while the agent is not ready: these also change in ordinary use.
    pub login_files: fn(&Environment) -> Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    /// Any text will do, since the agent never sees it.
    Label,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Login {
    LoggedIn,
    LoggedOut,
    /// Only a task can tell, as with a custom provider.
    #[default]
    Unknown,
}

/// A Hermes profile or an OpenClaw agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct AgentRef {
    pub name: String,
    pub workspace: Option<PathBuf>,
}
