//! From a message to a turn: the first of a new task, or the next of one that has asked a question.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::callback::Callback;
use super::host::{Request, Turn};
use super::limits::UNFINISHED_PER_PEER;
use super::record::{Owner, Record};
use super::registry::Watch;
use super::shared::Shared;
use super::work;
use crate::model::{Part, State, new_id};
use crate::rpc::{Fault, code};

/// A caller's message, with its ids checked.
pub struct Incoming {
    pub owner: Owner,
    pub message_id: String,
    pub task_id: Option<String>,
    pub context_id: Option<String>,
    pub parts: Vec<Part>,
    pub metadata: Map<String, Value>,
    pub callback: Option<Callback>,
}

/// Starts a turn, or gives the task that this message went to before.
pub async fn accept(shared: &Arc<Shared>, message: Incoming) -> Result<Watch, Fault> {
    let _admission = shared.admission.lock().await;
    if let Some(earlier) = shared.registry.watch_message(&message.owner, &message.message_id) {
        return Ok(earlier);
    }
    let asking = asking_task(shared, &message)?;
    let asking = asking.as_ref().map(|watch| &watch.record);
    let Incoming { owner, message_id, context_id, parts, metadata, callback, .. } = message;
    let request = Request {
        task_id: asking.map_or_else(new_id, |task| task.id.clone()),
        peer: owner.peer.clone(),
        tenant: owner.tenant.clone(),
        context_id: asking.map(|task| task.context_id.clone()).or(context_id).unwrap_or_else(new_id),
        message_id: message_id.clone(),
        parts,
    };
    let cancel = shared.stopping.child_token();
    let new_task = |id, callback| Record::new(id, owner.clone(), request.context_id.clone(), callback);
    let watch = match (check(shared, &owner, &request).await, asking) {
        // A task of its own, so that a question stays open for the next try.
        (Err(refusal), _) => {
            let mut record = new_task(new_id(), callback);
            record.end_turn(State::Rejected, Some(&refusal));
            let watch = shared.registry.insert(record, cancel).await?;
            work::after_turn(shared, &watch.record).await;
            return Ok(watch);
        }
        (Ok(()), Some(task)) => shared.registry.resume(&task.id, message_id, callback, cancel.clone()).await?,
        (Ok(()), None) => {
            let record = Record { message_id: Some(message_id), ..new_task(request.task_id.clone(), callback) };
            shared.registry.insert(record, cancel.clone()).await?
        }
    };
    let turn = Turn { id: watch.record.turn_id(), is_reply: asking.is_some(), request, metadata };
    shared.jobs.spawn(work::run(shared.clone(), turn, cancel));
    Ok(watch)
}

/// The task whose question the message answers. Hermes never names it, so its context is enough.
fn asking_task(shared: &Shared, message: &Incoming) -> Result<Option<Watch>, Fault> {
    let Incoming { owner, task_id, context_id, .. } = message;
    let is_in_context = |record: &Record| context_id.as_ref() == Some(&record.context_id);
    let Some(task_id) = task_id else {
        let waits_here =
            |record: &Record| record.owner == *owner && is_in_context(record) && record.state.awaits_caller();
        let latest = shared.registry.select(waits_here).into_iter().max_by_key(|record| record.updated);
        return Ok(latest.and_then(|record| shared.registry.watch(owner, &record.id).ok()));
    };
    let watch = shared.registry.watch(owner, task_id)?;
    if context_id.is_some() && !is_in_context(&watch.record) {
        return Err(Fault::params("`contextId` is not that of the task. Send the task's own, or none."));
    }
    if !watch.record.state.awaits_caller() {
        let advice = "The task is not waiting for input. To go on, send its contextId without a taskId.";
        return Err(Fault::new(code::UNSUPPORTED, advice));
    }
    Ok(Some(watch))
}

async fn check(shared: &Shared, owner: &Owner, request: &Request) -> Result<(), String> {
    if shared.stopping.is_cancelled() {
        return Err("The agent is shutting down. Nothing ran; send the message again later.".into());
    }
    if request.parts.iter().all(Part::is_blank) {
        return Err("The message is empty. Put the request in a text part.".into());
    }
    let unfinished = shared.registry.select(|record| record.owner.peer == owner.peer && !record.state.ends_turn());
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
