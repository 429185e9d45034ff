//! Gives a finished task's report to the peer that sent it.

use std::io;

use a2a_base::{disk, text};
use a2a_redact::Redacted;
use agent2agent::File;
use agent2agent::server::{self, Outcome};
use tokio::sync::oneshot;

use super::Runner;
use crate::store::report::Report;

/// Puts the answer in the server's store, so that the journal can let go of it. The function returned tells the peer.
pub async fn hand_over(runner: &Runner, task_id: &str, report: &mut Report) -> impl FnOnce() + use<> {
    let (peer_link, was_cancelled) = match runner.state.borrow().tasks.get(task_id) {
        Some(task) => (task.peer_link.clone(), task.cancel.is_cancelled()),
        None => (None, false),
    };
    let listener = peer_link.and_then(|peer_link| peer_link.take_listener());
    if report.failure.is_none() && listener.as_ref().is_some_and(oneshot::Sender::is_closed) {
        report.fail(&text!("peer_result_too_late"));
    }
    let mut completed = None;
    if report.failure.is_none() {
        let (folder, id, finished) = (runner.dir.shared_tasks(), task_id.to_owned(), report.clone());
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
