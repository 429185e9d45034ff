//! A `Retry-After` on one call binds every call of that kind, whichever task or loop makes it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::Text;
use a2a_redact::Redacted;
use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::wire::{Completion, Pulled, Standing, Upload};
use super::{Backoff, CallError, Platform};
use crate::config::ApiBase;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Call {
    Heartbeat,
    Standing,
    Pull,
    Progress,
    Artifact,
    Complete,
    Fail,
}

/// Until when one agent has been told to keep each kind of call back, and in what words.
#[derive(Default)]
pub struct Waits(Mutex<HashMap<Call, (Instant, Text)>>);

/// Answers for the platform, with the time that is left, while a call is to be kept back.
pub struct Throttled {
    pub platform: Arc<dyn Platform>,
    pub waits: Arc<Waits>,
}

impl Waits {
    pub fn left(&self, call: Call) -> Option<Duration> {
        self.refusal(call)?.retry_after()
    }

    fn refusal(&self, call: Call) -> Option<CallError> {
        let (until, cause) = self.0.lock().get(&call).filter(|(until, _)| Instant::now() < *until)?.clone();
        Some(CallError::Passing { cause, retry_after: Some(until - Instant::now()), maybe_acted: false })
    }

    async fn keep<T>(&self, call: Call, sending: impl Future<Output = Result<T, CallError>>) -> Result<T, CallError> {
        if let Some(refusal) = self.refusal(call) {
            return Err(refusal);
        }
        sending.await.inspect_err(|error| {
            let wait = Backoff::honouring(error.retry_after());
            if wait > self.left(call).unwrap_or_default() {
                self.0.lock().insert(call, (Instant::now() + wait, error.cause()));
            }
        })
    }
}

#[async_trait]
impl Platform for Throttled {
    fn base(&self) -> &ApiBase {
        self.platform.base()
    }

    async fn heartbeat(&self) -> Result<(), CallError> {
        self.waits.keep(Call::Heartbeat, self.platform.heartbeat()).await
    }

    async fn standing(&self) -> Result<Standing, CallError> {
        self.waits.keep(Call::Standing, self.platform.standing()).await
    }

    async fn pull(&self) -> Result<Pulled, CallError> {
        self.waits.keep(Call::Pull, self.platform.pull()).await
    }

    async fn progress(&self, task_id: &str, message: &Redacted) -> Result<(), CallError> {
        self.waits.keep(Call::Progress, self.platform.progress(task_id, message)).await
    }

    async fn write_artifact(&self, task_id: &str, upload: Upload) -> Result<Option<String>, CallError> {
        self.waits.keep(Call::Artifact, self.platform.write_artifact(task_id, upload)).await
    }

    async fn complete(&self, task_id: &str, completion: &Completion<'_>) -> Result<(), CallError> {
        self.waits.keep(Call::Complete, self.platform.complete(task_id, completion)).await
    }

    async fn fail(&self, task_id: &str, reason: &Redacted) -> Result<(), CallError> {
        self.waits.keep(Call::Fail, self.platform.fail(task_id, reason)).await
    }
}
