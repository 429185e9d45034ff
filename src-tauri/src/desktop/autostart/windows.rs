use std::io;

use auto_launch::{AutoLaunch, WindowsEnableMode};
use tauri::AppHandle;

use crate::{HIDDEN, PROGRAM};

/// For an administrator, the plugin's entry would also start the app for every other user.
pub fn replace_entry(app: &AppHandle) -> io::Result<()> {
    super::disable(app)?;
    let quoted = format!("\"{}\"", std::env::current_exe()?.display());
    AutoLaunch::new(PROGRAM, &quoted, WindowsEnableMode::CurrentUser, &[HIDDEN]).enable().map_err(io::Error::other)
}
