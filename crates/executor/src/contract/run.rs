//! How a running executor reports, and hears that it is to stop.

use std::sync::atomic::{AtomicU64, Ordering};

use a2a_base::Text;
use jiff::Timestamp;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::{Approver, Cause, Checkpoint, Deed, Detail, Question, RunEvent, Usage};

/// An event, and for a checkpoint the sender whose drop lets the executor go on.
pub(crate) type Delivery = (RunEvent, Option<oneshot::Sender<()>>);

/// The executor's end. Every report counts as a sign of life.
pub struct Run {
    send: Box<dyn Fn(Delivery) + Send + Sync>,
    stop: CancellationToken,
    details: AtomicU64,
    approver: Option<Box<dyn Approver>>,
}

/// The other end, for a reader who wants only the latest state and not each event.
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
        let run = Self::sending(move |delivery| match delivery {
            (RunEvent::Checkpoint(checkpoint), Some(stored)) => drop(checkpoints.send((checkpoint, stored))),
            (event, _) => activity.send_modify(|activity| activity.follow(&event)),
        });
        let stop = run.stop.clone();
        (run, Observer { activity: watched, checkpoints: to_store, stop })
    }

    pub fn started(&self) {
        self.report(RunEvent::Started);
    }

    pub fn alive(&self) {
        self.report(RunEvent::Alive);
    }

    pub fn step(&self, step: Text) {
        self.report(RunEvent::Step(step));
    }

    /// For the transcript, like the four that follow. Give them everything whole: they cut it safely.
    pub fn called(&self, call_id: &str, tool: &str, arguments: &Value) {
        self.did(Timestamp::now(), Deed::called(call_id, tool, arguments));
    }

    pub fn returned(&self, call_id: &str, result: &str, is_error: bool) {
        self.did(Timestamp::now(), Deed::returned(call_id, result, is_error));
    }

    /// A whole message, never a streamed piece: a secret could lie across two pieces.
    pub fn said(&self, words: &str) {
        if !words.trim().is_empty() {
            self.did(Timestamp::now(), Deed::said(words));
        }
    }

    pub fn note(&self, note: Text) {
        self.did(Timestamp::now(), Deed::Noted(note));
    }

    /// For what is learnt of some time after it happened.
    pub fn did(&self, at: Timestamp, deed: Deed) {
        self.report(RunEvent::Detail(Detail { number: self.details.fetch_add(1, Ordering::Relaxed), at, deed }));
    }

    pub fn set_in_tool(&self, in_tool: bool) {
        self.report(RunEvent::InTool(in_tool));
    }

    pub fn set_silent_by_design(&self) {
        self.report(RunEvent::SilentByDesign);
    }

    /// The task's total so far.
    pub fn usage(&self, usage: Usage) {
        self.report(RunEvent::Usage(usage));
    }

    /// Names the cause of the failure that the executor is about to return.
    pub fn cause(&self, cause: impl Into<Cause>) {
        self.report(RunEvent::Cause(cause.into()));
    }

    pub fn http_status(&self, status: u16) {
        self.report(RunEvent::HttpStatus(status));
    }

    /// Replaces the checkpoint, and returns once it is on disk.
    pub async fn checkpoint(&self, checkpoint: Checkpoint) {
        let (stored, wait) = oneshot::channel();
        (self.send)((RunEvent::Checkpoint(checkpoint), Some(stored)));
        wait.await.ok();
    }

    /// Resolves when the run is to end early. The watcher knows why, and words the failure.
    pub async fn stop_requested(&self) {
        self.stop.cancelled().await;
    }

    pub(crate) fn sending(send: impl Fn(Delivery) + Send + Sync + 'static) -> Self {
        Self { send: Box::new(send), stop: CancellationToken::new(), details: AtomicU64::new(0), approver: None }
    }

    pub(crate) fn asking(self, approver: Option<Box<dyn Approver>>) -> Self {
        Self { approver, ..self }
    }

    /// `None` where nobody can be asked.
    pub(crate) fn approver(&self) -> Option<&dyn Approver> {
        self.approver.as_deref()
    }

    pub(crate) fn asked(&self, question: Question) {
        self.report(RunEvent::Asked(Box::new(question)));
    }

    pub(crate) fn settled(&self, question: String, receipt: Option<String>) {
        self.report(RunEvent::Settled { question, receipt });
    }

    pub(crate) fn stopper(&self) -> CancellationToken {
        self.stop.clone()
    }

    fn report(&self, event: RunEvent) {
        (self.send)((event, None));
    }
}

impl Activity {
    pub(crate) fn follow(&mut self, event: &RunEvent) {
        match event {
            RunEvent::Step(step) => self.step = Some(step.clone()),
            RunEvent::InTool(in_tool) => self.in_tool = *in_tool,
            RunEvent::SilentByDesign => self.silent_by_design = true,
            _ => {}
        }
    }
}
