//! Hermes Agent, through `hermes chat`. Newer versions stream JSON; older ones take an argument and print plain text.

mod database;
mod log;
mod notices;
mod printed;
mod quiet;
mod sandbox;
mod settings;
mod stream;
mod taught;

use std::path::{Path, PathBuf};

use a2a_base::{Problem, disk, problem, text};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use self::log::Log;
use self::taught::{DEFAULT_PROFILE, TAUGHT, profile, profile_in, root};
use crate::contract::Access;
use crate::discovery::{AgentRef, Environment, Kind, Login, Need, Program, Skill, is_at_least, version_in};
use crate::driver::{AgentCli, BuiltIn, Launch, Probe, Setup, Turn, TurnRecord, unpack};
use crate::isolation::sandbox::{AgentHome, SignIn};

pub static AGENT: BuiltIn =
    BuiltIn { kind: &KIND, probe: |program| Box::pin(probe(program)), unpack: unpack::<Hermes> };

static KIND: Kind = Kind {
    id: "hermes",
    name: "Hermes",
    program: "hermes",
    install_command: match cfg!(windows) {
        true => "iex (irm https://hermes-agent.nousresearch.com/install.ps1)",
        false => "curl -fsSL https://hermes-agent.nousresearch.com/install.sh | bash",
    },
    update_command: "hermes update",
    login_command: "hermes setup",
    greeting: (&["chat", "--help"], |reply| reply.contains("--query")),
    reports_cost: false,
    reference: Need::Optional,
    folder: Need::Required,
    folder_field: "workspace",
    enforcement: |access| match access {
        Access::Workspace => text!("hermes_enforces_workspace"),
        Access::Shell => text!("hermes_enforces_shell"),
        Access::Full => text!("hermes_enforces_full"),
    },
    taught: TAUGHT,
    // The second changes with every update of an installation that follows the source tree.
    config_files: |environment| ["profiles", "hermes-agent/.git/index"].map(|name| root(environment).join(name)).into(),
    login_files: |_| Vec::new(),
};

/// The oldest that is known to take a managed folder, and to hold back a change to a skill.
const OVERRULABLE: &str = "0.19.0";
const LONGEST_ON_STDIN: usize = 2 << 20;
/// Linux allows 128 KiB for one argument or variable. Windows allows 32,767 characters in all, after quoting.
const LONGEST_ARGUMENT: usize = if cfg!(windows) { 15_000 } else { 120_000 };
const SYSTEM_PROMPT_VARIABLE: &str = "HERMES_EPHEMERAL_SYSTEM_PROMPT";
const READ_SKILLS: &str =
    "Your owner has given you these skills. Before a task that one fits, read its file and follow it:";
const NEWER_SKILLS: &str =
    "These skills may be new or changed since this conversation began. View one again before you use it:";

#[derive(Serialize, Deserialize)]
struct Hermes {
    #[serde(default)]
    version: Option<String>,
    help: String,
    /// Found by the probe, never in a folder that a task can write to.
    python: Option<PathBuf>,
}

async fn probe(program: &Program) -> Result<Probe, Problem> {
    // Plain `--version` goes online to look for updates.
    let version = program.ask(&["acp", "--version"]).await?;
    let version = version_in(&version.stdout).filter(|_| version.exit.succeeded());
    let help = program.greet(&KIND).await?;
    let refs = profiles(&program.environment).into_iter().map(|name| AgentRef { name, workspace: None }).collect();
    let python = database::python(program, &root(&program.environment));
    Ok(Probe {
        version: version.clone(),
        login: Login::Unknown,
        refs,
        agent: Box::new(Hermes { version, help, python }),
    })
}

#[async_trait]
impl AgentCli for Hermes {
    async fn admit(&mut self, program: &Program, setup: &Setup) -> Result<Option<PathBuf>, Problem> {
        let (name, known) = (profile(&setup.mapping), profiles(&program.environment));
        if !known.contains(&name) {
            return Err(problem!(Executor, "ref_unknown", agent = KIND.name, name = name, known = known.join(", ")));
        }
        Ok(None)
    }

    async fn advice(&self, _program: &Program, setup: &Setup) -> Vec<Problem> {
        Vec::from_iter(
            (!self.knows("--ignore-rules") && !setup.is_sandboxed())
                .then(|| problem!(Executor, "hermes_memory_shared")),
        )
    }

    async fn furnish(&self, program: &Program, setup: &Setup, home: &mut AgentHome) -> Result<(), Problem> {
        let owners = sandbox::Folders {
            root: root(&program.environment),
            profile: profile_in(&program.environment, &setup.mapping),
        };
        sandbox::furnish(program, setup, owners, home).await
    }

    async fn sign_in(&self, program: &Program, setup: &Setup, folder: &Path) -> Result<SignIn, Problem> {
        sandbox::sign_in(program, setup, &profile_in(&program.environment, &setup.mapping), folder).await
    }

    async fn launch(&self, turn: &Turn<'_>) -> Result<Launch, Problem> {
        let mut command = turn.command();
        // Without `-p`, the profile last chosen by hand would be taken.
        command.args(["-p", &profile(&turn.setup.mapping), "chat", "-Q", "--source", "tool", "--max-turns", "500"]);
        command.args(["--cli", "--ignore-rules"].into_iter().filter(|flag| self.knows(flag)));
        command.args(["-t", &self.toolsets(turn)]).env("PYTHONUTF8", "1").env("PYTHONIOENCODING", "utf-8");
        if turn.setup.access == Access::Full {
            command.arg("--yolo");
        } else {
            let roots = std::env::join_paths([turn.workspace.to_owned()].into_iter().chain(turn.allowed_to_write()));
            command.env("HERMES_WRITE_SAFE_ROOT", roots.unwrap_or_else(|_| turn.workspace.into()));
            command.env_remove("HERMES_YOLO_MODE");
        }
        if let Some(session) = &turn.history.resume {
            command.args(["--resume", &session.id]).args(Some("--no-restore-cwd").filter(|flag| self.knows(flag)));
        }
        command.env(SYSTEM_PROMPT_VARIABLE, self.system_prompt(turn)?).args(turn.mapped_arguments());
        // A sandbox has a config of its own, and cannot write the owner's skills.
        if self.is_overrulable() && turn.sandbox.is_none() {
            settings::overrule(&mut command, turn)?;
        }
        let log = Log::new(profile_folder(turn).join("logs").join("agent.log"), turn.opening(), turn.opener());
        if self.streams() {
            command.args(["--format", "stream-json", "--query-file", "-"]);
            return Ok(Launch::new(command, turn.prompt(LONGEST_ON_STDIN, None)?, stream::Stream::new(log)));
        }
        let limit = if turn.program.is_batch_file() { 0 } else { LONGEST_ARGUMENT };
        command.arg(format!("--query={}", turn.prompt(limit, None)?));
        // Its log gives progress, but is no interface to rely on.
        turn.run.set_silent_by_design();
        let gives_names_only = self.python.is_none();
        if gives_names_only {
            turn.run.note(text!("transcript_names_only"));
        }
        Ok(Launch::new(command, String::new(), quiet::Quiet::new(log, gives_names_only)))
    }

    async fn look_in(&self, turn: &Turn<'_>, record: &mut TurnRecord) {
        if let Some(python) = self.python.as_ref().filter(|_| !self.streams()) {
            database::read(turn, python, &profile_folder(turn), record).await;
        }
    }
}

impl Hermes {
    fn knows(&self, flag: &str) -> bool {
        self.help.contains(flag)
    }

    fn is_overrulable(&self) -> bool {
        is_at_least(self.version.as_deref(), OVERRULABLE)
    }

    /// One of them rewrites the owner's skills, unless it is held back.
    fn has_skill_tools(&self, turn: &Turn) -> bool {
        self.is_overrulable() || turn.sandbox.is_some()
    }

    /// Never `memory` or `session_search`, which cross conversations.
    fn toolsets(&self, turn: &Turn) -> String {
        let own = match turn.setup.access {
            Access::Workspace => "file,web,todo",
            Access::Shell => "file,web,todo,terminal",
            Access::Full => "file,web,todo,terminal,code_execution,browser,vision,image_gen,delegation",
        };
        let config = taught::config(&profile_in(turn.owner, &turn.setup.mapping));
        let servers = turn.setup.mapping.mcp.iter().filter(|name| config["mcp_servers"].get(name).is_some());
        let all =
            [own].into_iter().chain(self.has_skill_tools(turn).then_some("skills")).chain(servers.map(String::as_str));
        Vec::from_iter(all).join(",")
    }

    fn streams(&self) -> bool {
        self.knows("stream-json") && self.knows("--query-file")
    }

    /// `--ignore-rules` keeps memories of other conversations out, and drops the instruction files too. This puts
    /// those back.
    fn system_prompt(&self, turn: &Turn) -> Result<String, Problem> {
        let (mut passages, profile) = (Vec::new(), profile_in(turn.owner, &turn.setup.mapping));
        if self.knows("--ignore-rules") {
            passages.extend(taught::instructions(&profile, turn.template));
        }
        passages.extend(match turn.history.resume.as_ref().map(|session| session.began) {
            _ if !self.has_skill_tools(turn) => Skill::index(READ_SKILLS, taught::skills(&profile)),
            // A session keeps the list that it began with.
            Some(began) => {
                let is_newer = |skill: &Skill| began.is_none_or(|began| skill.has_changed_since(began));
                Skill::index(NEWER_SKILLS, taught::skills(&profile).filter(is_newer))
            }
            None => None,
        });
        passages.extend(turn.program.environment.get(SYSTEM_PROMPT_VARIABLE).map(|own| own.to_string_lossy().into()));
        passages.extend(turn.instructions.map(str::to_owned));
        let text = passages.join("\n\n").replace('\0', "");
        if text.len() <= LONGEST_ARGUMENT {
            return Ok(text);
        }
        let path = turn.folders.write_input("instructions.md", &text)?;
        Ok(format!("Before anything else, read your standing instructions in {}", path.display()))
    }
}

fn profiles(environment: &Environment) -> Vec<String> {
    let folders = disk::entries(&root(environment).join("profiles")).filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.') && name != DEFAULT_PROFILE);
    names.sort();
    names.insert(0, DEFAULT_PROFILE.into());
    names
}

fn profile_folder(turn: &Turn) -> PathBuf {
    profile_in(&turn.program.environment, &turn.setup.mapping)
}
