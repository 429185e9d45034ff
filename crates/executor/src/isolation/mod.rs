//! Where a task works, and what is kept from it.

#[allow(dead_code, reason = "agents are not run through it yet")]
pub mod gate;
#[allow(dead_code, reason = "agents are not run in it yet")]
pub mod sandbox;
