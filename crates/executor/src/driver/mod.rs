//! The one executor behind all built-in kinds: it runs an agent's program for a turn per task.

mod agent_cli;
mod approvals;
mod attachments;
mod cause;
mod folders;
mod follow;
mod growing_file;
mod history;
mod packed;
mod prompt;
mod readiness;
mod real_path;
mod sandboxed;
mod setup;
mod steps;
mod turn;
mod turn_record;
mod verdict;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Home, Problem, disk, text};
use async_trait::async_trait;
use serde_json::value::RawValue;
use tokio::sync::Mutex;
use tokio::time::timeout;

use self::folders::Folders;
use self::follow::End;
use self::history::History;
use self::readiness::{Finding, Ready};
use crate::contract::{
    Checkpoint, Executor, Failure, Isolation, Job, Mapping, Outcome, Portable, Run, Usage, read_ask_mark, refusal,
};
use crate::discovery::{Equipment, KeyFiles, Need, equipment};
use crate::input::Input;
use crate::isolation::sandbox::self_test;
use crate::isolation::{Label, Place, settle_abandoned};
use crate::process::{STOP_GRACE, adopt_orphans};
use crate::sessions::Owner;

pub use agent_cli::{AgentCli, BuiltIn, Launch, Probe, Reader, unpack};
pub use approvals::{Approvals, Proposal, Ruling, Target};
pub use cause::ModelError;
pub use growing_file::{GrowingFile, Open};
pub use packed::{Packed, of_another_release};
pub use real_path::{places, real};
pub use setup::Setup;
pub use steps::{arguments_in, read_stored_steps, words_in};
pub use turn::Turn;
pub use turn_record::{Ending, Phase, TurnRecord, tokens};

const BUSY_RETRIES: u32 = 4;
const BUSY_PAUSE: Duration = Duration::from_secs(2);

pub struct Driver {
    agent: &'static BuiltIn,
    setup: Setup,
    finding: Mutex<Option<Finding>>,
    /// In the supervisor's process, what the runtime has found.
    given: Option<Arc<Ready>>,
}

impl Driver {
    pub fn new(agent: &'static BuiltIn, home: &Home, mapping: &Mapping) -> Result<Self, Problem> {
        Ok(Self { agent, setup: Setup::new(agent.kind, home, mapping)?, finding: Mutex::default(), given: None })
    }

    /// Also has the redactor learn the agent's variables, and says where its other keys lie.
    pub fn unpack(agent: &'static BuiltIn, home: &Home, packed: &Packed) -> Result<(Self, KeyFiles), Problem> {
        // Or a command could slip out of the task's processes, and answer in the owner's place.
        if packed.mapping.asks() {
            adopt_orphans();
        }
        let given = packed.ready(agent).map(Arc::new);
        let environment = given.as_ref().map(|ready| &ready.program.environment);
        let key_files = environment.inspect(|found| found.remember_secrets()).map(KeyFiles::under);
        Ok((Self { given, ..Self::new(agent, home, &packed.mapping)? }, key_files.unwrap_or_default()))
    }

    async fn ready(&self) -> Result<Arc<Ready>, Problem> {
        if let Some(given) = &self.given {
            return Ok(given.clone());
        }
        let mut finding = self.finding.lock().await;
        if let Some(fresh) = finding.as_ref().filter(|finding| !finding.is_stale()) {
            return fresh.verdict.clone();
        }
        let fresh = Finding::new(self.agent, &self.setup, finding.as_ref()).await;
        finding.insert(fresh).verdict.clone()
    }

    /// Signs the sandbox in to a subscription, on the caller's terminal.
    pub async fn sign_in(&self) -> Result<(), Problem> {
        readiness::sign_in(self.agent, &self.setup).await
    }

    /// An error means that nothing ran.
    async fn start(&self, job: &Job, run: &Run) -> Result<Outcome, Problem> {
        let ready = tokio::select! {
            ready = self.ready() => ready?,
            () = run.stop_requested() => return Ok(Outcome::failed(text!("run_stopped"))),
        };
        let template = ready.template(&self.setup)?;
        let owner = self.owner(job, &template);
        let key = owner.as_ref().map(Owner::key);
        let history = match History::load(&self.setup.home, owner) {
            Ok(history) => history,
            Err(unverified) => return Ok(Outcome::failed(unverified.to_text())),
        };
        let input = match Input::for_run(&job.task, run) {
            Ok(input) => input,
            Err(reason) => return Ok(Outcome::failed(reason)),
        };
        let (request, label) = (self.setup.place_request(&template), self.label(job));
        let place = tokio::select! {
            biased;
            () = run.stop_requested() => return Ok(Outcome::failed(text!("run_stopped"))),
            place = disk::blocking(move || Place::open(request, key, label)) => place?,
        };
        let work = async {
            let instructions = self.setup.instructions(&template)?;
            let folders = Folders::create(&self.setup.home, &place.workspace, &job.task.id)?;
            let inside = tokio::select! {
                inside = sandboxed::open_in(&place, &*ready.agent, &ready.program, &self.setup, &template) => inside?,
                () = run.stop_requested() => return Ok((Outcome::failed(text!("run_stopped")), folders.output.clone())),
            };
            let turn = Turn {
                setup: inside.as_ref().map_or(&self.setup, |inside| &inside.setup),
                program: inside.as_ref().map_or(&ready.program, |inside| &inside.sandbox.program),
                owner: &ready.program.environment,
                sandbox: inside.as_ref().map(|inside| &inside.sandbox),
                job,
                input: &input,
                run,
                workspace: &place.workspace,
                template: &template,
                room: place.room(),
                place: &place,
                delivered: &place.lay_out(&folders.output).await?,
                folders: &folders,
                instructions: instructions.as_deref(),
                history: history.in_place(&place).at_home(self.setup.is_sandboxed()),
                spent: Usage::default(),
                tag: uuid::Uuid::new_v4().simple().to_string()[..12].to_owned(),
            };
            let outcome = self.converse(turn, &ready).await;
            if !matches!(outcome, Ok(Outcome::Answered(_))) {
                place.take_back(&folders.output, Vec::new()).await;
            }
            Ok((outcome?, folders.output.clone()))
        };
        let worked = tokio::select! {
            worked = work => worked,
            never = place.watch() => match never {},
        };
        disk::blocking(move || leave(place, worked)).await
    }

    /// The program is started again only if it is known to have run no tool.
    async fn converse(&self, mut turn: Turn<'_>, ready: &Ready) -> Result<Outcome, Problem> {
        let mut retries = 0;
        let (mut record, exit) = loop {
            let (record, exit) = match follow::take(&turn, ready).await? {
                End::Ran(record, exit) => (record, exit),
                End::Stopped(usage) => {
                    let (reason, usage) = (text!("run_stopped"), turn.spent.plus(usage));
                    return Ok(Outcome::Failed(Failure { reason, blocks_executor: None, usage }));
                }
            };
            let has_done_nothing = record.tools_used() == 0 && !record.may_miss_tools;
            match &record.ending {
                // A task's command can forge the ending, after leaving links where the next start would read.
                _ if turn.sandbox.is_some() && record.tools_used() > 0 => break (record, exit),
                Some(Ending::SessionGone) if turn.history.resume.is_some() => turn.history.lose(),
                Some(Ending::Busy(_)) if retries < BUSY_RETRIES => {
                    retries += 1;
                    timeout(BUSY_PAUSE * retries, turn.run.stop_requested()).await.ok();
                }
                Some(Ending::Error(error)) if has_done_nothing && error.may_lie_in_history(&turn.requesters_text()) => {
                    if !turn.history.shed() {
                        turn.history.restore().await;
                        break (record, exit);
                    }
                }
                _ => break (record, exit),
            }
            turn.spent = turn.spent.plus(record.usage);
        };
        let attached = record.attachments.iter().map(|reference| attachments::path_of(reference, &turn));
        turn.place.take_back(&turn.folders.output, attached.collect()).await;
        attachments::collect(&mut record, &turn, &*ready.agent).await;
        let session = record.session.take();
        let mut outcome = verdict::judge(*record, &exit, &turn);
        if let Outcome::Answered(answer) = &mut outcome {
            turn.history.close(session, &turn.input.text, answer).await;
        }
        Ok(outcome)
    }

    fn label(&self, job: &Job) -> Label {
        let (agent_id, conversation_id) = job.conversation.clone().map(|it| (it.agent_id, it.id)).unzip();
        Label { executor: self.setup.kind.id.into(), agent_id, conversation_id, task_id: job.task.id.clone() }
    }

    fn owner(&self, job: &Job, workspace: &Path) -> Option<Owner> {
        Owner::of(job, self.setup.kind.id, self.setup.mapping.reference.clone(), workspace)
    }
}

/// Only an answer delivers the files in its output folder.
fn leave(place: Place, worked: Result<(Outcome, PathBuf), Problem>) -> Result<Outcome, Problem> {
    match worked {
        Ok((Outcome::NotStarted(problem), _)) | Err(problem) => {
            place.abandon();
            Err(problem)
        }
        Ok((Outcome::Answered(mut answer), output)) => {
            answer.notes.extend(place.close(refusal(&answer.text).is_none().then_some(&output)));
            Ok(Outcome::Answered(answer))
        }
        Ok((failed, _)) => {
            place.close(None);
            Ok(failed)
        }
    }
}

#[async_trait]
impl Executor for Driver {
    async fn check(&self) -> Result<(), Problem> {
        let workspace = self.ready().await?.template(&self.setup)?;
        self.setup.instructions(&workspace).map(drop)
    }

    async fn vet(&self) -> Result<(), Problem> {
        if !self.setup.mapping.mcp.is_empty() {
            equipment(self.setup.kind, &self.setup.mapping).await.map_or(Ok(()), Equipment::check_mcp)?;
        }
        if self.setup.isolation == Isolation::Shared {
            return Ok(());
        }
        if self.setup.is_sandboxed() {
            self_test(&self.setup.home).await?;
        }
        // An agent that chooses its own folder, and cannot be asked now, has it measured when its first room is made.
        let template = match self.setup.kind.folder {
            Need::Required => self.setup.folder()?,
            _ => self.ready().await.and_then(|ready| ready.template(&self.setup)).ok(),
        };
        let request = template.map(|template| self.setup.place_request(&template));
        disk::blocking(move || request.map_or(Ok(()), |request| request.check_size())).await
    }

    async fn run(&self, job: &Job, run: &Run) -> Outcome {
        let outcome = self.start(job, run).await.unwrap_or_else(Outcome::NotStarted);
        self.learn_from(&outcome).await;
        read_ask_mark(outcome, job)
    }

    async fn advice(&self) -> Vec<Problem> {
        let Ok(ready) = self.ready().await else { return Vec::new() };
        let of_sandbox = ready.rehearse(&self.setup).await.unwrap_or_else(|problem| vec![problem]);
        let of_settings = equipment(self.setup.kind, &self.setup.mapping).await.unwrap_or_default().warnings;
        [ready.agent.advice(&ready.program, &self.setup).await, of_sandbox, of_settings].concat()
    }

    fn portable(&self) -> Option<&dyn Portable> {
        Some(self)
    }
}

#[async_trait]
impl Portable for Driver {
    async fn pack(&self) -> Result<Box<RawValue>, Problem> {
        Packed::write(&self.setup.mapping, &*self.ready().await?)
    }

    async fn learn_from(&self, outcome: &Outcome) {
        if matches!(outcome, Outcome::NotStarted(_) | Outcome::Failed(Failure { blocks_executor: Some(_), .. })) {
            // The login shell may know a new key by the time that pulling resumes.
            *self.finding.lock().await = None;
        }
    }
}

/// Ends whatever a run that crashed or panicked has left running.
pub async fn end_leftovers(checkpoint: &Checkpoint) {
    if let Some(mut processes) = checkpoint.processes.clone() {
        processes.end(STOP_GRACE).await;
    }
    settle_abandoned(checkpoint);
    checkpoint.input_dir.iter().for_each(|folder| folders::remove_input(folder));
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
