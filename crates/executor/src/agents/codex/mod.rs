//! OpenAI's Codex, through `codex exec` or, where it is to ask, `codex app-server`.

mod asking;
mod events;
mod requests;
mod rollout;
mod sandbox;
mod server;
mod settings;
mod steps;
mod taught;
mod windows;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use a2a_base::{Problem, problem, text};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use self::events::Events;
use self::requests::Requests;
use self::rollout::Rollout;
use self::taught::{TAUGHT, data_folder};
use crate::contract::Access;
use crate::discovery::{Kind, Login, Need, Program, require_version, version_in};
use crate::driver::{AgentCli, BuiltIn, Launch, Probe, Setup, Turn, unpack};
use crate::isolation::sandbox::{AgentHome, SignIn};

pub use asking::check_arguments;

pub static AGENT: BuiltIn = BuiltIn { kind: &KIND, probe: |program| Box::pin(probe(program)), unpack: unpack::<Codex> };

static KIND: Kind = Kind {
    id: "codex",
    name: "Codex",
    program: "codex",
    install_command: "npm install -g @openai/codex",
    update_command: "npm install -g @openai/codex@latest",
    login_command: "codex login",
    greeting: (&["--version"], |reply| reply.contains(NAME_IN_VERSION)),
    reports_cost: false,
    reference: Need::Label,
    folder: Need::Required,
    folder_field: "cwd",
    enforcement: |access| match access {
        Access::Workspace => text!("codex_enforces_workspace"),
        Access::Shell => text!("codex_enforces_shell"),
        Access::Full => text!("codex_enforces_full"),
    },
    taught: TAUGHT,
    config_files: |_| Vec::new(),
    login_files: |environment| ["auth.json", "config.toml"].map(|file| data_folder(environment).join(file)).into(),
};

const NAME_IN_VERSION: &str = "codex-cli";
/// Before it, Codex does not understand the permissions that keep a task out of our folder.
const OLDEST_CONFINED: &str = "0.133.0";
const LONGEST_PROMPT: usize = 1 << 20;
/// Each feature, and the highest level at which it is turned off.
const FEATURES_OFF: &[(&str, Access)] = &[
    ("shell_tool", Access::Workspace),
    ("apps", Access::Shell),
    ("browser_use", Access::Shell),
    ("computer_use", Access::Shell),
    ("memories", Access::Full),
    // Nobody is there to name the skill that a task needs.
    ("omit_skill_descriptions", Access::Full),
    ("skill_mcp_dependency_install", Access::Full),
    ("unbounded_connection_retries", Access::Full),
];

#[derive(Serialize, Deserialize)]
struct Codex {
    version: Option<String>,
    /// Naming a feature that this version lacks is an error.
    features: HashSet<String>,
    login: Login,
}

async fn probe(program: &Program) -> Result<Probe, Problem> {
    let greeting = program.greet(&KIND).await?;
    let version = version_in(&greeting);
    let listing = program.read(&["features", "list"]).await?;
    let features = listing.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect();
    // It says "Not logged in" even when a key or a custom provider works.
    let config = std::fs::read_to_string(data_folder(&program.environment).join("config.toml")).unwrap_or_default();
    let has_key = ["CODEX_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"]
        .iter()
        .any(|name| program.environment.get(name).is_some());
    let status = program.ask(&["login", "status"]).await?.exit;
    let login = match status.succeeded() {
        true => Login::LoggedIn,
        false if has_key || config.contains("provider") || config.contains("base_url") => Login::Unknown,
        false if status.stderr.contains("Not logged in") => Login::LoggedOut,
        false => Login::Unknown,
    };
    let agent = Codex { version: version.clone().filter(|_| greeting.contains(NAME_IN_VERSION)), features, login };
    Ok(Probe { version, login, refs: Vec::new(), agent: Box::new(agent) })
}

#[async_trait]
impl AgentCli for Codex {
    async fn admit(&mut self, program: &Program, setup: &Setup) -> Result<Option<PathBuf>, Problem> {
        if setup.access != Access::Full && !setup.is_sandboxed() {
            require_version(&KIND, program, self.version.as_deref(), OLDEST_CONFINED)?;
            if cfg!(windows) {
                windows::require_sandbox(&data_folder(&program.environment))?;
            }
        }
        if setup.mapping.asks() {
            require_version(&KIND, program, self.version.as_deref(), asking::OLDEST_VERSION)?;
        }
        if self.login == Login::LoggedOut && setup.mapping.args.is_empty() && !setup.is_sandboxed() {
            return Err(problem!(Executor, "agent_logged_out", agent = KIND.name).with_command(KIND.login_command));
        }
        if setup.access == Access::Workspace && !self.features.contains("shell_tool") {
            return Err(problem!(Executor, "codex_too_old").with_command(KIND.install_command));
        }
        Ok(None)
    }

    async fn advice(&self, program: &Program, setup: &Setup) -> Vec<Problem> {
        let overrides = self.login == Login::LoggedIn && program.environment.get("CODEX_API_KEY").is_some();
        let key = || problem!(Executor, "key_overrides_subscription", agent = KIND.name, variable = "CODEX_API_KEY");
        let cannot_read =
            (setup.mapping.reach() == Access::Workspace).then(|| problem!(Executor, "codex_cannot_read_files"));
        let unasked = asking::advice(&setup.mapping, &data_folder(&program.environment));
        overrides.then(key).into_iter().chain(cannot_read).chain(unasked).collect()
    }

    async fn furnish(&self, program: &Program, setup: &Setup, home: &mut AgentHome) -> Result<(), Problem> {
        sandbox::furnish(setup, &data_folder(&program.environment), home)
    }

    async fn sign_in(&self, program: &Program, _setup: &Setup, folder: &Path) -> Result<SignIn, Problem> {
        Ok(sandbox::sign_in(program, folder))
    }

    async fn launch(&self, turn: &Turn<'_>) -> Result<Launch, Problem> {
        let (mut command, access) = (turn.command(), turn.setup.access);
        let mapping = &turn.setup.mapping;
        if mapping.asks() {
            // In a terminal, an allowed shell would take further commands unasked.
            command.args(["app-server", "-c", "features.unified_exec_tty=false"]);
        } else {
            command.args(["exec", "--json", "--skip-git-repo-check", "-C"]).arg(turn.workspace);
        }
        let features =
            FEATURES_OFF.iter().filter(|(name, up_to)| mapping.reach() <= *up_to && self.features.contains(*name));
        command.args(features.flat_map(|(name, _)| ["--disable", name]));
        for setting in settings::overrides(&mut command, turn) {
            command.args(["-c", &setting]);
        }
        if mapping.asks() {
            command.args(asking::mapped_arguments(mapping));
        } else {
            command.args(turn.mapped_arguments());
        }
        command.args(turn.sandbox.iter().flat_map(|_| ["-c", sandbox::CHOOSE_PROVIDER]));
        let resume = turn.history.resume.as_ref();
        let prompt = match access {
            Access::Workspace => {
                let instructions = turn.instructions_with(settings::skills_in_full(turn));
                turn.prompt_with_all_text(LONGEST_PROMPT, instructions.as_deref())?
            }
            Access::Shell | Access::Full => turn.prompt(LONGEST_PROMPT, turn.instructions)?,
        };
        let before = resume.and_then(|session| session.usage_so_far).unwrap_or_default();
        let sessions = data_folder(&turn.program.environment).join("sessions");
        let rollout = Rollout::new(sessions, resume.map(|session| session.id.as_str()), turn.opener());
        let events = Events::new(before, rollout);
        if mapping.asks() {
            let requests = Requests::new(turn, data_folder(&turn.program.environment));
            return Ok(server::launch(command, prompt, events, requests, turn));
        }
        command.args(resume.iter().flat_map(|session| ["resume", &session.id])).arg("-");
        Ok(Launch::new(command, prompt, events))
    }
}
