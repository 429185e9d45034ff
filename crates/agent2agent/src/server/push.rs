//! Delivers a task's ending, or its question, to its callbacks. A push that a stop cuts short is sent after the next start.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::callback::Callback;
use super::limits::{PUSH_CHARS, PUSH_DELAYS};
use super::pusher::Attempt;
use super::record::Record;
use super::shared::Shared;
use super::signature;
use crate::model::{Dialect, Update, clip, text_of};

pub fn notify(shared: &Arc<Shared>, record: &Record) {
    for callback in record.callbacks.iter().filter(|callback| record.state.ends_turn() && !callback.settled) {
        shared.jobs.spawn(deliver(shared.clone(), record.clone(), callback.clone()));
    }
}

async fn deliver(shared: Arc<Shared>, record: Record, callback: Callback) {
    let Some(last) = shared.stopping.run_until_cancelled(send_with_retries(&shared, &record, &callback)).await else {
        return;
    };
    if let Attempt::Refused(cause) | Attempt::TryAgain(cause) = last {
        tracing::warn!(task = record.id, host = callback.url.host_str(), cause, "gave up a push notification");
    }
    let settled = shared.registry.edit_callbacks(&record.id, |now| {
        // The caller may have answered a question meanwhile, and the next turn's push is still owed.
        let is_same_status = now.updated == record.updated;
        now.callbacks
            .iter_mut()
            .filter(|other| is_same_status && **other == callback)
            .for_each(|other| other.settled = true);
        Ok(())
    });
    // At worst the push is repeated after the next start, which receivers must expect.
    settled.await.ok();
}

async fn send_with_retries(shared: &Shared, record: &Record, callback: &Callback) -> Attempt {
    let mut last = Attempt::Delivered;
    for seconds in PUSH_DELAYS {
        sleep(Duration::from_secs(seconds)).await;
        let _permit = shared.pusher.permits.acquire().await;
        let now = shared.registry.watch(&record.owner, &record.id);
        let is_wanted =
            now.is_ok_and(|now| now.record.updated == record.updated && now.record.callbacks.contains(callback));
        if !is_wanted || !shared.access.knows(record.owner.peer.as_deref()) {
            return Attempt::Refused("the task moved on, or the push config or its peer was removed".into());
        }
        last = shared.pusher.attempt(callback, body(shared, record, callback.dialect).await).await;
        if !matches!(last, Attempt::TryAgain(_)) {
            break;
        }
    }
    last
}

/// As from Hermes, the status message holds the answer.
async fn body(shared: &Shared, record: &Record, dialect: Dialect) -> String {
    let artifacts = shared.registry.task(record).await.map(|task| task.artifacts).unwrap_or_default();
    let answer = artifacts.first().map(|first| text_of(&first.parts, "")).filter(|text| !text.is_empty());
    let text = answer.map(|answer| clip(&answer, PUSH_CHARS)).or_else(|| record.text.clone());
    let record = Record { text, ..record.clone() };
    let update = match dialect {
        Dialect::V1_0 => record.status_update(),
        Dialect::V0_3 => Update::Task(record.task(Vec::new())),
    };
    signature::canonical(&update.write(dialect))
}
