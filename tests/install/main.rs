//! What an installation offers, and what differs from one system to the next. The cross-check runs these under Wine.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

#[cfg(windows)]
mod account;
mod completions;
#[cfg(windows)]
mod installer;
mod main_job;
#[cfg(target_os = "linux")]
mod systemd;
#[cfg(windows)]
mod windows;
