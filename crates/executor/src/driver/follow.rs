//! Starts an agent's program for one turn, and follows it to its end.

use std::time::Duration;

use a2a_base::{Problem, disk, text};
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep_until, timeout};

use super::readiness::Ready;
use super::{Launch, Reader, Turn, TurnRecord};
use crate::contract::Checkpoint;
use crate::process::{Exit, Process, ProcessTree};
use crate::sessions::{self, Thread};

/// How long a program may stay after its last record. With the time that it gets to stop, that is under 30 s.
pub(super) const LINGER: Duration = Duration::from_secs(20);
const CLEAN_UP_PATIENCE: Duration = Duration::from_secs(60);
/// Counted from the stop, so it includes the time that the program takes to end.
const CLEAN_UP_AFTER_STOP: Duration = Duration::from_secs(12);
const TICK: Duration = Duration::from_secs(1);
const NOTE_PROCESSES_EVERY: Duration = Duration::from_secs(3);

pub(super) enum End {
    Ran(Box<TurnRecord>, Exit),
    Stopped(Box<TurnRecord>),
}

/// An error means that nothing ran.
pub(super) async fn take(turn: &Turn<'_>, ready: &Ready) -> Result<End, Problem> {
    let tree = ProcessTree::new();
    checkpoint(turn, &tree).await;
    let Launch { command, stdin, mut reader, exclusive: _held } = tokio::select! {
        biased;
        () = turn.run.stop_requested() => return Ok(End::Stopped(Box::default())),
        launch = ready.agent.launch(turn) => launch?,
    };
    let mut process = Process::spawn(command, stdin, tree).map_err(|error| turn.program.cannot_start(&error))?;
    turn.run.started();
    turn.run.step(text!("step_working", agent = turn.setup.kind.name));
    let (mut record, mut stored) = (Box::<TurnRecord>::default(), None);
    checkpoint(turn, &process.tree).await;
    let is_stopped = tokio::select! {
        () = follow(turn, &mut process, &mut *reader, &mut record, &mut stored) => false,
        () = turn.run.stop_requested() => !record.is_over,
    };
    let stopped_at = is_stopped.then(Instant::now);
    let exit = process.end(|line| reader.line(&line, &mut record, turn.run)).await;
    reader.finish(&exit, &mut record, turn.run);
    store_session(turn, &record, &mut stored).await;
    if let Some(session) = record.session.as_ref().filter(|_| record.has_work_elsewhere) {
        let out_of_time = async {
            timeout(CLEAN_UP_PATIENCE, turn.run.stop_requested()).await.ok();
            sleep_until(stopped_at.unwrap_or_else(Instant::now) + CLEAN_UP_AFTER_STOP).await;
        };
        tokio::select! {
            () = ready.agent.end_work_elsewhere(turn.program, &session.id) => {}
            () = out_of_time => tracing::warn!("an agent's service may still be working on a finished task"),
        }
    }
    Ok(if is_stopped { End::Stopped(record) } else { End::Ran(record, exit) })
}

/// Returns when the program has exited, or has outstayed its last record.
async fn follow(
    turn: &Turn<'_>,
    process: &mut Process,
    reader: &mut dyn Reader,
    record: &mut TurnRecord,
    stored: &mut Option<Thread>,
) {
    let [mut ticks, mut notes] =
        [TICK, NOTE_PROCESSES_EVERY].map(|period| interval_at(Instant::now() + period, period));
    [&mut ticks, &mut notes].into_iter().for_each(|timer| timer.set_missed_tick_behavior(MissedTickBehavior::Delay));
    let mut deadline = None;
    loop {
        tokio::select! {
            Some(line) = process.stdout.recv() => {
                turn.run.alive();
                reader.line(&line, record, turn.run);
            }
            _ = ticks.tick() => reader.tick(record, turn.run),
            _ = notes.tick() => {
                if process.tree.note().await {
                    checkpoint(turn, &process.tree).await;
                }
            }
            _ = process.child.wait() => return,
            () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => return,
        }
        deadline = record.is_over.then(|| deadline.unwrap_or_else(|| Instant::now() + LINGER));
        store_session(turn, record, stored).await;
    }
}

async fn checkpoint(turn: &Turn<'_>, tree: &ProcessTree) {
    let checkpoint = Checkpoint {
        remote: Vec::new(),
        workspace: Some(turn.workspace.to_owned()),
        output_dir: Some(turn.folders.output.clone()),
        input_dir: Some(turn.folders.input.clone()),
        processes: Some(tree.clone()),
    };
    turn.run.checkpoint(checkpoint).await;
}

/// As soon as the session is known, so that it survives a turn that fails or a crash.
async fn store_session(turn: &Turn<'_>, record: &TurnRecord, stored: &mut Option<Thread>) {
    let (Some(owner), Some(session)) = (&turn.owner, &record.session) else { return };
    if stored.as_ref() == Some(session) {
        return;
    }
    let mut session = stored.insert(session.clone()).clone();
    if let Some(earlier) = turn.resume.clone().filter(|earlier| earlier.id == session.id) {
        session.incarnation = session.incarnation.or(earlier.incarnation);
        session.usage_so_far = session.usage_so_far.or(earlier.usage_so_far);
    }
    let (home, owner) = (turn.setup.home.clone(), owner.clone());
    if let Err(problem) = disk::blocking(move || sessions::store(&home, owner, session)).await {
        tracing::warn!(%problem, "a conversation's session could not be stored");
    }
}
