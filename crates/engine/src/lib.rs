//! Everything in A2A Runtime that is not a front end.
//!
//! A task moves one way: pull → journal → executor → redact → journal → deliver → ledger.

mod disk;
pub mod executor;
pub mod home;
pub mod i18n;
mod json;
pub mod net;
pub mod problem;
pub mod settings;
pub mod task;

pub use home::Home;
pub use i18n::{Language, Text};
pub use problem::{Area, Problem};
pub use settings::Settings;

static CATALOG: i18n::Catalog = catalog!["agents", "common", "executor"];
