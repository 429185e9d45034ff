//! Starting at login.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod plugin;

#[cfg(target_os = "linux")]
pub use linux::{disable, enable, is_enabled};
#[cfg(not(target_os = "linux"))]
pub use plugin::{disable, enable, is_enabled, plugin};
