use std::env;

use anyhow::Result;

use crate::command::{Step, cargo};
use crate::system_packages::{self, TO_BUILD_THE_CLI, TO_BUILD_THE_TRAY};

pub fn run() -> Result<()> {
    if !has_display() {
        eprintln!("There is no display for the tray app, so this runs the command line's demo.");
        system_packages::ensure(&[TO_BUILD_THE_CLI])?;
        return cargo("run --package a2a-runtime -- demo").show();
    }
    system_packages::ensure(&[TO_BUILD_THE_CLI, TO_BUILD_THE_TRAY])?;
    cargo("run --package a2a-tray").show()
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
