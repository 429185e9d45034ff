//! Builds both programs for release, and this system's installers, into `target/package`.

mod bundle;
mod deb;
mod linux_files;
mod rpm;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::command::{Step, cargo, target_folder};
use crate::system_packages::{self, TO_BUILD_THE_CLI, TO_BUILD_THE_TRAY, TO_PACKAGE};

pub const CLI: &str = "a2a-runtime";
pub const TRAY: &str = "a2a-tray";
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Folders {
    /// The two programs, as cargo built them.
    programs: PathBuf,
    scratch: PathBuf,
    output: PathBuf,
}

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

impl Folders {
    fn program(&self, name: &str) -> PathBuf {
        self.programs.join(format!("{name}{EXE_SUFFIX}"))
    }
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

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn copy_into(file: &Path, folder: &Path) -> Result<()> {
    let copy = fs::copy(file, folder.join(file.file_name().unwrap_or_default()));
    copy.map(drop).with_context(|| format!("cannot copy {}", file.display()))
}

/// Copies the files of `folder` that have this extension, of which there must be one.
fn collect(folder: &Path, extension: &str, output: &Path) -> Result<()> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let files = entries.flatten().map(|entry| entry.path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|own| own == extension)).collect();
    anyhow::ensure!(!files.is_empty(), "no .{extension} was made in {}", folder.display());
    files.iter().try_for_each(|file| copy_into(file, output))
}
