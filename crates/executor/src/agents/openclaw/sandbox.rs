//! OpenClaw in a sandbox: with no Gateway, and with a config that we write for the room. Its plugins know the providers'
//! addresses and its databases hold the keys, so its own code says which it would use.

use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, json, problem, text};
use serde_json::{Value, json};

use crate::contract::Access;
use crate::discovery::{Part, Program};
use crate::driver::Setup;
use crate::isolation::sandbox::{AgentHome, Install, SignIn, filtered, merge, texts};
use crate::process::{ask, last_words};

const SCRIPT: &str = include_str!("model.js");
const PATIENCE: Duration = Duration::from_secs(180);
const STATE: &str = ".openclaw";
const SIGN_IN_FILE: &str = "state/openclaw.sqlite";
/// They name the owner's folders, or models whose keys the gate does not have.
const NOT_THE_AGENTS: &str = "id workspace agentDir repoRoot sandbox heartbeat model models modelPolicy imageModel \
    pdfModel utilityModel mediaModels memorySearch runtime";
const MODEL_FIELDS: [&str; 10] =
    ["id", "name", "api", "reasoning", "input", "cost", "contextWindow", "contextTokens", "maxTokens", "compat"];
/// Each group of tools, and the highest level at which it is denied. The last need the Gateway.
const DENIED: [(&str, Access); 6] = [
    ("group:runtime", Access::Workspace),
    ("group:ui", Access::Shell),
    ("group:automation", Access::Full),
    ("group:messaging", Access::Full),
    ("group:nodes", Access::Full),
    ("group:sessions", Access::Full),
];
const LENT: &[(Part, &str)] =
    &[(Part::Skills, "skills"), (Part::Settings, ".env"), (Part::Settings, "hooks"), (Part::Settings, "extensions")];

/// What `model.js` says. It takes seconds, so it is asked when the agent is admitted.
pub async fn find_model(program: &Program, setup: &Setup, agent: &str) -> Result<Value, Problem> {
    let (install, unknown) = (Install::of(program).await, |words| unknown_model(setup, words));
    let (node, script) = install
        .interpreter("node")
        .zip(install.script.as_ref())
        .ok_or_else(|| unknown(text!("sandbox_no_interpreter")))?;
    let mut command = program.command_for(node);
    command.args(["-e", SCRIPT]).arg(script).args([agent, setup.mapping.model.as_deref().unwrap_or_default()]);
    command.env("OPENCLAW_SECRET_SENTINELS", "off");
    let reply = ask(command, PATIENCE, true).await.map_err(|error| program.cannot_start(&error))?;
    let found = reply.stdout.lines().rev().find_map(|line| {
        json::parse(line.as_bytes()).filter(|line| line.get("config").or(line.get("error")).is_some())
    });
    match found {
        Some(found) if found["model"].is_object() => Ok(found),
        Some(found) => Err(unknown(last_words(found["error"].as_str().unwrap_or_default()))),
        None => Err(unknown(last_words(&reply.exit.stderr))),
    }
}

/// The owner's agent.
pub struct Agent<'a> {
    pub id: &'a str,
    /// From [`find_model`].
    pub found: &'a Value,
    pub state: PathBuf,
    pub config_file: PathBuf,
}

pub async fn furnish(program: &Program, setup: &Setup, agent: Agent<'_>, home: &mut AgentHome) -> Result<(), Problem> {
    let (owners, provider) = (&agent.found["config"], agent.found["model"]["provider"].as_str().unwrap_or_default());
    let connection = match agent.found["auth"]["mode"].as_str() {
        Some("aws-sdk") => return Err(home.unsupported(provider)),
        Some("oauth") if !agent.found["auth"]["profileId"].is_null() => {
            home.require_sign_in(SIGN_IN_FILE)?;
            connect(&signed_in(program, setup, agent.found, &home.sign_in).await?, home)?
        }
        _ => connect(agent.found, home)?,
    };
    let listed = owners["agents"]["list"].as_array().and_then(|list| list.iter().find(|entry| entry["id"] == agent.id));
    let mut own = filtered(listed.unwrap_or(&owners["agents"]["entries"][agent.id]), NOT_THE_AGENTS);
    let mut denied = own["tools"]["deny"].as_array().cloned().unwrap_or_default();
    denied.extend(DENIED.iter().filter(|(_, up_to)| setup.access <= *up_to).map(|(group, _)| Value::from(*group)));
    merge(&mut own, json!({"workspace": home.workspace, "tools": {"deny": denied, "exec": {"host": "gateway"}}}));
    let mut defaults = filtered(&owners["agents"]["defaults"], NOT_THE_AGENTS);
    merge(&mut defaults, json!({"model": {"primary": model_name(agent.found)}, "sandbox": {"mode": "off"}}));
    merge(&mut defaults, json!({"workspace": home.workspace, "skipBootstrap": true, "heartbeat": {"every": "0m"}}));

    let mut config = json!({
        "agents": {"defaults": defaults, "entries": {agent.id: own}},
        "models": {"catalogRefresh": {"enabled": false}, "providers": {provider: connection}},
        "tools": filtered(&owners["tools"], "media elevated"),
        "skills": filtered(&owners["skills"], ""),
        "plugins": {"entries": {"memory-core": {"config": {"dreaming": {"enabled": false}}}}},
        // Its web tools otherwise look names up themselves, which cannot be done inside.
        "proxy": {"proxyUrl": format!("http://127.0.0.1:{}", home.gate_port)},
        "logging": {"file": home.folder.join(STATE).join("openclaw.log")},
        "update": {"checkOnStart": false},
        "telemetry": {"enabled": false},
    });
    let skills = owners["skills"]["load"]["extraDirs"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let skills = Vec::from_iter(skills.map(|folder| expand_tilde(Path::new(folder))));
    skills.iter().for_each(|folder| home.show(folder));
    merge(
        &mut config,
        json!({"skills": {"load": {"extraDirs": skills}}, "tools": {"web": {"fetch": {"useTrustedEnvProxy": true}}}}),
    );
    for name in &setup.mapping.mcp {
        if let Some(server) = owners["mcp"]["servers"].get(name) {
            config["mcp"]["servers"][name] = server.clone();
        }
    }
    // It would read `${NAME}` as a variable that must be set.
    home.write(Path::new(STATE).join("openclaw.json"), config.to_string().replace("${", "$${"));
    for name in setup.mapping.env.keys().filter(|name| name.starts_with("OPENCLAW_")) {
        home.unset(name);
    }
    home.set("OPENCLAW_NO_AUTO_UPDATE", "1");
    home.lend(&agent.state, STATE, LENT);
    home.lend(&home.owner.home().join(".agents"), ".agents", &[(Part::Skills, "skills")]);
    [agent.state, agent.config_file].into_iter().for_each(|path| home.hide(path));
    Ok(())
}

pub fn sign_in(program: &Program, found: &Value, folder: &Path) -> SignIn {
    let mut command = with_state(program, folder).command();
    command.args(["models", "auth", "login", "--provider", found["model"]["provider"].as_str().unwrap_or_default()]);
    SignIn { command, file: SIGN_IN_FILE }
}

/// The sign-in lies in one database with sessions, so no room gets it. OpenClaw renews it outside, and the gate
/// carries its token as it would a key.
async fn signed_in(program: &Program, setup: &Setup, found: &Value, folder: &Path) -> Result<Value, Problem> {
    let mapping = crate::contract::Mapping { model: Some(model_name(found)), ..setup.mapping.clone() };
    find_model(&with_state(program, folder), &Setup { mapping, ..setup.clone() }, "main").await
}

fn with_state(program: &Program, folder: &Path) -> Program {
    let mut environment = program.environment.clone();
    // It would borrow the logins of the last two.
    for name in ["OPENCLAW_STATE_DIR", "OPENCLAW_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"] {
        environment.set(name, folder);
    }
    environment.set("OPENCLAW_CONFIG_PATH", folder.join("openclaw.json"));
    program.with_environment(environment)
}

/// Gives the provider's entry in the room's config.
fn connect(found: &Value, home: &mut AgentHome) -> Result<Value, Problem> {
    let (chosen, key) = (&found["model"], found["auth"]["apiKey"].as_str().unwrap_or_default());
    let owners = &found["config"]["models"]["providers"][chosen["provider"].as_str().unwrap_or_default()];
    let mut model = home.model_at(chosen["baseUrl"].as_str().unwrap_or_default())?;
    let placeholder = match key.rsplit_once('.') {
        // OpenClaw reads the account from a login's token, which is worthless without its signature.
        Some((claims, _)) if found["auth"]["mode"] == "oauth" => model.key_as(key, &format!("{claims}.")),
        _ => model.key(key),
    };
    texts(&chosen["headers"]).for_each(|(name, value)| model.header(name, value));
    let known = MODEL_FIELDS.into_iter().filter_map(|name| Some((name.to_owned(), chosen.get(name)?.clone())));
    let mut provider = filtered(owners, "request localService");
    merge(&mut provider, json!({"baseUrl": home.serve_by_name(model), "apiKey": placeholder, "api": chosen["api"]}));
    provider["models"] = json!([Value::Object(known.collect())]);
    Ok(provider)
}

fn model_name(found: &Value) -> String {
    let [provider, id] = ["provider", "id"].map(|name| found["model"][name].as_str().unwrap_or_default());
    format!("{provider}/{id}")
}

fn unknown_model(setup: &Setup, words: a2a_base::Text) -> Problem {
    problem!(Executor, "sandbox_model_unknown", agent = setup.kind.name, words = words)
}
