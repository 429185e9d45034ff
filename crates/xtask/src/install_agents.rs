//! Installs the pinned programs into the test cache.

use std::fs::{self, File};
use std::process::Command;
use std::time::Instant;
use std::{env, panic, thread};

use a2a_pinned_tools::{ACP_AGENTS, ALL, OLD_CLAUDES, OLD_OPENCLAW, Source, Tool, cache};
use anyhow::{Context, Result, ensure};

use crate::command::{NPM, Step};
use crate::system_packages::{self, TO_RUN_AGENTS};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub fn run() -> Result<()> {
    system_packages::ensure(&[TO_RUN_AGENTS])?;
    install_while(&every_tool(), || Ok(()))?;
    for tool in ALL.into_iter().chain(ACP_AGENTS) {
        eprintln!("{:<9}{}", tool.name, tool.program().display());
    }
    Ok(())
}

pub fn every_tool() -> Vec<Tool> {
    [&ALL[..], &ACP_AGENTS, &OLD_CLAUDES, &[OLD_OPENCLAW]].concat()
}

/// Installing mostly waits for the network, so it runs beside `work`.
pub fn install_while(tools: &[Tool], work: impl FnOnce() -> Result<()>) -> Result<()> {
    thread::scope(|scope| {
        let installs: Vec<_> = tools.iter().map(|tool| scope.spawn(move || ensure_installed(tool))).collect();
        work()?;
        installs.into_iter().try_for_each(|install| install.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

fn ensure_installed(tool: &Tool) -> Result<()> {
    if let Some(runtime) = tool.runtime() {
        ensure_installed(&runtime)?;
    }
    let Tool { name, version, .. } = tool;
    install_once(tool).with_context(|| format!("cannot install {name} {version} into {}", tool.folder().display()))
}

fn install_once(tool: &Tool) -> Result<()> {
    fs::create_dir_all(cache())?;
    let lock = File::create(cache().join(format!("{}.lock", tool.name)))?;
    lock.lock()?;
    if tool.done_marker().exists() {
        return Ok(());
    }
    if tool.folder().exists() {
        fs::remove_dir_all(tool.folder())?;
    }
    eprintln!("==> installing {} {}", tool.name, tool.version);
    let started = Instant::now();
    match tool.source {
        Source::Npm(package) | Source::NpmOnPinnedNode(package) => install_with_npm(tool, package)?,
        Source::Pip(packages) => install_with_pip(tool, packages)?,
        Source::Node => install_node(tool)?,
    }
    ensure!(tool.program().exists(), "the install left no {}", tool.program().display());
    File::create(tool.done_marker())?;
    eprintln!("    installed {} in {} s", tool.name, started.elapsed().as_secs());
    Ok(())
}

/// Node's makers publish to neither registry. conda-forge builds it in the open, but not everyone has micromamba.
fn install_node(tool: &Tool) -> Result<()> {
    if !Command::new("micromamba").arg("--version").succeeds() {
        return install_with_npm(tool, "node");
    }
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--channel", "conda-forge", "--prefix"]).arg(tool.folder());
    create.arg(format!("nodejs={}", tool.version)).quietly()
}

fn install_with_npm(tool: &Tool, package: &str) -> Result<()> {
    let mut npm = Command::new(NPM);
    npm.args(["install", "--global", "--no-audit", "--no-fund", "--prefix"]).arg(tool.folder());
    npm.arg(format!("{package}@{}", tool.version));
    // Node's script starts a second npm, which would inherit this option and reject it.
    if tool.source != Source::Node {
        npm.arg(format!("--allow-scripts={package}"));
    }

    let inherited = env::var_os("PATH").unwrap_or_default();
    let runtime = tool.runtime().map(|runtime| runtime.bin());
    npm.env("PATH", env::join_paths(runtime.into_iter().chain(env::split_paths(&inherited)))?);

    // The install scripts must not find, and migrate, the developer's own agent.
    let home = tool.folder().join("install-home");
    fs::create_dir_all(&home)?;
    npm.env("HOME", &home).env("USERPROFILE", &home);
    if let Some(real_home) = env::home_dir().filter(|_| env::var_os("NPM_CONFIG_USERCONFIG").is_none()) {
        npm.env("NPM_CONFIG_USERCONFIG", real_home.join(".npmrc"));
    }
    npm.quietly()?;
    Ok(fs::remove_dir_all(home)?)
}

fn install_with_pip(tool: &Tool, packages: &[&str]) -> Result<()> {
    let (pinned, others) = packages.split_first().context("no package is named")?;
    Command::new(PYTHON).args(["-m", "venv"]).arg(tool.folder()).quietly()?;
    let mut pip = Command::new(tool.bin().join("python"));
    pip.args(["-m", "pip", "install"]).arg(format!("{pinned}=={}", tool.version)).args(others).quietly()
}
