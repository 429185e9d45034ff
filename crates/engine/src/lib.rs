//! Everything in A2A Runtime that is not a front end.
//!
//! A task moves one way: pull → journal → executor → redact → journal → deliver → ledger.

mod agent_dir;
pub mod checkup;
pub mod control;
pub mod demo;
mod disk;
pub mod executor;
pub mod history;
pub mod home;
mod host;
pub mod i18n;
mod journal;
mod json;
pub mod ledger;
mod lock;
pub mod logging;
pub mod net;
pub mod pairing;
pub mod platform;
pub mod problem;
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
mod supervise;
pub mod task;
pub mod token;
pub mod trial;

pub use home::Home;
pub use host::{Engine, Event, Scope, TaskRef};
pub use i18n::{Language, Text};
pub use problem::{Area, Problem};
pub use report::kept;
pub use settings::Settings;

static CATALOG: i18n::Catalog = catalog!["account", "agent2agent", "agents", "common", "executor", "runner", "service"];
