//! Puts a runner's facts to the admission rules, and waits for their yes.

use std::sync::atomic::Ordering;
use std::time::Duration;

use a2a_base::Problem;
use tokio::time::timeout;

use super::Runner;
use super::rules::admission::{self, Asker, Facts};
use super::rules::breaker::{Breaker, Permit, Policy, Proof, Verdict};
use super::rules::obstacle::Obstacle;
use super::state::{Phase, State};
use crate::platform::Call;
use crate::store::stop_record;

/// Timers stand still while the machine sleeps, so a long wait is made of short ones.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub fn facts<'a>(runner: &Runner, state: &'a State) -> Facts<'a> {
    let (now, woke_at) = runner.process.now_and_last_wake();
    Facts {
        now,
        woke_at,
        is_stopping: state.removed || runner.stop.pulling.is_cancelled(),
        is_restarting: state.is_restarting,
        is_winding_down: runner.process.is_winding_down.load(Ordering::Relaxed),
        is_paused: state.paused,
        is_online: state.shown.online && state.client.is_some(),
        is_executor_checked: state.shown.executor.ready.is_some(),
        health: &state.health,
        mapping: state.mapping.as_ref().ok(),
        today: state.today,
        breaker: &state.breaker,
        proof: state.proof(),
        refusals: &state.refusals,
        backlog: state.deliveries.backlog(),
        has_waiting_task: state.tasks.values().any(|task| task.phase == Phase::Waiting),
        has_held_task: state.tasks.values().any(|task| task.is_held),
        pull_wait: runner.waits.left(Call::Pull),
        has_free_slot: runner.slots.has_free(),
    }
}

pub fn obstacle(runner: &Runner, asker: Asker) -> Option<Obstacle> {
    admission::decide(&facts(runner, &runner.state.borrow()), asker)
}

pub async fn admitted(runner: &Runner, asker: Asker) {
    let mut states = runner.state.subscribe();
    while obstacle(runner, asker).is_some() {
        timeout(time_to_next_change(runner, asker), states.changed()).await.ok();
    }
}

/// Until an obstacle ends by itself.
pub fn time_to_next_change(runner: &Runner, asker: Asker) -> Duration {
    let state = runner.state.borrow();
    let facts = facts(runner, &state);
    let ends = admission::obstacles(&facts, asker).into_iter().filter_map(|obstacle| obstacle.until);
    ends.map(|until| until.duration_since(facts.now.timestamp()).unsigned_abs()).fold(LONGEST_WAIT, Duration::min)
}

/// Waits until the breaker lets a task begin that has been claimed already.
pub async fn begin(runner: &Runner, task_id: &str) {
    let mut states = runner.state.subscribe();
    while !runner.state.send_if_modified(|state| take_permit(runner, state, task_id)) {
        timeout(time_to_next_change(runner, Asker::Peer), states.changed()).await.ok();
    }
}

/// Has a run that is under way already count for the breaker, unless that has stopped the executor meanwhile.
pub fn adopt(runner: &Runner, task_id: &str) {
    runner.state.send_if_modified(|state| take_permit(runner, state, task_id));
}

fn take_permit(runner: &Runner, state: &mut State, task_id: &str) -> bool {
    let proof = state.proof();
    let Some(task) = state.tasks.get_mut(task_id) else { return true };
    task.run_permit = task.run_permit.or_else(|| state.breaker.permit(proof, runner.now()));
    task.phase = if task.run_permit.is_some() { Phase::Running } else { Phase::Waiting };
    task.run_permit.is_some()
}

/// Tells the breaker how a task's run went. One that never got a permit tells it nothing.
pub fn settle_run(runner: &Runner, task_id: &str, verdict: Verdict) {
    let mut permit = None;
    runner.change_task(task_id, |task| permit = task.run_permit.take());
    if let Some(permit) = permit {
        settle(runner, permit, verdict);
    }
}

pub fn settle(runner: &Runner, permit: Permit, verdict: Verdict) {
    change_breaker(runner, |breaker, policy| breaker.settle(permit, verdict, policy, runner.now()));
}

pub fn settle_delivery(runner: &Runner, task_id: &str, verdict: Verdict) {
    let policy = policy(runner, Proof::Task);
    runner.state.send_modify(|state| {
        if let Some(permit) = state.tasks.get_mut(task_id).and_then(|task| task.delivery_permit.take()) {
            state.refusals.settle(permit, verdict, policy, runner.now());
        }
    });
}

pub fn change_breaker(runner: &Runner, change: impl FnOnce(&mut Breaker, Policy)) {
    let cause = |state: &State| -> Option<Problem> { state.breaker.stop().map(|stop| stop.cause.clone()) };
    runner.state.send_modify(|state| {
        let (before, policy) = (cause(state), policy(runner, state.proof()));
        change(&mut state.breaker, policy);
        let after = cause(state);
        if after != before
            && let Err(error) = stop_record::store(&runner.dir, after.as_ref())
        {
            tracing::debug!("cannot record the breaker's state: {error}");
        }
    });
}

fn policy(runner: &Runner, proof: Proof) -> Policy {
    Policy { proof, first_rest: runner.settings().executor_rest_seconds.get() }
}
