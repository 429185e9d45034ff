//! Owns a run from its start to its end.
//!
//! [`supervise`] does that in the calling process. An agent program's run gets a process of its own, which outlives the
//! runtime: `launch` starts it, `serve` is its `main`, and `follow` reads the event file that it writes.

mod answer_file;
mod approvals;
mod event_file;
mod events;
mod follow;
mod guard;
mod launch;
mod limits;
mod order;
mod run_folder;
mod secrets;
mod serve;
#[cfg(test)]
mod tests;
mod told;
mod watchdog;

pub use approvals::{answer, open_questions};
pub use events::panicked;
pub use follow::take_up;
pub(crate) use guard::{END_LEFTOVERS_COMMAND, end_leftovers_of};
pub use launch::{begin, runs_apart, trials, try_out};
pub use limits::Limits;
pub use run_folder::RunFolder;
pub(crate) use serve::serve;
pub use told::{interrupted, shut_down};
pub use watchdog::{Ending, TIME_TO_FINISH, Watcher, supervise};
