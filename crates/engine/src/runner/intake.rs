//! Takes tasks in, from a pull or from the journal, and carries each to its end.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use a2a_base::task::{Caller, Task};
use a2a_base::{Text, disk, text};
use a2a_executor::supervisor::{self, RunFolder};
use a2a_executor::{Answer, Outcome};
use futures_util::FutureExt;
use tokio::time::Instant;

use super::peer_link::PeerLink;
use super::rules::breaker::{Proof, Verdict};
use super::rules::health::Source;
use super::slots::Ticket;
use super::state::{InFlight, Phase};
use super::verdict::Signs;
use super::{Runner, deliver, gate, run, transcribe};
use crate::store::journal::{Entry, Stage};
use crate::store::report::{Origin, Report};
use crate::store::{kept, ledger, runs};

/// Returns whether the task is new. One with a `defect` fails for that reason without running.
pub async fn receive(runner: &Arc<Runner>, task: Task, defect: Option<Text>) -> bool {
    let Some(task) = unless_known(runner, task, defect.is_none()) else { return false };
    let mut entry = Entry::new(task);
    if let Some(reason) = defect {
        transcribe::request(runner, &entry).await;
        let origin = origin_of(runner, &entry);
        finish(&mut entry, Outcome::failed(reason), origin).await;
    }
    take_in(runner, entry, None).await;
    true
}

/// The server has made sure that the task is new.
pub async fn receive_from_peer(runner: &Arc<Runner>, task: Task, peer_link: PeerLink) {
    take_in(runner, Entry::new(task), Some(peer_link)).await;
}

/// A task that is in flight or has completed does not run again.
fn unless_known(runner: &Arc<Runner>, task: Task, can_run: bool) -> Option<Task> {
    if runner.journal.is_of_a_later_release(&task.id) {
        runner.log(&text!("log_duplicate", task = task.id));
        return None;
    }
    let mut is_in_flight = false;
    runner.change_task(&task.id, |earlier| {
        is_in_flight = true;
        earlier.retry = (earlier.failure_may_be_known && can_run).then(|| task.clone());
    });
    // In this order: a task joins the completed ones before it leaves those in flight.
    if !is_in_flight && !runner.journal.has_completed(&task.id) {
        return Some(task);
    }
    if runner.state.borrow().tasks.get(&task.id).is_some_and(|earlier| earlier.retry.is_some()) {
        runner.wake();
        return None;
    }
    runner.log(&text!("log_duplicate", task = task.id));
    if !is_in_flight && let Some(report) = kept::unconfirmed(&runner.dir, &task.id) {
        let mut entry = Entry::new(task);
        entry.task.forget_contents();
        entry.stage = Stage::Finished(report);
        enter(runner, entry, None);
    }
    None
}

async fn take_in(runner: &Arc<Runner>, entry: Entry, peer_link: Option<PeerLink>) {
    if let Err(problem) = runner.journal.add(&entry).await {
        runner.report(Source::Disk, Some(problem));
    }
    if entry.stage == Stage::Received {
        transcribe::request(runner, &entry).await;
    }
    kept::set_aside(&runner.dir.kept_files(&entry.task.id));
    runner.record(&ledger::Event::TaskPulled(&entry.task));
    runner.state.send_modify(|state| state.today.tasks += 1);
    enter(runner, entry, peer_link);
}

/// Takes up what an earlier process left in the journal.
pub fn recover(runner: &Arc<Runner>) {
    runner.report(Source::Disk, runner.journal.check_room(true).err());
    let (mut entries, damaged) = runner.journal.recover();
    runs::remove_strays(&runner.dir, &runner.journal, &entries);
    // What is under way gets the slots first.
    entries.sort_by_key(|entry| entry.stage == Stage::Received);
    runner.report(Source::LaterFormat, runner.journal.warning());
    for entry in entries {
        let peer_link = link_to_peer(runner, &entry);
        enter(runner, entry, peer_link);
    }
    for damaged in damaged {
        let reason = text!("journal_entry_damaged", path = damaged.kept_at);
        tracing::warn!("{reason}");
        let Some(id) = damaged.task_id else { continue };
        let caller = runner.profile().is_local().then(Caller::default);
        let mut entry = Entry::new(Task { id, caller, ..Task::default() });
        entry.stage = Stage::Finished(Box::new(Report::new(Outcome::failed(reason), origin_of(runner, &entry))));
        enter(runner, entry, None);
    }
}

/// A peer's task goes on only on an agent program. The server asks for its end once it has started.
fn link_to_peer(runner: &Runner, entry: &Entry) -> Option<PeerLink> {
    let is_queued = entry.stage == Stage::Received && runner.state.borrow().runs_a_program();
    if entry.task.caller.is_none() || !(is_queued || runs::named_by(&entry.stage).is_some()) {
        return None;
    }
    let (peer_link, end) = PeerLink::new(None);
    runner.state.send_modify(|state| drop(state.unserved.insert(entry.task.id.clone(), (peer_link.clone(), end))));
    Some(peer_link)
}

fn enter(runner: &Arc<Runner>, entry: Entry, peer_link: Option<PeerLink>) {
    let (task_id, is_from_peer) = (&entry.task.id, entry.task.caller.is_some());
    let is_rerun = runner.state.borrow().reruns.not_before(task_id).is_some();
    let phase = match entry.stage {
        Stage::Finished(_) => Phase::Delivering,
        // The server tells a peer that a restart has ended its task, so such a task gets no slot and is abandoned.
        _ if is_from_peer && peer_link.is_none() => Phase::Running,
        _ if is_rerun => Phase::Delayed,
        _ => Phase::Waiting,
    };
    let ticket = (phase == Phase::Waiting).then(|| runner.slots.enter(runner.conversation_of(&entry.task)));
    runner.state.send_modify(|state| {
        let delivery_permit = if is_from_peer { None } else { state.refusals.permit(Proof::Task, runner.now()) };
        let in_flight = InFlight { phase, is_rerun, delivery_permit, is_from_peer, peer_link, ..InFlight::default() };
        state.tasks.insert(task_id.clone(), in_flight);
    });
    // Here and now, so that the journal's results keep their order.
    deliver::schedule(runner, &entry);
    let may_run = matches!(phase, Phase::Waiting | Phase::Delayed);
    runner.spawn_work(carry(runner.clone(), entry, ticket, may_run));
}

/// A panic on the way fails this task alone.
async fn carry(runner: Arc<Runner>, mut entry: Entry, ticket: Option<Ticket>, may_run: bool) {
    if AssertUnwindSafe(carry_through(&runner, &mut entry, ticket, may_run)).catch_unwind().await.is_ok() {
        return;
    }
    let reason = supervisor::panicked();
    match &mut entry.stage {
        Stage::Finished(report) => report.give_up(&reason),
        _ => abandon(&runner, &mut entry, reason).await,
    }
    carry_through(&runner, &mut entry, None, false).await;
}

async fn carry_through(runner: &Arc<Runner>, entry: &mut Entry, mut ticket: Option<Ticket>, may_run: bool) {
    let (mut signs, mut run_folder) = (None, runs::named_by(&entry.stage));
    match &entry.stage {
        Stage::Finished(_) => {}
        stage if may_run && (*stage == Stage::Received || run::can_take_up(runner, stage)) => {
            let Some(ran) = run::run(runner, entry, &mut ticket).await else { return leave(runner, &entry.task.id) };
            (signs, run_folder) = (ran.signs, runs::named_by(&entry.stage));
            finish(entry, ran.outcome, Origin { duration: ran.duration, told: ran.told, ..origin_of(runner, entry) })
                .await;
        }
        _ => abandon(runner, entry, supervisor::interrupted()).await,
    }
    let is_marked_ahead = deliver::mark_ahead(runner, entry);
    let is_saved = store_result(runner, entry).await;
    // Unless the journal has the result, the run's folder holds it until it is delivered.
    run_folder.take_if(|_| is_saved).iter().for_each(RunFolder::remove);
    transcribe::report(runner, entry, signs.as_ref()).await;
    // Both before the slot is freed, so that the next pull knows of this end.
    learn_from(runner, entry, signs);
    deliver::schedule(runner, entry);
    drop(ticket);
    let retry = deliver::deliver(runner, entry, is_saved, is_marked_ahead).await;
    run_folder.iter().for_each(RunFolder::remove);
    if let Some(retry) = retry {
        take_in(runner, Entry::new(retry), None).await;
    }
}

fn leave(runner: &Runner, task_id: &str) {
    runner.change_task(task_id, |task| {
        task.is_left = true;
        task.peer_link.iter().for_each(PeerLink::leave);
    });
}

fn learn_from(runner: &Runner, entry: &Entry, signs: Option<Signs>) {
    let Stage::Finished(report) = &entry.stage else { return };
    let mut is_rerun = false;
    runner.state.send_modify(|state| {
        state.last_task_at = Some(Instant::now());
        state.checked_at.take_if(|_| report.failure.is_some());
        is_rerun = state.tasks.get(&entry.task.id).is_some_and(|task| task.is_rerun);
        if signs.is_some() {
            state.today.add(&report.usage);
        }
    });
    let verdict = signs.map_or(Verdict::Neutral, |signs| signs.verdict(report.failure.as_deref(), is_rerun));
    gate::settle_run(runner, &entry.task.id, verdict);
}

/// Fails a task whose run was cut off. It may have had effects, so it is never run again.
async fn abandon(runner: &Arc<Runner>, entry: &mut Entry, reason: Text) {
    run::call_off(runner, entry).await;
    let origin = origin_of(runner, entry);
    a2a_executor::end_leftovers(&origin.checkpoint).await;
    finish(entry, Outcome::failed(reason), origin).await;
}

async fn finish(entry: &mut Entry, outcome: Outcome, origin: Origin) {
    // Going to another thread would cost more than a short answer's redaction does.
    let is_quick = matches!(&outcome, Outcome::Answered(answer) if is_short(answer));
    let make = move || Report::new(outcome, origin);
    entry.stage = Stage::Finished(Box::new(if is_quick { make() } else { disk::blocking(make).await }));
    entry.task.forget_contents();
}

fn is_short(answer: &Answer) -> bool {
    let length = answer.text.len() + answer.summary.as_ref().map_or(0, String::len);
    length <= 4096 && answer.parts.is_empty() && answer.files.is_empty()
}

/// Puts the answer on disk first, then the files, and only then takes them out of the workspace.
async fn store_result(runner: &Runner, entry: &mut Entry) -> bool {
    let mut is_saved = runner.save(entry).await;
    let Stage::Finished(report) = &mut entry.stage else { return is_saved };
    if report.has_unsorted_output() {
        let (mut sorted, kept) = (report.clone(), runner.dir.kept_files(&entry.task.id));
        *report = disk::blocking(move || {
            sorted.sort_output(&kept);
            sorted
        })
        .await;
        is_saved = runner.save(entry).await;
    }
    if let (Stage::Finished(report), true) = (&entry.stage, is_saved) {
        report.clear_output();
    }
    is_saved
}

fn origin_of(runner: &Runner, entry: &Entry) -> Origin {
    let checkpoint =
        if let Stage::Started(checkpoint) = &entry.stage { checkpoint.clone() } else { Default::default() };
    Origin::new(&entry.task, checkpoint, None, runner.dir.kept_files(&entry.task.id))
}
