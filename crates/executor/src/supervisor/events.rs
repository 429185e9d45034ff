//! A run as the stream of its events.

use std::panic::AssertUnwindSafe;

use a2a_base::{Text, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::contract::{Approver, Delivery, Executor, Job, Outcome, Run, RunEvent};

/// The executor works only while [`Self::next`] is awaited.
pub struct RunEvents<'a> {
    running: BoxFuture<'a, Option<Outcome>>,
    reported: mpsc::UnboundedReceiver<Delivery>,
    /// Held back until all that was reported before it has been read.
    outcome: Option<Outcome>,
    checkpoint_stored: Option<oneshot::Sender<()>>,
    stop: CancellationToken,
    pub has_panicked: bool,
}

impl<'a> RunEvents<'a> {
    pub fn of(executor: &'a dyn Executor, job: &'a Job, approver: Option<Box<dyn Approver>>) -> Self {
        let (sender, reported) = mpsc::unbounded_channel();
        let run = Run::sending(move |delivery| drop(sender.send(delivery))).asking(approver);
        let stop = run.stopper();
        let running = async move { AssertUnwindSafe(executor.run(job, &run)).catch_unwind().await.ok() }.boxed();
        Self { running, reported, outcome: None, checkpoint_stored: None, stop, has_panicked: false }
    }

    /// Loses nothing if it is dropped early. It must not be called after [`RunEvent::Ended`].
    pub async fn next(&mut self) -> RunEvent {
        self.checkpoint_stored = None;
        loop {
            if let Ok((event, stored)) = self.reported.try_recv() {
                self.checkpoint_stored = stored;
                return event;
            }
            if let Some(outcome) = self.outcome.take() {
                return RunEvent::Ended(outcome);
            }
            tokio::select! {
                biased;
                outcome = &mut self.running => {
                    self.has_panicked = outcome.is_none();
                    self.outcome = Some(outcome.unwrap_or_else(|| Outcome::failed(panicked())));
                }
                Some((event, stored)) = self.reported.recv() => {
                    self.checkpoint_stored = stored;
                    return event;
                }
            }
        }
    }

    pub fn stop(&self) {
        self.stop.cancel();
    }
}

/// Why a task fails that met a bug of ours.
pub fn panicked() -> Text {
    text!("task_panicked")
}
