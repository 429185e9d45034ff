//! A platform that hands out a queue, meets calls with the faults that it was given, and notes when each came.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use a2a_base::Text;
use a2a_redact::Redacted;
use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::config::ApiBase;
use crate::platform::wire::{self, Completion, Pulled, Standing, Upload};
use crate::platform::{Call, CallError, Platform};

#[derive(Clone, Copy)]
pub enum Fault {
    Status(u16),
    RetryAfter(u64),
    /// The proper reply, after so many seconds.
    Slow(u64),
    Panic,
}

pub struct ScriptedPlatform {
    base: ApiBase,
    began: Instant,
    pub script: Mutex<Script>,
}

#[derive(Default)]
pub struct Script {
    pub queue: VecDeque<Value>,
    pub faults: HashMap<Call, VecDeque<(Fault, usize)>>,
    /// Each with the second at which it came.
    pub calls: Vec<(Call, u64)>,
    pub completed: Vec<String>,
    /// Each id with its reason.
    pub failed: Vec<(String, String)>,
}

impl ScriptedPlatform {
    pub fn new(base: ApiBase) -> Self {
        Self { base, began: Instant::now(), script: Mutex::default() }
    }

    pub fn inject(&self, call: Call, fault: Fault, times: usize) {
        self.script.lock().faults.entry(call).or_default().push_back((fault, times));
    }

    pub fn clear_faults(&self) {
        self.script.lock().faults.clear();
    }

    pub fn times_of(&self, call: Call) -> Vec<u64> {
        self.script.lock().calls.iter().filter(|(kind, _)| *kind == call).map(|(_, second)| *second).collect()
    }

    pub fn queued(&self) -> usize {
        self.script.lock().queue.len()
    }

    pub fn completed(&self) -> Vec<String> {
        self.script.lock().completed.clone()
    }

    pub fn failed(&self) -> Vec<(String, String)> {
        self.script.lock().failed.clone()
    }

    async fn take(&self, call: Call) -> Result<(), CallError> {
        let cause = Text::verbatim("scripted");
        match self.next_fault(call) {
            None => Ok(()),
            Some(Fault::Panic) => panic!("scripted"),
            Some(Fault::Slow(seconds)) => {
                sleep(Duration::from_secs(seconds)).await;
                Ok(())
            }
            Some(Fault::Status(500..)) => Err(CallError::Passing { cause, retry_after: None, maybe_acted: true }),
            Some(Fault::Status(status)) => Err(CallError::Rejected { status, words: cause, in_json: true }),
            Some(Fault::RetryAfter(seconds)) => {
                Err(CallError::Passing { cause, retry_after: Some(Duration::from_secs(seconds)), maybe_acted: false })
            }
        }
    }

    fn next_fault(&self, call: Call) -> Option<Fault> {
        let mut script = self.script.lock();
        script.calls.push((call, self.began.elapsed().as_secs()));
        let waiting = script.faults.get_mut(&call)?;
        let (fault, times) = waiting.pop_front()?;
        if times > 1 {
            waiting.push_front((fault, times - 1));
        }
        Some(fault)
    }
}

#[async_trait]
impl Platform for ScriptedPlatform {
    fn base(&self) -> &ApiBase {
        &self.base
    }

    async fn heartbeat(&self) -> Result<(), CallError> {
        self.take(Call::Heartbeat).await
    }

    async fn standing(&self) -> Result<Standing, CallError> {
        self.take(Call::Standing).await.map(|()| Standing { word: None, inactive: false })
    }

    async fn pull(&self) -> Result<Pulled, CallError> {
        self.take(Call::Pull).await?;
        Ok(wire::read_pull(self.script.lock().queue.pop_front().unwrap_or_default()))
    }

    async fn progress(&self, _: &str, _: &Redacted) -> Result<(), CallError> {
        self.take(Call::Progress).await
    }

    async fn write_artifact(&self, task_id: &str, _: Upload) -> Result<Option<String>, CallError> {
        self.take(Call::Artifact).await.map(|()| Some(format!("art_{task_id}")))
    }

    async fn complete(&self, task_id: &str, _: &Completion<'_>) -> Result<(), CallError> {
        self.take(Call::Complete).await.map(|()| self.script.lock().completed.push(task_id.into()))
    }

    async fn fail(&self, task_id: &str, reason: &Redacted) -> Result<(), CallError> {
        self.take(Call::Fail).await.map(|()| self.script.lock().failed.push((task_id.into(), reason.to_string())))
    }
}
