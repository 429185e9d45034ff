use std::process::ExitCode;

use a2a_engine::profile::{self, Choice, Profile};
use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::token::TokenStore;
use a2a_engine::{Home, Problem, text};
use clap::Subcommand;
use serde_json::json;

use super::context::{Context, Exit, Format};
use crate::help::help;
use crate::output;

#[derive(Subcommand)]
pub enum Profiles {
    #[command(about = help!("about_profiles_list"))]
    List(Format),
    #[command(about = help!("about_profiles_use"))]
    Use {
        #[arg(help = help!("help_profile_key"))]
        key: String,
    },
    #[command(about = help!("about_profiles_rename"))]
    Rename {
        #[arg(help = help!("help_profile_key"))]
        key: String,
        #[arg(help = help!("help_new_name"))]
        name: String,
    },
    #[command(about = help!("about_profiles_remove"))]
    Remove {
        #[arg(help = help!("help_profile_key"))]
        key: String,
        #[arg(long, help = help!("help_force_remove"))]
        force: bool,
    },
    #[command(about = help!("about_profiles_add_local"))]
    AddLocal { name: String },
}

impl Profiles {
    pub async fn run(self, Context { home, .. }: &Context) -> Exit {
        match self {
            Self::List(format) => list(home, &format)?,
            Self::Use { key } => {
                let profile = find(home, &key)?;
                profile::set_active(home, &profile.key)?;
                output::say(text!("now_active", key = profile.key));
            }
            Self::Rename { key, name } => {
                let key = find(home, &key)?.key;
                profile::rename(home, &key, &name)?;
                output::say(text!("now_named", key = key, name = find(home, &key)?.name()));
            }
            Self::Remove { key, force } => {
                let profile = find(home, &key)?;
                profile::remove(home, &profile.key, force).await?.iter().for_each(output::warn);
                output::say(text!("now_removed", key = profile.key));
                if let Some(path) = a2a_engine::tasks::transcripts_of(home, &profile.agent_id) {
                    output::note(text!("transcripts_stay", path = path));
                }
            }
            Self::AddLocal { name } => {
                let added = profile::add_local(home, &name)?;
                output::say(text!("now_added", key = added.key));
                if profile::Profiles::load(home)?.active.as_ref() != Some(&added.key) {
                    output::note(text!("added_but_not_active", id = added.agent_id));
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// By its key, or by its agent's id if that leaves no doubt.
fn find(home: &Home, key: &str) -> Result<Profile, Problem> {
    let profiles = profile::Profiles { active: None, ..profile::Profiles::load(home)? };
    profiles.get(key).or_else(|_| profiles.choose(&Choice { profile: None, agent_id: Some(key.into()) })).cloned()
}

fn list(home: &Home, format: &Format) -> Result<(), Problem> {
    let profiles = profile::Profiles::load(home)?;
    profiles.unusable.iter().for_each(output::warn);
    let listed = profiles.all.iter().map(|profile| {
        let agent = AgentSnapshot::read(home, profile);
        // An agent's earlier runtimes share its lock, but are not what runs.
        let state = if agent.profile == profile.key { agent.state } else { Default::default() };
        (profile, profiles.is_active(profile), profile.mapping().ok().map(|mapping| mapping.kind), state)
    });
    if format.json {
        let as_json = listed.map(|(profile, active, executor, state)| {
            json!({
                "profile": profile.key, "active": active, "agent_id": profile.agent_id, "runtime_id": profile.runtime_id,
                "agent_name": profile.name(), "api_base": profile.platform(), "executor": executor, "state": state,
                "token_store": TokenStore::of(profile),
            })
        });
        output::json(&as_json.collect::<Vec<_>>());
    } else if profiles.all.is_empty() {
        output::note(text!("no_profiles"));
    } else {
        output::table(listed.map(|(profile, active, executor, state)| {
            let (mark, platform) = (if active { "*" } else { "" }, profile.platform().unwrap_or("-".into()));
            [
                mark.into(),
                profile.key.clone(),
                profile.name(),
                platform,
                executor.unwrap_or("-".into()),
                state.label().to_string(),
            ]
        }));
    }
    Ok(())
}
