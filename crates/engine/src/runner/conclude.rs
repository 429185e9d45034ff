//! Winds up a task whose delivery has ended, one way or the other.

use std::time::Duration;

use a2a_base::task::Task;
use a2a_base::{disk, text};
use tokio::time::sleep;

use super::health::Source;
use super::{Event, Runner};
use crate::platform::Backoff;
use crate::store::journal::Entry;
use crate::store::report::Report;
use crate::store::{kept, ledger};

/// Writes the ledger and lets go of the task. Returns the platform's retry of it, if that has come meanwhile.
pub fn conclude(runner: &Runner, task: &Task, report: Report) -> Option<Task> {
    record(runner, task, &report);
    if !report.files.is_empty() {
        kept::start_keeping(&runner.dir.kept_files(&task.id));
    }
    let retry = let_go(runner, &task.id);
    runner.report(Source::Delivery, None);
    let duration = Duration::from_millis(report.duration_ms.unwrap_or_default());
    runner.process.announce(Event::TaskEnded { task: runner.task_ref(task), failure: report.failure, duration });
    retry
}

/// Keeps what the platform has refused. The journal holds the only copy until this has worked.
pub async fn keep_refused(runner: &Runner, entry: &Entry, report: &Report) {
    let mut backoff = Backoff::default();
    loop {
        let (dir, id, received_at, report) =
            (runner.dir.clone(), entry.task.id.clone(), entry.received_at, report.clone());
        match disk::blocking(move || kept::keep_undelivered(&dir, &id, received_at, &report)).await {
            Ok(path) => break runner.log(&text!("log_result_kept", task = entry.task.id, path = path)),
            Err(error) => {
                runner.report(Source::Delivery, Some(disk::unwritable(&runner.dir.undelivered_root(), &error)))
            }
        }
        sleep(backoff.pause(None)).await;
    }
    runner.refresh_undelivered();
}

fn record(runner: &Runner, task: &Task, report: &Report) {
    let words = report.failure.clone().or_else(|| report.summary()).unwrap_or_default();
    let artifact_ids = report.files.iter().filter_map(|file| file.artifact_id.as_deref()).collect();
    let ending = ledger::Ending { words: &words, artifact_ids, duration_ms: report.duration_ms, usage: report.usage };
    if report.failure.is_some() {
        runner.record(&ledger::Event::TaskFailed(task, ending));
        runner.log(&text!("log_task_failed", task = task.id, reason = words.as_str()));
    } else {
        runner.record(&ledger::Event::TaskCompleted(task, ending));
        runner.log(&text!("log_task_completed", task = task.id, files = report.files.len()));
    }
}

/// A retry takes this attempt's place, in flight and in the journal, so that it is never in neither.
fn let_go(runner: &Runner, task_id: &str) -> Option<Task> {
    let mut retry = None;
    runner.state.send_modify(|state| {
        retry = state.tasks.get_mut(task_id).and_then(|task| task.retry.take());
        if retry.is_some() {
            return;
        }
        if let Err(error) = runner.journal.remove(task_id) {
            tracing::debug!("cannot remove a journal entry: {error}");
        }
        state.tasks.remove(task_id);
    });
    retry
}
