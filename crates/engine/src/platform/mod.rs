//! The A2A platform's HTTP API. What its documents leave open is decided in `wire`, and nowhere else.

mod backoff;
mod calls;
mod client;
mod reply;
mod throttle;
pub(crate) mod wire;

pub use crate::config::ApiBase;
pub(crate) use backoff::Backoff;
pub(crate) use calls::{Platform, Verdict};
pub(crate) use client::{Client, Patience, attach};
pub(crate) use reply::CallError;

pub(crate) use throttle::{Call, Throttled, Waits};
