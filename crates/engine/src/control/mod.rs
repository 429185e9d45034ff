//! Between processes: the lock on an agent, its published state, and commands for whichever process runs it.

pub(crate) mod lock;
pub(crate) mod outlook;
mod requests;
pub(crate) mod restart_order;
pub(crate) mod snapshot;
pub(crate) mod successor;

pub(crate) use requests::{Request, not_running, refresh, send, take_requests};
pub use requests::{cancel, pause, resume, retry, wait_until};
