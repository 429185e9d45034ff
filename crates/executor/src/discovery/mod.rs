//! Finds an agent's program, and the environment that it needs.

mod environment;
mod folders;
mod kind;
mod login_shell;
mod program;
mod shim;

pub use environment::Environment;
pub use kind::{AgentRef, Kind, Login, Need};
pub use program::{Program, Search};

use crate::contract::Mapping;

pub async fn search(kind: &Kind, mapping: &Mapping) -> Search {
    remember_secrets(mapping);
    let own = Environment::inherited();
    let of_shell = login_shell::variables(&own).await;
    Search::new(mapping.program.as_deref().unwrap_or(kind.program), own.for_agents(of_shell, &mapping.env))
}

/// Has the redactor remove the values of the mapping's secret variables.
pub fn remember_secrets(mapping: &Mapping) {
    mapping.env.iter().for_each(|(name, value)| environment::remember_if_secret(name, value));
}
