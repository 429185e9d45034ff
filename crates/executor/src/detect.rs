//! Finds the agents on this machine. It suggests; the mapping is always the user's choice.

use std::path::PathBuf;

use a2a_base::Problem;
use futures_util::future::join_all;
use serde::Serialize;
use ts_rs::TS;

use crate::contract::Mapping;
use crate::discovery::{self, AgentRef, Equipment, Kind, Login, Need, search};
use crate::driver::BuiltIn;
use crate::kinds;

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

/// Every kind with a driver of its own, whether installed or not, and those that speak ACP and are installed.
/// OpenClaw takes ten seconds or more to answer.
pub async fn detect() -> Vec<Installation> {
    let mappings = kinds::agents().map(|agent| Mapping { kind: agent.kind.id.into(), ..Mapping::default() });
    let found = join_all(mappings.map(async |mapping| inspect(&mapping).await)).await.into_iter().flatten();
    found.filter(|found| found.program.is_some() || !kinds::speaks_acp(&found.kind)).collect()
}

/// The installation that `mapping` would use. `None` if its kind is not built in.
pub async fn inspect(mapping: &Mapping) -> Option<Installation> {
    let BuiltIn { kind, probe, .. } = kinds::agent(&mapping.kind)?;
    let mut installation = Installation::not_found(kind);
    let Some(program) = search(kind, mapping).await.program(kind).await else { return Some(installation) };
    match probe(&program).await {
        Ok(probe) => {
            (installation.version, installation.login, installation.refs) = (probe.version, probe.login, probe.refs);
        }
        Err(problem) => installation.problem = Some(problem),
    }
    Some(Installation { program: Some(program.path), ..installation })
}

/// What tasks will have of the owner's. `None` if the mapping names no agent program, or as yet no folder.
pub async fn equipment(mapping: &Mapping) -> Option<Equipment> {
    discovery::equipment(kinds::agent(&mapping.kind)?.kind, mapping).await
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
