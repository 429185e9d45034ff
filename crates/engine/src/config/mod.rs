//! What the owner has set: profiles, tokens, settings and sharing.

mod api_base;
pub mod executors;
mod json_file;
pub mod profile;
pub mod secrets;
pub mod settings;
pub mod share;
mod stray_keys;
pub mod token;

pub use api_base::ApiBase;
pub use settings::Settings;
