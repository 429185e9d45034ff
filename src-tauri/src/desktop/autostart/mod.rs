//! Starting at login.

#[cfg(any(target_os = "macos", test))]
mod launch_agent;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
pub use linux::{disable, enable, is_enabled};
#[cfg(target_os = "macos")]
pub use macos::{bring_up_to_date, disable, enable, is_enabled};
#[cfg(windows)]
pub use windows::{disable, enable, is_enabled};
