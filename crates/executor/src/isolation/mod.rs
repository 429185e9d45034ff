//! Where a task works, and what is kept from it.

mod delivered;
pub mod gate;
mod guard;
mod mirror;
mod modes;
mod place;
mod protected;
mod room;
pub mod rooms;
pub mod sandbox;
mod template;

pub use mirror::lend;
pub use modes::{IsolationMode, isolation_modes};
pub use place::{Place, Request, settle_abandoned};
pub use room::{Label, Room};
