use std::process::ExitCode;

use a2a_engine::profile::{self, Profile, Profiles};
use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::{Engine, Problem, Scope, Settings, problem, share, signals, text};
use clap::Args;
use futures_util::{Stream, StreamExt};

use super::pair::Platform;
use super::{Context, Exit};
use crate::parse::help;

pub const PROGRAM: &str = "a2a-runtime";

#[derive(Args, Default)]
pub struct Start {
    #[command(flatten)]
    platform: Platform,
    #[arg(long, conflicts_with_all = ["profile", "agent_id"], help = help!("help_all"))]
    all: bool,
}

impl Start {
    pub fn all() -> Self {
        Self { all: true, ..Self::default() }
    }

    pub async fn run(self, context: &Context) -> Exit {
        self.run_until(context, signals::stop_requests()).await
    }

    pub async fn run_until(self, context: &Context, stop_requests: impl Stream<Item = ()> + Unpin) -> Exit {
        Settings::load(&context.home)?;
        let engine = Engine::start(context.home.clone(), self.scope(context)?, PROGRAM);
        announce(&engine.snapshot().agents)?;
        Ok(run_until_stopped(&engine, stop_requests, !self.all).await)
    }

    fn scope(&self, context: &Context) -> Result<Scope, Problem> {
        let profiles = Profiles::load(&context.home)?;
        let chosen: Vec<&Profile> = match self.all && !profiles.all.is_empty() {
            true => profiles.one_per_agent(),
            false => vec![profiles.choose(&context.choice)?],
        };
        if let Some(given) = self.platform.given()? {
            chosen.iter().try_for_each(|profile| profile.check_origin(&given))?;
        }
        for profile in &chosen {
            match profile.api_base() {
                _ if profile.is_local() && share::is_chosen(&Settings::load(&context.home)?, profile) => {}
                _ if profile.is_local() && !self.all => return Err(share::nothing_to_do(profile)),
                Err(problem) if problem.is("plain_http") && self.platform.allow_http => {
                    profile::allow_http(&context.home, &profile.key)?;
                }
                // Among many, one agent's problem must not keep the others offline.
                Err(problem) if !self.all => return Err(problem),
                _ => {}
            }
        }
        Ok(if self.all { Scope::All } else { Scope::One(Box::new(chosen[0].clone())) })
    }
}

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
