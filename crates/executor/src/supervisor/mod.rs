//! Owns a run from its start to its end.

mod watchdog;

pub use watchdog::{Limits, Watcher, panicked, supervise};
