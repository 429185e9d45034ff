//! Claims tasks, and only with a free slot and a ready executor.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::{problem, text};
use tokio::time::Instant;

use super::health::Source;
use super::sleeper::Sleeper;
use super::state::State;
use super::{Runner, heartbeat, intake, readiness};
use crate::platform::{Backoff, CallError, Platform, Verdict};

/// Passing failures shorter than this stay hidden.
const BLIP: Duration = Duration::from_secs(20);
/// How often the executor is looked at, only for the status, while nothing could be pulled anyway.
const IDLE_CHECK: Duration = Duration::from_secs(60);

pub async fn run(runner: Arc<Runner>) {
    let (mut sleeper, mut backoff) = (runner.sleeper(), Backoff::default());
    let mut failing_since = None;
    while let Some(client) = runner.stop.pulling.run_until_cancelled(wait_until_able(&runner, &mut sleeper)).await {
        // A pull is never abandoned: its reply may carry a task that is ours by then.
        let pause = match pull(&runner, &*client).await {
            Ok(got_a_task) => {
                (backoff, failing_since) = (Backoff::default(), None);
                if got_a_task {
                    continue;
                }
                interval(&runner)
            }
            Err(error) => {
                let since = *failing_since.get_or_insert_with(Instant::now);
                explain(&runner, &client, &error, since).await;
                backoff.pause(error.retry_after())
            }
        };
        let freed =
            async { if failing_since.is_none() { runner.slots.freed().await } else { std::future::pending().await } };
        tokio::select! {
            () = sleeper.sleep(pause) => {}
            () = freed => {}
            () = runner.stop.pulling.cancelled() => {}
        }
    }
}

async fn wait_until_able(runner: &Arc<Runner>, sleeper: &mut Sleeper) -> Arc<dyn Platform> {
    let mut states = runner.state.subscribe();
    loop {
        runner.slots.free().await;
        sleeper.ignore_earlier_wake_ups();
        readiness::refresh(runner).await;
        let (client, is_connected) = {
            let state = states.borrow();
            (state.client_for_pull(), state.is_connected())
        };
        match client {
            Some(client) if runner.slots.has_free() => return client,
            Some(_) => {}
            None if is_connected => sleeper.sleep(runner.settings().pull_idle_seconds.get()).await,
            None => tokio::select! {
                _ = states.wait_for(State::is_connected) => {}
                () = sleeper.sleep(IDLE_CHECK) => {}
            },
        }
    }
}

/// Returns whether a new task came.
async fn pull(runner: &Arc<Runner>, client: &dyn Platform) -> Result<bool, CallError> {
    let pulled = client.pull().await?;
    let mut got_a_task = false;
    for task in pulled.tasks {
        got_a_task |= intake::receive(runner, task, pulled.is_pruned.then(|| text!("task_too_deep"))).await;
    }
    // The reply may have claimed a task that we could not read, so an empty queue does not clear the problem.
    let is_shown = |code| runner.state.borrow().health.shows(Source::Pull, code);
    let is_unread = !got_a_task && ["reply_not_understood", "pull_unreadable"].into_iter().any(is_shown);
    if pulled.problem.is_some() || !is_unread {
        runner.report(Source::Pull, pulled.problem);
    }
    Ok(got_a_task)
}

async fn explain(runner: &Runner, client: &Arc<dyn Platform>, error: &CallError, failing_since: Instant) {
    let is_certain = match error {
        _ if error.doubts_token() => heartbeat::judge_token(runner, client).await == Verdict::Valid,
        CallError::Passing { .. } => failing_since.elapsed() >= BLIP,
        _ => true,
    };
    if is_certain {
        runner.report(Source::Pull, Some(problem!(Platform, "pull_failing", cause = error.cause())));
    }
}

fn interval(runner: &Runner) -> Duration {
    let settings = runner.settings();
    let is_recent = |at: Instant| at.elapsed() < settings.pull_busy_window_seconds.get();
    let is_busy = runner.state.borrow().last_task_at.is_some_and(is_recent);
    if is_busy { settings.pull_busy_seconds.get() } else { settings.pull_idle_seconds.get() }
}
