//! Finds an agent's program, and the environment that it needs.

mod account_variables;
mod agent_keys;
mod environment;
mod equipment;
mod folders;
mod kind;
mod login_shell;
mod program;
mod secret_values;
pub mod settings;
mod shim;
mod skills;
mod taught;
mod version;

pub use agent_keys::{KeyFiles, read_settings, remember_agent_keys, watch_agent_keys};
pub use environment::Environment;
pub use equipment::Equipment;
pub use kind::{AgentRef, Kind, Login, Need};
pub use program::{Program, Search};
pub use secret_values::holds_a_secret;
pub use skills::Skill;
pub use taught::{Elsewhere, Part, Taught, project_folders};
pub use version::{is_at_least, require_version, version_in};

use a2a_base::net::proxy::Proxies;

use crate::contract::Mapping;

/// What an agent's variables are made from, and the user can change while we run.
#[derive(PartialEq)]
pub struct Surroundings {
    proxies: Proxies,
    account: environment::Variables,
}

impl Surroundings {
    pub fn now() -> Self {
        Self { proxies: Proxies::given(|_| None), account: account_variables::current() }
    }
}

pub async fn search(kind: &Kind, mapping: &Mapping) -> Search {
    remember_secrets(mapping);
    let own = Environment::inherited().following_account(account_variables::first(), account_variables::current());
    let of_shell = login_shell::variables(&own).await;
    let environment = own.for_agents(of_shell, &mapping.env);
    KeyFiles::under(&environment).watch();
    Search::new(mapping.program.as_deref().unwrap_or(kind.program), environment)
}

/// `None` while there is no folder to work in.
pub async fn equipment(kind: &'static Kind, mapping: &Mapping) -> Option<Equipment> {
    let (search, mapping) = (search(kind, mapping).await, mapping.clone());
    a2a_base::disk::blocking(move || Equipment::of(kind, search.environment(), &mapping)).await
}

/// Has the redactor remove the values of the mapping's secret variables.
pub fn remember_secrets(mapping: &Mapping) {
    mapping.env.iter().for_each(|(name, value)| secret_values::remember_mapped(name, value));
}
