//! Finds the agents on this machine. It suggests; the mapping is always the user's choice.

mod environment;
mod folders;
mod login_shell;
mod program;
mod shim;

use std::path::PathBuf;

use a2a_base::Problem;
use futures_util::future::join_all;
use serde::Serialize;
use ts_rs::TS;

use super::Mapping;
use super::agents::{self, Kind, Need};

pub(super) use environment::Environment;
pub(super) use program::{Program, Search};

/// What is known of one kind of agent on this machine.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Installation {
    pub kind: String,
    pub name: String,
    /// `None` if it was not found.
    pub program: Option<PathBuf>,
    pub version: Option<String>,
    pub login: Login,
    pub refs: Vec<AgentRef>,
    /// Why a program that was found could not be questioned.
    pub problem: Option<Problem>,
    /// A mapping must name one of `refs`.
    pub needs_ref: bool,
    /// A mapping must name the folder to work in.
    pub needs_folder: bool,
    pub install_command: String,
    pub login_command: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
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

/// Every built-in kind, whether installed or not. OpenClaw takes ten seconds or more to answer.
pub async fn detect() -> Vec<Installation> {
    let mappings = agents::ALL.iter().map(|kind| Mapping { kind: kind.id.into(), ..Mapping::default() });
    join_all(mappings.map(async |mapping| inspect(&mapping).await)).await.into_iter().flatten().collect()
}

/// The installation that `mapping` would use. `None` if its kind is not built in.
pub async fn inspect(mapping: &Mapping) -> Option<Installation> {
    let kind = agents::kind(&mapping.kind)?;
    let mut installation = Installation::not_found(kind);
    let Some(program) = search(kind, mapping).await.program() else { return Some(installation) };
    match (kind.probe)(&program).await {
        Ok(probe) => {
            (installation.version, installation.login, installation.refs) = (probe.version, probe.login, probe.refs);
        }
        Err(problem) => installation.problem = Some(problem),
    }
    Some(Installation { program: Some(program.path), ..installation })
}

pub(super) async fn search(kind: &Kind, mapping: &Mapping) -> Search {
    remember_secrets(mapping);
    Search::new(mapping.program.as_deref().unwrap_or(kind.program), Environment::for_agents(&mapping.env).await)
}

/// Has the redactor remove the values of the mapping's secret variables.
pub(super) fn remember_secrets(mapping: &Mapping) {
    mapping.env.iter().for_each(|(name, value)| environment::remember_if_secret(name, value));
}

/// `A2A_DISCOVERY=path` leaves the login shell and the usual folders out.
fn is_confined_to_path() -> bool {
    std::env::var_os("A2A_DISCOVERY").is_some_and(|choice| choice == "path")
}

impl Installation {
    fn not_found(kind: &Kind) -> Self {
        Self {
            kind: kind.id.into(),
            name: kind.name.into(),
            program: None,
            version: None,
            login: Login::Unknown,
            refs: Vec::new(),
            problem: None,
            needs_ref: kind.reference == Need::Required,
            needs_folder: kind.folder == Need::Required,
            install_command: kind.install_command.into(),
            login_command: kind.login_command.into(),
        }
    }
}
