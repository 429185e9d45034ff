//! A whole runner on a scripted platform, a scripted executor and tokio's paused clock.

mod breaker;
mod delivery;
mod executor;
mod limits;
mod panics;
mod platform;
mod rig;
mod time_rules;
