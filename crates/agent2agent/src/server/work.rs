//! From the host's outcome to the end of a turn.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::answer::Stored;
use super::host::{Progress, Turn, TurnEnd};
use super::limits::CANCEL_GRACE;
use super::push;
use super::record::{INTERRUPTED, Record};
use super::shared::Shared;
use crate::model::State;

pub async fn run(shared: Arc<Shared>, turn: Turn, cancel: CancellationToken) {
    let id = turn.request.task_id.clone();
    let (host, progress, token) = (shared.host.clone(), progress_of(&shared, &id), cancel.clone());
    see_through(shared, id, async move { host.run_turn(turn, progress, token).await }, cancel).await;
}

/// Follows a turn that an earlier server left unfinished, or fails it.
pub async fn take_up(shared: &Arc<Shared>, record: &Record) {
    let cancel = shared.stopping.child_token();
    shared.registry.reopen(&record.id, cancel.clone());
    match shared.host.take_up(&record.turn_id(), progress_of(shared, &record.id), cancel.clone()) {
        Some(work) => drop(shared.jobs.spawn(see_through(shared.clone(), record.id.clone(), work, cancel))),
        None => {
            if let Some(record) = shared.registry.end_turn(&record.id, State::Failed, Some(INTERRUPTED), None).await {
                push::notify(shared, &record);
            }
        }
    }
}

async fn see_through(
    shared: Arc<Shared>,
    id: String,
    work: impl Future<Output = TurnEnd> + Send + 'static,
    cancel: CancellationToken,
) {
    let (state, text, answer) = match outcome(work, &cancel).await {
        TurnEnd::GoesOn => return shared.registry.leave(&id),
        // Work that was finished is kept, even if a cancel came at the same moment.
        TurnEnd::Answered(answer) if !answer.is_empty() => {
            let answer = Stored::new(answer);
            (answer.state(), answer.question.clone(), Some(answer))
        }
        _ if shared.stopping.is_cancelled() => (State::Failed, Some(INTERRUPTED.into()), None),
        _ if cancel.is_cancelled() => (State::Canceled, None, None),
        TurnEnd::Answered(_) => (State::Failed, Some("The agent ended without an answer.".into()), None),
        TurnEnd::Failed { reason } => (State::Failed, Some(reason), None),
        TurnEnd::Rejected { reason } => (State::Rejected, Some(reason), None),
        TurnEnd::Canceled => (State::Canceled, None, None),
    };
    if let Some(record) = shared.registry.end_turn(&id, state, text.as_deref(), answer.as_ref()).await {
        after_turn(&shared, &record).await;
    }
}

/// The store grows only here, so this is the time to sweep, and an idle server needs no timer.
pub async fn after_turn(shared: &Arc<Shared>, record: &Record) {
    push::notify(shared, record);
    shared.registry.sweep(Timestamp::now()).await;
    shared.registry.save_unsaved().await;
}

fn progress_of(shared: &Shared, task_id: &str) -> Progress {
    Progress { registry: shared.registry.clone(), task_id: task_id.into() }
}

async fn outcome(work: impl Future<Output = TurnEnd> + Send + 'static, cancel: &CancellationToken) -> TurnEnd {
    // On a task of its own, a host that panics or hangs still gets an ending.
    let mut work = tokio::spawn(work);
    let overdue = async {
        cancel.cancelled().await;
        sleep(CANCEL_GRACE).await;
    };
    tokio::select! {
        outcome = &mut work => outcome.unwrap_or_else(|_| TurnEnd::Failed { reason: "The agent crashed.".into() }),
        () = overdue => {
            work.abort();
            work.await.unwrap_or(TurnEnd::Canceled)
        }
    }
}
