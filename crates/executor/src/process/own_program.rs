//! Our own program, which runs the supervisor and its helpers as hidden subcommands.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::os;

/// Prints [`RELEASE`].
pub const RELEASE_COMMAND: &str = "__release";
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
const CLI: &str = "a2a-runtime";

static THIS_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Called at the start, since Linux forgets the path of a program that an update has replaced.
pub fn offer_this_program() {
    if let Ok(path) = std::env::current_exe() {
        THIS_PROGRAM.get_or_init(|| path);
    }
}

/// `None` in a program that has no hidden subcommands, such as a test. The app prefers the CLI that was installed with
/// it, which does not load the desktop's libraries.
pub fn own_program() -> Option<&'static Path> {
    static CHOSEN: OnceLock<PathBuf> = OnceLock::new();
    let this = THIS_PROGRAM.get()?;
    Some(CHOSEN.get_or_init(|| {
        let cli = this.with_file_name(format!("{CLI}{}", std::env::consts::EXE_SUFFIX));
        if cli != *this && is_of_this_release(&cli) { cli } else { this.clone() }
    }))
}

fn is_of_this_release(program: &Path) -> bool {
    let mut command = Command::new(program);
    os::hide_console(command.arg(RELEASE_COMMAND).stdin(Stdio::null()));
    command.output().is_ok_and(|output| output.stdout == RELEASE.as_bytes())
}
