//! Takes tasks in, from a pull or from the journal, and carries each to its end.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use a2a_base::task::{Caller, Task};
use a2a_base::{Text, disk, text};
use a2a_executor::{Conversation, Outcome};
use futures_util::FutureExt;
use tokio::time::Instant;

use super::health::Source;
use super::share::Line;
use super::slots::Ticket;
use super::state::InFlight;
use super::{Agent, deliver, run};
use crate::journal::{Entry, Stage};
use crate::ledger;
use crate::report::{Origin, Report, kept};

/// Returns whether the task is new. One with a `defect` fails for that reason without running.
pub async fn receive(agent: &Arc<Agent>, task: Task, defect: Option<Text>) -> bool {
    let Some(task) = unless_known(agent, task, defect.is_none()) else { return false };
    let mut entry = Entry::new(task);
    if let Some(reason) = defect {
        let origin = agent.origin_of(&entry);
        finish(&mut entry, Outcome::failed(reason), origin).await;
    }
    take_in(agent, entry, None).await;
    true
}

/// The server has made sure that the task is new.
pub async fn receive_from_peer(agent: &Arc<Agent>, task: Task, line: Line) {
    take_in(agent, Entry::new(task), Some(line)).await;
}

/// A task that is in flight or has completed does not run again.
fn unless_known(agent: &Arc<Agent>, task: Task, can_run: bool) -> Option<Task> {
    let mut is_in_flight = false;
    agent.change_task(&task.id, |earlier| {
        is_in_flight = true;
        earlier.retry = (earlier.failure_may_be_known && can_run).then(|| task.clone());
    });
    // In this order: a task joins the completed ones before it leaves those in flight.
    if !is_in_flight && !agent.completed.lock().contains(&task.id) {
        return Some(task);
    }
    if agent.state.borrow().tasks.get(&task.id).is_some_and(|earlier| earlier.retry.is_some()) {
        agent.nudge();
        return None;
    }
    agent.log(&text!("log_duplicate", task = task.id));
    if !is_in_flight && let Some(report) = kept::unconfirmed(&agent.dir, &task.id) {
        let mut entry = Entry::new(task);
        entry.task.forget_contents();
        entry.stage = Stage::Finished(report);
        admit(agent, entry, None);
    }
    None
}

async fn take_in(agent: &Arc<Agent>, entry: Entry, line: Option<Line>) {
    if let Err(problem) = agent.journal.add(&entry).await {
        agent.report(Source::Disk, Some(problem));
    }
    kept::set_aside(&agent.dir.kept_files(&entry.task.id));
    agent.record(&ledger::Event::TaskPulled(&entry.task));
    agent.today.lock().tasks += 1;
    admit(agent, entry, line);
}

/// Takes up what an earlier process left in the journal.
pub fn recover(agent: &Arc<Agent>) {
    agent.report(Source::Disk, agent.journal.check_room(true).err());
    let (entries, damaged) = agent.journal.recover();
    entries.into_iter().for_each(|entry| admit(agent, entry, None));
    for damaged in damaged {
        let reason = text!("journal_entry_damaged", path = damaged.kept_at);
        tracing::warn!("{reason}");
        let Some(id) = damaged.task_id else { continue };
        let caller = agent.profile().is_local().then(Caller::default);
        let mut entry = Entry::new(Task { id, caller, ..Task::default() });
        entry.stage = Stage::Finished(Box::new(Report::new(Outcome::failed(reason), agent.origin_of(&entry))));
        admit(agent, entry, None);
    }
}

impl Agent {
    /// Returns whether the entry is on disk. If it is not, pulling stops and the task goes on from memory.
    pub(super) async fn save(&self, entry: &Entry) -> bool {
        let Err(problem) = self.journal.save(entry).await else { return true };
        self.report(Source::Disk, Some(problem));
        false
    }

    pub(super) fn conversation_of(&self, task: &Task) -> Option<Conversation> {
        let (profile, id) = (self.profile(), task.conversation_id.clone()?);
        let platform = task.caller.as_ref().map(Caller::origin).or(profile.platform()).unwrap_or_default();
        Some(Conversation { platform, agent_id: profile.agent_id.clone(), id })
    }

    pub(super) fn change_task(&self, task_id: &str, change: impl FnOnce(&mut InFlight)) {
        self.state.send_modify(|state| state.tasks.get_mut(task_id).map_or((), change));
    }

    fn origin_of(&self, entry: &Entry) -> Origin {
        let checkpoint =
            if let Stage::Started(checkpoint) = &entry.stage { checkpoint.clone() } else { Default::default() };
        Origin::new(&entry.task, checkpoint, None, self.dir.kept_files(&entry.task.id))
    }
}

fn admit(agent: &Arc<Agent>, entry: Entry, line: Option<Line>) {
    let delivering = matches!(entry.stage, Stage::Finished(_));
    let is_from_peer = entry.task.caller.is_some();
    // The server tells a peer that a restart has ended its task, so such a task gets no slot and is abandoned.
    let may_run = !delivering && (!is_from_peer || line.is_some());
    let ticket = may_run.then(|| agent.slots.enter(agent.conversation_of(&entry.task)));
    let in_flight = InFlight { delivering, is_from_peer, line, ..InFlight::default() };
    agent.state.send_modify(|state| drop(state.tasks.insert(entry.task.id.clone(), in_flight)));
    agent.spawn_work(carry(agent.clone(), entry, ticket));
}

/// A panic on the way fails this task alone.
async fn carry(agent: Arc<Agent>, mut entry: Entry, ticket: Option<Ticket>) {
    if AssertUnwindSafe(carry_through(&agent, &mut entry, ticket)).catch_unwind().await.is_ok() {
        return;
    }
    let reason = a2a_executor::supervisor::panicked();
    match &mut entry.stage {
        Stage::Finished(report) => report.give_up(&reason),
        _ => abandon(&agent, &mut entry, reason).await,
    }
    carry_through(&agent, &mut entry, None).await;
}

async fn carry_through(agent: &Arc<Agent>, entry: &mut Entry, ticket: Option<Ticket>) {
    match (&entry.stage, &ticket) {
        (Stage::Finished(_), _) => {}
        (stage, Some(ticket)) if *stage == Stage::Received || run::resumer(agent, stage).is_some() => {
            let Some((outcome, duration)) = run::run(agent, entry, ticket).await else { return };
            finish(entry, outcome, Origin { duration, ..agent.origin_of(entry) }).await;
        }
        _ => abandon(agent, entry, text!("task_interrupted")).await,
    }
    let is_marked_ahead = deliver::mark_ahead(agent, entry);
    let is_saved = secure(agent, entry).await;
    drop(ticket);
    agent.state.send_modify(|state| state.last_task_at = Some(Instant::now()));
    agent.change_task(&entry.task.id, |task| task.delivering = true);
    if let Some(retry) = deliver::deliver(agent, entry, is_saved, is_marked_ahead).await {
        take_in(agent, Entry::new(retry), None).await;
    }
}

/// Fails a task whose run was cut off. It may have had effects, so it is never run again.
async fn abandon(agent: &Agent, entry: &mut Entry, reason: Text) {
    let origin = agent.origin_of(entry);
    a2a_executor::end_leftovers(&origin.checkpoint).await;
    run::call_off(agent, entry).await;
    finish(entry, Outcome::failed(reason), origin).await;
}

async fn finish(entry: &mut Entry, outcome: Outcome, origin: Origin) {
    entry.stage = Stage::Finished(Box::new(disk::blocking(move || Report::new(outcome, origin)).await));
    entry.task.forget_contents();
}

/// Puts the answer on disk first, then the files, and only then takes them out of the workspace.
async fn secure(agent: &Agent, entry: &mut Entry) -> bool {
    let mut is_saved = agent.save(entry).await;
    let Stage::Finished(report) = &mut entry.stage else { return is_saved };
    if report.has_unsorted_output() {
        let (mut sorted, kept) = (report.clone(), agent.dir.kept_files(&entry.task.id));
        *report = disk::blocking(move || {
            sorted.sort_output(&kept);
            sorted
        })
        .await;
        is_saved = agent.save(entry).await;
    }
    if let (Stage::Finished(report), true) = (&entry.stage, is_saved) {
        report.clear_output();
    }
    is_saved
}
