//! A launch agent on macOS, and a `Run` value on Windows.

use std::io;

use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Wry};
use tauri_plugin_autostart::ManagerExt;

use crate::names::{HIDDEN, PRODUCT, PROGRAM};

/// The Windows uninstaller deletes the value that has the product's name.
const ENTRY: &str = if cfg!(windows) { PRODUCT } else { PROGRAM };

pub fn plugin() -> TauriPlugin<Wry> {
    tauri_plugin_autostart::Builder::new().app_name(ENTRY).arg(HIDDEN).build()
}

#[cfg(not(windows))]
pub fn enable(app: &AppHandle) -> io::Result<()> {
    app.autolaunch().enable().map_err(io::Error::other)
}

/// The plugin leaves the path unquoted, and for an administrator would start the app for every user.
#[cfg(windows)]
pub fn enable(_: &AppHandle) -> io::Result<()> {
    use auto_launch::{AutoLaunch, WindowsEnableMode};

    let quoted = format!("\"{}\"", std::env::current_exe()?.display());
    AutoLaunch::new(ENTRY, &quoted, WindowsEnableMode::CurrentUser, &[HIDDEN]).enable().map_err(io::Error::other)
}

pub fn disable(app: &AppHandle) -> io::Result<()> {
    app.autolaunch().disable().map_err(io::Error::other)
}

pub fn is_enabled(app: &AppHandle) -> bool {
    app.autolaunch().is_enabled().unwrap_or(false)
}
