use a2a_engine::executor::remote::{self, FanOut, RemoteAgent};
use a2a_engine::executor::{self, Mapping};
use a2a_engine::profile::Profile;
use a2a_engine::{Home, Problem, text};
use clap::{Args, ValueEnum};
use futures_util::future::join_all;

use super::limits::Limits;
use crate::help::help;
use crate::output;
use crate::secret_input::{self, StoreChoice};

#[derive(Args)]
pub struct A2a {
    #[arg(long = "url", value_name = "URL", required = true, help = help!("help_a2a_url"))]
    urls: Vec<String>,
    #[arg(long, value_name = "first|all", hide_possible_values = true, help = help!("help_a2a_mode"))]
    mode: Option<Mode>,
    #[arg(long, help = help!("help_with_token"))]
    with_token: bool,
    #[arg(long, conflicts_with = "with_token", help = help!("help_no_token"))]
    no_token: bool,
    #[command(flatten)]
    pub store: StoreChoice,
    #[arg(long, help = help!("help_a2a_allow_http"))]
    allow_http: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    First,
    All,
}

impl A2a {
    fn mapping(&self) -> Mapping {
        self.limits.add_to(Mapping {
            kind: Mapping::A2A.into(),
            agents: self.urls.iter().map(|url| RemoteAgent::at(url.trim())).collect(),
            mode: self.mode.map(|mode| match mode {
                Mode::First => FanOut::First,
                Mode::All => FanOut::All,
            }),
            allow_http: self.allow_http.then_some(true),
            ..Mapping::default()
        })
    }

    /// An agent that the profile names already keeps its token, unless it is given another.
    pub fn with_tokens(&self, home: &Home, profile: &Profile) -> Result<Mapping, Problem> {
        let mut mapping = self.mapping();
        executor::build(home, &mapping)?;
        let earlier = profile.mapping().ok().filter(|_| !self.no_token).unwrap_or_default().agents;
        for agent in &mut mapping.agents {
            let same = earlier.iter().find(|earlier| earlier.label() == agent.label());
            agent.token_ref = same.and_then(|same| same.own_token_ref().ok()?.map(String::from));
            if self.with_token {
                agent.token = secret_input::read(&text!("prompt_token", url = agent.label()))?;
            }
        }
        if self.with_token && mapping.agents.iter().all(|agent| agent.token.is_none()) {
            return Err(secret_input::none_given());
        }
        Ok(mapping)
    }
}

/// Shows each agent's card, or what keeps it from working.
pub async fn introduce(home: &Home, mapping: &Mapping) {
    let look_up = |agent| remote::look_up(home, agent, mapping.allow_http == Some(true));
    let mut all_are_ready = true;
    for (agent, card) in mapping.agents.iter().zip(join_all(mapping.agents.iter().map(look_up)).await) {
        if let Ok(card) = &card {
            output::say(text!("card_line", url = agent.label(), name = card.name, protocol = card.protocol));
        }
        if let Some(problem) = card.map_or_else(Some, |card| card.problem) {
            output::note(output::describe(&text!("saved_but_not_ready", cause = problem.cause), &problem));
            all_are_ready = false;
        }
    }
    if all_are_ready {
        output::note(text!("next_test"));
    }
}
