//! Finds a newer release, and puts it in place. Nothing is touched until all of it is here, verified and seen to start.

mod draft;
mod installed;
mod release;
mod source;

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use a2a_base::{Home, Problem, disk, problem};

pub use release::{INSTALLED_VERSION, Package, Release};

use self::draft::Draft;
use self::installed::{Installed, quoted};
use self::source::Source;
use super::location;
use crate::control::lock::{self, Lock};
use crate::control::successor;

const CLI: &str = "a2a-runtime";
const TRAY: &str = "a2a-tray";

/// Who asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Updater {
    CommandLine,
    /// It has Tauri's updater, which knows the installers of each system.
    App,
}

/// A release that is ready to be put in place. Dropping it leaves no trace.
#[non_exhaustive]
pub struct Download {
    /// For Tauri's updater. It comes before [`Self::put_in_place`].
    pub app: Option<Package>,
    /// The file of the program that runs.
    pub program: PathBuf,
    drafts: Vec<Draft>,
    _lock: Lock,
}

impl Download {
    pub fn put_in_place(self) -> Result<(), Problem> {
        self.drafts.into_iter().try_for_each(Draft::put_in_place)
    }
}

pub fn is_on() -> bool {
    Source::of_this_build().is_some()
}

/// `None` means that this is the latest release.
pub async fn check() -> Result<Option<Release>, Problem> {
    let Some(source) = Source::of_this_build() else {
        let command = match Installed::of(&successor::program_on_disk()) {
            Installed::Managed { command } => command,
            _ => String::new(),
        };
        return Err(problem!(Process, "update_off").with_command(command));
    };
    Release::latest_at(source).await
}

/// For a copy that is not ours to replace, the problem has the command that does it.
pub async fn download(home: &Home, release: &Release, updater: Updater) -> Result<Download, Problem> {
    let lock = lock::acquire_at(&home.locks_dir().join("update.lock"))?;
    let lock = lock.ok_or_else(|| problem!(Process, "update_under_way"))?;
    let (program, version) = (successor::program_on_disk(), release.version());
    let (mut app, mut drafts) = (None, Vec::new());
    match Installed::of(&program) {
        Installed::Managed { command } => {
            return Err(problem!(Process, "update_by_manager", version = version).with_command(command));
        }
        Installed::Package { kind, install_command } => {
            let file = keep(home, &release.download(kind).await?, kind)?;
            let command = format!("{install_command} {} && {CLI} restart", quoted(&file.to_string_lossy()));
            return Err(problem!(Process, "update_by_package", version = version).with_command(command));
        }
        Installed::App(_) if updater == Updater::CommandLine => {
            return Err(problem!(Process, "update_by_app", version = version));
        }
        Installed::App(kind) => {
            location::require_lasting(&program)?;
            app = Some(release.download(kind).await?);
        }
        Installed::Bare => {
            for (kind, file) in bare_programs(&program, updater) {
                let package = release.download(kind).await?;
                let draft = Draft::write(&file, &package.content).await?;
                // Elsewhere Tauri's updater knows only installers.
                if updater == Updater::App && file == program && cfg!(target_os = "linux") {
                    app = Some(package);
                } else {
                    drafts.push(draft);
                }
            }
        }
    }
    Ok(Download { app, program, drafts, _lock: lock })
}

/// This program, under whatever name, and the other one if it lies beside it.
fn bare_programs(program: &Path, updater: Updater) -> Vec<(&'static str, PathBuf)> {
    let (own, other, name) = if updater == Updater::App { ("tray", "cli", CLI) } else { ("cli", "tray", TRAY) };
    let beside = program.with_file_name(format!("{name}{EXE_SUFFIX}"));
    let is_ours =
        beside.symlink_metadata().is_ok_and(|about| about.is_file()) && Installed::of(&beside) == Installed::Bare;
    [(own, program.to_owned())].into_iter().chain(is_ours.then_some((other, beside))).collect()
}

/// Only the latest is kept.
fn keep(home: &Home, package: &Package, extension: &str) -> Result<PathBuf, Problem> {
    let folder = home.state_dir().join("update");
    fs::remove_dir_all(&folder).ok();
    let file = folder.join(format!("{CLI}-{}.{extension}", package.version));
    disk::write_durably(&file, &package.content).map_err(|error| draft::unwritable(&file, &error))?;
    Ok(file)
}
