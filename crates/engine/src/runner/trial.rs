//! Proves a stopped executor with a minimal turn of our own, so that no requester's task is spent on finding out.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::task::Task;
use a2a_base::{Text, disk, text};
use a2a_executor::supervisor::{Ending, Limits, Watcher, try_out};
use a2a_executor::{Job, Outcome, RunEvent, Source, Usage};
use tokio::time::{Instant, sleep};

use super::rules::admission::Asker;
use super::rules::breaker::{Fault, Proof, Verdict};
use super::state::State;
use super::verdict::Signs;
use super::{Runner, daily, gate};
use crate::store::ledger;
use crate::store::report::redactor_for;

const PROMPT: &str = "This is a connection check. Use no tool, and answer with the one word: OK";
/// Agents retry a failing model for up to four minutes before they say so.
const PATIENCE: Duration = Duration::from_secs(5 * 60);

pub async fn run(runner: Arc<Runner>) {
    while runner.stop.pulling.run_until_cancelled(due(&runner)).await.is_some() {
        let mut permit = None;
        gate::change_breaker(&runner, |breaker, _| permit = breaker.begin_proof(runner.now()));
        if let Some(permit) = permit {
            gate::settle(&runner, permit, try_executor(&runner).await);
        }
    }
}

async fn due(runner: &Runner) {
    let needs_trial = |state: &State| state.breaker.stop().is_some() && state.proof() == Proof::Trial;
    loop {
        runner.state.subscribe().wait_for(needs_trial).await.ok();
        daily::refresh(runner).await;
        gate::admitted(runner, Asker::Trial).await;
        if needs_trial(&runner.state.borrow()) {
            return;
        }
    }
}

async fn try_executor(runner: &Runner) -> Verdict {
    let executor = match runner.executor() {
        Ok(executor) => executor,
        Err(cause) => return Verdict::Failed(Fault { cause, is_sure_to_recur: true, lifts_at: None }),
    };
    let id = format!("trial-{}", uuid::Uuid::new_v4().simple());
    let task = Task { id, task_type: Some("test".into()), input: PROMPT.into(), ..Task::default() };
    let job =
        Job { task, source: Source { name: "A2A Runtime test".into(), origin: "local".into() }, conversation: None };
    let stop = async {
        match runner.stop.pulling.run_until_cancelled(sleep(PATIENCE)).await {
            Some(()) => text!("trial_too_slow", limit = PATIENCE),
            None => text!("admission_stopping"),
        }
    };
    let began = Instant::now();
    let ending = try_out(&runner.process.home, &*executor, &job, &mut Unwatched(runner), stop).await;
    if let Some(folder) = ending.checkpoint.output_dir.clone() {
        disk::blocking(move || std::fs::remove_dir(folder).ok()).await;
    }
    let (failure, usage) = match &ending.outcome {
        Outcome::Answered(answer) => (None, answer.usage),
        Outcome::Failed(failure) => (Some(failure.reason.clone()), failure.usage),
        Outcome::NotStarted(problem) => (Some(problem.cause.clone()), Usage::default()),
    };
    record(runner, &ending, failure.as_ref(), usage, began.elapsed());
    match failure {
        None => Verdict::Worked,
        Some(_) if runner.stop.pulling.is_cancelled() => Verdict::Neutral,
        Some(reason) => Signs::of(&ending).fault(&reason.to_string()),
    }
}

fn record(runner: &Runner, ending: &Ending, failure: Option<&Text>, usage: Usage, duration: Duration) {
    let told = failure.map_or_else(|| text!("trial_passed"), |reason| text!("trial_failed", reason = reason));
    let words = redactor_for(ending.checkpoint.workspace.as_deref()).redact(&told.to_string());
    let ending = ledger::Ending {
        words: &words,
        artifact_ids: Vec::new(),
        duration_ms: Some(duration.as_millis() as u64),
        usage,
    };
    runner.record(&if failure.is_some() {
        ledger::Event::TrialFailed(ending)
    } else {
        ledger::Event::TrialPassed(ending)
    });
    runner.state.send_modify(|state| state.today.add(&usage));
    runner.log(&told);
}

struct Unwatched<'a>(&'a Runner);

impl Watcher for Unwatched<'_> {
    fn limits(&self) -> Limits {
        self.0.limits()
    }

    async fn observe(&mut self, _: &RunEvent) {}
}
