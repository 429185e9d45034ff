//! An agent's program, with the environment that it needs.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, Text, problem};
use tokio::process::Command;

use super::environment::is_confined_to_path;
use super::{Environment, folders, shim};
use crate::process::{Reply, ask, last_words};

const PROBE_PATIENCE: Duration = Duration::from_secs(120);
pub struct Program {
    pub path: PathBuf,
    pub environment: Environment,
    /// What is really started, and its leading arguments.
    launcher: Vec<PathBuf>,
}

/// The places in which one program is looked for.
pub struct Search {
    name: PathBuf,
    folders: Vec<PathBuf>,
    environment: Environment,
}

impl Search {
    /// `name` is a bare name or a path.
    pub fn new(name: &str, environment: Environment) -> Self {
        let usual = if is_confined_to_path() { Vec::new() } else { folders::usual(&environment) };
        // No unit test may come across an agent that is installed on the machine.
        let folders = if cfg!(test) { Vec::new() } else { [environment.path(), usual].concat() };
        Self { name: expand_tilde(Path::new(name)), folders, environment }
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn path(&self) -> Option<PathBuf> {
        find(&self.name, &self.folders)
    }

    pub fn program(&self) -> Option<Program> {
        let (path, mut environment) = (self.path()?, self.environment.clone());
        // An npm launcher needs the Node that it was installed with, which lies beside it.
        let beside = path.parent().map(Path::to_owned).filter(|folder| !environment.path().contains(folder));
        environment.set_path([Vec::from_iter(beside), environment.path(), self.folders.clone()].concat());
        let node = || find(Path::new("node.exe"), &environment.path());
        let resolved = if shim::is_batch_file(&path) { shim::resolve(&path, node) } else { None };
        Some(Program { launcher: resolved.unwrap_or_else(|| vec![path.clone()]), path, environment })
    }
}

impl Program {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.launcher[0]);
        command.args(&self.launcher[1..]).env_clear().envs(self.environment.variables());
        command.current_dir(self.environment.home());
        command
    }

    /// Whether arguments would pass through cmd.exe, and so must hold no task text.
    pub fn is_batch_file(&self) -> bool {
        shim::is_batch_file(&self.launcher[0])
    }

    /// The files that an upgrade replaces.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.launcher.iter().chain([&self.path]).cloned()
    }

    /// Whether the agent would find `name` on its PATH.
    pub fn finds(&self, name: &str) -> bool {
        find(Path::new(name), &self.environment.path()).is_some()
    }

    /// Runs a short command to its end, whatever its exit code.
    pub async fn ask(&self, args: &[&str]) -> Result<Reply, Problem> {
        let mut command = self.command();
        command.args(args);
        ask(command, PROBE_PATIENCE, true).await.map_err(|error| self.cannot_start(&error))
    }

    /// Runs a short command that must succeed.
    pub async fn read(&self, args: &[&str]) -> Result<String, Problem> {
        let reply = self.ask(args).await?;
        if reply.exit.succeeded() { Ok(reply.stdout) } else { Err(self.failed(args, &reply)) }
    }

    pub fn failed(&self, args: &[&str], reply: &Reply) -> Problem {
        let words = last_words(&format!("{}\n{}", reply.stdout, reply.exit.stderr));
        problem!(Executor, "agent_probe_failed", command = format!("{} {}", self.name(), args.join(" ")), words = words)
    }

    pub fn cannot_start(&self, error: &io::Error) -> Problem {
        problem!(Executor, "agent_cannot_start", program = Text::verbatim(&self.name()), error = error)
    }

    fn name(&self) -> String {
        self.path.file_name().map(OsStr::to_string_lossy).unwrap_or_default().into_owned()
    }
}

fn find(name: &Path, folders: &[PathBuf]) -> Option<PathBuf> {
    let candidates =
        if name.is_absolute() { vec![name.to_owned()] } else { folders.iter().map(|f| f.join(name)).collect() };
    candidates.into_iter().find_map(|candidate| which::which(candidate).ok())
}
