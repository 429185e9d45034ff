//! An agent's program, with the environment that it needs.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, Text, problem};
use serde::{Deserialize, Serialize};
use tokio::process::Command;

use super::environment::is_confined_to_path;
use super::{Environment, Kind, folders, shim};
use crate::process::{Reply, ask, last_words};

const PROBE_PATIENCE: Duration = Duration::from_secs(120);
/// A desktop app of the same name never answers. On a busy machine the agent itself has taken over 20 s.
const GREETING_PATIENCE: Duration = Duration::from_secs(60);
/// Where Windows keeps desktop apps. To question one would open its window.
const DESKTOP_APP_FOLDERS: [&str; 2] = ["WindowsApps", "AnthropicClaude"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub environment: Environment,
    /// What is really started, and its leading arguments.
    launcher: Vec<PathBuf>,
    /// The owner gave its path, so it is not some other program of the name.
    is_chosen: bool,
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

    /// Every program of the name, in the order in which they are tried.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let is_new = |path: &PathBuf| seen.insert(dunce::canonicalize(path).unwrap_or_else(|_| path.clone()));
        let mut paths: Vec<_> = find(&self.name, &self.folders).filter(is_new).collect();
        paths.sort_by_key(|path| path.iter().any(|part| DESKTOP_APP_FOLDERS.iter().any(|name| part == *name)));
        paths
    }

    /// The first that answers as the agent would. If none does, the first of all, whose probe will say what is wrong.
    pub async fn program(&self, kind: &Kind) -> Option<Program> {
        let mut programs: Vec<_> = self.paths().into_iter().map(|path| self.program_at(path)).collect();
        if programs.len() > 1 {
            for (at, program) in programs.iter().enumerate() {
                if program.answers_as(kind).await {
                    return Some(programs.swap_remove(at));
                }
                tracing::info!(path = %program.path.display(), "this program does not answer as {}", kind.name);
            }
        }
        programs.into_iter().next()
    }

    fn program_at(&self, path: PathBuf) -> Program {
        let mut environment = self.environment.clone();
        // An npm launcher needs the Node that it was installed with, which lies beside it.
        let beside = path.parent().map(Path::to_owned).filter(|folder| !environment.path().contains(folder));
        environment.set_path([Vec::from_iter(beside), environment.path(), self.folders.clone()].concat());
        let node = || find(Path::new("node.exe"), &environment.path()).next();
        let resolved = if shim::is_batch_file(&path) { shim::resolve(&path, node) } else { None };
        Program {
            launcher: resolved.unwrap_or_else(|| vec![path.clone()]),
            path,
            environment,
            is_chosen: self.name.is_absolute(),
        }
    }
}

impl Program {
    pub fn command(&self) -> Command {
        let mut command = self.command_for(&self.launcher[0]);
        command.args(&self.launcher[1..]);
        command
    }

    pub fn with_environment(&self, environment: Environment) -> Self {
        Self { environment, ..self.clone() }
    }

    /// Started by another path, if one is given.
    pub fn at(self, path: Option<PathBuf>) -> Self {
        let Some(path) = path else { return self };
        Self { launcher: vec![path.clone()], path, ..self }
    }

    /// Another program, in the agent's environment.
    pub fn command_for(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.environment.variables()).current_dir(self.environment.home());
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

    /// Where the agent would find `name` on its PATH.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        find(Path::new(name), &self.environment.path()).next()
    }

    /// Runs a short command to its end, whatever its exit code.
    pub async fn ask(&self, args: &[&str]) -> Result<Reply, Problem> {
        self.ask_in(None, args).await
    }

    /// The same, for an answer that depends on a project's folder.
    pub async fn ask_in(&self, folder: Option<&Path>, args: &[&str]) -> Result<Reply, Problem> {
        let mut command = self.command();
        command.args(args).current_dir(folder.map_or_else(|| self.environment.home(), Path::to_owned));
        ask(command, PROBE_PATIENCE, true).await.map_err(|error| self.cannot_start(&error))
    }

    /// Runs a short command that must succeed.
    pub async fn read(&self, args: &[&str]) -> Result<String, Problem> {
        let reply = self.ask(args).await?;
        if reply.exit.succeeded() { Ok(reply.stdout) } else { Err(self.failed(args, &reply)) }
    }

    /// Runs a short command to which the agent always has something to say.
    pub async fn greet(&self, kind: &Kind) -> Result<String, Problem> {
        let reply = self.read(kind.greeting.0).await?;
        if reply.trim().is_empty() && !self.is_chosen {
            let problem = problem!(Executor, "agent_silent", agent = kind.name, path = self.path);
            return Err(problem.with_command(kind.install_command));
        }
        Ok(reply)
    }

    pub fn failed(&self, args: &[&str], reply: &Reply) -> Problem {
        let words = last_words(&format!("{}\n{}", reply.stdout, reply.exit.stderr));
        problem!(Executor, "agent_probe_failed", command = format!("{} {}", self.name(), args.join(" ")), words = words)
    }

    pub fn cannot_start(&self, error: &io::Error) -> Problem {
        problem!(Executor, "agent_cannot_start", program = Text::verbatim(&self.name()), error = error)
    }

    async fn answers_as(&self, kind: &Kind) -> bool {
        let ((args, is_its_reply), mut command) = (kind.greeting, self.command());
        command.args(args);
        let reply = ask(command, GREETING_PATIENCE, true).await;
        reply.is_ok_and(|reply| reply.exit.succeeded() && is_its_reply(&reply.stdout))
    }

    fn name(&self) -> String {
        self.path.file_name().map(OsStr::to_string_lossy).unwrap_or_default().into_owned()
    }
}

fn find(name: &Path, folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> + use<> {
    let candidates =
        if name.is_absolute() { vec![name.to_owned()] } else { folders.iter().map(|f| f.join(name)).collect() };
    candidates.into_iter().filter_map(|candidate| which::which(candidate).ok())
}
