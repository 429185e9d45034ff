//! Starts an agent's program for one turn, and follows it to its end.

use std::time::Duration;

use a2a_base::{Problem, text};
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep_until, timeout};

use super::readiness::Ready;
use super::{AgentCli, Launch, Phase, Reader, Turn, TurnRecord};
use crate::contract::{Checkpoint, Usage};
use crate::process::{Effort, Exit, Process, ProcessTree, interrupt, overlong_start};
use crate::sessions::Thread;

/// How long a program may stay after its last record. With the time that it gets to stop, that is under 30 s.
pub(super) const LINGER: Duration = Duration::from_secs(20);
/// The same for a server, which need not exit when its input ends.
const SERVERS_LINGER: Duration = Duration::from_secs(3);
/// How long an answer waits for background commands that do no work.
const IDLE_BACKGROUND: Duration = Duration::from_secs(90);
const INTERRUPT_PATIENCE: Duration = Duration::from_secs(2);
const CLEAN_UP_PATIENCE: Duration = Duration::from_secs(60);
/// Counted from the stop, so it includes the time that the program takes to end.
const CLEAN_UP_AFTER_STOP: Duration = Duration::from_secs(12);
const TICK: Duration = Duration::from_secs(1);
const LOOK_AROUND_EVERY: Duration = Duration::from_secs(3);

pub(super) enum End {
    Ran(Box<TurnRecord>, Exit),
    Stopped(Usage),
}

/// Keeps the record of a turn, and passes on what is new in it.
struct Follower<'a> {
    turn: &'a Turn<'a>,
    agent: &'a dyn AgentCli,
    reader: Box<dyn Reader>,
    record: Box<TurnRecord>,
    stored: Option<Thread>,
    reported: Usage,
}

/// An error means that nothing ran.
pub(super) async fn take(turn: &Turn<'_>, ready: &Ready) -> Result<End, Problem> {
    let tree = ProcessTree::new();
    checkpoint(turn, &tree).await;
    let Launch { command, stdin, reader, exclusive: _held, wants_interrupt } = tokio::select! {
        biased;
        () = turn.run.stop_requested() => return Ok(End::Stopped(Usage::default())),
        launch = ready.agent.launch(turn) => launch?,
    };
    let record = Box::new(TurnRecord::beginning_now());
    let (mut process, _gate) = match turn.sandbox {
        Some(sandbox) => sandbox.spawn(&command, stdin, tree, &turn.protected()).await?,
        None => {
            (Process::spawn(command, stdin, tree).map_err(|error| turn.program.cannot_start(&error))?, JoinSet::new())
        }
    };
    turn.run.started();
    turn.run.step(text!("step_working", agent = turn.setup.kind.name));
    checkpoint(turn, &process.tree).await;
    let agent = &*ready.agent;
    let mut follower = Follower { turn, agent, reader, record, stored: None, reported: Usage::default() };
    let stopped_at = tokio::select! {
        () = follower.follow(&mut process) => None,
        () = turn.run.stop_requested() => Some(Instant::now()),
    };
    let is_stopped = stopped_at.is_some() && follower.record.phase == Phase::Working;
    if is_stopped {
        follower.interrupt(&mut process, wants_interrupt).await;
    }
    let exit = follower.end(process).await;
    let out_of_time = async {
        timeout(CLEAN_UP_PATIENCE, turn.run.stop_requested()).await.ok();
        sleep_until(stopped_at.unwrap_or_else(Instant::now) + CLEAN_UP_AFTER_STOP).await;
    };
    tokio::select! {
        () = follower.clean_up() => {}
        () = out_of_time => tracing::warn!("an agent's service may still be working on a finished task"),
    }
    Ok(if is_stopped { End::Stopped(follower.record.usage) } else { End::Ran(follower.record, exit) })
}

impl Follower<'_> {
    /// Returns when the program has exited, or has outstayed its last record.
    async fn follow(&mut self, process: &mut Process) {
        let [mut ticks, mut looks] =
            [TICK, LOOK_AROUND_EVERY].map(|period| interval_at(Instant::now() + period, period));
        [&mut ticks, &mut looks]
            .into_iter()
            .for_each(|timer| timer.set_missed_tick_behavior(MissedTickBehavior::Delay));
        let (mut phase, mut deadline, mut effort) = (Phase::Working, Instant::now(), Effort::default());
        loop {
            tokio::select! {
                Some(line) = process.stdout.recv() => {
                    self.turn.run.alive();
                    self.line(&line);
                }
                _ = ticks.tick() => self.reader.tick(&mut self.record, self.turn.run),
                _ = looks.tick() => {
                    if process.tree.note().await {
                        checkpoint(self.turn, &process.tree).await;
                    }
                    if phase == Phase::Working {
                        self.agent.look_in(self.turn, &mut self.record).await;
                    }
                }
                _ = process.child.wait() => return,
                () = sleep_until(deadline), if phase != Phase::Working => {
                    let earlier = std::mem::replace(&mut effort, Effort::of_descendants(process).await);
                    if phase == Phase::Over || !effort.has_grown_since(&earlier) {
                        return;
                    }
                    deadline = Instant::now() + IDLE_BACKGROUND;
                }
            }
            if std::mem::replace(&mut phase, self.record.phase) != phase {
                let linger = if self.record.is_of_a_server { SERVERS_LINGER } else { LINGER };
                deadline = Instant::now() + if phase == Phase::Over { linger } else { IDLE_BACKGROUND };
                if phase == Phase::AwaitingBackground {
                    effort = Effort::of_descendants(process).await;
                }
            }
            self.pass_on().await;
        }
    }

    async fn interrupt(&mut self, process: &mut Process, wants_signal: bool) {
        process.tree.note().await;
        let is_asked = self.reader.cancel() || (wants_signal && process.program_id().is_some_and(interrupt));
        let last_record = async {
            while self.record.phase == Phase::Working
                && let Some(line) = process.stdout.recv().await
            {
                self.line(&line);
            }
        };
        if is_asked {
            timeout(INTERRUPT_PATIENCE, last_record).await.ok();
        }
    }

    async fn end(&mut self, mut process: Process) -> Exit {
        let is_cut_off = self.record.phase == Phase::AwaitingBackground && matches!(process.child.try_wait(), Ok(None));
        // What it says on being ended, as of the commands that end with it, is no part of its answer.
        let exit = process
            .end(|line| {
                if !is_cut_off {
                    self.line(&line)
                }
            })
            .await;
        if self.record.phase == Phase::AwaitingBackground {
            self.record.notes.push(text!("note_background_stopped"));
        }
        self.reader.finish(&exit, &mut self.record, self.turn.run);
        self.pass_on().await;
        exit
    }

    async fn clean_up(&mut self) {
        self.agent.look_in(self.turn, &mut self.record).await;
        self.pass_on().await;
        if self.record.lacks_steps {
            self.turn.run.note(text!("transcript_lacks_steps", agent = self.turn.setup.kind.name));
        }
        let has_work_elsewhere = self.record.has_work_elsewhere && self.turn.sandbox.is_none();
        if let Some(session) = self.record.session.as_ref().filter(|_| has_work_elsewhere) {
            self.agent.end_work_elsewhere(self.turn.program, &session.id).await;
        }
    }

    fn line(&mut self, line: &str) {
        match overlong_start(line) {
            Some(start) => self.reader.overlong_line(start, &mut self.record, self.turn.run),
            None => self.reader.line(line, &mut self.record, self.turn.run),
        }
    }

    /// A session is stored as soon as it is known, so that it survives a turn that fails or a crash.
    async fn pass_on(&mut self) {
        if self.record.usage != self.reported {
            self.reported = self.record.usage;
            self.turn.run.usage(self.turn.spent.plus(self.reported));
        }
        if let Some(session) = self.record.session.clone().filter(|session| self.stored.as_ref() != Some(session)) {
            self.stored = Some(session.clone());
            self.turn.history.store(session).await;
        }
    }
}

async fn checkpoint(turn: &Turn<'_>, tree: &ProcessTree) {
    let checkpoint = Checkpoint {
        workspace: Some(turn.workspace.to_owned()),
        output_dir: Some(turn.folders.output.clone()),
        input_dir: Some(turn.folders.input.clone()),
        delivered_dir: turn.place.delivered(),
        processes: Some(tree.clone()),
        ..Checkpoint::default()
    };
    turn.run.checkpoint(checkpoint).await;
}
