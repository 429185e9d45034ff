//! A whole runner on a scripted platform, a scripted executor and tokio's paused clock.

mod executor;
mod platform;
mod rig;
mod time_rules;
