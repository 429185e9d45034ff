//! The runner's decisions, as plain functions of facts and the time. The loops around them only do I/O.

pub mod admission;
pub mod breaker;
pub mod caps;
pub mod delivery_schedule;
pub mod health;
pub mod obstacle;
pub mod reruns;
#[cfg(test)]
mod tests;
pub mod wake;
