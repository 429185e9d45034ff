//! Running the engine in the foreground, for `start` and `serve`.

use std::ffi::OsString;
use std::process::ExitCode;

use a2a_engine::restart::{self, FrontEnd};
use a2a_engine::share::Listen;
use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::{Engine, Problem, problem, signals, text};
use futures_util::{Stream, StreamExt};
use tokio::process::Child;

/// The command that this process carries out, and that its successor is given.
pub enum Role {
    StartOne,
    StartAll,
    /// A port that was left to the system is given as the one that it chose.
    Serve(Listen),
    Service,
}

struct Foreground<'a> {
    engine: &'a Engine,
    role: Role,
}

impl FrontEnd for Foreground<'_> {
    /// Not those that were typed: since then another profile may have become the active one, or this one been paired anew.
    fn arguments(&self) -> Vec<OsString> {
        let agents = self.engine.snapshot().agents;
        let profile = agents.first().map(|agent| format!("--profile={}", agent.profile));
        let words = match &self.role {
            Role::StartOne => vec![Some("start".into()), profile],
            Role::StartAll => vec![Some("start".into()), Some("--all".into())],
            Role::Serve(Listen { host, port }) => {
                let (host, port) =
                    (host.map(|host| format!("--host={host}")), port.map(|port| format!("--port={port}")));
                vec![Some("serve".into()), profile, host, port]
            }
            Role::Service => return vec!["service".into(), "run".into(), self.engine.home().root().into()],
        };
        words.into_iter().flatten().map(Into::into).collect()
    }
}

pub async fn run_until_stopped(engine: &Engine, mut stop_requests: impl Stream + Unpin, role: Role) -> ExitCode {
    let ends_with_profile = matches!(role, Role::StartOne | Role::Serve(_));
    let foreground = Foreground { engine, role };
    let was_asked = tokio::select! {
        biased;
        _ = stop_requests.next() => true,
        () = profile_removed(engine), if ends_with_profile => false,
        successor = Box::pin(restart::until_replaced(engine, &foreground)) => return stand_in_for(successor).await,
    };
    tracing::info!("{}", if was_asked { text!("stopping") } else { text!("stopping_profile_removed") });
    tokio::select! {
        () = engine.shutdown() => ExitCode::SUCCESS,
        _ = stop_requests.next() => ExitCode::from(signals::INTERRUPTED),
    }
}

/// A terminal or Task Scheduler would take our exit for the runtime's. Ctrl-C reaches the successor through the console.
async fn stand_in_for(mut successor: Child) -> ExitCode {
    let code = successor.wait().await.ok().and_then(|status| u8::try_from(status.code()?).ok());
    code.map_or(ExitCode::FAILURE, ExitCode::from)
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
