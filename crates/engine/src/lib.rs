//! Everything in A2A Runtime that is not a front end.
//!
//! A task moves one way: pull → journal → executor → redact → journal → deliver → ledger. Imports go one way too:
//! actions → host → runner → control → store → platform → config.

mod actions;
mod api;
mod config;
pub mod control;
mod host;
pub mod platform;
mod runner;
mod store;
#[cfg(test)]
mod stored_formats;

pub use api::*;

static CATALOG: i18n::Catalog = catalog![
    "account",
    "admission",
    "agent2agent",
    "approvals",
    "restart",
    "runner",
    "service",
    "settings",
    "transcripts",
    "update"
];
