//! Gets a finished task's report to the platform, however long that takes.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::task::Task;
use a2a_base::{Text, disk, problem, text};
use tokio::time::sleep;

use super::conclude::{conclude, keep_refused};
use super::hand_over::hand_over;
use super::health::Source;
use super::{Runner, heartbeat};
use crate::platform::{Backoff, CallError, Platform, Verdict};
use crate::store::journal::{Entry, Stage};
use crate::store::kept;
use crate::store::report::Report;

/// While the runtime stops, a report that is safe in the journal gets only this many more tries.
const TRIES_WHILE_STOPPING: u32 = 3;
/// After this many failures in a row, the user is warned, and an upload with no readable reply is not repeated.
const MANY_FAILURES: u32 = 4;

enum Step {
    /// Something was achieved or decided, and is worth storing.
    Advanced,
    Again(CallError),
    Ended,
}

struct Delivery<'a> {
    runner: &'a Runner,
    task: Task,
    entry: &'a mut Entry,
    is_saved: bool,
    is_marked_ahead: bool,
    failures: u32,
    unreadable_replies: u32,
    /// The platform would not even take the failure, so the task may still be open there.
    is_left_open: bool,
}

/// Where the completion is sent next, the report's first write also says that it may have been delivered, which saves a
/// second one. Returns whether that is so.
pub fn mark_ahead(runner: &Runner, entry: &mut Entry) -> bool {
    let Stage::Finished(report) = &mut entry.stage else { return false };
    let is_next = report.is_only_an_answer() && entry.task.caller.is_none() && runner.state.borrow().client.is_some();
    is_next && !std::mem::replace(&mut report.maybe_delivered, true)
}

/// Returns the platform's retry of the task, if one came before the delivery had ended.
pub async fn deliver(runner: &Runner, entry: &mut Entry, is_saved: bool, is_marked_ahead: bool) -> Option<Task> {
    let task = entry.task.clone();
    let mut delivery = Delivery {
        runner,
        task,
        entry,
        is_saved,
        is_marked_ahead,
        failures: 0,
        unreadable_replies: 0,
        is_left_open: false,
    };
    if delivery.task.caller.is_some() {
        let tell_peer = hand_over(runner, &delivery.task.id.clone(), delivery.report()).await;
        delivery.conclude().await;
        tell_peer();
        return None;
    }
    let (mut sleeper, mut backoff, mut tries_left) = (runner.sleeper(), Backoff::default(), TRIES_WHILE_STOPPING);
    loop {
        let client = delivery.client().await?;
        let error = match delivery.step(&client).await {
            Step::Ended => return delivery.conclude().await,
            Step::Advanced => {
                delivery.save().await;
                (backoff, delivery.failures, delivery.unreadable_replies) = (Backoff::default(), 0, 0);
                continue;
            }
            Step::Again(error) => error,
        };
        delivery.note_failure(&error);
        if runner.stop.pulling.run_until_cancelled(sleeper.sleep(backoff.pause(error.retry_after()))).await.is_none() {
            tries_left -= u32::from(delivery.is_saved);
            if tries_left == 0 {
                return None;
            }
            sleep(Duration::from_millis(300)).await;
        }
    }
}

impl Delivery<'_> {
    /// Waits for a token that works. `None` means that the runtime stops without one.
    async fn client(&self) -> Option<Arc<dyn Platform>> {
        let mut states = self.runner.state.subscribe();
        tokio::select! {
            biased;
            state = states.wait_for(|state| state.client.is_some()) => state.ok()?.client.clone(),
            () = self.runner.stop.pulling.cancelled() => None,
        }
    }

    async fn step(&mut self, client: &Arc<dyn Platform>) -> Step {
        let report = self.report();
        if report.failure.is_some() {
            return self.fail(client).await;
        }
        match report.files.iter().position(|file| file.artifact_id.is_none()) {
            Some(index) => self.write_artifact(client, index).await,
            None => self.complete(client).await,
        }
    }

    async fn write_artifact(&mut self, client: &Arc<dyn Platform>, index: usize) -> Step {
        let (file, redactor) = (self.report().files[index].clone(), self.report().redactor());
        let name = file.info.filename.to_string();
        let request = match disk::blocking(move || file.write_request(&redactor)).await {
            Ok(request) => request,
            Err(error) => return self.refuse(&text!("file_not_read", name = name, error = error)),
        };
        match client.write_artifact(&self.task.id, &request).await {
            Ok(Some(id)) => {
                self.report().files[index].artifact_id = Some(id);
                Step::Advanced
            }
            Ok(None) => self.refuse(&text!("artifact_without_id", name = name)),
            Err(CallError::Unreadable { .. }) if self.unreadable_replies >= MANY_FAILURES => {
                self.refuse(&text!("artifact_without_id", name = name))
            }
            Err(error) if self.may_pass(client, &error).await => Step::Again(error),
            Err(error) => self.refuse(&text!("artifact_refused", name = name, cause = error.cause())),
        }
    }

    async fn complete(&mut self, client: &Arc<dyn Platform>) -> Step {
        let was_marked = std::mem::replace(&mut self.report().maybe_delivered, true);
        if !was_marked {
            self.save().await;
        }
        let was_maybe_delivered = was_marked && !std::mem::take(&mut self.is_marked_ahead);
        let task_id = self.task.id.clone();
        let sent = match self.report().completion() {
            Some(completion) => client.complete(&task_id, &completion).await,
            None => return self.refuse(&text!("empty_answer", notes = "")),
        };
        let Err(error) = sent else { return self.completed(true).await };
        if was_maybe_delivered && error.status() == Some(409) {
            return self.completed(false).await;
        }
        if !was_maybe_delivered && !error.maybe_acted() {
            self.report().maybe_delivered = false;
            self.save().await;
        }
        if self.may_pass(client, &error).await || error.status() == Some(401) {
            return Step::Again(error);
        }
        let kept = self.runner.dir.kept_files(&task_id);
        if error == CallError::TooLarge && self.report().move_some_to_a_file(&kept) {
            return Step::Advanced;
        }
        if !means_closed(&error) {
            return self.refuse(&text!("result_refused", cause = error.cause()));
        }
        self.report().fail(&text!("result_too_late", cause = error.cause()));
        Step::Ended
    }

    async fn fail(&mut self, client: &Arc<dyn Platform>) -> Step {
        let (reason, mut was_known, mut has_retry) = (self.report().failure.clone().unwrap_or_default(), false, false);
        self.runner.change_task(&self.task.id, |task| {
            (was_known, has_retry) = (std::mem::replace(&mut task.failure_may_be_known, true), task.retry.is_some());
        });
        // Said again, it would fail the retry.
        if has_retry {
            return Step::Ended;
        }
        let mut sent = client.fail(&self.task.id, &reason).await;
        if matches!(sent, Err(CallError::TooLarge | CallError::Rejected { status: 400 | 422, .. })) {
            sent = client.fail(&self.task.id, &reason.shortened(200)).await;
        }
        let Err(error) = sent else { return Step::Ended };
        if !was_known && !error.maybe_acted() {
            self.runner.change_task(&self.task.id, |task| (task.failure_may_be_known, task.retry) = (false, None));
        }
        if self.may_pass(client, &error).await || error.status() == Some(401) {
            return Step::Again(error);
        }
        if !means_closed(&error) {
            self.is_left_open = true;
            self.report().fail(&text!("failure_refused", cause = error.cause(), reason = reason.as_str()));
        }
        Step::Ended
    }

    /// Whether the same request is worth sending again, now or with a new token.
    async fn may_pass(&self, client: &Arc<dyn Platform>, error: &CallError) -> bool {
        match error {
            CallError::Passing { .. } | CallError::Unreadable { .. } => true,
            _ => error.doubts_token() && heartbeat::judge_token(self.runner, client).await != Verdict::Valid,
        }
    }

    fn refuse(&mut self, reason: &Text) -> Step {
        self.report().fail(reason);
        Step::Advanced
    }

    /// Not `is_confirmed`: a conflict after a lost reply, which is very likely our own completion.
    async fn completed(&mut self, is_confirmed: bool) -> Step {
        let (runner, id) = (self.runner, self.task.id.clone());
        if runner.completed.lock().contains(&id) {
            kept::forget_unconfirmed(&runner.dir, &id);
            return Step::Ended;
        }
        if !is_confirmed && let Err(error) = kept::keep_unconfirmed(&runner.dir, &id, self.report()) {
            tracing::warn!("{}", disk::unwritable(&runner.dir.kept_root(), &error));
        }
        let write_down = runner.completed.lock().add(&id);
        if let Err(error) = disk::blocking(write_down).await {
            tracing::warn!("{}", disk::unwritable(&runner.dir.completed_file(), &error));
        }
        Step::Ended
    }

    fn note_failure(&mut self, error: &CallError) {
        self.failures += 1;
        self.unreadable_replies += u32::from(matches!(error, CallError::Unreadable { .. }));
        if self.failures == 1 {
            self.runner.log(&text!("log_delivery_waits", task = self.task.id, cause = error.cause()));
        } else if self.failures >= MANY_FAILURES {
            let warning = problem!(Platform, "delivery_delayed", task = self.task.id, cause = error.cause());
            self.runner.report(Source::Delivery, Some(warning));
        }
    }

    async fn conclude(&mut self) -> Option<Task> {
        let report = self.report().clone();
        if self.is_left_open || (report.answer.is_some() && report.failure.is_some()) {
            keep_refused(self.runner, self.entry, &report).await;
        }
        if !self.is_saved {
            report.clear_output();
        }
        conclude(self.runner, &self.task, report)
    }

    async fn save(&mut self) {
        self.is_saved = self.runner.save(self.entry).await;
    }

    fn report(&mut self) -> &mut Report {
        match &mut self.entry.stage {
            Stage::Finished(report) => report,
            _ => unreachable!("only a finished task is delivered"),
        }
    }
}

/// Once the token is known to be good.
fn means_closed(error: &CallError) -> bool {
    matches!(error.status(), Some(403 | 404 | 409 | 410))
}
