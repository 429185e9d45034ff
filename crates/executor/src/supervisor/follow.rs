//! The runtime's end of a supervised run. Reading the file from its start gives the same as following it live.

use std::fs::File;
use std::io;
use std::pin::pin;
use std::time::Duration;

use a2a_base::{Text, text};
use jiff::{SignedDuration, Timestamp};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStdout};
use tokio::time::{Instant, sleep, timeout};

use super::event_file::{Line, Reader, VERSION, decode};
use super::limits::Limits;
use super::run_folder::RunFolder;
use super::told::interrupted;
use super::watchdog::{Ending, TIME_TO_STOP, Watcher};
use crate::contract::{CauseKind, Checkpoint, Failure, Outcome, RunEvent, Usage};
use crate::driver::end_leftovers;
use crate::process::ProcessTree;

const READ_EVERY: Duration = Duration::from_millis(100);
/// A supervisor that has not ended its run by then is killed.
const TIME_TO_OBEY: Duration = TIME_TO_STOP.saturating_add(Duration::from_secs(2));
const TIME_TO_STOP_IN_A_HURRY: Duration = Duration::from_secs(1);
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// An older notice of silence has been given already, or is out of date.
const FRESH: SignedDuration = SignedDuration::from_secs(60);

/// A supervisor that this process has started.
pub struct Launched {
    pub child: Child,
    /// Its end wakes us at once. It carries an ending that the disk has refused.
    pub stdout: Option<BufReader<ChildStdout>>,
    pub lock: Option<File>,
    pub limits: Limits,
}

/// Follows a run that an earlier process began. `None` means that nothing has run, or ever will, in this folder.
pub async fn take_up(
    folder: &RunFolder,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> Option<Ending> {
    if folder.claim_events_file().is_ok() {
        return None;
    }
    follow(folder, None, watcher, stop).await.filter(|ending| !matches!(ending.outcome, Outcome::NotStarted(_)))
}

pub async fn follow(
    folder: &RunFolder,
    launched: Option<Launched>,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> Option<Ending> {
    let is_ours = launched.is_some();
    let (mut child, mut stdout, mut lock, mut limits) = match launched {
        Some(Launched { child, stdout, lock, limits }) => (Some(child), stdout, lock, Some(limits)),
        None => Default::default(),
    };
    let (mut stop, mut stopping) = (pin!(stop), None::<(Text, Instant)>);
    let (mut seen, mut spoken) = (Seen::new(folder), Vec::new());
    loop {
        lock = lock.or_else(|| folder.lock_as_follower().ok());
        // Before the reading, so that its last line cannot be missed.
        let is_alive = stdout.is_some() || folder.has_supervisor();
        let is_read = seen.catch_up(watcher).await;
        if let Some(Line::Ending(ending)) = spoken.ends_with(b"\n").then(|| decode(&spoken)).flatten() {
            return Some(ending);
        }
        let is_disobedient = stopping.as_ref().is_some_and(|(_, asked)| asked.elapsed() >= TIME_TO_OBEY);
        if seen.ending.is_some() || !is_alive || is_disobedient {
            seen.wind_up(folder, child.as_mut()).await;
            // A file that we cannot find may have been lost, unless we have only just made its folder.
            let is_whole = is_read
                .map_or_else(|error| is_ours && error.kind() == io::ErrorKind::NotFound && folder.exists(), |()| true);
            return seen.into_ending(stopping.map(|(reason, _)| reason), is_whole).await;
        }
        if watcher.is_in_a_hurry()
            && stopping.as_ref().is_some_and(|(_, asked)| asked.elapsed() >= TIME_TO_STOP_IN_A_HURRY)
        {
            seen.kill_the_agent().await;
        }
        let wanted = watcher.limits();
        if limits != Some(wanted) && folder.set_limits(&wanted).is_ok() {
            limits = Some(wanted);
        }
        tokio::select! {
            () = sleep(READ_EVERY) => {}
            Some(count) = read_line(stdout.as_mut(), &mut spoken) => drop(stdout.take_if(|_| count == 0)),
            reason = &mut stop, if stopping.is_none() => {
                folder.ask_to_stop(&reason);
                stopping = Some((reason, Instant::now()));
            }
        }
    }
}

async fn read_line(pipe: Option<&mut BufReader<ChildStdout>>, line: &mut Vec<u8>) -> Option<usize> {
    Some(pipe?.read_until(b'\n', line).await.unwrap_or(0))
}

/// What the file has told so far.
struct Seen {
    events: Reader,
    supervisor: Option<ProcessTree>,
    is_of_a_later_release: bool,
    checkpoint: Option<Checkpoint>,
    usage: Usage,
    ending: Option<Ending>,
}

impl Seen {
    fn new(folder: &RunFolder) -> Self {
        let (supervisor, is_of_a_later_release, checkpoint, usage, ending) = Default::default();
        Self { events: Reader::new(folder.events_file()), supervisor, is_of_a_later_release, checkpoint, usage, ending }
    }

    async fn catch_up(&mut self, watcher: &mut impl Watcher) -> io::Result<()> {
        while let Some(line) = self.events.next_line()? {
            match line {
                _ if self.is_of_a_later_release => {}
                Line::Header(header) => {
                    (self.supervisor, self.is_of_a_later_release) = (header.supervisor, header.version > VERSION);
                    header.key_files.watch();
                }
                Line::Secrets(secrets) => secrets.iter().for_each(|secret| a2a_redact::remember_secret(secret)),
                Line::Event { at, event: RunEvent::LongSilence } if Timestamp::now().duration_since(at) > FRESH => {}
                Line::Event { event, .. } => {
                    watcher.observe(&event).await;
                    match event {
                        RunEvent::Checkpoint(checkpoint) => self.checkpoint = Some(checkpoint),
                        RunEvent::Usage(usage) => self.usage = usage,
                        _ => {}
                    }
                }
                Line::Ending(ending) => self.ending = Some(ending),
            }
            tokio::task::consume_budget().await;
        }
        Ok(())
    }

    /// The supervisor then ends the run in order.
    async fn kill_the_agent(&mut self) {
        if let Some(mut processes) = self.checkpoint.as_mut().and_then(|checkpoint| checkpoint.processes.take()) {
            processes.end(Duration::ZERO).await;
        }
    }

    /// Leaves no supervisor behind, whether running or as a zombie.
    async fn wind_up(&mut self, folder: &RunFolder, child: Option<&mut Child>) {
        if let Some(supervisor) = self.supervisor.as_mut().filter(|_| self.ending.is_none()) {
            supervisor.end(Duration::ZERO).await;
        }
        if let Some(child) = child {
            if timeout(TIME_TO_EXIT, child.wait()).await.is_err() && self.ending.is_none() {
                child.kill().await.ok();
            }
        } else if self.supervisor.is_some() {
            timeout(TIME_TO_EXIT, folder.supervisor_gone()).await.ok();
        }
    }

    async fn into_ending(self, stopped_for: Option<Text>, is_whole: bool) -> Option<Ending> {
        if let Some(mut ending) = self.ending {
            // A full disk takes the request to stop without its reason.
            if let (Outcome::Failed(failure), Some(reason)) = (&mut ending.outcome, stopped_for)
                && ending.cause.is_some_and(|cause| cause.kind == CauseKind::Stopped)
            {
                failure.reason = reason;
            }
            return Some(ending);
        }
        if self.checkpoint.is_none() && is_whole && !self.is_of_a_later_release {
            return None;
        }
        let checkpoint = self.checkpoint.unwrap_or_default();
        end_leftovers(&checkpoint).await;
        let cause = stopped_for.as_ref().map(|_| CauseKind::Stopped.into());
        let later = self.is_of_a_later_release.then(|| text!("task_of_a_later_release"));
        let reason = stopped_for.or(later).unwrap_or_else(interrupted);
        let failure = Failure { reason, blocks_executor: None, usage: self.usage };
        Some(Ending { cause, checkpoint, ..Ending::of(Outcome::Failed(failure)) })
    }
}
