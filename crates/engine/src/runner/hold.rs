//! A task that certainly did not start waits for its executor, and meanwhile no other is claimed.

use a2a_base::{Problem, Text, problem, text};
use tokio::time::Instant;

use super::rules::breaker::Fault;
use super::rules::health::Source;
use super::{Runner, gate};

/// Keeps a task that could not start waiting, in case the user mends the executor. After a while it gives the reason
/// for which the task fails.
pub fn hold(runner: &Runner, source: Source, obstacle: Problem, since: Instant) -> Option<Text> {
    let patience = runner.settings().executor_hold_seconds.get();
    if since.elapsed() < patience {
        runner.report(source, Some(obstacle));
        return None;
    }
    let reason = text!("task_never_started", waited = patience, cause = obstacle.cause);
    if source == Source::Unstarted {
        let stalled = problem!(Executor, "executor_stalled", cause = obstacle.cause, advice = obstacle.next);
        runner.report(source, Some(stalled.with_command("a2a-runtime resume")));
        // Whatever ends the stall, the executor is to be proved first.
        let fault = Fault { cause: obstacle, is_sure_to_recur: true, lifts_at: None };
        gate::change_breaker(runner, |breaker, policy| breaker.trip(fault, policy, runner.now()));
    }
    Some(reason)
}

/// Only a task that met the obstacle can show that it is gone.
pub fn end_hold(runner: &Runner, task_id: &str) {
    if is_held(runner, task_id) {
        runner.change_task(task_id, |task| task.is_held = false);
        runner.report(Source::Unstarted, None);
    }
}

pub fn is_held(runner: &Runner, task_id: &str) -> bool {
    runner.state.borrow().tasks.get(task_id).is_some_and(|task| task.is_held)
}
