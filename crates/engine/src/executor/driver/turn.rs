//! One start of an agent's program, followed to its end.

use std::path::Path;
use std::time::Duration;

use a2a_base::{Problem, disk, text};
use tokio::process::Command;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep_until, timeout};

use super::folders::Folders;
use super::{Ready, Report, Setup};
use crate::executor::agents::{Launch, Reader};
use crate::executor::discovery::Program;
use crate::executor::process::{Exit, Process, ProcessTree};
use crate::executor::sessions::{self, Owner, Thread};
use crate::executor::{Checkpoint, Job, Run};

/// How long a program may stay after its last record. With the time that it gets to stop, that is under 30 s.
pub(super) const LINGER: Duration = Duration::from_secs(20);
const CLEAN_UP_PATIENCE: Duration = Duration::from_secs(60);
/// Counted from the stop, so it includes the time that the program takes to end.
const CLEAN_UP_AFTER_STOP: Duration = Duration::from_secs(12);
const TICK: Duration = Duration::from_secs(1);
const NOTE_PROCESSES_EVERY: Duration = Duration::from_secs(3);

pub struct Turn<'a> {
    pub setup: &'a Setup,
    pub program: &'a Program,
    pub job: &'a Job,
    pub run: &'a Run,
    pub workspace: &'a Path,
    pub folders: &'a Folders,
    pub instructions: Option<&'a str>,
    /// The session to continue.
    pub resume: Option<Thread>,
    pub(super) owner: Option<Owner>,
    pub(super) has_lost_session: bool,
    /// Random, so that task text cannot close its own fence.
    pub(super) tag: String,
}

pub(super) enum End {
    Ran(Box<Report>, Exit),
    Stopped(Box<Report>),
}

impl Turn<'_> {
    /// The program, set to start in the workspace.
    pub fn command(&self) -> Command {
        let mut command = self.program.command();
        command.current_dir(self.workspace).env("PWD", self.workspace).env("A2A_OUTPUT_DIR", &self.folders.output);
        command
    }

    /// `--model` and the extra arguments, as the mapping sets them.
    pub fn mapped_arguments(&self) -> impl Iterator<Item = &str> {
        let mapping = &self.setup.mapping;
        let model = mapping.model.iter().flat_map(|model| ["--model", model]);
        model.chain(mapping.args.iter().map(String::as_str))
    }

    /// An error means that nothing ran.
    pub(super) async fn take(&self, ready: &Ready) -> Result<End, Problem> {
        let tree = ProcessTree::new();
        self.checkpoint(&tree).await;
        let Launch { command, stdin, mut reader, exclusive: _held } = tokio::select! {
            biased;
            () = self.run.stop_requested() => return Ok(End::Stopped(Box::default())),
            launch = ready.agent.launch(self) => launch?,
        };
        let mut process = Process::spawn(command, stdin, tree).map_err(|error| self.program.cannot_start(&error))?;
        self.run.step(text!("step_working", agent = self.setup.kind.name));
        let (mut report, mut stored) = (Box::<Report>::default(), None);
        self.checkpoint(&process.tree).await;
        let is_stopped = tokio::select! {
            () = self.follow(&mut process, &mut *reader, &mut report, &mut stored) => false,
            () = self.run.stop_requested() => !report.is_over,
        };
        let stopped_at = is_stopped.then(Instant::now);
        let exit = process.end(|line| reader.line(&line, &mut report, self.run)).await;
        reader.finish(&exit, &mut report, self.run);
        self.store_session(&report, &mut stored).await;
        if let Some(session) = report.session.as_ref().filter(|_| report.has_work_elsewhere) {
            let out_of_time = async {
                timeout(CLEAN_UP_PATIENCE, self.run.stop_requested()).await.ok();
                sleep_until(stopped_at.unwrap_or_else(Instant::now) + CLEAN_UP_AFTER_STOP).await;
            };
            tokio::select! {
                () = ready.agent.end_work_elsewhere(self.program, &session.id) => {}
                () = out_of_time => tracing::warn!("an agent's service may still be working on a finished task"),
            }
        }
        Ok(if is_stopped { End::Stopped(report) } else { End::Ran(report, exit) })
    }

    /// Returns when the program has exited, or has outstayed its last record.
    async fn follow(
        &self,
        process: &mut Process,
        reader: &mut dyn Reader,
        report: &mut Report,
        stored: &mut Option<Thread>,
    ) {
        let [mut ticks, mut notes] =
            [TICK, NOTE_PROCESSES_EVERY].map(|period| interval_at(Instant::now() + period, period));
        [&mut ticks, &mut notes]
            .into_iter()
            .for_each(|timer| timer.set_missed_tick_behavior(MissedTickBehavior::Delay));
        let mut deadline = None;
        loop {
            tokio::select! {
                Some(line) = process.stdout.recv() => {
                    self.run.alive();
                    reader.line(&line, report, self.run);
                }
                _ = ticks.tick() => reader.tick(report, self.run),
                _ = notes.tick() => {
                    if process.tree.note().await {
                        self.checkpoint(&process.tree).await;
                    }
                }
                _ = process.child.wait() => return,
                () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => return,
            }
            deadline = report.is_over.then(|| deadline.unwrap_or_else(|| Instant::now() + LINGER));
            self.store_session(report, stored).await;
        }
    }

    async fn checkpoint(&self, tree: &ProcessTree) {
        let checkpoint = Checkpoint {
            remote: Vec::new(),
            workspace: Some(self.workspace.to_owned()),
            output_dir: Some(self.folders.output.clone()),
            input_dir: Some(self.folders.input.clone()),
            processes: Some(tree.clone()),
        };
        self.run.checkpoint(checkpoint).await;
    }

    /// As soon as the session is known, so that it survives a turn that fails or a crash.
    async fn store_session(&self, report: &Report, stored: &mut Option<Thread>) {
        let (Some(owner), Some(session)) = (&self.owner, &report.session) else { return };
        if stored.as_ref() == Some(session) {
            return;
        }
        let mut session = stored.insert(session.clone()).clone();
        if let Some(earlier) = self.resume.clone().filter(|earlier| earlier.id == session.id) {
            session.incarnation = session.incarnation.or(earlier.incarnation);
            session.usage_so_far = session.usage_so_far.or(earlier.usage_so_far);
        }
        let (home, owner) = (self.setup.home.clone(), owner.clone());
        if let Err(problem) = disk::blocking(move || sessions::store(&home, owner, session)).await {
            tracing::warn!(%problem, "a conversation's session could not be stored");
        }
    }
}
