use std::process::Command;
use std::{env, thread};

use a2a_pinned_tools::CLAUDE;
use anyhow::{Context, Result, ensure};

use crate::command::{NPM, Step, cargo, repository};
use crate::install_agents::{every_tool, install_while};
use crate::system_packages::{
    self, TO_BUILD_THE_CLI, TO_BUILD_THE_TRAY, TO_RUN_AGENTS, TO_TEST_SYNCS, TO_TEST_THE_DESKTOP, TO_TEST_THE_SERVICE,
    TO_TEST_TLS,
};

/// Every cargo step selects the whole workspace with its tests: any other selection gets other features, and so would
/// compile the dependencies again. The `agents` targets have `test = false`, which keeps them out of `--all-targets`.
pub fn run(agents: bool) -> Result<()> {
    ensure!(!agents || cfg!(unix), "the tests with real agents do not run on Windows: leave out --agents");
    system_packages::ensure(&[
        TO_BUILD_THE_CLI,
        TO_BUILD_THE_TRAY,
        TO_RUN_AGENTS,
        TO_TEST_SYNCS,
        TO_TEST_THE_DESKTOP,
        TO_TEST_THE_SERVICE,
        TO_TEST_TLS,
    ])?;
    ensure_component("rustfmt", "fmt --version")?;
    ensure_component("clippy", "clippy --version")?;

    let tools = if agents { every_tool() } else { vec![CLAUDE] };
    install_while(&tools, lint_and_build)?;

    cargo("test --workspace --no-fail-fast").env("RUST_TEST_THREADS", tests_at_once()).show()?;
    if agents {
        cargo("test --workspace --no-fail-fast --test agents").show()?;
    }
    Ok(())
}

/// All but the real agents' tests mostly wait, so a small machine runs more of them than it has cores.
fn tests_at_once() -> String {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    env::var("RUST_TEST_THREADS").unwrap_or_else(|_| cores.max(4).to_string())
}

fn lint_and_build() -> Result<()> {
    cargo("fmt --all --check").show()?;
    npm("ci").show()?;
    cargo("clippy --workspace --all-targets -- -D warnings").show()?;
    cargo("clippy --workspace --test agents -- -D warnings").show()?;
    npm("run lint").show()?;
    npm("run check").show()?;
    npm("test").show()?;
    cargo("build --workspace --bins --tests").show()
}

fn ensure_component(name: &str, probe: &str) -> Result<()> {
    if cargo(probe).succeeds() {
        return Ok(());
    }
    let added = Command::new("rustup").args(["component", "add", name]).show();
    added.with_context(|| format!("{name} is missing: install it the way you installed Rust"))
}

fn npm(arguments: &str) -> Command {
    let mut command = Command::new(NPM);
    command.args(arguments.split(' ')).current_dir(repository().join("ui"));
    command
}
