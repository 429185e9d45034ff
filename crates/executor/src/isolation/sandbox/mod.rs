//! Runs an agent inside the system's sandbox, with a home of its own and the gate as its only way out.

mod bubblewrap;
mod install;
mod policy;
#[cfg_attr(not(target_os = "linux"), path = "no_relay.rs")]
mod relay;
mod scratch;
mod seatbelt;
mod self_test;
mod system;

pub use relay::enter;
pub use self_test::{PROBE_COMMAND, probe, self_test};
pub use system::RELAY_COMMAND;
