//! What every other part of A2A Runtime stands on: the home folder, tasks, messages, problems, files and HTTP clients.

pub mod disk;
pub mod home;
pub mod i18n;
pub mod json;
pub mod logging;
pub mod memory;
pub mod net;
pub mod problem;
pub mod task;
pub mod token;

pub use home::Home;
pub use i18n::{Language, Text};
pub use problem::{Area, Problem};

static CATALOG: i18n::Catalog = catalog!["common"];
