use std::process::ExitCode;

use a2a_engine::profile::{self, Profile, Profiles};
use a2a_engine::settings::StoredSettings;
use a2a_engine::{Engine, Problem, Scope, Settings, restart, service, share, signals};
use clap::Args;
use futures_util::Stream;

use super::context::{Context, Exit, PROGRAM};
use crate::help::help;
use crate::hosting::{Role, announce, run_until_stopped};
use crate::platform_flags::Platform;

#[derive(Args, Default)]
pub struct Start {
    #[command(flatten)]
    platform: Platform,
    #[arg(long, help = help!("help_allow_http"))]
    allow_http: bool,
    #[arg(long, conflicts_with_all = ["profile", "agent_id"], help = help!("help_all"))]
    all: bool,
}

impl Start {
    pub fn all() -> Self {
        Self { all: true, ..Self::default() }
    }

    pub async fn run(self, context: &Context) -> Exit {
        let role = if self.all { Role::StartAll } else { Role::StartOne };
        self.run_until(context, signals::stop_requests(), role).await
    }

    pub async fn run_until(self, context: &Context, stop_requests: impl Stream<Item = ()> + Unpin, role: Role) -> Exit {
        // The engine names each bad value, and goes on without it.
        StoredSettings::read(&context.home)?;
        let scope = self.scope(context)?;
        if restart::passes_rehearsal() {
            return Ok(ExitCode::SUCCESS);
        }
        if self.all {
            service::bring_up_to_date(&context.home);
        }
        let engine = Engine::start(context.home.clone(), scope, PROGRAM);
        announce(&engine.snapshot().agents)?;
        Ok(run_until_stopped(&engine, stop_requests, role).await)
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
                _ if profile.is_local() && share::is_chosen(&Settings::in_force(&context.home), profile) => {}
                _ if profile.is_local() && !self.all => return Err(share::nothing_to_do(profile)),
                Err(problem) if problem.is("plain_http") && self.allow_http => {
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
