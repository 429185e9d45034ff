//! The way back from a task to the peer that sent it.

use std::sync::Arc;

use a2a_base::Text;
use agent2agent::server::{Progress, TurnEnd};
use parking_lot::Mutex;
use tokio::sync::{oneshot, watch};

#[derive(Clone)]
pub struct PeerLink {
    /// `None` until a server has taken up a task from the journal.
    progress: watch::Sender<Option<Progress>>,
    outcome: Arc<Mutex<Option<oneshot::Sender<TurnEnd>>>>,
}

impl PeerLink {
    pub(super) fn new(progress: Option<Progress>) -> (Self, oneshot::Receiver<TurnEnd>) {
        let (outcome, receiver) = oneshot::channel();
        (Self { progress: watch::Sender::new(progress), outcome: Arc::new(Some(outcome).into()) }, receiver)
    }

    pub fn attach(&self, progress: Progress) {
        self.progress.send_replace(Some(progress));
    }

    /// Whether the call that sent the task still waits for its end.
    pub fn is_awaited(&self) -> bool {
        self.progress.borrow().as_ref().is_some_and(Progress::is_awaited)
    }

    /// Tells the server to keep the task unfinished for the next one.
    pub fn leave(&self) {
        if let Some(listener) = self.take_listener() {
            listener.send(TurnEnd::GoesOn).ok();
        }
    }

    pub fn take_listener(&self) -> Option<oneshot::Sender<TurnEnd>> {
        self.outcome.lock().take()
    }

    pub async fn report(&self, mut steps: watch::Receiver<Option<Text>>) {
        let attached = self.progress.subscribe().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        let Some(progress) = attached else { return std::future::pending().await };
        progress.started();
        while steps.changed().await.is_ok() {
            steps.borrow_and_update().iter().for_each(|step| progress.say(&step.to_string()));
        }
        std::future::pending().await
    }
}
