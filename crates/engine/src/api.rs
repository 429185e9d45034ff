//! The paths by which front ends and other programs reach the engine. They are released, and stay when the code moves.

pub use a2a_base::{Area, Home, Language, Problem, Text, catalog, home, i18n, logging, problem, task, text};

pub mod net {
    pub use a2a_base::net::is_loopback;
}
