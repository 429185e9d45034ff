//! Hermes in a sandbox. It has dozens of providers and many places for a key, so its own code says which it would use.

use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, Text, problem, text};
use serde_json::{Value, json};

use crate::discovery::{Part, Program};
use crate::driver::Setup;
use crate::isolation::sandbox::{AgentHome, Install, SignIn, filtered, merge, texts};
use crate::process::{ask, last_words};

const SCRIPT: &str = include_str!("model.py");
const PATIENCE: Duration = Duration::from_secs(120);
const SIGN_IN_FILE: &str = "auth.json";
const SIGN_IN_HOSTS: [&str; 8] = [
    "*.nousresearch.com",
    "chatgpt.com",
    "auth.openai.com",
    "*.x.ai",
    "*.minimax.io",
    "*.minimaxi.com",
    "*.anthropic.com",
    "*.claude.com",
];
/// Its login is another program's.
const WITHOUT_SIGN_IN: &str = "qwen-oauth";
/// Other models, whose keys the gate does not have; the owner's commands; the ways in which people reach Hermes.
const DROPPED: &str = "auxiliary fallback_model fallback_providers mcp_servers hooks quick_commands secrets gateway \
    platforms dashboard telegram discord slack whatsapp matrix mattermost";
const ADDRESS_NAMES: [&str; 3] = ["base_url", "url", "api"];
const LENT: &[(Part, &str)] = &[
    (Part::Instructions, "SOUL.md"),
    (Part::Skills, "skills"),
    (Part::Settings, SIGN_IN_FILE),
    (Part::Settings, ".env"),
    (Part::Settings, "hooks"),
    (Part::Settings, "plugins"),
];

/// The owner's Hermes home, and the profile's folder in it or that home itself.
pub struct Folders {
    pub root: PathBuf,
    pub profile: PathBuf,
}

pub async fn furnish(program: &Program, setup: &Setup, owners: Folders, home: &mut AgentHome) -> Result<(), Problem> {
    let found = ask_hermes(program, setup, &owners.profile, &home.install).await?;
    texts(&found["variables"]).for_each(|(name, value)| home.owner.set(name, value));
    let inside = Path::new(".hermes").join(owners.profile.strip_prefix(&owners.root).unwrap_or(Path::new("")));
    let mut config = filtered(&found["config"], DROPPED);
    if let Some(name) = config["model"].as_str() {
        config["model"] = json!({"default": name});
    }
    let provider = found["provider"].as_str().unwrap_or_default();
    match found["auth"].as_str().unwrap_or_default() {
        "api_key" if provider != "moa" => connect(&found, &mut config, home)?,
        auth if auth.starts_with("oauth") && provider != WITHOUT_SIGN_IN => {
            home.share_sign_in(SIGN_IN_FILE, &inside.join(SIGN_IN_FILE).to_string_lossy(), &SIGN_IN_HOSTS)?;
            merge(&mut config, json!({"model": {"provider": provider}}));
        }
        _ => return Err(home.unsupported(provider)),
    }
    for name in &setup.mapping.mcp {
        if let Some(server) = found["config"]["mcp_servers"].get(name) {
            config["mcp_servers"][name] = server.clone();
        }
    }
    let skills = found["config"]["skills"]["external_dirs"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let skills = Vec::from_iter(skills.map(|folder| owners.profile.join(expand_tilde(Path::new(folder)))));
    skills.iter().for_each(|folder| home.show(folder));
    // Its scanner would be downloaded into each room, and its own install is read-only.
    let security = json!({"tirith_enabled": false, "allow_lazy_installs": false});
    let terminal = json!({"backend": "local", "cwd": home.workspace});
    merge(&mut config, json!({"terminal": terminal, "security": security, "skills": {"external_dirs": skills}}));
    home.write(inside.join("config.yaml"), serde_norway::to_string(&config).unwrap_or_default());
    home.kept_variables = &["HERMES_", "TERMINAL_TIMEOUT", "TERMINAL_MAX_"];
    home.set("HERMES_HOME", home.folder.join(".hermes"));
    home.lend(&owners.profile, &inside, LENT);
    home.hide(owners.root);
    Ok(())
}

pub async fn sign_in(program: &Program, setup: &Setup, profile: &Path, folder: &Path) -> Result<SignIn, Problem> {
    let found = ask_hermes(program, setup, profile, &Install::of(program).await).await?;
    let mut command = program.command();
    command.args(["auth", "add", found["provider"].as_str().unwrap_or_default(), "--type", "oauth"]);
    // It would offer to copy the logins of these two.
    command.envs(["HERMES_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"].map(|name| (name, folder)));
    Ok(SignIn { command, file: SIGN_IN_FILE })
}

async fn ask_hermes(program: &Program, setup: &Setup, profile: &Path, install: &Install) -> Result<Value, Problem> {
    let unknown = |words: Text| problem!(Executor, "sandbox_model_unknown", agent = setup.kind.name, words = words);
    let python = install.interpreter("python").ok_or_else(|| unknown(text!("sandbox_no_interpreter")))?;
    let words = Vec::from_iter(setup.mapping.args.iter().flat_map(|word| word.splitn(2, '=')));
    let provider = words.windows(2).find(|pair| pair[0] == "--provider").map_or("", |pair| pair[1]);
    let mut command = program.command_for(python);
    // `-I` keeps the owner's home, where it starts, off Python's path.
    command.args(["-I", "-c", SCRIPT, provider]).env("HERMES_HOME", profile);
    let reply = ask(command, PATIENCE, true).await.map_err(|error| program.cannot_start(&error))?;
    let last_line = reply.exit.stderr.lines().last().unwrap_or_default();
    reply.json().filter(|_| reply.exit.succeeded()).ok_or_else(|| unknown(last_words(last_line)))
}

fn connect(found: &Value, config: &mut Value, home: &mut AgentHome) -> Result<(), Problem> {
    let [provider, address, key] = ["provider", "address", "key"].map(|name| found[name].as_str().unwrap_or_default());
    let mut model = home.model_at(address)?;
    let placeholder = if key.is_empty() { String::new() } else { model.key(key) };
    texts(&found["headers"]).for_each(|(name, value)| model.header(name, value));
    // For its side tasks, such as compressing a history, it turns to the same provider's other format.
    let stem = address.trim_end_matches('/').strip_suffix("/anthropic");
    if let Some(sibling) = stem.and_then(|stem| format!("{stem}/v1").parse().ok()) {
        home.serve(model.also_at(sibling));
    }
    let inside = home.serve_by_name(model);
    redirect(config, address, &inside, &placeholder);
    merge(config, json!({"model": {"base_url": inside, "api_key": placeholder, "api_mode": found["api_mode"]}}));
    let mut variables = [found["key_variables"][0].as_str(), found["address_variable"].as_str()];
    if provider == "openrouter" {
        variables = [Some("OPENROUTER_API_KEY"), Some("OPENROUTER_BASE_URL")];
    }
    if provider != "custom" || config["model"]["provider"].is_null() {
        config["model"]["provider"] = provider.into();
    }
    for (name, value) in variables.into_iter().zip([&placeholder, &inside]) {
        name.filter(|name| !name.is_empty()).into_iter().for_each(|name| home.set(name, value));
    }
    Ok(())
}

/// Points each provider at `address`, wherever it is defined, at the gate.
fn redirect(settings: &mut Value, address: &str, inside: &str, placeholder: &str) {
    let is_it = |name: &&str| settings[*name].as_str().is_some_and(|own| own.trim_end_matches('/') == address);
    if let Some(name) = ADDRESS_NAMES.into_iter().find(is_it) {
        merge(settings, json!({name: inside, "api_key": placeholder, "key_env": ""}));
    }
    match settings {
        Value::Object(members) => members.values_mut().for_each(|value| redirect(value, address, inside, placeholder)),
        Value::Array(items) => items.iter_mut().for_each(|item| redirect(item, address, inside, placeholder)),
        _ => {}
    }
}
