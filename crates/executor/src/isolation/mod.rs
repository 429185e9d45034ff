//! Where a task works, and what is kept from it.

mod delivered;
#[allow(dead_code, reason = "agents are not run through it yet")]
pub mod gate;
mod guard;
mod mirror;
mod place;
mod protected;
mod room;
pub mod rooms;
#[allow(dead_code, reason = "agents are not run in it yet")]
pub mod sandbox;
mod template;

pub use place::{Place, Request, settle_abandoned};
pub use room::{Label, Room};
