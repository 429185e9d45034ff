//! The methods about tasks, for both versions.

use std::cmp::Reverse;
use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::call::{Call, id_in, parsed};
use super::intake::{self, Incoming};
use super::limits::PAGE_BYTES;
use super::record::Record;
use super::registry::Watch;
use super::shared::Shared;
use super::{push_configs, validate, work};
use crate::model::read::{self, field};
use crate::model::{Dialect, State, Update, new_id};
use crate::rpc::{Fault, Method, code};

pub enum Reply {
    Now(Value),
    AtEnd(Watch),
    Stream(Watch),
    /// Unlike a stream, it may begin at a question and wait for the turn after it.
    Subscription(Watch),
}

pub async fn dispatch(shared: Arc<Shared>, call: Call) -> Result<Reply, Fault> {
    validate::params(&call.params)?;
    // No history is kept, so any valid length is honoured.
    for holder in [&call.params, &call.params["configuration"]] {
        parsed(holder, "historyLength", |length| length.parse::<u32>().ok(), "0 or more")?;
    }
    let result = match call.method {
        Method::Send | Method::Stream => return send(&shared, &call).await,
        Method::Subscribe => return subscribe(&shared, &call),
        Method::Get => {
            let watch = call.watch_task(&shared)?;
            shared.registry.task(&watch.record).await?.write(call.dialect)
        }
        Method::List => list(&shared, &call).await?,
        Method::Cancel => cancel(&shared, &call).await?,
        Method::SetPush => push_configs::set(&shared, &call).await?,
        Method::GetPush => push_configs::get(&shared, &call)?,
        Method::ListPush => push_configs::list(&shared, &call)?,
        Method::DeletePush => push_configs::delete(&shared, &call).await?,
        Method::ExtendedCard if call.dialect == Dialect::V0_3 => {
            return Err(Fault::new(code::NO_EXTENDED_CARD, "This agent has only its public card."));
        }
        Method::ExtendedCard => return Err(Fault::new(code::UNSUPPORTED, "This agent has only its public card.")),
    };
    Ok(Reply::Now(result))
}

async fn send(shared: &Arc<Shared>, call: &Call) -> Result<Reply, Fault> {
    let (raw, configuration) = (&call.params["message"], &call.params["configuration"]);
    let parts = read::message(raw)?.parts;
    if parts.is_empty() {
        return Err(Fault::params("`message.parts` must be a list such as [{\"text\": \"Hello\"}]."));
    }
    let metadata = [&call.params, raw].into_iter().filter_map(|holder| holder["metadata"].as_object());
    let message = Incoming {
        owner: call.owner.clone(),
        message_id: id_in(raw, &["messageId"])?.unwrap_or_else(new_id),
        task_id: id_in(raw, &["taskId"])?,
        context_id: id_in(raw, &["contextId"])?,
        parts,
        metadata: metadata.flat_map(Clone::clone).collect(),
        callback: match push_configs::nested_in(configuration) {
            Some(config) => Some(push_configs::read_callback(shared, config, call.dialect).await?),
            None => None,
        },
    };
    let watch = intake::accept(shared, message).await?;
    Ok(match call.method {
        Method::Stream => Reply::Stream(watch),
        _ if call.waits() => Reply::AtEnd(watch),
        _ => Reply::Now(Update::Task(shared.registry.task(&watch.record).await?).write(call.dialect)),
    })
}

fn subscribe(shared: &Shared, call: &Call) -> Result<Reply, Fault> {
    let watch = call.watch_task(shared)?;
    if watch.record.state.is_final() {
        return Err(Fault::new(code::UNSUPPORTED, "The task has ended. GetTask gives its result."));
    }
    Ok(Reply::Subscription(watch))
}

/// Answers only once the work has stopped, so that CANCELED is true.
async fn cancel(shared: &Arc<Shared>, call: &Call) -> Result<Value, Fault> {
    let mut watch = call.watch_task(shared)?;
    let (id, had_ended) = (watch.record.id.clone(), watch.record.state.is_final());
    // A turn may end in a question just now, and a reply may begin the next.
    while !watch.record.state.is_final() {
        shared.registry.cancel(&id);
        watch.turn_ended().await;
        if watch.record.state.is_final() {
            break;
        }
        if !watch.record.state.ends_turn() {
            return Err(Fault::new(code::INTERNAL, "The agent is restarting. Send the cancel again in a moment."));
        }
        let _admission = shared.admission.lock().await;
        if call.watch_task(shared)?.record.state.awaits_caller()
            && let Some(record) = shared.registry.end_turn(&id, State::Canceled, None, None).await
        {
            work::after_turn(shared, &record).await;
        }
        watch = call.watch_task(shared)?;
    }
    if had_ended || watch.record.state != State::Canceled {
        return Err(Fault::new(code::NOT_CANCELABLE, "The task has ended already. GetTask gives its result."));
    }
    Ok(watch.record.task(Vec::new()).write(call.dialect))
}

async fn list(shared: &Shared, call: &Call) -> Result<Value, Fault> {
    let params = &call.params;
    let context_id = id_in(params, &["contextId"])?;
    let named_state = |name: &str| match read::state(name) {
        State::Unknown => (name == "TASK_STATE_UNSPECIFIED").then_some(None),
        state => Some(Some(state)),
    };
    let state = parsed(params, "status", named_state, "a state such as TASK_STATE_WORKING")?.flatten();
    let since = parsed(params, "statusTimestampAfter", |time| time.parse::<Timestamp>().ok(), "an RFC 3339 time")?;
    let in_range = |size: &str| size.parse().ok().filter(|size| (1..=100).contains(size));
    let page_size: usize = parsed(params, "pageSize", in_range, "between 1 and 100")?.unwrap_or(50);
    let cursor = |token: &str| token.split_once('/').and_then(|(time, id)| Some((time.parse().ok()?, id.to_owned())));
    let after: Option<(Timestamp, String)> = parsed(params, "pageToken", cursor, "a `nextPageToken`")?;

    let mut records = shared.registry.select(|record| {
        record.owner == call.owner
            && context_id.as_ref().is_none_or(|id| *id == record.context_id)
            && state.is_none_or(|state| state == record.state)
            && since.is_none_or(|since| record.updated >= since)
    });
    let total = records.len();
    let position = |record: &Record| (record.updated, record.id.clone());
    records.retain(|record| after.as_ref().is_none_or(|after| position(record) < *after));
    records.sort_by_cached_key(|record| Reverse(position(record)));

    let (mut tasks, mut bytes, mut next) = (Vec::new(), 0, String::new());
    for record in records.iter().take(page_size) {
        let task = if field(params, "includeArtifacts") == true {
            bytes += record.answer_bytes;
            shared.registry.task(record).await?
        } else {
            record.task(Vec::new())
        };
        tasks.push(task.write(call.dialect));
        next = if tasks.len() < records.len() { format!("{}/{}", record.updated, record.id) } else { String::new() };
        if bytes >= PAGE_BYTES {
            break;
        }
    }
    Ok(json!({"tasks": tasks, "nextPageToken": next, "pageSize": page_size, "totalSize": total}))
}
