//! Probing a program takes from 0.3 to 20 s, so its answer is kept until there is reason to doubt it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use a2a_base::{Problem, problem};
use tokio::time::Instant;

use super::{AgentCli, BuiltIn, Setup, sandboxed};
use crate::discovery::{self, Program, Search, Surroundings};
use crate::isolation::sandbox::{self_test, sign_in};

const FIRST_RETRY: Duration = Duration::from_secs(15);
const LAST_RETRY: Duration = Duration::from_secs(600);

/// An agent that can take a task.
pub struct Ready {
    pub program: Program,
    pub agent: Box<dyn AgentCli>,
    pub own_workspace: Option<PathBuf>,
}

impl Ready {
    /// The owner's folder.
    pub fn template(&self, setup: &Setup) -> Result<PathBuf, Problem> {
        let chosen = self.own_workspace.clone().map_or_else(|| setup.folder(), |own| Ok(Some(own)))?;
        chosen.ok_or_else(|| problem!(Executor, "folder_not_chosen", agent = setup.kind.name))
    }

    /// Gives what the owner should know of what a task can read in the sandbox.
    pub async fn rehearse(&self, setup: &Setup) -> Result<Vec<Problem>, Problem> {
        if !setup.is_sandboxed() {
            return Ok(Vec::new());
        }
        sandboxed::rehearse(&*self.agent, &self.program, setup, &self.template(setup)?).await
    }
}

pub struct Finding {
    pub verdict: Result<Arc<Ready>, Problem>,
    search: Search,
    found_at: Vec<PathBuf>,
    files: Vec<(PathBuf, Stamp)>,
    surroundings: Surroundings,
    made: Instant,
    /// How long a failure is believed although no file has changed.
    retry_after: Duration,
}

type Stamp = Option<(Option<SystemTime>, u64)>;

impl Finding {
    pub async fn new(agent: &BuiltIn, setup: &Setup, previous: Option<&Self>) -> Self {
        let surroundings = Surroundings::now();
        let (kind, search) = (setup.kind, discovery::search(setup.kind, &setup.mapping).await);
        let (found_at, program) = (search.paths(), search.program(kind).await);
        let watched = program.iter().flat_map(Program::files).chain((kind.config_files)(search.environment()));
        let folder = setup.mapping.working_folder();
        let of_project = folder.iter().flat_map(|folder| kind.taught.settings_in(folder));
        let mut files: Vec<_> = watched.chain(of_project).map(stamped).collect();
        let verdict = async {
            if setup.is_sandboxed() {
                self_test(&setup.home).await?;
            }
            let ready = admit(agent, program, setup).await?;
            ready.rehearse(setup).await.map(|_| Arc::new(ready))
        };
        let verdict = verdict.await;
        if verdict.is_err() {
            files.push(stamped(sign_in::folder(&setup.home, kind)));
            files.extend((kind.login_files)(search.environment()).into_iter().map(stamped));
        }
        let failed_before = previous.filter(|previous| previous.verdict.is_err());
        let retry_after = failed_before.map_or(FIRST_RETRY, |previous| (previous.retry_after * 2).min(LAST_RETRY));
        Self { verdict, search, found_at, files, surroundings, made: Instant::now(), retry_after }
    }

    pub fn is_stale(&self) -> bool {
        let is_due = || self.made.elapsed() >= self.retry_after || self.search.paths() != self.found_at;
        let has_file_changed = self.files.iter().any(|(file, then)| stamp(file) != *then);
        has_file_changed || self.surroundings != Surroundings::now() || (self.verdict.is_err() && is_due())
    }
}

/// Runs the agent's own sign-in on the caller's terminal, for its sandbox.
pub async fn sign_in(agent: &BuiltIn, setup: &Setup) -> Result<(), Problem> {
    let program = discovery::search(setup.kind, &setup.mapping).await.program(setup.kind).await;
    let Ready { program, agent, .. } = admit(agent, program, setup).await?;
    sign_in::run(&setup.home, setup.kind, async |folder| agent.sign_in(&program, setup, folder).await).await
}

async fn admit(agent: &BuiltIn, program: Option<Program>, setup: &Setup) -> Result<Ready, Problem> {
    let program = program.ok_or_else(|| not_found(setup))?;
    let mut agent = (agent.probe)(&program).await?.agent;
    let own_workspace = agent.admit(&program, setup).await?;
    Ok(Ready { program, agent, own_workspace })
}

fn not_found(setup: &Setup) -> Problem {
    match &setup.mapping.program {
        Some(program) => problem!(Executor, "agent_program_missing", program = program),
        None => problem!(Executor, "agent_not_found", agent = setup.kind.name).with_command(setup.kind.install_command),
    }
}

fn stamped(file: PathBuf) -> (PathBuf, Stamp) {
    let stamp = stamp(&file);
    (file, stamp)
}

fn stamp(file: &Path) -> Stamp {
    file.metadata().ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}
