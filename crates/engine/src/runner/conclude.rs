//! Winds up a task whose delivery has ended, one way or the other.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::task::Task;
use a2a_base::{Text, disk, text};
use tokio::time::{Instant, sleep};

use super::rules::health::Source;
use super::{Event, Runner, transcribe};
use crate::platform::Backoff;
use crate::store::journal::Entry;
use crate::store::report::Report;
use crate::store::{AgentDir, kept, ledger};

/// Writes the ledger and lets go of the task. Returns the platform's retry of it, if that has come meanwhile.
pub fn conclude(runner: &Runner, task: &Task, report: Report, is_in_doubt: bool) -> Option<Task> {
    transcribe::end(runner, &task.id, &report, is_in_doubt);
    record(runner, task, &report, is_in_doubt);
    if !report.files.is_empty() {
        kept::start_keeping(&runner.dir.kept_files(&task.id));
    }
    let retry = let_go(runner, &task.id, report.failure.is_some() && task.caller.is_none());
    runner.report(Source::Delivery, None);
    let duration = Duration::from_millis(report.duration_ms.unwrap_or_default());
    runner.process.announce(Event::TaskEnded { task: runner.task_ref(task), failure: report.failure, duration });
    retry
}

/// Keeps what the platform has refused.
pub async fn keep_refused(runner: &Runner, entry: &Entry, report: &Report) {
    let (id, received_at, report) = (entry.task.id.clone(), entry.received_at, report.clone());
    let path = keep(runner, move |dir| kept::keep_undelivered(dir, &id, received_at, &report)).await;
    runner.log(&text!("log_result_kept", task = entry.task.id, path = path));
}

/// Keeps what may not have arrived.
pub async fn keep_unconfirmed(runner: &Runner, task_id: &str, report: &Report, doubt: &Text) {
    let (id, report, reason) = (task_id.to_owned(), report.clone(), doubt.clone());
    let path = keep(runner, move |dir| kept::keep_unconfirmed(dir, &id, &report, reason.clone())).await;
    runner.log(&text!("log_result_unconfirmed", task = task_id, doubt = doubt, path = path));
}

/// The journal holds the only copy until this has worked.
async fn keep(runner: &Runner, write: impl Fn(&AgentDir) -> io::Result<PathBuf> + Send + Sync + 'static) -> PathBuf {
    let (write, mut backoff) = (Arc::new(write), Backoff::default());
    loop {
        let (write, dir) = (write.clone(), runner.dir.clone());
        match disk::blocking(move || write(&dir)).await {
            Ok(path) => {
                runner.refresh_kept_results();
                return path;
            }
            Err(error) => {
                runner.report(Source::Delivery, Some(disk::unwritable(&runner.dir.undelivered_root(), &error)))
            }
        }
        sleep(backoff.pause(None)).await;
    }
}

fn record(runner: &Runner, task: &Task, report: &Report, is_in_doubt: bool) {
    let words = report.failure.clone().or_else(|| report.summary()).unwrap_or_default();
    let artifact_ids = report.files.iter().filter_map(|file| file.artifact_id.as_deref()).collect();
    let ending = ledger::Ending { words: &words, artifact_ids, duration_ms: report.duration_ms, usage: report.usage };
    if report.failure.is_some() {
        runner.record(&ledger::Event::TaskFailed(task, ending));
        runner.log(&text!("log_task_failed", task = task.id, reason = words.as_str()));
    } else if is_in_doubt {
        runner.record(&ledger::Event::TaskUnconfirmed(task, ending));
    } else {
        runner.record(&ledger::Event::TaskCompleted(task, ending));
        runner.log(&text!("log_task_completed", task = task.id, files = report.files.len()));
    }
}

/// A retry takes this attempt's place, in flight and in the journal, so that it is never in neither.
fn let_go(runner: &Runner, task_id: &str, has_failed: bool) -> Option<Task> {
    let mut retry = None;
    runner.state.send_modify(|state| {
        state.deliveries.leave(task_id);
        if has_failed {
            state.reruns.note_failure(task_id, Instant::now());
        }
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
