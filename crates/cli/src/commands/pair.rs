use std::io::{self, IsTerminal};
use std::process::ExitCode;

use a2a_engine::pairing::{self, Paired, Pasted, Request};
use a2a_engine::platform::ApiBase;
use a2a_engine::profile::ExecutorOrigin;
use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::token::TokenStore;
use a2a_engine::{Home, Problem, Text, text};
use clap::Args;

use super::context::{Context, Exit};
use crate::help::help;
use crate::output;
use crate::platform_flags::Platform;
use crate::secret_input::StoreChoice;

#[derive(Args)]
pub struct Pair {
    #[arg(value_name = "CODE", help = help!("help_code"))]
    code: Vec<String>,
    #[command(flatten)]
    platform: Platform,
    #[arg(long, help = help!("help_allow_http"))]
    allow_http: bool,
    #[arg(long, value_name = "NAME", help = help!("help_agent_name"))]
    agent_name: Option<String>,
    #[arg(long, value_name = "NAME", help = help!("help_device_name"))]
    device_name: Option<String>,
    #[command(flatten)]
    store: StoreChoice,
}

impl Pair {
    pub async fn run(self, context: &Context) -> Exit {
        let pasted = Pasted::read(&self.pasted_text());
        let code = pasted.code().or_else(|problem| ask(&text!("ask_which_code"), &pasted.codes, problem))?;
        let given = self.platform.given()?;
        let bases: Vec<ApiBase> = pasted.api_bases.iter().chain(&given).cloned().collect();
        let api_base =
            pasted.api_base(given.as_ref()).or_else(|problem| ask(&text!("ask_which_base"), &bases, problem))?;
        let request = Request {
            code,
            api_base,
            agent_name: self.agent_name,
            device_name: self.device_name,
            token_store: self.store.get(),
            allow_http: self.allow_http,
            wait_for_executor: false,
        };
        let paired = match self.store.is_given() {
            true => pairing::pair(&context.home, request).await?,
            false => pairing::pair_keeping_store(&context.home, request).await?,
        };
        report(&context.home, &paired);
        Ok(ExitCode::SUCCESS)
    }

    /// Standard input keeps the code out of the shell's history.
    fn pasted_text(&self) -> String {
        if !self.code.is_empty() && self.code != ["-"] {
            return self.code.join(" ");
        }
        if io::stdin().is_terminal() {
            output::note(text!("ask_code"));
            return read_line();
        }
        io::read_to_string(io::stdin()).unwrap_or_default()
    }
}

/// Lets a person settle what is ambiguous. A script gets the problem.
fn ask<T: Clone + std::fmt::Display>(question: &Text, choices: &[T], problem: Problem) -> Result<T, Problem> {
    if choices.len() < 2 || !io::stdin().is_terminal() {
        return Err(problem);
    }
    output::note(question);
    choices.iter().zip(1..).for_each(|(choice, number)| output::note(format!("  {number}. {choice}")));
    let number = read_line().trim().parse::<usize>().ok();
    number.and_then(|number| choices.get(number.checked_sub(1)?)).cloned().ok_or(problem)
}

fn read_line() -> String {
    io::stdin().lines().next().and_then(Result::ok).unwrap_or_default()
}

fn report(home: &Home, Paired { profile, replaced, warnings }: &Paired) {
    let store = TokenStore::of(profile).unwrap_or_default().label();
    output::say(text!("paired", agent = profile.name(), store = store));
    output::table([
        ["agent_id".into(), profile.agent_id.clone()],
        ["runtime_id".into(), profile.runtime_id.clone()],
        ["api_base".into(), profile.platform().unwrap_or_default()],
    ]);
    warnings.iter().for_each(output::warn);
    if *replaced {
        output::note(text!("paired_again"));
    }
    if profile.executor_origin() != ExecutorOrigin::Chosen {
        output::note(text!("next_choose_executor"));
    } else if !AgentSnapshot::read(home, profile).is_running() {
        output::note(text!("next_start"));
    }
}
