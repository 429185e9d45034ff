//! Starting at login. The plugin leaves the program's path unquoted on Linux and Windows, which their files mend.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;

use std::io;

use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Wry};
use tauri_plugin_autostart::ManagerExt;

use crate::{HIDDEN, PROGRAM};

pub fn plugin() -> TauriPlugin<Wry> {
    tauri_plugin_autostart::Builder::new().app_name(PROGRAM).arg(HIDDEN).build()
}

pub fn enable(app: &AppHandle) -> io::Result<()> {
    app.autolaunch().enable().map_err(io::Error::other)?;
    #[cfg(target_os = "linux")]
    linux::replace_entry(app)?;
    #[cfg(windows)]
    windows::replace_entry(app)?;
    Ok(())
}

pub fn disable(app: &AppHandle) -> io::Result<()> {
    app.autolaunch().disable().map_err(io::Error::other)?;
    #[cfg(target_os = "linux")]
    linux::remove_entry(app)?;
    Ok(())
}

#[cfg(target_os = "linux")]
pub use linux::is_enabled;

#[cfg(not(target_os = "linux"))]
pub fn is_enabled(app: &AppHandle) -> bool {
    app.autolaunch().is_enabled().unwrap_or(false)
}
