//! Claude Code, in print mode with JSON lines both ways.

mod asking;
mod rules;
mod sandbox;
mod settings;
mod speech;
mod spending;
mod stream;
mod taught;

use std::path::{Path, PathBuf};

use a2a_base::{Problem, disk, problem, text};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::process::Command;

use self::stream::Stream;
use self::taught::{TAUGHT, config_folder};
use crate::contract::Access;
use crate::discovery::{Kind, Login, Need, Program, is_at_least, require_version, version_in};
use crate::driver::{AgentCli, BuiltIn, Launch, Probe, Setup, Turn, unpack};
use crate::isolation::sandbox::{AgentHome, SignIn};

pub static AGENT: BuiltIn =
    BuiltIn { kind: &KIND, probe: |program| Box::pin(probe(program)), unpack: unpack::<ClaudeCode> };

static KIND: Kind = Kind {
    id: "claude_cli",
    name: "Claude Code",
    program: "claude",
    install_command: match cfg!(windows) {
        true => "irm https://claude.ai/install.ps1 | iex",
        false => "curl -fsSL https://claude.ai/install.sh | bash",
    },
    update_command: "claude update",
    login_command: "claude auth login",
    greeting: (&["--version"], |reply| reply.contains(NAME_IN_VERSION)),
    reports_cost: true,
    reference: Need::Label,
    folder: Need::Required,
    folder_field: "cwd",
    enforcement: |access| match access {
        Access::Workspace => text!("claude_enforces_workspace"),
        Access::Shell if cfg!(windows) => text!("claude_enforces_shell_on_windows"),
        Access::Shell => text!("claude_enforces_shell"),
        Access::Full => text!("claude_enforces_full"),
    },
    taught: TAUGHT,
    config_files: |environment| vec![config_folder(environment).join("settings.json")],
    login_files: |environment| {
        vec![config_folder(environment).join(".credentials.json"), environment.home().join(".claude.json")]
    },
};

const NAME_IN_VERSION: &str = "Claude Code";
/// More than this fits no model's context, but the agent can still search a file.
const LONGEST_PROMPT: usize = 2 << 20;
/// The oldest that is known to do all that `settings` asks of a recent version.
const RECENT: &str = "2.1.358";
const KEY_VARIABLES: [&str; 2] = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"];

#[derive(Serialize, Deserialize)]
struct ClaudeCode {
    version: Option<String>,
    help: String,
    login: Login,
}

async fn probe(program: &Program) -> Result<Probe, Problem> {
    let (greeting, help) = tokio::try_join!(program.greet(&KIND), program.read(&["--help"]))?;
    // A version without this command would take it for a prompt.
    let knows_auth = help.lines().any(|line| line.trim_start().starts_with("auth "));
    let status = if knows_auth { program.ask(&["auth", "status"]).await?.json() } else { None };
    let has_own_provider = program.environment.get("ANTHROPIC_BASE_URL").is_some();
    let login = match status {
        Some(status) if status["loggedIn"] == true => Login::LoggedIn,
        Some(status) if status["loggedIn"] == false && !has_own_provider && status["apiProvider"] == "firstParty" => {
            Login::LoggedOut
        }
        _ => Login::Unknown,
    };
    let version = version_in(&greeting);
    let agent = ClaudeCode { version: version.clone().filter(|_| greeting.contains(NAME_IN_VERSION)), help, login };
    Ok(Probe { version, login, refs: Vec::new(), agent: Box::new(agent) })
}

fn oldest_version(program: &Program, access: Access) -> &'static str {
    match access {
        Access::Shell if cfg!(target_os = "linux") && cannot_start_its_sandbox(program) => "2.1.113",
        // Before it, a command in the sandbox can read what the rules deny.
        Access::Shell if !cfg!(windows) => "2.1.40",
        // The first that has both `--tools` and `--append-system-prompt-file`.
        _ => "2.0.33",
    }
}

/// Some npm packages brought the sandbox's helper without the right to run it, so that every command fails.
fn cannot_start_its_sandbox(program: &Program) -> bool {
    let helpers = dunce::canonicalize(&program.path).unwrap_or_default().with_file_name("vendor").join("seccomp");
    let mut helpers = disk::entries(&helpers).map(|machine| machine.path().join("apply-seccomp"));
    helpers.any(|helper| helper.exists() && which::which(helper).is_err())
}

#[async_trait]
impl AgentCli for ClaudeCode {
    async fn admit(&mut self, program: &Program, setup: &Setup) -> Result<Option<PathBuf>, Problem> {
        // Our sandbox takes the place of its own, and has its own sign-in.
        let access = if setup.is_sandboxed() { Access::Full } else { setup.mapping.reach() };
        require_version(&KIND, program, self.version.as_deref(), oldest_version(program, access))?;
        // Extra arguments, and at full access the project's settings, can bring credentials of their own.
        if self.login == Login::LoggedOut && setup.mapping.args.is_empty() && access != Access::Full {
            return Err(problem!(Executor, "agent_logged_out", agent = KIND.name).with_command(KIND.login_command));
        }
        let has_sandbox = || program.find("bwrap").and(program.find("socat")).is_some();
        if cfg!(target_os = "linux") && access == Access::Shell && !has_sandbox() {
            return Err(problem!(Executor, "claude_sandbox_missing"));
        }
        Ok(None)
    }

    async fn advice(&self, program: &Program, _setup: &Setup) -> Vec<Problem> {
        let environment = &program.environment;
        let mentions = |file: PathBuf, word| std::fs::read_to_string(file).is_ok_and(|text| text.contains(word));
        let has_subscription = || {
            let account_folder = environment.folder("CLAUDE_CONFIG_DIR").unwrap_or_else(|| environment.home());
            mentions(config_folder(environment).join(".credentials.json"), "\"claudeAiOauth\"")
                || mentions(account_folder.join(".claude.json"), "\"oauthAccount\"")
                || environment.get("CLAUDE_CODE_OAUTH_TOKEN").is_some()
        };
        let key = KEY_VARIABLES.into_iter().find(|name| environment.get(name).is_some()).filter(|_| has_subscription());
        Vec::from_iter(
            key.map(|name| problem!(Executor, "key_overrides_subscription", agent = KIND.name, variable = name)),
        )
    }

    async fn furnish(&self, program: &Program, setup: &Setup, home: &mut AgentHome) -> Result<(), Problem> {
        sandbox::furnish(program, setup, &config_folder(&program.environment), home).await
    }

    async fn sign_in(&self, program: &Program, _setup: &Setup, folder: &Path) -> Result<SignIn, Problem> {
        Ok(sandbox::sign_in(program, folder))
    }

    async fn launch(&self, turn: &Turn<'_>) -> Result<Launch, Problem> {
        let mut command = turn.command();
        command.args(["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]);
        match &turn.history.resume {
            Some(session) => command.args(["--resume", &session.id]),
            None => command.args(["--session-id", &uuid::Uuid::new_v4().to_string()]),
        };
        // Only these events count a message's output, and say whether it was cut.
        command.args(Some("--include-partial-messages").filter(|flag| self.help.contains(flag)));
        // It prices its calls only in its last record, so it must watch this cap itself.
        if let Some(cap) = turn.setup.mapping.task_cost_cap {
            self.if_known(&mut command, "--max-budget-usd", &cap.to_string());
        }
        let skills = settings::apply(&mut command, turn, is_at_least(self.version.as_deref(), RECENT))?;
        if let Some(instructions) = turn.instructions_with(skills) {
            command.arg("--append-system-prompt-file").arg(turn.folders.write_input("instructions.md", instructions)?);
            self.if_known(&mut command, "--system-prompt-snapshot", "off");
        }
        command.args(turn.mapped_arguments());
        let message = json!({"role": "user", "content": turn.prompt(LONGEST_PROMPT, None)?});
        let record = json!({"type": "user", "client_composed": true, "message": message});
        let launch = if turn.setup.mapping.asks() {
            asking::launch(command, format!("{record}\n"), turn)
        } else {
            self.if_known(&mut command, "--permission-prompts", "none");
            Launch::new(command, format!("{record}\n"), Stream::default())
        };
        Ok(Launch { wants_interrupt: true, ..launch })
    }
}

impl ClaudeCode {
    fn if_known(&self, command: &mut Command, flag: &str, value: &str) {
        if self.help.contains(flag) {
            command.args([flag, value]);
        }
    }
}
