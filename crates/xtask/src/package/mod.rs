//! Builds both programs for release, and this system's installers, into `target/package`.

mod bundle;
mod deb;
mod folders;
mod linux_files;
mod rpm;

use std::fs;

use anyhow::Result;

pub use self::folders::{CLI, TRAY, VERSION, emptied};
use self::folders::{Folders, copy_into};
use crate::command::{Step, cargo, target_folder};
use crate::system_packages::{self, TO_BUILD_THE_CLI, TO_BUILD_THE_TRAY, TO_PACKAGE};

pub fn run() -> Result<()> {
    system_packages::ensure(&[TO_BUILD_THE_CLI, TO_BUILD_THE_TRAY, TO_PACKAGE])?;
    build(&[CLI, TRAY])?;

    let target = target_folder();
    let folders = Folders {
        programs: target.join("release"),
        scratch: emptied(target.join("package-scratch"))?,
        output: emptied(target.join("package"))?,
    };
    for program in [CLI, TRAY] {
        copy_into(&folders.program(program), &folders.output)?;
    }
    if cfg!(target_os = "linux") {
        deb::build(&folders)?;
        rpm::build(&folders)?;
    } else {
        bundle::build(&folders)?;
    }
    for file in fs::read_dir(&folders.output)? {
        eprintln!("{}", file?.path().display());
    }
    Ok(fs::remove_dir_all(folders.scratch)?)
}

/// One at a time: built together, the command line would get every feature that the tray app turns on.
pub fn build(programs: &[&str]) -> Result<()> {
    for program in programs {
        let mut build = cargo(&format!("build --locked --release --package {program}"));
        // A new Windows has no Visual C++ runtime.
        if cfg!(windows) {
            build.args(["--config", "target.'cfg(windows)'.rustflags = ['-Ctarget-feature=+crt-static']"]);
        }
        build.show()?;
    }
    Ok(())
}
