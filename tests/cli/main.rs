//! The built `a2a-runtime`, driven as its users drive it, against the local platform.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

mod adapter;
mod admission;
mod agent_keys;
mod approvals;
#[cfg(target_os = "linux")]
mod awake;
mod boundaries;
mod commands;
mod crashes;
mod delivery;
#[cfg(target_os = "linux")]
mod disk;
mod faults;
mod files;
mod guide;
#[cfg(target_os = "linux")]
mod keychain;
mod ledger;
mod main_job;
mod online;
mod pairing;
mod profiles;
#[cfg(target_os = "linux")]
mod proxy;
mod restart;
mod rooms;
mod scene;
mod secrets;
mod settings;
mod stopping;
mod survival;
mod tasks;
mod terminal;
mod transcripts;
