//! The snapshot that follows from a runner's facts.

use a2a_base::{Problem, text};
use jiff::Timestamp;

use super::rules::admission::{self, Asker, Facts};
use super::rules::breaker::Proof;
use super::rules::health::{Health, Source};
use super::rules::obstacle::Obstacle;
use super::state::{Phase, State};
use super::{Runner, gate};
use crate::control::snapshot::{Admission, AgentSnapshot, PullState, RunningTask, WaitingResult};
use crate::control::successor;

pub fn snapshot(runner: &Runner) -> AgentSnapshot {
    let state = runner.state.borrow();
    let (facts, asker) = (gate::facts(runner, &state), asker(&state));
    let (obstacle, health) = (admission::decide(&facts, asker), health_with_obstacles(&facts, asker));
    let running_tasks = running_tasks(&state);
    let waiting_results = state.deliveries.all().iter().map(|result| WaitingResult {
        task_run_id: result.task_id.clone(),
        is_failure: result.is_failure,
        error: result.error.clone(),
    });
    let mut snapshot = AgentSnapshot {
        paused: state.paused,
        pull: pull_state(obstacle.as_ref(), asker, &health),
        admission: Some(obstacle.map_or_else(Admission::open, |obstacle| obstacle.to_admission(&facts.now))),
        today: state.today.shown(facts.now.date()),
        awaiting_delivery: (state.tasks.len() - running_tasks.len()) as u32,
        waiting_results: waiting_results.collect(),
        running_tasks,
        approvals: state.tasks.values().flat_map(|task| task.approvals.clone()).collect(),
        sharing: state.sharing.clone(),
        problems: health.problems(),
        warnings: health.warnings(),
        holder: Some(runner.holder.clone()),
        can_restart: successor::is_offered(),
        ..state.shown.clone()
    };
    snapshot.state = snapshot.derive_state();
    snapshot
}

/// A local profile pulls nothing.
pub fn asker(state: &State) -> Asker {
    if state.shown.api_base.is_some() { Asker::Pull } else { Asker::Peer }
}

fn health_with_obstacles(facts: &Facts, asker: Asker) -> Health {
    let mut health = facts.health.clone();
    for (source, problem) in admission::obstacles(facts, asker).iter().filter_map(|one| one.own_problem(&facts.now)) {
        health.set(source, Some(problem));
    }
    let of_executor = facts.breaker.stop().filter(|_| facts.proof == Proof::Task && !health.has(Source::Breaker));
    if let Some(stop) = of_executor.or(facts.refusals.stop().filter(|_| !health.has(Source::Refusals))) {
        health
            .set(Source::Unproved, Some(Problem { next: text!("unproved_next"), command: None, ..stop.cause.clone() }));
    }
    health
}

fn running_tasks(state: &State) -> Vec<RunningTask> {
    let running = state.tasks.iter().filter(|(_, task)| task.phase != Phase::Delivering).map(|(id, task)| {
        RunningTask { task_run_id: id.clone(), started_at: task.started_at, progress: task.progress.clone() }
    });
    let mut running: Vec<RunningTask> = running.collect();
    running.sort_by_key(|task| task.started_at.unwrap_or(Timestamp::MAX));
    running
}

fn pull_state(obstacle: Option<&Obstacle>, asker: Asker, health: &Health) -> PullState {
    match obstacle.map_or(PullState::Ok, Obstacle::pull_state) {
        PullState::Ok | PullState::Busy if asker != Asker::Pull => PullState::Inactive,
        PullState::Ok | PullState::Busy if health.has(Source::Pull) => PullState::Failing,
        state => state,
    }
}
