//! What is packaged, and the folders that it passes through.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub const CLI: &str = "a2a-runtime";
pub const TRAY: &str = "a2a-tray";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Folders {
    /// The two programs, as cargo built them.
    pub programs: PathBuf,
    pub scratch: PathBuf,
    pub output: PathBuf,
}

impl Folders {
    pub fn program(&self, name: &str) -> PathBuf {
        self.programs.join(format!("{name}{EXE_SUFFIX}"))
    }
}

pub fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub fn copy_into(file: &Path, folder: &Path) -> Result<()> {
    let copy = fs::copy(file, folder.join(file.file_name().unwrap_or_default()));
    copy.map(drop).with_context(|| format!("cannot copy {}", file.display()))
}

/// Copies the files of `folder` that have this extension, of which there must be one.
pub fn collect(folder: &Path, extension: &str, output: &Path) -> Result<()> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let files = entries.flatten().map(|entry| entry.path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|own| own == extension)).collect();
    anyhow::ensure!(!files.is_empty(), "no .{extension} was made in {}", folder.display());
    files.iter().try_for_each(|file| copy_into(file, output))
}
