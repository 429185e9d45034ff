//! The way back from a task to the peer that sent it.

use std::io;
use std::sync::Arc;

use a2a_base::{Text, disk, text};
use a2a_redact::Redacted;
use agent2agent::File;
use agent2agent::server::{self, Outcome, Progress};
use parking_lot::Mutex;
use tokio::sync::{oneshot, watch};

use crate::report::Report;
use crate::runner::Agent;

#[derive(Clone)]
pub struct Line {
    progress: Progress,
    outcome: Arc<Mutex<Option<oneshot::Sender<Outcome>>>>,
}

impl Line {
    pub(super) fn new(progress: Progress) -> (Self, oneshot::Receiver<Outcome>) {
        let (outcome, receiver) = oneshot::channel();
        (Self { progress, outcome: Arc::new(Some(outcome).into()) }, receiver)
    }

    pub async fn report(&self, mut steps: watch::Receiver<Option<Text>>) {
        self.progress.started();
        while steps.changed().await.is_ok() {
            steps.borrow_and_update().iter().for_each(|step| self.progress.say(&step.to_string()));
        }
        std::future::pending().await
    }
}

/// Puts the answer in the server's store, so that the journal can let go of it. The function returned tells the peer.
pub async fn hand_over(agent: &Agent, task_id: &str, report: &mut Report) -> impl FnOnce() + use<> {
    let (line, was_cancelled) = match agent.state.borrow().tasks.get(task_id) {
        Some(task) => (task.line.clone(), task.cancel.is_cancelled()),
        None => (None, false),
    };
    let listener = line.and_then(|line| line.outcome.lock().take());
    if report.failure.is_none() && listener.as_ref().is_some_and(oneshot::Sender::is_closed) {
        report.fail(&text!("peer_result_too_late"));
    }
    let mut completed = None;
    if report.failure.is_none() {
        let (folder, id, finished) = (agent.dir.shared_tasks(), task_id.to_owned(), report.clone());
        let storing = move || {
            let (text, files) = contents(&finished)?;
            server::store_answer(&folder, &id, &text, &files).map(|()| Outcome::Completed { text, files })
        };
        match disk::blocking(storing).await {
            Ok(outcome) => completed = Some(outcome),
            Err(error) => report.fail(&text!("peer_result_not_stored", error = error)),
        }
    }
    let failed = || Outcome::Failed { reason: report.failure.clone().unwrap_or_default().into_string() };
    let outcome = completed.or(was_cancelled.then_some(Outcome::Canceled)).unwrap_or_else(failed);
    move || drop(listener.map(|listener| listener.send(outcome)))
}

/// A peer may read only the first artifact, so that holds the notes too.
fn contents(report: &Report) -> io::Result<(String, Vec<File>)> {
    let passages = report
        .answer
        .iter()
        .flat_map(|answer| [answer.to_markdown(), Redacted::join(&answer.notes, "\n").into_string()]);
    let text = passages.filter(|passage| !passage.is_empty()).collect::<Vec<_>>().join("\n\n");
    let redactor = report.redactor();
    let files = report.files.iter().map(|file| {
        let (name, media_type) = (Some(file.info.filename.to_string()), Some(file.info.mime_type.to_string()));
        Ok(File { name, media_type, bytes: file.write_request(&redactor)?.content.into_bytes()? })
    });
    Ok((text, files.collect::<io::Result<_>>()?))
}
