//! OpenAI's Codex, through `codex exec`.

use std::collections::HashSet;
use std::path::PathBuf;

use a2a_base::{Problem, json, problem, text};
use async_trait::async_trait;
use serde_json::Value;

use crate::contract::{Access, Run, Usage};
use crate::discovery::{Environment, Kind, Login, Need, Program};
use crate::driver::{AgentCli, BuiltIn, Ending, Launch, Probe, Reader, Setup, Turn, TurnRecord, tokens, version_in};
use crate::process::Exit;

pub static AGENT: BuiltIn = BuiltIn { kind: &KIND, probe: |program| Box::pin(probe(program)) };

static KIND: Kind = Kind {
    id: "codex",
    name: "Codex",
    program: "codex",
    install_command: "npm install -g @openai/codex",
    login_command: "codex login",
    reference: Need::Label,
    folder: Need::Required,
    folder_field: "cwd",
    enforcement: |access| match access {
        Access::Workspace => text!("codex_enforces_workspace"),
        Access::Shell => text!("codex_enforces_shell"),
        Access::Full => text!("codex_enforces_full"),
    },
    config_files: |_| Vec::new(),
    login_files: |environment| ["auth.json", "config.toml"].map(|file| data_folder(environment).join(file)).into(),
};

const LONGEST_PROMPT: usize = 1 << 20;
/// Each feature, and the highest level at which it is turned off.
const FEATURES_OFF: &[(&str, Access)] = &[
    ("shell_tool", Access::Workspace),
    ("apps", Access::Shell),
    ("browser_use", Access::Shell),
    ("computer_use", Access::Shell),
    ("memories", Access::Full),
    ("unbounded_connection_retries", Access::Full),
];

struct Codex {
    /// Naming a feature that this version lacks is an error.
    features: HashSet<String>,
    login: Login,
}

async fn probe(program: &Program) -> Result<Probe, Problem> {
    let version = version_in(&program.read(&["--version"]).await?);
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
    Ok(Probe { version, login, refs: Vec::new(), agent: Box::new(Codex { features, login }) })
}

#[async_trait]
impl AgentCli for Codex {
    async fn admit(&mut self, _program: &Program, setup: &Setup) -> Result<Option<PathBuf>, Problem> {
        if self.login == Login::LoggedOut && setup.mapping.args.is_empty() {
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
        let cannot_read = (setup.access == Access::Workspace).then(|| problem!(Executor, "codex_cannot_read_files"));
        overrides.then(key).into_iter().chain(cannot_read).collect()
    }

    async fn launch(&self, turn: &Turn<'_>) -> Result<Launch, Problem> {
        let (mut command, access) = (turn.command(), turn.setup.access);
        command.args(["exec", "--json", "--skip-git-repo-check", "-C"]).arg(turn.workspace);
        let features = FEATURES_OFF.iter().filter(|(name, up_to)| access <= *up_to && self.features.contains(*name));
        command.args(features.flat_map(|(name, _)| ["--disable", name]));
        command.args(["-c", "approval_policy=\"never\"", "-c", "web_search=\"live\""]);
        if access == Access::Full {
            command.args(["--sandbox", "danger-full-access"]);
        } else {
            // A version without permission profiles falls back on the mode, not on the user's own setting.
            command.args(["-c", "sandbox_mode=\"workspace-write\"", "-c", "default_permissions=\"a2a\""]);
            command.args(["-c", &permissions(turn)]);
        }
        command.args(turn.mapped_arguments());
        command.args(turn.resume.iter().flat_map(|session| ["resume", &session.id])).arg("-");
        let prompt = match access {
            Access::Workspace => turn.prompt_with_all_text(LONGEST_PROMPT, turn.instructions)?,
            Access::Shell | Access::Full => turn.prompt(LONGEST_PROMPT, turn.instructions)?,
        };
        let before = turn.resume.as_ref().and_then(|session| session.usage_so_far).unwrap_or_default();
        Ok(Launch::new(command, prompt, Events { before, ..Events::default() }))
    }
}

fn permissions(turn: &Turn) -> String {
    let data = data_folder(&turn.program.environment);
    let others =
        ["sessions", "archived_sessions", "memories", "history.jsonl", "auth.json"].map(|name| data.join(name));
    let private = turn.setup.private_folders().into_iter().chain(others).filter(|path| path.exists());
    // A JSON string is a TOML string too.
    let denied: Vec<_> = private.map(|path| format!("{}=\"deny\"", Value::from(path.to_string_lossy()))).collect();
    format!("permissions.a2a={{extends=\":workspace\",filesystem={{{}}}}}", denied.join(","))
}

fn data_folder(environment: &Environment) -> PathBuf {
    environment.folder("CODEX_HOME").unwrap_or_else(|| environment.home().join(".codex"))
}

#[derive(Default)]
struct Events {
    /// Codex counts tokens for the whole thread.
    before: Usage,
    last_message: String,
    open_tools: HashSet<String>,
}

impl Reader for Events {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        let Some(event) = turn.record(line) else { return };
        match event["type"].as_str().unwrap_or_default() {
            "thread.started" => turn.set_session(event["thread_id"].as_str()),
            "item.started" => self.item(&event["item"], true, turn, run),
            "item.completed" => self.item(&event["item"], false, turn, run),
            // Only a warning, unless nothing else follows.
            "error" => {
                turn.stray.push(json::error_text(&event).unwrap_or_default());
                run.step(text!("step_retrying"));
            }
            "turn.completed" => {
                self.count(&event["usage"], turn);
                (turn.ending, turn.is_over) = (Some(Ending::Answer(self.last_message.clone())), true);
            }
            "turn.failed" => {
                let words = json::error_text(&event).unwrap_or_default();
                (turn.ending, turn.is_over) = (Some(Ending::Error(words)), true);
            }
            _ => {}
        }
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, _run: &Run) {
        if turn.session.is_none() && exit.stderr.contains("no rollout found") {
            turn.ending = Some(Ending::SessionGone);
        }
    }
}

impl Events {
    fn item(&mut self, item: &Value, has_just_started: bool, turn: &mut TurnRecord, run: &Run) {
        let (kind, id) = (item["type"].as_str().unwrap_or_default(), item["id"].to_string());
        match kind {
            "agent_message" => return item["text"].as_str().unwrap_or_default().clone_into(&mut self.last_message),
            "reasoning" | "todo_list" | "error" => return,
            _ => {}
        }
        if has_just_started || !self.open_tools.remove(&id) {
            // What it said before using a tool was no answer.
            self.last_message.clear();
            turn.tool_used(kind, run);
        }
        if has_just_started {
            self.open_tools.insert(id);
        }
        if item["status"] == "declined" {
            turn.tool_denied(kind);
        }
        run.set_in_tool(!self.open_tools.is_empty());
    }

    fn count(&self, usage: &Value, turn: &mut TurnRecord) {
        let [input_tokens, output_tokens] = ["input_tokens", "output_tokens"].map(|name| tokens(usage, &[name]));
        let since =
            |now: Option<u64>, before: Option<u64>| now.map(|now| now.checked_sub(before.unwrap_or(0)).unwrap_or(now));
        turn.usage.input_tokens = since(input_tokens, self.before.input_tokens);
        turn.usage.output_tokens = since(output_tokens, self.before.output_tokens);
        if let Some(session) = &mut turn.session {
            session.usage_so_far = Some(Usage { input_tokens, output_tokens, cost_usd: None });
        }
    }
}
