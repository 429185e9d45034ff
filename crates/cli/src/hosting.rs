//! Running the engine in the foreground, for `start` and `serve`.

use std::process::ExitCode;

use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::{Engine, Problem, problem, signals, text};
use futures_util::{Stream, StreamExt};

pub async fn run_until_stopped(
    engine: &Engine,
    mut stop_requests: impl Stream + Unpin,
    ends_with_profile: bool,
) -> ExitCode {
    let was_asked = tokio::select! {
        _ = stop_requests.next() => true,
        () = profile_removed(engine), if ends_with_profile => false,
    };
    tracing::info!("{}", if was_asked { text!("stopping") } else { text!("stopping_profile_removed") });
    tokio::select! {
        () = engine.shutdown() => ExitCode::SUCCESS,
        _ = stop_requests.next() => ExitCode::from(signals::INTERRUPTED),
    }
}

/// An error means that this process would have nothing to run.
pub fn announce(agents: &[AgentSnapshot]) -> Result<(), Problem> {
    let (here, elsewhere): (Vec<_>, Vec<_>) =
        agents.iter().partition(|agent| agent.holder.is_some() && !agent.is_held_elsewhere());
    let mut obstacles = elsewhere.into_iter().map(|agent| match (&agent.holder, agent.problems.first()) {
        (None, Some(problem)) => problem.clone(),
        (holder, _) => {
            let holder = holder.as_ref().map_or_else(
                || text!("holder_unknown"),
                |holder| text!("holder", program = holder.program, pid = holder.pid),
            );
            problem!(Process, "already_running", agent = agent.agent_name, holder = holder)
                .with_command("a2a-runtime status")
        }
    });
    if here.is_empty()
        && let Some(obstacle) = obstacles.next()
    {
        return Err(obstacle);
    }
    obstacles.for_each(|obstacle| tracing::warn!("{}", obstacle.cause));
    here.iter()
        .for_each(|agent| tracing::info!("{}", text!("starting", agent = agent.agent_name, profile = agent.profile)));
    Ok(())
}

/// An editor's save can make the profile vanish for a moment, so it must stay away for a while.
async fn profile_removed(engine: &Engine) {
    let mut changes = engine.changes();
    while changes.changed().await.is_ok() {
        if engine.is_empty() {
            tokio::time::sleep(std::time::Duration::from_secs(3)).await;
            if engine.is_empty() {
                return;
            }
        }
    }
}
