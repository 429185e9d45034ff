//! OpenClaw, through `openclaw agent`: in its Gateway if that is running, else with `--local`.

mod config;
mod query;
mod reply;
mod sandbox;
mod settings;
mod taught;
mod transcript;

use std::fs::{File, TryLockError};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::{Home, Problem, disk, problem, text};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use self::config::Config;
use self::query::query;
use self::taught::{TAUGHT, config_file, state_folder};
use crate::contract::{Access, Isolation};
use crate::discovery::{AgentRef, Kind, Login, Need, Program, is_at_least, require_version, version_in};
use crate::driver::{AgentCli, BuiltIn, Launch, Probe, Setup, Turn, TurnRecord, unpack};
use crate::isolation::sandbox::{AgentHome, SignIn};
use crate::sessions::Thread;

pub static AGENT: BuiltIn =
    BuiltIn { kind: &KIND, probe: |program| Box::pin(probe(program)), unpack: unpack::<OpenClaw> };

static KIND: Kind = Kind {
    id: "openclaw",
    name: "OpenClaw",
    program: "openclaw",
    install_command: "npm install -g openclaw@latest",
    update_command: "openclaw update",
    login_command: "openclaw onboard",
    greeting: (&["--version"], |reply| release_in(reply).is_some()),
    reports_cost: true,
    reference: Need::Required,
    folder: Need::Optional,
    folder_field: "cwd",
    enforcement: |access| match access {
        Access::Workspace | Access::Shell => text!("openclaw_enforces_workspace"),
        Access::Full => text!("openclaw_enforces_full"),
    },
    taught: TAUGHT,
    config_files: |environment| vec![config_file(environment)],
    login_files: |_| Vec::new(),
};

/// The first with `--message-file`.
const OLDEST_VERSION: &str = "2026.6.11";
const LONGEST_PROMPT: usize = 2 << 20;
const DEFAULT_PORT: u16 = 18789;
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
const ASK_FOR_LOCK_EVERY: Duration = Duration::from_millis(200);

#[derive(Default, Serialize, Deserialize)]
struct OpenClaw {
    /// What `agents list` says of each.
    agents: Vec<Value>,
    #[serde(default)]
    release: Option<String>,
    chosen: String,
    /// Where the chosen agent keeps its state.
    folder: PathBuf,
    workspace: PathBuf,
    port: u16,
    /// For a sandbox: its settings, and its model with the key.
    model: Value,
}

async fn probe(program: &Program) -> Result<Probe, Problem> {
    let greeting = program.greet(&KIND).await?;
    require_version(&KIND, program, release_in(&greeting).as_deref(), OLDEST_VERSION)?;
    let agents = query(program, &["agents", "list", "--json"]).await?.as_array().cloned().unwrap_or_default();
    let refs = agents.iter().filter_map(|agent| {
        Some(AgentRef { name: agent["id"].as_str()?.into(), workspace: agent["workspace"].as_str().map(PathBuf::from) })
    });
    let (refs, agent) = (refs.collect(), OpenClaw { agents, release: release_in(&greeting), ..OpenClaw::default() });
    Ok(Probe { version: version_in(&greeting), login: Login::Unknown, refs, agent: Box::new(agent) })
}

#[async_trait]
impl AgentCli for OpenClaw {
    async fn admit(&mut self, program: &Program, setup: &Setup) -> Result<Option<PathBuf>, Problem> {
        self.chosen = setup.mapping.reference.as_deref().unwrap_or_default().to_lowercase();
        let agent = self
            .agents
            .iter()
            .find(|agent| agent["id"].as_str().is_some_and(|id| id.eq_ignore_ascii_case(&self.chosen)));
        let [workspace, folder] = ["workspace", "agentDir"].map(|name| agent?[name].as_str().map(PathBuf::from));
        self.folder = folder.unwrap_or_default();
        let Some(workspace) = workspace else {
            let known = self.agents.iter().filter_map(|agent| agent["id"].as_str()).collect::<Vec<_>>().join(", ");
            return Err(problem!(Executor, "ref_unknown", agent = KIND.name, name = self.chosen, known = known));
        };
        if setup.is_sandboxed() {
            self.model = sandbox::find_model(program, setup, &self.chosen).await?;
        } else {
            self.admit_with_own_config(program, setup).await?;
        }
        // OpenClaw itself makes the folder only at its first turn.
        let real = std::fs::create_dir_all(&workspace).and_then(|()| dunce::canonicalize(&workspace));
        self.workspace = real.map_err(|error| disk::unwritable(&workspace, &error))?;
        Ok(Some(self.workspace.clone()))
    }

    async fn advice(&self, program: &Program, setup: &Setup) -> Vec<Problem> {
        let mut advice = Vec::new();
        if setup.folder().ok().flatten().is_some_and(|folder| folder != self.workspace) {
            advice.push(problem!(Executor, "openclaw_ignores_cwd", name = self.chosen, path = self.workspace));
        }
        if setup.is_sandboxed() {
            return advice;
        }
        match Config::read(program, &self.chosen).await {
            Ok(config) => advice.extend(config.loopholes(setup.access)),
            Err(problem) => advice.push(problem),
        }
        if (setup.mapping.task_cost_cap.is_some() || setup.mapping.task_token_cap.is_some())
            && transcript::node(program).is_none()
        {
            advice.push(problem!(Executor, "openclaw_transcript_unreadable"));
        }
        let dreaming = config::section(program, "plugins.entries.memory-core.config.dreaming.enabled").await;
        if dreaming != Ok(false.into()) || self.workspace.join("MEMORY.md").exists() {
            advice.push(problem!(Executor, "openclaw_memory_shared"));
        }
        advice
    }

    async fn furnish(&self, program: &Program, setup: &Setup, home: &mut AgentHome) -> Result<(), Problem> {
        let (state, config_file) = (state_folder(&program.environment), config_file(&program.environment));
        sandbox::furnish(
            program,
            setup,
            sandbox::Agent { id: &self.chosen, found: &self.model, state, config_file },
            home,
        )
        .await
    }

    async fn sign_in(&self, program: &Program, _setup: &Setup, folder: &Path) -> Result<SignIn, Problem> {
        Ok(sandbox::sign_in(program, &self.model, folder))
    }

    async fn launch(&self, turn: &Turn<'_>) -> Result<Launch, Problem> {
        turn.run.set_silent_by_design();
        // A sandbox has its own state, so its turns need not wait for others.
        let mut exclusive = if turn.sandbox.is_some() { None } else { Some(lock_local_turn(&turn.setup.home).await?) };
        // Decided beforehand: after a failed call, the Gateway may be running the turn all the same.
        let has_gateway = turn.sandbox.is_none() && self.gateway_listens().await;
        // Only the Gateway can untie a session from the folder that it has tied it to.
        let is_usable =
            |session: &&Thread| has_gateway || session.folder.as_ref().is_none_or(|it| it == turn.workspace);
        // Keys ignore case, and without one all tasks would share the agent's main session.
        let fresh = || format!("a2a-{}", uuid::Uuid::new_v4().simple());
        let key = turn.history.resume.as_ref().filter(is_usable).map_or_else(fresh, |session| session.id.clone());
        let instructions = turn.instructions_with(settings::skills_in_room(turn).filter(|_| has_gateway));
        let message = turn.folders.write_input("message.txt", turn.prompt(LONGEST_PROMPT, instructions.as_deref())?)?;
        let mut command = turn.command();
        command.args(["agent", "--agent", &self.chosen, "--session-key", &key, "--timeout", "0", "--json"]);
        command.arg("--message-file").arg(message).args(turn.mapped_arguments());
        let takes_settings = turn.sandbox.is_none() && is_at_least(self.release.as_deref(), settings::OLDEST_VERSION);
        let mut tied_to = None;
        if has_gateway {
            exclusive = None;
            if takes_settings {
                tied_to = settings::in_gateway(turn, &self.chosen, &self.full_key(&key)).await?;
            }
        } else {
            command.arg("--local");
            if takes_settings {
                settings::without_gateway(&mut command, turn, &self.chosen)?;
            }
        }
        Ok(Launch { exclusive, ..Launch::new(command, String::new(), reply::Reply::new(key, tied_to)) })
    }

    async fn look_in(&self, turn: &Turn<'_>, record: &mut TurnRecord) {
        if let Some(key) = record.session.as_ref().map(|session| self.full_key(&session.id)) {
            let in_room = || state_folder(&turn.program.environment).join("agents").join(&self.chosen).join("agent");
            let folder = if turn.sandbox.is_some() { in_room() } else { self.folder.clone() };
            transcript::read(turn, &folder, &key, record).await;
        }
    }

    /// Its tools leave what they generate in `media`. The rest of its state holds keys and other conversations.
    async fn may_read_outside(&self, turn: &Turn<'_>, file: &Path) -> bool {
        let environment = &turn.program.environment;
        let is_under = |place: PathBuf| dunce::canonicalize(place).is_ok_and(|place| file.starts_with(place));
        let state = state_folder(environment);
        if is_under(state.join("media")) {
            return true;
        }
        if turn.setup.access != Access::Full || [state, config_file(environment)].into_iter().any(is_under) {
            return false;
        }
        Config::read(turn.program, &self.chosen).await.is_ok_and(|config| config.reads_anywhere())
    }

    /// A command that outlasts ten seconds becomes the Gateway's background task, which outlives its turn.
    async fn end_work_elsewhere(&self, program: &Program, session_id: &str) {
        if !self.gateway_listens().await {
            return;
        }
        let call = async |method: &str, parameters: &Value| {
            let reply =
                query(program, &["gateway", "call", method, "--json", "--params", &parameters.to_string()]).await;
            reply
                .inspect_err(|problem| tracing::warn!(%problem, "the Gateway may still be working"))
                .unwrap_or_default()
        };
        let key = self.full_key(session_id);
        let session = json!({"sessionKey": key});
        if cfg!(windows) {
            // Elsewhere the program does this itself on SIGTERM.
            call("chat.abort", &session).await;
        }
        let listing = call("tasks.list", &session).await;
        for task in listing["tasks"].as_array().into_iter().flatten() {
            if task["sessionKey"] == key && (task["status"] == "running" || task["status"] == "queued") {
                call("tasks.cancel", &json!({"taskId": task["id"]})).await;
            }
        }
    }
}

impl OpenClaw {
    async fn admit_with_own_config(&mut self, program: &Program, setup: &Setup) -> Result<(), Problem> {
        if setup.isolation == Isolation::Folder || !setup.mapping.mcp.is_empty() {
            require_version(&KIND, program, self.release.as_deref(), settings::OLDEST_VERSION)?;
        }
        if setup.access != Access::Full && Config::read(program, &self.chosen).await?.allows("exec") {
            return Err(problem!(Executor, "openclaw_needs_full", name = self.chosen));
        }
        let gateway = config::section(program, "gateway").await?;
        if gateway["mode"] == "remote" {
            return Err(problem!(Executor, "openclaw_gateway_remote"));
        }
        let from_environment =
            program.environment.get("OPENCLAW_GATEWAY_PORT").and_then(|port| port.to_str()?.parse().ok());
        self.port = from_environment.or_else(|| gateway["port"].as_u64()?.try_into().ok()).unwrap_or(DEFAULT_PORT);
        Ok(())
    }

    fn full_key(&self, session_id: &str) -> String {
        format!("agent:{}:{session_id}", self.chosen)
    }

    async fn gateway_listens(&self) -> bool {
        !matches!(timeout(CONNECT_PATIENCE, TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))).await, Ok(Err(_)))
    }
}

/// A `--local` turn owns OpenClaw's state until it ends.
async fn lock_local_turn(home: &Home) -> Result<File, Problem> {
    let path = home.locks_dir().join("openclaw-local-turn");
    let file = disk::open_lock(&path).map_err(|error| disk::unwritable(&path, &error))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => sleep(ASK_FOR_LOCK_EVERY).await,
            Err(TryLockError::Error(error)) => return Err(disk::unwritable(&path, &error)),
        }
    }
}

/// Its releases are numbered by year and month.
fn release_in(greeting: &str) -> Option<String> {
    version_in(greeting).filter(|version| version.find('.') == Some(4))
}
