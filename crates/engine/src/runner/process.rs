//! What all runners of one process have in common.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use a2a_base::Home;
use a2a_redact::Redacted;
use jiff::{Timestamp, Zoned};
use parking_lot::Mutex;
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;

use super::dependencies::Dependencies;
use super::reading::Reading;
use super::rules::wake::Wakes;
use crate::config::Settings;
use crate::config::share::Listen;

#[derive(Clone, Debug)]
pub enum Event {
    TaskEnded { task: TaskRef, failure: Option<Redacted>, duration: Duration },
    TaskSilent(TaskRef),
}

#[derive(Clone, Debug)]
pub struct TaskRef {
    pub profile: String,
    pub agent_name: String,
    pub task_run_id: String,
}

pub(crate) struct Process {
    pub home: Home,
    pub program: &'static str,
    pub dependencies: Arc<dyn Dependencies>,
    pub settings: Mutex<Settings>,
    pub reading: Reading,
    pub serving: Mutex<Option<Listen>>,
    pub is_winding_down: AtomicBool,
    /// The system is about to kill this process.
    pub hurry: CancellationToken,
    wakes: Mutex<Wakes>,
    pub changes: watch::Sender<()>,
    pub events: broadcast::Sender<Event>,
}

impl Process {
    pub fn new(home: Home, program: &'static str, dependencies: Arc<dyn Dependencies>) -> Self {
        let (settings, reading, serving, is_winding_down, hurry, wakes) = Default::default();
        Self {
            home,
            program,
            dependencies,
            settings,
            reading,
            serving,
            is_winding_down,
            hurry,
            wakes,
            changes: watch::Sender::new(()),
            events: broadcast::Sender::new(64),
        }
    }

    pub fn settings(&self) -> Settings {
        self.settings.lock().clone()
    }

    pub async fn catch_up_with_files(&self) {
        self.reading.catch_up(&self.home).await;
    }

    pub fn now_and_last_wake(&self) -> (Zoned, Option<Timestamp>) {
        // Read under the lock, or two threads could make the clock seem to go back.
        let mut wakes = self.wakes.lock();
        let now = self.dependencies.now();
        let woke_at = wakes.look(now.timestamp());
        (now, woke_at)
    }

    pub fn serving(&self) -> Option<Listen> {
        *self.serving.lock()
    }

    pub fn changed(&self) {
        self.changes.send_replace(());
    }

    pub fn announce(&self, event: Event) {
        self.events.send(event).ok();
    }
}
