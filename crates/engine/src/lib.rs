//! Everything in A2A Runtime that is not a front end.
//!
//! A task moves one way: pull → journal → executor → redact → journal → deliver → ledger.

mod agent_dir;
mod api;
pub mod checkup;
pub mod control;
pub mod demo;
mod executors;
pub mod history;
mod host;
mod journal;
mod json_file;
pub mod ledger;
mod lock;
pub mod pairing;
pub mod platform;
pub mod profile;
mod report;
mod runner;
pub mod service;
pub mod settings;
pub mod share;
pub mod signals;
pub mod snapshot;
#[cfg(test)]
mod stored_formats;
pub mod token;
pub mod trial;

pub use api::*;
pub use host::{Engine, Event, Scope, TaskRef};
pub use report::kept;
pub use settings::Settings;

static CATALOG: i18n::Catalog = catalog!["account", "agent2agent", "runner", "service", "settings"];
