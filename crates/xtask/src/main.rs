//! `cargo xtask`: from a fresh checkout to a running or tested product in one command.

#![allow(clippy::print_stderr, reason = "this program reports its steps to the terminal")]

mod command;
mod install_agents;
mod run;
mod system_packages;
mod test;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Install what is missing, build, and start the tray app; with no display, run the demo
    Run,
    /// Install what the tests need, then run every lint and test
    Test {
        /// Also test against the real Hermes, OpenClaw, Codex and Agent2Agent SDK (about 2 GB, installed once)
        #[arg(long)]
        agents: bool,
    },
    /// Only install the real programs that `test --agents` runs, into $A2A_TEST_CACHE or ~/.cache/a2a-runtime-tests
    InstallAgents,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Run => run::run(),
        Task::Test { agents } => test::run(agents),
        Task::InstallAgents => install_agents::run(),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
