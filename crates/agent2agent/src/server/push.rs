//! Delivers a task's ending to its callbacks. A push that a stop cuts short is sent after the next start.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE};
use reqwest::redirect::Policy;
use tokio::sync::{OnceCell, Semaphore};
use tokio::time::sleep;

use super::callback::Callback;
use super::limits::{PUSH_CHARS, PUSH_DELAYS, PUSH_TIMEOUT};
use super::record::Record;
use super::{LiveSettings, Shared, reach, signature};
use crate::model::{Dialect, Update, clip, text_of};

pub struct Pusher {
    settings: LiveSettings,
    /// Made at the first push, since loading the system's certificates takes time and memory.
    http: OnceCell<reqwest::Client>,
    lanes: Semaphore,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Attempt {
    Delivered,
    Refused(String),
    TryAgain(String),
}

pub fn notify(shared: &Arc<Shared>, record: &Record) {
    for callback in record.callbacks.iter().filter(|callback| record.state.is_final() && !callback.settled) {
        shared.jobs.spawn(deliver(shared.clone(), record.clone(), callback.clone()));
    }
}

async fn deliver(shared: Arc<Shared>, record: Record, callback: Callback) {
    let Some(last) = shared.stopping.run_until_cancelled(persevere(&shared, &record, &callback)).await else { return };
    if let Attempt::Refused(cause) | Attempt::TryAgain(cause) = last {
        tracing::warn!(task = record.id, host = callback.url.host_str(), cause, "gave up a push notification");
    }
    let settled = shared.registry.edit_callbacks(&record.id, |callbacks| {
        callbacks.iter_mut().filter(|other| **other == callback).for_each(|other| other.settled = true);
        Ok(())
    });
    // At worst the push is repeated after the next start, which receivers must expect.
    settled.await.ok();
}

async fn persevere(shared: &Shared, record: &Record, callback: &Callback) -> Attempt {
    let mut last = Attempt::Delivered;
    for seconds in PUSH_DELAYS {
        sleep(Duration::from_secs(seconds)).await;
        let _lane = shared.pusher.lanes.acquire().await;
        let now = shared.registry.watch(&record.owner, &record.id);
        let is_wanted = now.is_ok_and(|now| now.record.callbacks.contains(callback));
        if !is_wanted || !shared.gate.knows(record.owner.peer.as_deref()) {
            return Attempt::Refused("the push config or its peer was removed".into());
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

impl Pusher {
    pub fn new(settings: LiveSettings) -> Self {
        Self { settings, http: OnceCell::new(), lanes: Semaphore::new(8) }
    }

    pub async fn attempt(&self, callback: &Callback, body: String) -> Attempt {
        if let Err(barred) = reach::check_url(&callback.url, self.settings.read().allow_private_callbacks) {
            return Attempt::Refused(barred.to_string());
        }
        match self.post(callback, body).await {
            Ok(200..300) => Attempt::Delivered,
            Ok(status @ (408 | 429 | 500..)) => Attempt::TryAgain(format!("HTTP {status}")),
            Ok(status) => Attempt::Refused(format!("HTTP {status}")),
            Err(error) => Attempt::TryAgain(crate::client::Error::from(error).to_string()),
        }
    }

    async fn post(&self, callback: &Callback, body: String) -> reqwest::Result<u16> {
        let http = self.http.get_or_try_init(|| async { self.build_client() }).await?;
        let mut request = http.post(callback.url.clone()).header(CONTENT_TYPE, "application/json");
        if let Some(secret) = &self.settings.read().push_secret {
            request = request.header("x-a2a-signature", signature::sign(secret, &body));
        }
        if let Some(token) = &callback.token {
            request = request.header("x-a2a-notification-token", token);
        }
        if let Some(credentials) = &callback.credentials {
            let scheme = callback.scheme.as_deref().unwrap_or("Bearer");
            request = request.header(AUTHORIZATION, format!("{scheme} {credentials}"));
        }
        Ok(request.body(body).send().await?.status().as_u16())
    }

    /// A proxy, a redirect or a kept connection would each get round the check of addresses.
    fn build_client(&self) -> reqwest::Result<reqwest::Client> {
        reqwest::Client::builder()
            .no_proxy()
            .redirect(Policy::none())
            .pool_max_idle_per_host(0)
            .dns_resolver(reach::Resolver(self.settings.clone()))
            .timeout(PUSH_TIMEOUT)
            .build()
    }
}
