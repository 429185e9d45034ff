//! What a restart must wait for.

use std::sync::atomic::Ordering;

use super::Runner;
use super::peer_link::PeerLink;
use super::rules::health::Source;
use super::state::{InFlight, Phase};

/// Tasks that have been taken go on, and still start.
pub fn close_for_restart(runner: &Runner, is_closed: bool) {
    if runner.state.send_if_modified(|state| std::mem::replace(&mut state.is_restarting, is_closed) != is_closed) {
        runner.wake();
    }
}

/// Its reply may carry a task that nobody else would ever hear of.
pub fn is_pulling(runner: &Runner) -> bool {
    runner.is_pulling.load(Ordering::Relaxed)
}

/// Those that would notice a hand-over.
pub fn tasks_to_await(runner: &Runner) -> Vec<String> {
    let state = runner.state.borrow();
    let would_notice = |task: &InFlight| match task.phase {
        // Memory alone may hold its result.
        Phase::Delivering => state.health.has(Source::Disk),
        // Its caller may know no other way to the answer.
        _ if task.peer_link.as_ref().is_some_and(PeerLink::is_awaited) => true,
        _ if task.is_from_peer && !state.runs_a_program() => true,
        Phase::Running => !task.can_be_left,
        Phase::Waiting | Phase::Delayed => false,
    };
    state.tasks.iter().filter(|(_, task)| would_notice(task)).map(|(id, _)| id.clone()).collect()
}

/// Those, and all that run.
pub fn tasks_at_work(runner: &Runner) -> Vec<String> {
    let mut tasks = tasks_to_await(runner);
    let state = runner.state.borrow();
    tasks.extend(state.tasks.iter().filter(|(_, task)| matches!(task.phase, Phase::Running)).map(|(id, _)| id.clone()));
    tasks
}
