//! The one executor behind all built-in kinds: it runs an agent's program for a turn per task.

mod folders;
mod prompt;
mod readiness;
mod report;
mod setup;
mod turn;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Home, Problem, problem, text};
use async_trait::async_trait;
use tokio::sync::Mutex;
use tokio::time::timeout;

use self::folders::Folders;
use self::readiness::{Finding, Ready};
use self::turn::End;
use super::agents::Kind;
use super::process::STOP_GRACE;
use super::sessions::{self, Owner, Thread};
use super::{Checkpoint, Executor, Failure, Job, Mapping, Outcome, Run};

pub use report::{Ending, Report, tokens};
pub use setup::Setup;
pub use turn::Turn;

const BUSY_RETRIES: u32 = 4;
const BUSY_PAUSE: Duration = Duration::from_secs(2);

pub struct Driver {
    setup: Setup,
    finding: Mutex<Option<Finding>>,
}

impl Driver {
    pub fn new(kind: &'static Kind, home: &Home, mapping: &Mapping) -> Result<Self, Problem> {
        Ok(Self { setup: Setup::new(kind, home, mapping)?, finding: Mutex::default() })
    }

    async fn ready(&self) -> Result<Arc<Ready>, Problem> {
        let mut finding = self.finding.lock().await;
        if let Some(fresh) = finding.as_ref().filter(|finding| !finding.is_stale()) {
            return fresh.verdict.clone();
        }
        let fresh = Finding::new(&self.setup, finding.as_ref()).await;
        finding.insert(fresh).verdict.clone()
    }

    fn workspace(&self, ready: &Ready) -> Result<PathBuf, Problem> {
        let chosen = ready.own_workspace.clone().map_or_else(|| self.setup.folder(), |own| Ok(Some(own)))?;
        chosen.ok_or_else(|| problem!(Executor, "folder_not_chosen", agent = self.setup.kind.name))
    }

    /// An error means that nothing ran.
    async fn start(&self, job: &Job, run: &Run) -> Result<Outcome, Problem> {
        let ready = tokio::select! {
            ready = self.ready() => ready?,
            () = run.stop_requested() => return Ok(Outcome::failed(text!("run_stopped"))),
        };
        let workspace = self.workspace(&ready)?;
        let instructions = self.setup.instructions(&workspace)?;
        let owner = self.owner(job, &workspace);
        let resume = match owner.as_ref().map_or(Ok(None), |owner| sessions::load(&self.setup.home, owner)) {
            Ok(resume) => resume,
            Err(unverified) => return Ok(Outcome::failed(unverified.to_text())),
        };
        let folders = Folders::create(&workspace, &job.task.id)?;
        let turn = Turn {
            setup: &self.setup,
            program: &ready.program,
            job,
            run,
            workspace: &workspace,
            folders: &folders,
            instructions: instructions.as_deref(),
            resume,
            owner,
            has_lost_session: false,
            tag: uuid::Uuid::new_v4().simple().to_string()[..12].to_owned(),
        };
        self.converse(turn, &ready).await
    }

    /// The program is started again only after it has said that it did nothing.
    async fn converse(&self, mut turn: Turn<'_>, ready: &Ready) -> Result<Outcome, Problem> {
        let mut retries = 0;
        loop {
            let (report, exit) = match turn.take(ready).await? {
                End::Ran(report, exit) => (report, exit),
                End::Stopped(report) => {
                    let reason = text!("run_stopped");
                    return Ok(Outcome::Failed(Failure { reason, blocks_executor: None, usage: report.usage }));
                }
            };
            match report.ending {
                Some(Ending::SessionGone) if turn.resume.is_some() => {
                    (turn.resume, turn.has_lost_session) = (None, true)
                }
                Some(Ending::Busy(_)) if retries < BUSY_RETRIES => {
                    retries += 1;
                    timeout(BUSY_PAUSE * retries, turn.run.stop_requested()).await.ok();
                }
                _ => {
                    let is_new = turn.has_lost_session || was_restarted(turn.resume.as_ref(), report.session.as_ref());
                    let notes = Vec::from_iter(is_new.then(|| text!("note_session_lost")));
                    return Ok(report.into_outcome(self.setup.kind, &exit, notes));
                }
            }
        }
    }

    fn owner(&self, job: &Job, workspace: &Path) -> Option<Owner> {
        Owner::of(job, self.setup.kind.id, self.setup.mapping.reference.clone(), workspace)
    }
}

#[async_trait]
impl Executor for Driver {
    async fn check(&self) -> Result<(), Problem> {
        let workspace = self.workspace(&*self.ready().await?)?;
        self.setup.instructions(&workspace).map(drop)
    }

    async fn run(&self, job: &Job, run: &Run) -> Outcome {
        let outcome = self.start(job, run).await.unwrap_or_else(Outcome::NotStarted);
        if matches!(outcome, Outcome::NotStarted(_) | Outcome::Failed(Failure { blocks_executor: Some(_), .. })) {
            // The login shell may know a new key by the time that pulling resumes.
            *self.finding.lock().await = None;
        }
        outcome
    }

    async fn advice(&self) -> Vec<Problem> {
        let Ok(ready) = self.ready().await else { return Vec::new() };
        ready.agent.advice(&ready.program, &self.setup).await
    }
}

pub async fn end_leftovers(checkpoint: &Checkpoint) {
    if let Some(mut processes) = checkpoint.processes.clone() {
        processes.end(STOP_GRACE).await;
    }
    checkpoint.input_dir.iter().for_each(|folder| folders::remove_input(folder));
}

fn was_restarted(before: Option<&Thread>, after: Option<&Thread>) -> bool {
    let [before, after] = [before, after].map(|thread| thread.and_then(|thread| thread.incarnation.as_ref()));
    before.zip(after).is_some_and(|(before, after)| before != after)
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
