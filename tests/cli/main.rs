//! The built `a2a-runtime`, driven as its users drive it, against the local platform.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]
#![cfg_attr(windows, allow(dead_code, reason = "the other systems' tests use more of the scene"))]

#[cfg(unix)]
mod adapter;
#[cfg(unix)]
mod admission;
#[cfg(unix)]
mod agent_keys;
#[cfg(unix)]
mod approvals;
#[cfg(target_os = "linux")]
mod awake;
#[cfg(unix)]
mod boundaries;
#[cfg(unix)]
mod commands;
mod crashes;
mod delivery;
#[cfg(target_os = "linux")]
mod disk;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod files;
#[cfg(unix)]
mod guide;
#[cfg(target_os = "linux")]
mod keychain;
#[cfg(unix)]
mod ledger;
mod main_job;
#[cfg(unix)]
mod online;
#[cfg(unix)]
mod pairing;
#[cfg(unix)]
mod profiles;
#[cfg(target_os = "linux")]
mod proxy;
#[cfg(unix)]
mod restart;
#[cfg(unix)]
mod rooms;
mod scene;
mod secrets;
#[cfg(unix)]
mod settings;
#[cfg(unix)]
mod stopping;
#[cfg(unix)]
mod survival;
#[cfg(unix)]
mod tasks;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod transcripts;
mod update;
