//! Owns a run from its start to its end.

mod events;
mod limits;
#[cfg(test)]
mod tests;
mod told;
mod watchdog;

pub use events::panicked;
pub use limits::Limits;
pub use watchdog::{Ending, Watcher, supervise};
