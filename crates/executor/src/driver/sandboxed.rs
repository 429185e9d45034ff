//! Puts an agent into its sandbox: for a run, and for the check before tasks are taken.

use std::path::Path;
use std::time::Duration;

use a2a_base::{Problem, problem};
use tokio::time::timeout;

use super::{AgentCli, Setup};
use crate::contract::Mapping;
use crate::discovery::{Program, holds_a_secret};
use crate::isolation::Place;
use crate::isolation::sandbox::{Draft, Sandbox, Scratch, Site};
use crate::process::{ProcessTree, last_words};

const GREETING_PATIENCE: Duration = Duration::from_secs(120);

/// The agent as it is inside.
pub(super) struct Inside {
    pub sandbox: Sandbox,
    pub setup: Setup,
}

async fn open(agent: &dyn AgentCli, program: &Program, setup: &Setup, site: Site<'_>) -> Result<Inside, Problem> {
    let mut draft = Draft::new(&setup.home, setup.kind, program, site).await?;
    agent.furnish(program, setup, &mut draft.home).await?;
    let sandbox = draft.open(program, &setup.mapping, &setup.private_folders())?;
    Ok(Inside { setup: Setup { mapping: sandbox.mapping.clone(), ..setup.clone() }, sandbox })
}

/// `None` unless the mapping asks for a sandbox.
pub(super) async fn open_in(
    place: &Place,
    agent: &dyn AgentCli,
    program: &Program,
    setup: &Setup,
    template: &Path,
) -> Result<Option<Inside>, Problem> {
    let Some(room) = place.room().filter(|_| setup.is_sandboxed()) else { return Ok(None) };
    open(agent, program, setup, Site { root: &room.root, files: &room.files, home: &room.home, template })
        .await
        .map(Some)
}

/// Starts the agent in an empty room, as a task would. Gives what the owner should know of what a task can read.
pub(super) async fn rehearse(
    agent: &dyn AgentCli,
    program: &Program,
    setup: &Setup,
    template: &Path,
) -> Result<Vec<Problem>, Problem> {
    let room = Scratch::new(&setup.home)?;
    let site = Site { root: &room.root, files: &room.files, home: &room.home, template };
    let Inside { sandbox, setup: inside } = open(agent, program, setup, site).await?;
    match agent.try_inside(&sandbox, &inside, &room.files).await {
        Some(tried) => tried?,
        None => greet(&sandbox, setup, &room.files).await?,
    }
    Ok(readable(setup, &sandbox.mapping, sandbox.is_signed_in))
}

async fn greet(sandbox: &Sandbox, setup: &Setup, folder: &Path) -> Result<(), Problem> {
    let mut greeting = sandbox.program.command();
    greeting.args(setup.kind.greeting.0).current_dir(folder);
    let (mut process, _ports) = sandbox.spawn(&greeting, String::new(), ProcessTree::new(), &[]).await?;
    let until_exit = async {
        while process.stdout.recv().await.is_some() {}
        process.child.wait().await.ok();
    };
    timeout(GREETING_PATIENCE, until_exit).await.ok();
    let exit = process.end(drop).await;
    if !exit.succeeded() {
        let words = last_words(&exit.stderr);
        return Err(problem!(Executor, "sandbox_agent_fails", agent = setup.kind.name, words = words));
    }
    Ok(())
}

fn readable(setup: &Setup, inside: &Mapping, is_signed_in: bool) -> Vec<Problem> {
    let is_given = |(name, value): &(&String, &String)| inside.env.get(*name) == Some(value) && !value.is_empty();
    let secrets = setup.mapping.env.iter().filter(is_given).filter(|(name, value)| holds_a_secret(name, value));
    let names = Vec::from_iter(secrets.map(|(name, _)| name.as_str())).join(", ");
    let variables = (!names.is_empty()).then(|| problem!(Executor, "sandbox_variables_readable", names = names));
    let sign_in = is_signed_in.then(|| problem!(Executor, "sandbox_sign_in_readable", agent = setup.kind.name));
    variables.into_iter().chain(sign_in).collect()
}
