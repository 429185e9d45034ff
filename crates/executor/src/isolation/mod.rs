//! Where a task works, and what is kept from it.

mod delivered;
pub mod gate;
mod guard;
mod mirror;
mod place;
mod protected;
mod room;
pub mod rooms;
pub mod sandbox;
mod template;

pub use place::{Place, Request, settle_abandoned};
pub use room::{Label, Room};
