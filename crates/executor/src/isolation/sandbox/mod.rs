//! Runs an agent inside the system's sandbox, with a home of its own and the gate as its only way out.

mod agent_home;
mod allowances;
mod bubblewrap;
mod install;
mod policy;
#[cfg_attr(not(target_os = "linux"), path = "no_relay.rs")]
mod relay;
mod run;
mod scratch;
mod seatbelt;
mod self_test;
mod settings;
pub mod sign_in;
mod system;
mod variables;
mod version_manager;

pub use agent_home::AgentHome;
pub use allowances::Allowances;
pub use install::Install;
pub use relay::enter;
pub use run::{Draft, Sandbox, Site};
pub use scratch::Scratch;
pub use self_test::{PROBE_COMMAND, probe, self_test};
pub use settings::{filtered, merge, texts};
pub use sign_in::SignIn;
pub use system::RELAY_COMMAND;
