//! Any agent that speaks the Agent Client Protocol. What differs from one to the next is a row in `known/`.

mod exchange;
mod handshake;
mod known;
mod opening;
mod permission;
mod row;
mod sandbox;
mod settings;
mod speech;
mod spending;
mod step;
mod steps;
mod taught;
mod wire;

use std::path::{Path, PathBuf};

use a2a_base::{Problem, problem};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::process::Command;

use self::exchange::Exchange;
use self::known::{ROWS, cursor, gemini, kimi, opencode, qwen};
use self::row::Row;
use self::spending::Counting;
use self::wire::Connection;
use crate::contract::{Access, Mapping};
use crate::discovery::{Login, Part, Program, require_version, version_in};
use crate::driver::{AgentCli, BuiltIn, Launch, Probe, Setup, Turn, unpack};
use crate::isolation::sandbox::{AgentHome, Sandbox, SignIn};

macro_rules! built_in {
    ($row:path) => {
        BuiltIn { kind: &$row.kind, probe: |program| Box::pin(probe(&$row, program)), unpack: unpack::<Acp> }
    };
}

pub static AGENTS: [BuiltIn; 6] = [
    built_in!(qwen::ROW),
    built_in!(opencode::ROW),
    built_in!(gemini::ROW),
    built_in!(kimi::ROW),
    built_in!(cursor::ROW),
    built_in!(known::OTHER),
];

const LONGEST_PROMPT: usize = 1 << 20;
/// Stands in a list of MCP servers that must not be empty.
const NO_SERVER: &str = "a2a-none";

#[derive(Serialize, Deserialize)]
struct Acp {
    version: Option<String>,
    is_logged_in: bool,
    /// What the row's survey has found.
    survey: Value,
}

/// A program of the owner's choice is not run here: only its mapping has its arguments.
async fn probe(row: &'static Row, program: &Program) -> Result<Probe, Problem> {
    let (mut version, mut login) = (None, Login::Unknown);
    if !row.kind.program.is_empty() {
        version = version_in(&program.greet(&row.kind).await?);
        if row.tells_login {
            let command = speaking(row, program.command(), &Mapping::default());
            login = handshake::login(program, command, &program.environment.home(), None).await.unwrap_or_default();
        }
    }
    let agent = Acp { version: version.clone(), is_logged_in: login == Login::LoggedIn, survey: Value::Null };
    Ok(Probe { version, login, refs: Vec::new(), agent: Box::new(agent) })
}

#[async_trait]
impl AgentCli for Acp {
    async fn admit(&mut self, program: &Program, setup: &Setup) -> Result<Option<PathBuf>, Problem> {
        let row = row_of(setup);
        let (kind, is_confined) = (&row.kind, setup.access != Access::Full && !setup.is_sandboxed());
        match &row.asking {
            Some(asking) if is_confined => require_version(kind, program, self.version.as_deref(), asking.since)?,
            None if is_confined => return Err(problem!(Executor, "acp_cannot_ask", agent = kind.name)),
            _ => {}
        }
        // The mapping's arguments and its folder's settings can bring a login, or break the start.
        if row.tells_login && !setup.is_sandboxed() && (!self.is_logged_in || !setup.mapping.args.is_empty()) {
            let folder = setup.folder()?.unwrap_or_else(|| program.environment.home());
            let command = speaking(row, program.command(), &setup.mapping);
            if handshake::login(program, command, &folder, None).await? == Login::LoggedOut {
                return Err(problem!(Executor, "agent_logged_out", agent = kind.name).with_command(kind.login_command));
            }
        }
        if let Some(survey) = row.asking.as_ref().and_then(|asking| asking.survey) {
            self.survey = survey(program, setup).await?;
        }
        Ok(None)
    }

    async fn advice(&self, _program: &Program, _setup: &Setup) -> Vec<Problem> {
        Vec::new()
    }

    async fn furnish(&self, program: &Program, setup: &Setup, home: &mut AgentHome) -> Result<(), Problem> {
        let row = row_of(setup);
        let own = (row.own_folders)(&program.environment);
        (row.furnish)(setup, &own, home)?;
        home.lend(&home.owner.home().join(".agents"), ".agents", &[(Part::Skills, "skills")]);
        own.into_iter().for_each(|folder| home.hide(folder));
        Ok(())
    }

    /// The owner's login says nothing of the one inside.
    async fn try_inside(&self, sandbox: &Sandbox, setup: &Setup, folder: &Path) -> Option<Result<(), Problem>> {
        let (row, program) = (row_of(setup), &sandbox.program);
        let command = speaking(row, program.command(), &setup.mapping);
        Some(match handshake::login(program, command, folder, Some(sandbox)).await {
            Ok(Login::LoggedOut) => Err(problem!(Executor, "acp_logged_out_inside", agent = row.kind.name)),
            opened => opened.map(drop),
        })
    }

    async fn sign_in(&self, program: &Program, setup: &Setup, folder: &Path) -> Result<SignIn, Problem> {
        let sign_in = row_of(setup).sign_in.map(|sign_in| sign_in(program, folder));
        sign_in.ok_or_else(|| problem!(Executor, "sign_in_unsupported", agent = setup.kind.name))
    }

    async fn launch(&self, turn: &Turn<'_>) -> Result<Launch, Problem> {
        let row = row_of(turn.setup);
        let mut command = speaking(row, turn.command(), &turn.setup.mapping);
        if let Some(asking) = &row.asking {
            (asking.prepare)(turn, &self.survey, &mut command)?;
        }
        let (connection, feed) = Connection::open();
        let is_in_a_repository = || turn.workspace.ancestors().any(|folder| folder.join(".git").exists());
        let prompt = match row.obeys_gitignore && turn.sandbox.is_none() && is_in_a_repository() {
            true => turn.prompt_with_all_text(LONGEST_PROMPT, turn.instructions)?,
            false => turn.prompt(LONGEST_PROMPT, turn.instructions)?,
        };
        Ok(Launch::new(command, feed, Exchange::new(row, turn, connection, prompt)))
    }
}

pub fn speaks_it(kind: &str) -> bool {
    row_named(kind).is_some()
}

pub fn may_act_unasked(kind: &str) -> bool {
    row_named(kind).is_some_and(|row| row.asking.is_none())
}

/// A warning for each cap that is set and that the agent tells too little for. `None` for any other kind.
pub fn unenforced_caps(mapping: &Mapping) -> Option<Vec<Problem>> {
    let Row { kind, counting, .. } = row_named(&mapping.kind)?;
    let caps = [
        ("task_cost_cap", mapping.task_cost_cap.is_some()),
        ("daily_cost_cap", mapping.daily_cost_cap.is_some()),
        ("task_token_cap", mapping.task_token_cap.is_some()),
        ("daily_token_cap", mapping.daily_token_cap.is_some()),
    ];
    let warning = |(cap, is_set): (&str, bool)| match counting {
        _ if !is_set => None,
        Counting::EachCall | Counting::EachCallsSum if cap.contains("token") => None,
        Counting::EachCall | Counting::EachCallsSum => {
            Some(problem!(Executor, "cap_needs_cost", cap = cap, kind = kind.name))
        }
        Counting::CostAtEnd if cap == "daily_cost_cap" => None,
        Counting::CostAtEnd => Some(problem!(Executor, "acp_cap_told_late", cap = cap, agent = kind.name)),
        Counting::Nothing => Some(problem!(Executor, "acp_cap_not_told", cap = cap, agent = kind.name)),
        Counting::Unknown => Some(problem!(Executor, "acp_cap_maybe_told", cap = cap)),
    };
    Some(caps.into_iter().filter_map(warning).collect())
}

fn row_named(kind: &str) -> Option<&'static Row> {
    ROWS.into_iter().find(|row| row.kind.id == kind)
}

fn row_of(setup: &Setup) -> &'static Row {
    row_named(setup.kind.id).unwrap_or(&known::OTHER)
}

/// The command that makes the program speak the protocol.
fn speaking(row: &Row, mut command: Command, mapping: &Mapping) -> Command {
    command.args(row.arguments).envs(row.variables.iter().copied());
    if let Some((flag, model)) = row.model_flag.zip(mapping.model.as_deref()) {
        command.args([flag, model]);
    }
    if let Some(flag) = row.mcp_flag.filter(|_| mapping.access != Some(Access::Full) || !mapping.mcp.is_empty()) {
        let servers = mapping.mcp.iter().map(String::as_str).chain([NO_SERVER]);
        command.args(servers.map(|server| format!("{flag}={server}")));
    }
    command.args(&mapping.args);
    command
}
