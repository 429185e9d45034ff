//! Gets a finished task's report to the platform, however long that takes.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::{Agent, locked, share};
use crate::host::{Event, TaskRef};
use crate::journal::{Entry, Stage};
use crate::platform::{Backoff, CallError, Client, Verdict};
use crate::report::{Report, kept};
use crate::task::Task;
use crate::{Text, disk, ledger, text};

/// While the runtime stops, a report that is safe in the journal gets only this many more tries.
const TRIES_WHILE_STOPPING: u32 = 3;

enum Step {
    /// Something was achieved or decided, and is worth storing.
    Advanced,
    Again(CallError),
    Ended,
}

struct Delivery<'a> {
    agent: &'a Agent,
    task: Task,
    entry: &'a mut Entry,
    is_saved: bool,
}

pub async fn deliver(agent: &Agent, entry: &mut Entry, is_saved: bool) {
    let mut delivery = Delivery { agent, task: entry.task.clone(), entry, is_saved };
    if delivery.task.caller.is_some() {
        let tell_peer = share::hand_over(agent, &delivery.task.id.clone(), delivery.report()).await;
        delivery.conclude().await;
        return tell_peer();
    }
    let (mut naps, mut backoff) = (agent.naps(), Backoff::default());
    let (mut tries_left, mut has_complained) = (TRIES_WHILE_STOPPING, false);
    // A crash may have come between the platform's yes and our tidying up.
    if locked(&agent.completed).contains(&delivery.task.id) {
        return delivery.conclude().await;
    }
    while let Some(client) = delivery.client().await {
        let error = match delivery.step(&client).await {
            Step::Ended => return,
            Step::Advanced => {
                delivery.save().await;
                backoff = Backoff::default();
                continue;
            }
            Step::Again(error) => error,
        };
        if !std::mem::replace(&mut has_complained, true) {
            agent.log(&text!("log_delivery_waits", task = delivery.task.id, cause = error.cause()));
        }
        if agent.stop.pulling.run_until_cancelled(naps.take(backoff.pause(error.retry_after()))).await.is_none() {
            tries_left -= u32::from(delivery.is_saved);
            if tries_left == 0 {
                return;
            }
            sleep(Duration::from_millis(300)).await;
        }
    }
}

impl Agent {
    pub(super) fn task_ref(&self, task: &Task) -> TaskRef {
        let profile = self.profile();
        TaskRef { profile: profile.key.clone(), agent_name: profile.name(), task_run_id: task.id.clone() }
    }
}

impl Delivery<'_> {
    /// Waits for a token that works. `None` means that the runtime stops without one.
    async fn client(&self) -> Option<Arc<Client>> {
        let mut states = self.agent.state.subscribe();
        tokio::select! {
            biased;
            state = states.wait_for(|state| state.client.is_some()) => state.ok()?.client.clone(),
            () = self.agent.stop.pulling.cancelled() => None,
        }
    }

    async fn step(&mut self, client: &Arc<Client>) -> Step {
        let report = self.report();
        if report.failure.is_some() {
            return self.fail(client).await;
        }
        match report.files.iter().position(|file| file.artifact_id.is_none()) {
            Some(index) => self.write_artifact(client, index).await,
            None => self.complete(client).await,
        }
    }

    async fn write_artifact(&mut self, client: &Arc<Client>, index: usize) -> Step {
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
            Err(error) if self.may_pass(client, &error).await => Step::Again(error),
            Err(error) => self.refuse(&text!("artifact_refused", name = name, cause = error.cause())),
        }
    }

    async fn complete(&mut self, client: &Arc<Client>) -> Step {
        let was_maybe_delivered = std::mem::replace(&mut self.report().maybe_delivered, true);
        if !was_maybe_delivered {
            self.save().await;
        }
        let task_id = self.task.id.clone();
        let sent = match self.report().completion() {
            Some(completion) => client.complete(&task_id, &completion).await,
            None => return self.refuse(&text!("empty_answer", notes = "")),
        };
        let Err(error) = sent else { return self.completed().await };
        if was_maybe_delivered && error.status() == Some(409) {
            // Very likely our own completion; in case it was not, the answer is kept with the task's files.
            kept::write_answer(&self.agent.dir.kept_files(&task_id), "delivered-answer.md", self.report()).ok();
            return self.completed().await;
        }
        if !was_maybe_delivered && !error.maybe_acted() {
            self.report().maybe_delivered = false;
            self.save().await;
        }
        if self.may_pass(client, &error).await || error.status() == Some(401) {
            return Step::Again(error);
        }
        let kept = self.agent.dir.kept_files(&task_id);
        if error == CallError::TooLarge && self.report().move_some_to_a_file(&kept) {
            return Step::Advanced;
        }
        if !matches!(error.status(), Some(403 | 404 | 409 | 410)) {
            return self.refuse(&text!("result_refused", cause = error.cause()));
        }
        self.report().fail(&text!("result_too_late", cause = error.cause()));
        self.conclude().await;
        Step::Ended
    }

    async fn fail(&mut self, client: &Arc<Client>) -> Step {
        let reason = self.report().failure.clone().unwrap_or_default();
        let agent = self.agent;
        let _handover = agent.handover.read().await;
        let mut sent = client.fail(&self.task.id, &reason).await;
        if matches!(sent, Err(CallError::TooLarge | CallError::Rejected { status: 400 | 422, .. })) {
            sent = client.fail(&self.task.id, &reason.shortened(200)).await;
        }
        if let Err(error) = sent {
            if self.may_pass(client, &error).await || error.status() == Some(401) {
                return Step::Again(error);
            }
            agent.log(&text!("log_fail_not_taken", task = self.task.id, cause = error.cause()));
        }
        self.conclude().await;
        Step::Ended
    }

    /// Whether the same request is worth sending again, now or with a new token.
    async fn may_pass(&self, client: &Arc<Client>, error: &CallError) -> bool {
        match error {
            CallError::Passing { .. } | CallError::Unreadable { .. } => true,
            _ => error.doubts_token() && self.agent.judge_token(client).await != Verdict::Valid,
        }
    }

    fn refuse(&mut self, reason: &Text) -> Step {
        self.report().fail(reason);
        Step::Advanced
    }

    async fn completed(&mut self) -> Step {
        let write_down = locked(&self.agent.completed).add(&self.task.id);
        if let Err(error) = disk::blocking(write_down).await {
            tracing::warn!("{}", disk::unwritable(&self.agent.dir.completed_file(), &error));
        }
        self.conclude().await;
        Step::Ended
    }

    /// Keeps a refused result, writes the ledger, and lets go of the task.
    async fn conclude(&mut self) {
        let (agent, report) = (self.agent, self.report().clone());
        if report.answer.is_some() && report.failure.is_some() {
            self.keep_refused(&report).await;
        }
        let words = report.failure.clone().or_else(|| report.summary()).unwrap_or_default();
        let artifact_ids = report.files.iter().filter_map(|file| file.artifact_id.as_deref()).collect();
        let ending =
            ledger::Ending { words: &words, artifact_ids, duration_ms: report.duration_ms, usage: report.usage };
        if report.failure.is_some() {
            agent.record(&ledger::Event::TaskFailed(&self.task, ending));
            agent.log(&text!("log_task_failed", task = self.task.id, reason = words.as_str()));
        } else {
            agent.record(&ledger::Event::TaskCompleted(&self.task, ending));
            agent.log(&text!("log_task_completed", task = self.task.id, files = report.files.len()));
        }
        if !report.files.is_empty() {
            kept::start_keeping(&agent.dir.kept_files(&self.task.id));
        }
        if !self.is_saved {
            report.clear_output();
        }
        if let Err(error) = agent.journal.remove(&self.task.id) {
            tracing::debug!("cannot remove a journal entry: {error}");
        }
        agent.state.send_modify(|state| drop(state.tasks.remove(&self.task.id)));
        let duration = Duration::from_millis(report.duration_ms.unwrap_or_default());
        agent.host.announce(Event::TaskEnded { task: agent.task_ref(&self.task), failure: report.failure, duration });
    }

    /// The journal holds the only copy until this has worked.
    async fn keep_refused(&mut self, report: &Report) {
        let mut backoff = Backoff::default();
        loop {
            let (dir, id, report) = (self.agent.dir.clone(), self.task.id.clone(), report.clone());
            let received_at = self.entry.received_at;
            match disk::blocking(move || kept::keep_undelivered(&dir, &id, received_at, &report)).await {
                Ok(path) => break self.agent.log(&text!("log_result_kept", task = self.task.id, path = path)),
                Err(error) => tracing::warn!("{}", disk::unwritable(&self.agent.dir.undelivered_root(), &error)),
            }
            sleep(backoff.pause(None)).await;
        }
        self.agent.refresh_undelivered();
    }

    async fn save(&mut self) {
        self.is_saved = self.agent.save(self.entry).await;
    }

    fn report(&mut self) -> &mut Report {
        match &mut self.entry.stage {
            Stage::Finished(report) => report,
            _ => unreachable!("only a finished task is delivered"),
        }
    }
}
