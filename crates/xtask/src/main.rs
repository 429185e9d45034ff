//! `cargo xtask`: from a fresh checkout to a running or tested product in one command.

#![allow(clippy::print_stderr, reason = "this program reports its steps to the terminal")]

mod bench;
mod command;
mod cross_check;
mod install_agents;
mod package;
mod release;
mod run;
mod system_packages;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Install what is missing, build, and start the tray app; with no display, run the demo
    Run,
    /// Install what the tests need, then run every lint and test
    Test {
        /// Also test against the real Hermes, OpenClaw, Codex, Qwen Code, OpenCode and Agent2Agent SDK (about 3 GB, installed once)
        #[arg(long)]
        agents: bool,
    },
    /// Only install the real programs that `test --agents` runs, into $A2A_TEST_CACHE or ~/.cache/a2a-runtime-tests
    InstallAgents,
    /// On Linux: measure the release build beside a plain Node runtime
    Bench {
        /// Only these measures
        measures: Vec<String>,
    },
    /// Build the release programs and this system's installers into target/package
    Package,
    /// Sign the packages of every system, and put them into target/publish with checksums and the update manifest
    Release {
        /// "v" and the version
        tag: String,
        /// Holds what `package` made on each system, in folders such as linux-x86_64
        packages: PathBuf,
    },
    /// From Linux: lint the code for Windows and macOS, and run the engine's tests under Wine (about 3 GB, installed once)
    CrossCheck {
        /// Leave out the tray app, which takes most of the time
        #[arg(long)]
        without_tray: bool,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Run => run::run(),
        Task::Test { agents } => test::run(agents),
        Task::InstallAgents => install_agents::run(),
        Task::Bench { measures } => bench::run(&measures),
        Task::Package => package::run(),
        Task::Release { tag, packages } => release::run(&tag, &packages),
        Task::CrossCheck { without_tray } => cross_check::run(without_tray),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
