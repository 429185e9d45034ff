//! Probing a program takes from 0.3 to 20 s, so its answer is kept until there is reason to doubt it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use a2a_base::{Problem, problem};
use tokio::time::Instant;

use super::{AgentCli, BuiltIn, Setup};
use crate::discovery::{self, Program, Search};

const FIRST_RETRY: Duration = Duration::from_secs(15);
const LAST_RETRY: Duration = Duration::from_secs(600);

/// An agent that can take a task.
pub struct Ready {
    pub program: Program,
    pub agent: Box<dyn AgentCli>,
    pub own_workspace: Option<PathBuf>,
}

pub struct Finding {
    pub verdict: Result<Arc<Ready>, Problem>,
    search: Search,
    found_at: Vec<PathBuf>,
    files: Vec<(PathBuf, Stamp)>,
    made: Instant,
    /// How long a failure is believed although no file has changed.
    retry_after: Duration,
}

type Stamp = Option<(Option<SystemTime>, u64)>;

impl Finding {
    pub async fn new(agent: &BuiltIn, setup: &Setup, previous: Option<&Self>) -> Self {
        let (kind, search) = (setup.kind, discovery::search(setup.kind, &setup.mapping).await);
        let (found_at, program) = (search.paths(), search.program(kind).await);
        let watched = program.iter().flat_map(Program::files).chain((kind.config_files)(search.environment()));
        let mut files: Vec<_> = watched.map(stamped).collect();
        let verdict = match program {
            Some(program) => admit(agent, program, setup).await,
            None => Err(not_found(setup)),
        };
        if verdict.is_err() {
            files.extend((kind.login_files)(search.environment()).into_iter().map(stamped));
        }
        let failed_before = previous.filter(|previous| previous.verdict.is_err());
        let retry_after = failed_before.map_or(FIRST_RETRY, |previous| (previous.retry_after * 2).min(LAST_RETRY));
        Self { verdict, search, found_at, files, made: Instant::now(), retry_after }
    }

    pub fn is_stale(&self) -> bool {
        let is_due = || self.made.elapsed() >= self.retry_after || self.search.paths() != self.found_at;
        self.files.iter().any(|(file, then)| stamp(file) != *then) || (self.verdict.is_err() && is_due())
    }
}

async fn admit(agent: &BuiltIn, program: Program, setup: &Setup) -> Result<Arc<Ready>, Problem> {
    let mut agent = (agent.probe)(&program).await?.agent;
    let own_workspace = agent.admit(&program, setup).await?;
    Ok(Arc::new(Ready { program, agent, own_workspace }))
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
