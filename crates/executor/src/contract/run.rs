//! The line between a running executor and whoever watches it.

use a2a_base::Text;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::Checkpoint;

/// The executor's end. Every report counts as a sign of life.
pub struct Run {
    activity: watch::Sender<Activity>,
    checkpoints: mpsc::UnboundedSender<(Checkpoint, oneshot::Sender<()>)>,
    stop: CancellationToken,
}

/// The watcher's end.
pub struct Observer {
    pub activity: watch::Receiver<Activity>,
    /// The executor waits until the sender that comes with a checkpoint is dropped.
    pub checkpoints: mpsc::UnboundedReceiver<(Checkpoint, oneshot::Sender<()>)>,
    pub stop: CancellationToken,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Activity {
    /// Which tool or step; never contents.
    pub step: Option<Text>,
    pub in_tool: bool,
    /// The executor cannot report while it works, so silence says nothing about its health.
    pub silent_by_design: bool,
}

impl Run {
    pub fn new() -> (Self, Observer) {
        let (activity, watched) = watch::channel(Activity::default());
        let (checkpoints, to_store) = mpsc::unbounded_channel();
        let stop = CancellationToken::new();
        (
            Self { activity, checkpoints, stop: stop.clone() },
            Observer { activity: watched, checkpoints: to_store, stop },
        )
    }

    pub fn alive(&self) {
        self.activity.send_modify(|_| {});
    }

    pub fn step(&self, step: Text) {
        self.activity.send_modify(|activity| activity.step = Some(step));
    }

    pub fn set_in_tool(&self, in_tool: bool) {
        self.activity.send_modify(|activity| activity.in_tool = in_tool);
    }

    pub fn set_silent_by_design(&self) {
        self.activity.send_modify(|activity| activity.silent_by_design = true);
    }

    /// Replaces the checkpoint, and returns once it is on disk.
    pub async fn checkpoint(&self, checkpoint: Checkpoint) {
        let (stored, wait) = oneshot::channel();
        if self.checkpoints.send((checkpoint, stored)).is_ok() {
            wait.await.ok();
        }
    }

    /// Resolves when the run is to end early. The watcher knows why, and words the failure.
    pub async fn stop_requested(&self) {
        self.stop.cancelled().await;
    }
}
