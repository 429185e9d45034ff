//! From a message to a task, and from the host's outcome to the task's ending.

use std::io;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::callback::Callback;
use super::host::{Outcome, Progress, Request};
use super::limits::{CANCEL_GRACE, UNFINISHED_PER_PEER};
use super::push;
use super::record::{INTERRUPTED, Owner, Record};
use super::registry::Watch;
use super::shared::Shared;
use super::store::{self, Store};
use crate::model::{Artifact, File, Part, State};
use crate::rpc::Fault;

/// Starts a task, or gives the one that this message started before.
pub async fn accept(shared: &Arc<Shared>, request: Request, callback: Option<Callback>) -> Result<Watch, Fault> {
    let owner = Owner { peer: request.peer.clone(), tenant: request.tenant.clone() };
    let _admission = shared.admission.lock().await;
    if let Some(earlier) = shared.registry.watch_message(&owner, &request.message_id) {
        return Ok(earlier);
    }
    let refusal = check(shared, &owner, &request).await.err();
    let mut record = Record {
        id: request.task_id.clone(),
        owner,
        context_id: request.context_id.clone(),
        message_id: refusal.is_none().then(|| request.message_id.clone()),
        state: State::Submitted,
        text: None,
        updated: Timestamp::now(),
        answer_bytes: 0,
        callbacks: callback.into_iter().collect(),
    };
    if refusal.is_some() {
        record.set(State::Rejected, refusal.as_deref());
    }
    let cancel = shared.stopping.child_token();
    let watch = shared.registry.insert(record, cancel.clone()).await?;
    match refusal {
        Some(_) => after_ending(shared, &watch.record).await,
        None => drop(shared.jobs.spawn(run(shared.clone(), request, cancel))),
    }
    Ok(watch)
}

/// Stores an answer ahead of the task's ending, whether or not a server runs on `folder`. After a crash the task
/// then counts as completed, so a host that keeps a journal can let go of its own copy. Blocks.
pub fn store_answer(folder: &Path, task_id: &str, text: &str, files: &[File]) -> io::Result<()> {
    Store::new(folder.into()).save_answer(task_id, &store::encode(&artifacts(text.into(), files.into())))
}

async fn check(shared: &Shared, owner: &Owner, request: &Request) -> Result<(), String> {
    if shared.stopping.is_cancelled() {
        return Err("The agent is shutting down. Nothing ran; send the message again later.".into());
    }
    if request.parts.iter().all(|part| matches!(part, Part::Text(text) if text.trim().is_empty())) {
        return Err("The message is empty. Put the request in a text part.".into());
    }
    let unfinished = shared.registry.select(|record| record.owner.peer == owner.peer && !record.state.is_final());
    if unfinished.len() >= UNFINISHED_PER_PEER {
        return Err(format!("You have {UNFINISHED_PER_PEER} unfinished tasks here. Wait for one, or cancel one."));
    }
    shared.host.admit(request).await?;
    let most = shared.settings.read().max_turns;
    if !shared.turns.take(owner, &request.context_id, most) {
        // Clients know Hermes' turn cap by these opening words.
        return Err(format!(
            "Anti-loop protection: this context has had its {most} turns. Use a new contextId, or wait an hour."
        ));
    }
    Ok(())
}

async fn run(shared: Arc<Shared>, request: Request, cancel: CancellationToken) {
    let id = request.task_id.clone();
    let (state, text, artifacts) = match outcome(&shared, request, &cancel).await {
        // Work that was finished is kept, even if a cancel came at the same moment.
        Outcome::Completed { text, files } if !text.trim().is_empty() || !files.is_empty() => {
            (State::Completed, None, artifacts(text, files))
        }
        _ if shared.stopping.is_cancelled() => (State::Failed, Some(INTERRUPTED.into()), Vec::new()),
        _ if cancel.is_cancelled() => (State::Canceled, None, Vec::new()),
        Outcome::Completed { .. } => (State::Failed, Some("The agent ended without an answer.".into()), Vec::new()),
        Outcome::Failed { reason } => (State::Failed, Some(reason), Vec::new()),
        Outcome::Rejected { reason } => (State::Rejected, Some(reason), Vec::new()),
        Outcome::Canceled => (State::Canceled, None, Vec::new()),
    };
    if let Some(record) = shared.registry.finish(&id, state, text.as_deref(), artifacts).await {
        after_ending(&shared, &record).await;
    }
}

async fn outcome(shared: &Shared, request: Request, cancel: &CancellationToken) -> Outcome {
    let progress = Progress { registry: shared.registry.clone(), task_id: request.task_id.clone() };
    let (host, token) = (shared.host.clone(), cancel.clone());
    // On a task of its own, a host that panics or hangs still gets an ending.
    let mut work = tokio::spawn(async move { host.run(request, progress, token).await });
    let overdue = async {
        cancel.cancelled().await;
        sleep(CANCEL_GRACE).await;
    };
    tokio::select! {
        outcome = &mut work => outcome.unwrap_or_else(|_| Outcome::Failed { reason: "The agent crashed.".into() }),
        () = overdue => {
            work.abort();
            work.await.unwrap_or(Outcome::Canceled)
        }
    }
}

/// The store grows only here, so this is the time to sweep, and an idle server needs no timer.
async fn after_ending(shared: &Arc<Shared>, record: &Record) {
    push::notify(shared, record);
    shared.registry.sweep(Timestamp::now()).await;
    shared.registry.save_unsaved().await;
}

/// Hermes reads only the first artifact that has text, so that one holds the whole answer.
fn artifacts(text: String, files: Vec<File>) -> Vec<Artifact> {
    let answer = Some(text).filter(|text| !text.trim().is_empty());
    let answer = answer.map(|text| Artifact { id: "answer".into(), name: None, parts: vec![Part::Text(text)] });
    let files = files.into_iter().zip(1..).map(|(file, number)| Artifact {
        id: format!("file-{number}"),
        name: file.name.clone(),
        parts: vec![Part::File(file)],
    });
    answer.into_iter().chain(files).collect()
}
