//! Our loops for one profile: a file for each, all sharing one [`Runner`].

mod awake;
mod conclude;
mod context;
mod daily;
mod deliver;
mod dependencies;
mod hand_over;
mod health;
mod heartbeat;
mod intake;
mod lifecycle;
mod peer_link;
mod process;
mod progress;
mod publish;
mod pull;
mod readiness;
mod run;
mod share;
mod sleeper;
mod slots;
mod state;
#[cfg(test)]
mod tests;

pub use context::Runner;
pub use dependencies::Real;
pub use heartbeat::{inactive, token_invalid, unreachable};
pub use lifecycle::{start, stop};
pub(crate) use process::Process;
pub use process::{Event, TaskRef};
