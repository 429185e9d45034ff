//! What the driver needs of each agent's command line.

use std::fs::File;
use std::path::{Path, PathBuf};

use a2a_base::{Problem, problem};
use async_trait::async_trait;
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::process::Command;

use super::{Setup, Turn, TurnRecord};
use crate::contract::Run;
use crate::discovery::{AgentRef, Kind, Login, Program};
use crate::isolation::sandbox::{AgentHome, Sandbox, SignIn};
use crate::process::{Exit, Feed};

/// An agent that the driver can run.
pub struct BuiltIn {
    pub kind: &'static Kind,
    pub probe: for<'a> fn(&'a Program) -> BoxFuture<'a, Result<Probe, Problem>>,
    /// Gives back the probe's agent in the supervisor's process: `unpack::<TheAgent>`.
    pub unpack: fn(Value) -> Option<Box<dyn AgentCli>>,
}

pub fn unpack<Agent: AgentCli + DeserializeOwned + 'static>(packed: Value) -> Option<Box<dyn AgentCli>> {
    Some(Box::new(serde_json::from_value::<Agent>(packed).ok()?))
}

pub trait Pack {
    fn pack(&self) -> Value;
}

impl<Agent: Serialize> Pack for Agent {
    fn pack(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

/// What an installed program said of itself.
pub struct Probe {
    pub version: Option<String>,
    pub login: Login,
    pub refs: Vec<AgentRef>,
    pub agent: Box<dyn AgentCli>,
}

#[async_trait]
pub trait AgentCli: Pack + Send + Sync {
    /// Whether this installation can serve `setup`. Gives the workspace if the agent, not the mapping, chooses it.
    async fn admit(&mut self, program: &Program, setup: &Setup) -> Result<Option<PathBuf>, Problem>;

    /// What works but deserves a look.
    async fn advice(&self, program: &Program, setup: &Setup) -> Vec<Problem>;

    /// Says what it needs in a sandbox. `program` and `setup` are still those outside.
    async fn furnish(&self, _program: &Program, setup: &Setup, _home: &mut AgentHome) -> Result<(), Problem> {
        Err(problem!(Executor, "sandbox_agent_unsupported", agent = setup.kind.name))
    }

    /// Shows that it works in an empty room's `folder`. `None` if an answer to its greeting is enough.
    async fn try_inside(&self, _sandbox: &Sandbox, _setup: &Setup, _folder: &Path) -> Option<Result<(), Problem>> {
        None
    }

    /// How it signs in to a subscription, with all its state in `folder`.
    async fn sign_in(&self, _program: &Program, setup: &Setup, _folder: &Path) -> Result<SignIn, Problem> {
        Err(problem!(Executor, "sign_in_unsupported", agent = setup.kind.name))
    }

    async fn launch(&self, turn: &Turn<'_>) -> Result<Launch, Problem>;

    /// Adds what the program does not print. Called every few seconds, and after the turn.
    async fn look_in(&self, _turn: &Turn<'_>, _record: &mut TurnRecord) {}

    /// Whether the task may read a file outside its workspace, and so attach it to its answer. Not asked in a sandbox.
    async fn may_read_outside(&self, _turn: &Turn<'_>, _file: &Path) -> bool {
        false
    }

    /// Ends what a turn has left running in a service of the agent's, outside our process tree.
    async fn end_work_elsewhere(&self, _program: &Program, _session_id: &str) {}
}

/// One start of the program.
pub struct Launch {
    pub command: Command,
    /// A text, or the other end of a `Stdin` that the reader keeps to talk back.
    pub stdin: Feed,
    pub reader: Box<dyn Reader>,
    /// A lock that is held until the program has ended, where only one may run at a time.
    pub exclusive: Option<File>,
    /// The program reports a stopped turn's cost only if it is interrupted, as by Ctrl-C.
    pub wants_interrupt: bool,
}

impl Launch {
    pub fn new(command: Command, stdin: impl Into<Feed>, reader: impl Reader + 'static) -> Self {
        Self { command, stdin: stdin.into(), reader: Box::new(reader), exclusive: None, wants_interrupt: false }
    }
}

/// Turns what a program prints into progress and a [`TurnRecord`].
pub trait Reader: Send {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run);

    /// Called in place of `line` for one that was too long to read. `start` may end in half a secret.
    fn overlong_line(&mut self, _start: &str, _turn: &mut TurnRecord, _run: &Run) {}

    /// Called every second, for progress that does not come through standard output.
    fn tick(&mut self, _turn: &mut TurnRecord, _run: &Run) {}

    /// Called when the task is stopped in mid-turn. `true` if the reader has asked the program to end the turn, which
    /// then gets a moment to give its last record.
    fn cancel(&mut self) -> bool {
        false
    }

    /// Called once, after the last line.
    fn finish(&mut self, _exit: &Exit, _turn: &mut TurnRecord, _run: &Run) {}
}
