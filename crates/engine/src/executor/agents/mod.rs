//! What differs from one agent program to the next. A new executor is a file here and an entry in the list.

use std::path::PathBuf;

use a2a_base::{Problem, Text};
use async_trait::async_trait;
use futures_util::future::BoxFuture;
use tokio::process::Command;
use tokio::sync::MutexGuard;

use super::discovery::{AgentRef, Environment, Login, Program};
use super::driver::{Report, Setup, Turn};
use super::process::Exit;
use super::{Access, Run};

mod claude_cli;
mod codex;
mod hermes;
mod openclaw;

pub static ALL: &[&Kind] = &[&claude_cli::KIND, &hermes::KIND, &openclaw::KIND, &codex::KIND];

pub fn kind(id: &str) -> Option<&'static Kind> {
    ALL.iter().copied().find(|kind| kind.id == id)
}

/// What is known of an agent without running it.
pub struct Kind {
    /// A mapping's `type`.
    pub id: &'static str,
    pub name: &'static str,
    pub program: &'static str,
    pub install_command: &'static str,
    pub login_command: &'static str,
    pub reference: Need,
    pub folder: Need,
    /// What the agent really enforces at a level.
    pub enforcement: fn(Access) -> Text,
    /// A change to one of these files makes the last probe stale.
    pub config_files: fn(&Environment) -> Vec<PathBuf>,
    /// The same, but only while the agent is not ready: these also change in ordinary use.
    pub login_files: fn(&Environment) -> Vec<PathBuf>,
    pub probe: for<'a> fn(&'a Program) -> BoxFuture<'a, Result<Probe, Problem>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    /// Any text will do, since the agent never sees it.
    Label,
}

/// What an installed program said of itself.
pub struct Probe {
    pub version: Option<String>,
    pub login: Login,
    pub refs: Vec<AgentRef>,
    pub agent: Box<dyn Agent>,
}

#[async_trait]
pub trait Agent: Send + Sync {
    /// Whether this installation can serve `setup`. Gives the workspace if the agent, not the mapping, chooses it.
    async fn admit(&mut self, program: &Program, setup: &Setup) -> Result<Option<PathBuf>, Problem>;

    /// What works but deserves a look.
    async fn advice(&self, program: &Program, setup: &Setup) -> Vec<Problem>;

    async fn launch(&self, turn: &Turn<'_>) -> Result<Launch, Problem>;

    /// Ends what a turn has left running in a service of the agent's, outside our process tree.
    async fn end_work_elsewhere(&self, _program: &Program, _session_id: &str) {}
}

/// One start of the program.
pub struct Launch {
    pub command: Command,
    pub stdin: String,
    pub reader: Box<dyn Reader>,
    /// Held until the program has ended, where only one may run at a time.
    pub exclusive: Option<MutexGuard<'static, ()>>,
}

impl Launch {
    pub fn new(command: Command, stdin: String, reader: impl Reader + 'static) -> Self {
        Self { command, stdin, reader: Box::new(reader), exclusive: None }
    }
}

/// Turns what a program prints into progress and a [`Report`].
pub trait Reader: Send {
    fn line(&mut self, line: &str, report: &mut Report, run: &Run);

    /// Called every second, for progress that does not come through standard output.
    fn tick(&mut self, _report: &mut Report, _run: &Run) {}

    /// Called once, after the last line.
    fn finish(&mut self, _exit: &Exit, _report: &mut Report, _run: &Run) {}
}

/// The first word of `text` that looks like a version.
fn version_in(text: &str) -> Option<String> {
    let mut words = text.split_whitespace().map(|word| word.trim_start_matches('v'));
    words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.')).map(str::to_owned)
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
