//! The way back from a task to the peer that sent it.

use std::sync::Arc;

use a2a_base::Text;
use agent2agent::server::{Progress, TurnEnd};
use parking_lot::Mutex;
use tokio::sync::{oneshot, watch};

#[derive(Clone)]
pub struct PeerLink {
    progress: Progress,
    outcome: Arc<Mutex<Option<oneshot::Sender<TurnEnd>>>>,
}

impl PeerLink {
    pub(super) fn new(progress: Progress) -> (Self, oneshot::Receiver<TurnEnd>) {
        let (outcome, receiver) = oneshot::channel();
        (Self { progress, outcome: Arc::new(Some(outcome).into()) }, receiver)
    }

    pub fn take_listener(&self) -> Option<oneshot::Sender<TurnEnd>> {
        self.outcome.lock().take()
    }

    pub async fn report(&self, mut steps: watch::Receiver<Option<Text>>) {
        self.progress.started();
        while steps.changed().await.is_ok() {
            steps.borrow_and_update().iter().for_each(|step| self.progress.say(&step.to_string()));
        }
        std::future::pending().await
    }
}
