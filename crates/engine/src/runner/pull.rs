//! Claims tasks, whenever admission allows it.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use a2a_base::i18n::followed_by;
use a2a_base::{Problem, disk, problem, text};
use tokio::time::Instant;

use super::rules::admission::Asker;
use super::rules::health::Source;
use super::rules::obstacle::Reason;
use super::sleeper::Sleeper;
use super::{Runner, gate, heartbeat, intake, readiness};
use crate::platform::{Backoff, CallError, Platform, Verdict};
use crate::store::kept;

/// Passing failures shorter than this stay hidden.
const BLIP: Duration = Duration::from_secs(20);
/// How often the executor is looked at, only for the status, while nothing could be pulled anyway.
const IDLE_CHECK: Duration = Duration::from_secs(60);
const UNREAD_TO_STOP: u32 = 2;

pub async fn run(runner: Arc<Runner>) {
    let (mut sleeper, mut backoff) = (runner.sleeper(), Backoff::default());
    let (mut failing_since, mut unread, mut is_in_burst) = (None, 0, false);
    while let Some(client) =
        runner.stop.pulling.run_until_cancelled(wait_until_admitted(&runner, &mut sleeper, is_in_burst)).await
    {
        is_in_burst = false;
        // A pull is never abandoned: its reply may carry a task that is ours by then.
        runner.is_pulling.store(true, Ordering::Relaxed);
        let pulled = pull(&runner, &*client, &mut unread).await;
        runner.is_pulling.store(false, Ordering::Relaxed);
        let pause = match pulled {
            Ok(got_a_task) => {
                (backoff, failing_since) = (Backoff::default(), None);
                if got_a_task {
                    is_in_burst = true;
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

async fn wait_until_admitted(runner: &Runner, sleeper: &mut Sleeper, is_in_burst: bool) -> Arc<dyn Platform> {
    loop {
        runner.slots.free().await;
        sleeper.ignore_earlier_wake_ups();
        readiness::refresh(runner, is_in_burst).await;
        let (client, is_paused) = {
            let state = runner.state.borrow();
            (state.client.clone().filter(|_| state.shown.online), state.paused)
        };
        let next_look = match (gate::obstacle(runner, Asker::Pull).map(|obstacle| obstacle.reason), client) {
            (None, Some(client)) => return client,
            (Some(Reason::Busy), _) => continue,
            // Only another look can find these mended.
            (Some(Reason::Reported(_) | Reason::CheckingExecutor), Some(_)) if !is_paused => {
                runner.settings().pull_idle_seconds.get()
            }
            _ => IDLE_CHECK,
        };
        tokio::select! {
            () = gate::admitted(runner, Asker::Pull) => {}
            () = sleeper.sleep(next_look) => {}
        }
    }
}

/// Returns whether a new task came. `unread` counts the replies that could not be read since a task last could.
async fn pull(runner: &Arc<Runner>, client: &dyn Platform, unread: &mut u32) -> Result<bool, CallError> {
    let pulled = client.pull().await?;
    let mut got_a_task = false;
    for task in pulled.tasks {
        got_a_task |= intake::receive(runner, task, pulled.is_pruned.then(|| text!("task_too_deep"))).await;
    }
    if let Some(problem) = pulled.problem {
        *unread += 1;
        keep_unread(runner, problem, pulled.unread_reply, *unread >= UNREAD_TO_STOP).await;
        return Ok(got_a_task);
    }
    *unread = if got_a_task { 0 } else { *unread };
    // Such a reply may have claimed a task, so an empty queue does not clear the problem.
    let is_shown = |code| runner.state.borrow().health.shows(Source::Pull, code);
    if got_a_task || !["reply_not_understood", "pull_unreadable"].into_iter().any(is_shown) {
        runner.report(Source::Pull, None);
    }
    Ok(got_a_task)
}

async fn keep_unread(runner: &Runner, mut problem: Problem, reply: Option<Vec<u8>>, stops_pulling: bool) {
    if let Some(reply) = reply {
        let dir = runner.dir.clone();
        let fate = match disk::blocking(move || kept::keep_unread_reply(&dir, &reply)).await {
            Ok(path) => text!("reply_kept", path = path),
            Err(error) => disk::unwritable(&runner.dir.unread_replies(), &error).cause,
        };
        problem.cause = followed_by(&problem.cause, &fate);
    }
    if !stops_pulling {
        return runner.report(Source::Pull, Some(problem));
    }
    problem.next = text!("unread_stops_pulling", next = problem.next);
    runner.report(Source::Pull, None);
    runner.report(Source::Unread, Some(problem.with_command("a2a-runtime resume")));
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
