//! The supervisor's process: it runs one job under the watchdog, and writes down all that happens.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use a2a_base::logging::Logging;
use a2a_base::{Home, Problem, Text, disk, text};
use a2a_redact::remembered_in;
use jiff::Timestamp;
use serde_json::value::RawValue;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::answer_file;
use super::event_file::{Header, Line, LineToWrite, VERSION, Writer, encode};
use super::events::RunEvents;
use super::guard::Guard;
use super::limits::Limits;
use super::order::Order;
use super::run_folder::RunFolder;
use super::secrets;
use super::told::shut_down;
use super::watchdog::{Ending, TIME_TO_FINISH, Watcher, supervise_events};
use crate::contract::{Approver, Executor, Job, Outcome, Reply, RunEvent};
use crate::discovery::KeyFiles;
use crate::driver::of_another_release;
use crate::process::{ProcessTree, leave_session, on_stop_signal};

/// Time without a runtime is counted in these, so that the machine's sleep counts as one.
const LOOK_EVERY: Duration = Duration::from_millis(200);

type Unpack = fn(&Home, &RawValue) -> Result<(Arc<dyn Executor>, KeyFiles), Problem>;

pub async fn serve(folder: RunFolder, unpack: Unpack) {
    leave_session();
    let signalled = on_stop_signal();
    let _lock = match folder.lock_as_supervisor() {
        Ok(lock) => lock,
        Err(error) => return refuse(disk::unwritable(folder.path(), &error)),
    };
    if let Err(problem) = carry_out(&folder, unpack, &signalled).await {
        refuse(problem);
    }
}

/// An error means that nothing ran.
async fn carry_out(folder: &RunFolder, unpack: Unpack, signalled: &CancellationToken) -> Result<(), Problem> {
    let order = serde_json::from_reader::<_, Order<Job>>(io::stdin().lock()).ok();
    let order = order.filter(|order| order.version == VERSION).ok_or_else(of_another_release)?;
    let home = Home::at(&order.home);
    order.language.make_current();
    Logging { file: Some((home.clone(), "supervisor")), terminal: None }.install();
    let (executor, key_files) = unpack(&home, &order.executor)?;

    let unwritable = |error| disk::unwritable(&folder.events_file(), &error);
    let file = Writer::new(folder.claim_events_file().map_err(unwritable)?);
    let mut recorder = Recorder { folder, file, limits: order.limits, told: BTreeSet::new(), has_begun: false };
    let header = Header { version: VERSION, supervisor: Some(ProcessTree::of_this_process()), key_files };
    recorder.file.append(encode(&Line::Header(header))).map_err(unwritable)?;

    let guard = Guard::post(folder);
    let owner = Owner { folder: folder.clone(), limits: order.limits };
    let events = RunEvents::of(&*executor, &order.job, Some(Box::new(owner)));
    let ending = supervise_events(events, &mut recorder, stop(folder, &order, signalled)).await;
    guard.dismiss().await;
    recorder.end(&ending, signalled).await;
    if order.is_trial && !folder.has_follower() {
        ending.checkpoint.output_dir.iter().for_each(|output| drop(std::fs::remove_dir(output)));
        folder.remove();
    }
    Ok(())
}

async fn stop(folder: &RunFolder, order: &Order<Job>, signalled: &CancellationToken) -> Text {
    let (mut alone, mut since_shutdown) = (Duration::ZERO, Duration::ZERO);
    loop {
        if let Some(reason) = folder.stop_reason() {
            return reason;
        }
        let (is_alone, patience) = (!folder.has_follower(), limits(folder, order.limits).unattended);
        let is_shutdown = signalled.is_cancelled() || folder.is_shutdown_announced();
        if since_shutdown >= TIME_TO_FINISH || (is_alone && (is_shutdown || order.is_trial)) {
            return shut_down();
        }
        if is_alone && alone >= patience {
            return text!("task_unattended", limit = patience);
        }
        sleep(LOOK_EVERY).await;
        alone = if is_alone { alone + LOOK_EVERY } else { Duration::ZERO };
        since_shutdown += if is_shutdown { LOOK_EVERY } else { Duration::ZERO };
    }
}

/// The settings may change under a run. Its caps are those of the mapping that it began with.
fn limits(folder: &RunFolder, first: Limits) -> Limits {
    Limits { cost_usd: first.cost_usd, tokens: first.tokens, ..folder.limits().unwrap_or(first) }
}

fn refuse(problem: Problem) {
    tell_parent(&encode(&Line::Ending(&Ending::of(Outcome::NotStarted(problem)))));
}

/// The way that needs no disk. It leads to the runtime that started the run, if that still lives.
fn tell_parent(line: &[u8]) {
    io::stdout().write_all(line).and_then(|()| io::stdout().flush()).ok();
}

/// The owner, as reached through the run's folder.
struct Owner {
    folder: RunFolder,
    limits: Limits,
}

impl Approver for Owner {
    fn patience(&self) -> Duration {
        limits(&self.folder, self.limits).approval
    }

    fn reply_to(&self, question: &str) -> Option<Reply> {
        answer_file::reply_to(&self.folder, question)
    }
}

struct Recorder<'a> {
    folder: &'a RunFolder,
    file: Writer,
    limits: Limits,
    told: BTreeSet<String>,
    has_begun: bool,
}

impl Watcher for Recorder<'_> {
    fn limits(&self) -> Limits {
        limits(self.folder, self.limits)
    }

    async fn observe(&mut self, event: &RunEvent) {
        let is_dispensable = matches!(event, RunEvent::Detail(_)) && self.file.is_crowded();
        if is_dispensable || matches!(event, RunEvent::Alive) {
            return;
        }
        let lines = self.with_its_secrets(&Line::Event { at: Timestamp::now(), event }, BTreeSet::new());
        let written = self.file.append(lines);
        // The agent starts after its first checkpoint. A file without one has the task run anew, even after a power cut.
        if matches!(event, RunEvent::Checkpoint(_))
            && !std::mem::replace(&mut self.has_begun, true)
            && let Err(error) = written.and_then(|()| self.sync())
        {
            refuse(disk::unwritable(&self.folder.events_file(), &error));
            std::process::exit(1);
        }
    }
}

impl Recorder<'_> {
    /// An ending that the disk refuses is held until the disk takes it, or the runtime has removed the folder.
    async fn end(&mut self, ending: &Ending, signalled: &CancellationToken) {
        let mut found = ending.checkpoint.output_dir.as_deref().map(secrets::in_files_under).unwrap_or_default();
        if let Outcome::Answered(answer) = &ending.outcome {
            found.extend(remembered_in(answer.text.as_bytes()));
        }
        let lines = self.with_its_secrets(&Line::Ending(ending), found);
        if let Err(error) = self.file.append(lines) {
            tracing::warn!("{}", disk::unwritable(&self.folder.events_file(), &error));
            tell_parent(&encode(&Line::Ending(ending)));
            while self.file.flush().is_err() && self.folder.exists() && !signalled.is_cancelled() {
                sleep(LOOK_EVERY).await;
            }
        }
        // A runtime that follows syncs the result itself, in its journal.
        if !self.folder.has_follower() {
            self.sync().ok();
        }
    }

    fn with_its_secrets(&mut self, line: &LineToWrite, mut found: BTreeSet<String>) -> Vec<u8> {
        let line = encode(line);
        found.extend(remembered_in(&line));
        let new: Vec<_> = found.into_iter().filter(|secret| self.told.insert(secret.clone())).collect();
        if new.is_empty() { line } else { [encode(&Line::Secrets(new)), line].concat() }
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync().and_then(|()| disk::sync_folder(self.folder.path()))
    }
}
