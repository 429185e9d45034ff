use std::path::PathBuf;
use std::{fs, io};

use tauri::{AppHandle, Manager};

use super::launch_agent;
use crate::names::PROGRAM;

pub fn enable(app: &AppHandle) -> io::Result<()> {
    let file = file(app)?;
    file.parent().map(fs::create_dir_all).transpose()?;
    launch_agent::write(&file, &std::env::current_exe()?)
}

pub fn disable(app: &AppHandle) -> io::Result<()> {
    let file = file(app)?;
    if file.exists() { fs::remove_file(file) } else { Ok(()) }
}

pub fn is_enabled(app: &AppHandle) -> bool {
    file(app).is_ok_and(|file| launch_agent::would_start(&file))
}

pub fn bring_up_to_date(app: &AppHandle) {
    if let Err(error) = file(app).and_then(|file| launch_agent::bring_up_to_date(&file)) {
        tracing::warn!("cannot bring the launch agent up to date: {error}");
    }
}

fn file(app: &AppHandle) -> io::Result<PathBuf> {
    Ok(app.path().home_dir().map_err(io::Error::other)?.join(format!("Library/LaunchAgents/{PROGRAM}.plist")))
}
