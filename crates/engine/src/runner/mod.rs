//! Our loops for one profile: a file for each, all sharing one [`Runner`].

mod awake;
mod clock;
mod conclude;
mod context;
mod daily;
mod deliver;
mod dependencies;
mod gate;
mod hand_over;
mod heartbeat;
mod hold;
mod intake;
mod lifecycle;
mod peer_link;
mod process;
mod progress;
mod publish;
mod pull;
mod readiness;
mod reading;
mod restart;
mod rules;
mod run;
mod share;
mod sleeper;
mod slots;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod transcribe;
mod trial;
mod verdict;
mod watch;

pub(crate) use clock::watch_clock;
pub use context::Runner;
pub use dependencies::Real;
pub use heartbeat::{inactive, token_invalid, unreachable};
pub use lifecycle::{hand_over, start, stop};
pub(crate) use process::Process;
pub use process::{Event, TaskRef};
pub(crate) use reading::Stamps;
pub use restart::{close_for_restart, is_pulling, tasks_at_work, tasks_to_await};
pub use status::snapshot;
pub(crate) use transcribe::sweep_transcripts;
