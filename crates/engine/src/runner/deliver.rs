//! Gets a finished task's report to the platform, however long that takes.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::task::Task;
use a2a_base::{Text, disk, problem, text};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::conclude::{conclude, keep_refused, keep_unconfirmed};
use super::hand_over::hand_over;
use super::rules::breaker::{Fault, Verdict};
use super::rules::delivery_schedule::Waiting;
use super::rules::health::Source;
use super::state::Phase;
use super::{Runner, gate, heartbeat};
use crate::platform::{self, Backoff, CallError, Platform};
use crate::store::journal::{Entry, Stage};
use crate::store::kept;
use crate::store::report::Report;

/// While the runtime stops, a report that is safe in the journal gets only this many more tries.
const TRIES_WHILE_STOPPING: u32 = 3;
/// And it waits only this long for an earlier result of its conversation.
const TURN_WHILE_STOPPING: Duration = Duration::from_secs(3);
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
    /// The completion may or may not have arrived.
    is_in_doubt: bool,
    /// What this delivery says of the next.
    verdict: Verdict,
}

/// Where the completion is sent next, the report's first write also says that it may have been delivered, which saves a
/// second one. Returns whether that is so.
pub fn mark_ahead(runner: &Runner, entry: &mut Entry) -> bool {
    let Stage::Finished(report) = &mut entry.stage else { return false };
    let is_next = report.is_only_an_answer() && entry.task.caller.is_none() && runner.state.borrow().client.is_some();
    is_next && !std::mem::replace(&mut report.maybe_delivered, true)
}

/// Gives a finished task its place among the results that wait.
pub fn schedule(runner: &Runner, entry: &Entry) {
    let Stage::Finished(report) = &entry.stage else { return };
    let waiting = Waiting {
        task_id: entry.task.id.clone(),
        conversation: runner.conversation_of(&entry.task),
        bytes: report.waiting_bytes(),
        is_failure: report.failure.is_some(),
        error: None,
    };
    runner.state.send_modify(|state| {
        state.tasks.get_mut(&entry.task.id).into_iter().for_each(|task| task.phase = Phase::Delivering);
        if entry.task.caller.is_none() {
            state.deliveries.join(waiting);
        }
    });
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
        is_in_doubt: false,
        verdict: Verdict::Neutral,
    };
    if delivery.task.caller.is_some() {
        let tell_peer = hand_over(runner, &delivery.task.id.clone(), delivery.report()).await;
        delivery.conclude().await;
        tell_peer();
        return None;
    }
    let (mut sleeper, mut backoff, mut tries_left) = (runner.sleeper(), Backoff::default(), TRIES_WHILE_STOPPING);
    loop {
        let cancel = runner.state.borrow().tasks.get(&delivery.task.id)?.cancel_delivery.clone();
        let step = match cancel.run_until_cancelled(delivery.turn()).await {
            Some(client) => delivery.step(&client?, &cancel).await,
            None => delivery.cancel().await,
        };
        let error = match step {
            Step::Ended => return delivery.conclude().await,
            Step::Advanced => {
                delivery.save().await;
                (backoff, delivery.failures, delivery.unreadable_replies) = (Backoff::default(), 0, 0);
                continue;
            }
            Step::Again(error) => error,
        };
        delivery.note_failure(&error);
        let pause = cancel.run_until_cancelled(sleeper.sleep(backoff.pause(error.retry_after())));
        if runner.stop.pulling.run_until_cancelled(pause).await.is_none() {
            tries_left -= u32::from(delivery.is_saved);
            if tries_left == 0 {
                return None;
            }
            sleep(Duration::from_millis(300)).await;
        }
    }
}

impl Delivery<'_> {
    /// Waits for the conversation's earlier results, and then for a client. `None` means that the runtime stops first.
    async fn turn(&self) -> Option<Arc<dyn Platform>> {
        let mut states = self.runner.state.subscribe();
        let out_of_time = async {
            self.runner.stop.pulling.cancelled().await;
            sleep(TURN_WHILE_STOPPING).await;
        };
        // A result that only memory holds is better out of order than lost.
        tokio::select! {
            biased;
            _ = states.wait_for(|state| state.deliveries.is_turn_of(&self.task.id)) => {}
            () = out_of_time => if self.is_saved { return None },
        }
        self.client().await
    }

    /// An answer becomes a failure, which is still to be reported. A failure that cannot be reported is given up.
    async fn cancel(&mut self) -> Step {
        self.runner.change_task(&self.task.id, |task| task.cancel_delivery = CancellationToken::new());
        if let Some(reason) = self.report().failure.clone() {
            self.is_left_open = true;
            self.report().fail(&text!("failure_given_up", reason = reason.as_str()));
            return Step::Ended;
        }
        let may_have_arrived = self.report().maybe_delivered && !self.is_marked_ahead;
        self.report().fail(&if may_have_arrived {
            text!("delivery_cancelled_in_doubt")
        } else {
            text!("delivery_cancelled")
        });
        let report = self.report().clone();
        keep_refused(self.runner, self.entry, &report).await;
        self.change_waiting(|waiting| (waiting.is_failure, waiting.conversation, waiting.bytes) = (true, None, 0));
        Step::Advanced
    }

    fn change_waiting(&self, change: impl FnOnce(&mut Waiting)) {
        self.runner.state.send_modify(|state| state.deliveries.get_mut(&self.task.id).map_or((), change));
    }

    /// Waits for a token that works. `None` means that the runtime stops without one.
    async fn client(&self) -> Option<Arc<dyn Platform>> {
        let mut states = self.runner.state.subscribe();
        tokio::select! {
            biased;
            state = states.wait_for(|state| state.client.is_some()) => state.ok()?.client.clone(),
            () = self.runner.stop.pulling.cancelled() => None,
        }
    }

    /// Only an upload is broken off by `cancel`: after any other call we would not know what the platform has done.
    async fn step(&mut self, client: &Arc<dyn Platform>, cancel: &CancellationToken) -> Step {
        let report = self.report();
        if report.failure.is_some() {
            return self.fail(client).await;
        }
        match report.files.iter().position(|file| file.artifact_id.is_none()) {
            Some(index) => match cancel.run_until_cancelled(self.write_artifact(client, index)).await {
                Some(step) => step,
                None => self.cancel().await,
            },
            None => self.complete(client).await,
        }
    }

    async fn write_artifact(&mut self, client: &Arc<dyn Platform>, index: usize) -> Step {
        let file = self.report().files[index].clone();
        let name = file.info.filename.to_string();
        let request = match disk::blocking(move || file.upload()).await {
            Ok(request) => request,
            Err(error) => return self.refuse(&text!("file_not_read", name = name, error = error)),
        };
        match client.write_artifact(&self.task.id, request).await {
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
        let Err(error) = sent else { return self.completed(None).await };
        if was_maybe_delivered && error.status() == Some(409) {
            return self.completed(Some(text!("result_unconfirmed", cause = error.cause()))).await;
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
        let (reason, mut was_known, mut has_retry) =
            (self.report().reason_to_send().cloned().unwrap_or_default(), false, false);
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
            let reason = self.report().failure_words();
            self.report().fail(&text!("failure_refused", cause = error.cause(), reason = reason));
        }
        Step::Ended
    }

    /// Whether the same request is worth sending again, now or with a new token.
    async fn may_pass(&self, client: &Arc<dyn Platform>, error: &CallError) -> bool {
        match error {
            CallError::Passing { .. } | CallError::Unreadable { .. } => true,
            _ => error.doubts_token() && heartbeat::judge_token(self.runner, client).await != platform::Verdict::Valid,
        }
    }

    fn refuse(&mut self, reason: &Text) -> Step {
        self.report().fail(reason);
        self.change_waiting(|waiting| (waiting.is_failure, waiting.bytes) = (true, 0));
        let cause = problem!(Platform, "results_refused", reason = reason).with_command("a2a-runtime resume");
        self.verdict = Verdict::Failed(Fault { cause, is_sure_to_recur: false, lifts_at: None });
        Step::Advanced
    }

    /// A `doubt` is a conflict after a lost reply: our own completion, or the platform's closing of the task.
    async fn completed(&mut self, doubt: Option<Text>) -> Step {
        let (runner, id) = (self.runner, self.task.id.clone());
        let was_completed = runner.journal.has_completed(&id);
        (self.is_in_doubt, self.verdict) = (doubt.is_some(), Verdict::Worked);
        match doubt {
            Some(doubt) => keep_unconfirmed(runner, &id, self.report(), &doubt).await,
            None if was_completed => {
                kept::forget_unconfirmed(&runner.dir, &id);
                runner.refresh_kept_results();
            }
            None => {}
        }
        if !was_completed {
            runner.journal.note_completed(&id);
        }
        Step::Ended
    }

    fn note_failure(&mut self, error: &CallError) {
        self.failures += 1;
        self.change_waiting(|waiting| waiting.error = Some(error.cause()));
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
        gate::settle_delivery(self.runner, &self.task.id, self.verdict.clone());
        conclude(self.runner, &self.task, report, self.is_in_doubt)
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
