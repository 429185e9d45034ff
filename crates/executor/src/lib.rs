//! Runs one task. An executor reports its progress and gives exactly one outcome. It knows no platform, profile,
//! runtime token or journal.

mod adapter;
mod agents;
mod contract;
mod detect;
mod discovery;
mod driver;
mod hidden;
mod input;
mod isolation;
mod kinds;
mod process;
pub mod remote;
pub mod sessions;
#[cfg(test)]
#[cfg(unix)]
mod stand_in;
pub mod supervisor;

pub use contract::*;
pub use detect::{Installation, detect, equipment, inspect};
pub use discovery::{AgentRef, Equipment, Login, remember_agent_keys, watch_agent_keys};
pub use driver::end_leftovers;
pub use hidden::run_hidden_command;
pub use input::{Input, InputFile};
pub use isolation::sandbox::self_test;
pub use isolation::{IsolationMode, isolation_modes, rooms};
pub use kinds::{build, display_name, enforcement, is_agent_program, is_built_in, required_fields, unenforced_caps};
pub use kinds::{can_ask, enforcement_in, is_only_a_label, sign_in, sign_out, speaks_acp};
pub use process::{ProcessTree, reap_inherited_children};

static CATALOG: a2a_base::i18n::Catalog =
    a2a_base::catalog!["acp", "agent2agent", "agents", "approvals", "executor", "rooms", "sandbox", "supervisor"];
