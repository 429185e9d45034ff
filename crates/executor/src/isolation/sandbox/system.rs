//! This system's sandbox, and starting a program in it.

use std::ffi::OsStr;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use a2a_base::{Problem, Text, disk, problem};
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio::task::JoinSet;

use super::install::Install;
use super::policy::{Grant, Policy};
use super::relay::Relay;
use super::{bubblewrap, seatbelt};
use crate::discovery::{Environment, Search};
use crate::isolation::gate::Gate;
use crate::process::{Process, last_words, own_program};

pub const RELAY_COMMAND: &str = "__relay";
/// On a loopback of the sandbox's own, any port will do that a task is unlikely to want.
const PRIVATE_PORT: u16 = 28417;

pub enum System {
    Bubblewrap(PathBuf),
    Seatbelt,
}

/// Where a sandbox finds the gate.
pub struct GatePort {
    pub number: u16,
    /// Seatbelt shares the computer's loopback, so there the gate listens on that.
    listener: Option<TcpListener>,
}

/// A sandbox that is being entered.
pub struct Entry {
    relay: Option<Relay>,
    ports: usize,
    gate: Arc<Gate>,
}

impl System {
    pub fn find() -> Result<Self, Problem> {
        match std::env::consts::OS {
            "linux" => {
                let found = Search::new("bwrap", Environment::inherited()).paths().into_iter().next();
                found.map(Self::Bubblewrap).ok_or_else(|| problem!(Executor, "sandbox_needs_bubblewrap"))
            }
            "macos" => Ok(Self::Seatbelt),
            _ => Err(problem!(Executor, "sandbox_unsupported")),
        }
    }

    /// Shows the system's programs, and our own.
    pub fn policy(&self) -> Result<Policy, Problem> {
        let mut policy = Policy::default();
        match self {
            Self::Bubblewrap(_) => bubblewrap::show_system(&mut policy),
            Self::Seatbelt => seatbelt::show_system(&mut policy),
        }
        Install::of_ours(ours()?).show(&mut policy);
        Ok(policy)
    }

    pub async fn gate_port(&self) -> Result<GatePort, Problem> {
        if let Self::Bubblewrap(_) = self {
            return Ok(GatePort { number: PRIVATE_PORT, listener: None });
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(|error| failed(&error))?;
        Ok(GatePort { number: listener.local_addr().map_err(|error| failed(&error))?.port(), listener: Some(listener) })
    }

    /// `command` in a sandbox from which the policy's ports lead to `gate`. No task may see `private`, a folder.
    /// Once it has been spawned, complete the entry.
    pub fn confine(
        &self,
        policy: &Policy,
        command: &Command,
        gate: &Arc<Gate>,
        private: &Path,
    ) -> Result<(Command, Entry), Problem> {
        let (mut policy, mut first) = (policy.clone(), Vec::new());
        let mut entry = Entry { relay: None, ports: policy.ports.len(), gate: gate.clone() };
        if let Self::Bubblewrap(_) = self {
            let socket = private.join(format!("gate-{}", uuid::Uuid::new_v4().simple()));
            entry.relay = Some(Relay::open(&socket).map_err(|error| disk::unwritable(&socket, &error))?);
            policy.grant(&socket, Grant::Read);
            let ports = Vec::from_iter(policy.ports.iter().map(u16::to_string)).join(",");
            first = vec![ours()?.into(), RELAY_COMMAND.into(), socket, ports.into()];
        }
        Ok((self.wrap(&policy, &first, command), entry))
    }

    /// `command` in a sandbox, started by the words in `first`.
    pub fn wrap(&self, policy: &Policy, first: &[PathBuf], command: &Command) -> Command {
        let folder = command.as_std().get_current_dir().unwrap_or(Path::new("/"));
        let (program, arguments) = match self {
            Self::Bubblewrap(program) => (program.as_path(), bubblewrap::arguments(policy, folder)),
            Self::Seatbelt => (Path::new(seatbelt::PROGRAM), seatbelt::arguments(policy)),
        };
        behind(program, arguments.into_iter().chain(first.iter().map(Into::into)), command)
    }
}

impl GatePort {
    /// Serves until the set is dropped.
    pub fn serve(self, gate: &Arc<Gate>) -> JoinSet<()> {
        self.listener.into_iter().map(|listener| gate.clone().serve(listener)).collect()
    }
}

impl Entry {
    /// Waits until `process` is inside, and serves its ports until the set is dropped. An error means that nothing ran.
    pub async fn complete(self, mut process: Process) -> Result<(Process, JoinSet<()>), Problem> {
        let Some(relay) = self.relay else { return Ok((process, JoinSet::new())) };
        let received = tokio::select! {
            biased;
            received = relay.receive(self.ports) => received.ok(),
            _ = process.child.wait() => None,
        };
        let Some((program, listeners)) = received else {
            return Err(bubblewrap::explain(last_words(&process.end(drop).await.stderr)));
        };
        process.tree.set_program(program);
        Ok((process, listeners.into_iter().map(|listener| self.gate.clone().serve(listener)).collect()))
    }
}

/// `command`, started by another program. Its variables stay out of the arguments, which every user can read.
pub fn behind(program: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>, command: &Command) -> Command {
    let (inner, mut outer) = (command.as_std(), Command::new(program));
    outer.args(arguments).arg(inner.get_program()).args(inner.get_args());
    outer.current_dir(inner.get_current_dir().unwrap_or(Path::new("/")));
    outer.env_clear().envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    outer
}

pub fn ours() -> Result<&'static Path, Problem> {
    own_program().ok_or_else(|| problem!(Executor, "sandbox_needs_our_program"))
}

pub fn failed(error: &std::io::Error) -> Problem {
    problem!(Executor, "sandbox_failed", words = Text::verbatim(&error.to_string()))
}
