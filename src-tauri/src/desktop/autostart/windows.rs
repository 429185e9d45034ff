//! A `Run` value. Tauri's plugin would leave the path unquoted, and for an administrator start the app for every user.

use std::io;

use auto_launch::{AutoLaunch, WindowsEnableMode};
use tauri::AppHandle;

use crate::names::{HIDDEN, PRODUCT};

pub fn enable(_: &AppHandle) -> io::Result<()> {
    entry()?.enable().map_err(io::Error::other)
}

pub fn disable(_: &AppHandle) -> io::Result<()> {
    entry()?.disable().map_err(io::Error::other)
}

pub fn is_enabled(_: &AppHandle) -> bool {
    entry().is_ok_and(|entry| entry.is_enabled().unwrap_or(false))
}

/// The uninstaller deletes the value that has the product's name.
fn entry() -> io::Result<AutoLaunch> {
    let quoted = format!("\"{}\"", std::env::current_exe()?.display());
    Ok(AutoLaunch::new(PRODUCT, &quoted, WindowsEnableMode::CurrentUser, &[HIDDEN]))
}
