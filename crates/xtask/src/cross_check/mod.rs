//! Checks the Windows and macOS code from Linux.

mod toolchain;
mod wine;

use anyhow::{Result, ensure};

use crate::command::Step;
use crate::system_packages::{self, TO_BUILD_THE_CLI, TO_CROSS_CHECK};
use toolchain::Toolchain;
use wine::Wine;

const WINDOWS: &str = "x86_64-pc-windows-msvc";
const MACOS: &str = "aarch64-apple-darwin";

pub fn run(without_tray: bool) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the cross-check runs on Linux; here, `cargo xtask test` tests this system");
    system_packages::ensure(&[TO_BUILD_THE_CLI, TO_CROSS_CHECK])?;
    let toolchain = Toolchain::ensure(&[WINDOWS, MACOS])?;

    let packages = if without_tray { "--workspace --exclude a2a-tray" } else { "--workspace" };
    for target in [WINDOWS, MACOS] {
        let mut clippy =
            toolchain.cargo(&format!("clippy {packages} --all-targets --target {target} -- -D warnings"))?;
        // Told that this is a documentation build, two crates skip Objective-C that only Apple's tools compile.
        clippy.env("DOCS_RS", "1").show()?;
    }
    let wine = Wine::prepare(&toolchain)?;
    // The same packages both times, so that their dependencies get the same features and are compiled once.
    let packages = "--package a2a-files --package a2a-base --package a2a-executor --package a2a-engine --package a2a-runtime --package a2a-tests";
    wine.cargo(&format!("build {packages} --bins --test install --test cli"))?.show()?;
    let installer = wine.build_installer()?;
    // The scripted model needs a Python and a Claude Code for Windows.
    wine.cargo(&format!("test {packages} --no-fail-fast --lib --test install --test cli"))?
        .args(["--", "--skip", "scripted_model"])
        .show()?;
    // These change the same values in the registry.
    let mut in_the_account = wine.cargo(&format!("test {packages} --test install"))?;
    in_the_account.args(["--", "--ignored", "--test-threads=1"]).env("A2A_TEST_INSTALLER", installer).show()
}
