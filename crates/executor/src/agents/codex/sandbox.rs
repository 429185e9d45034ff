//! Codex in a sandbox.

use std::path::Path;

use a2a_base::{Problem, problem};
use serde_json::{Value, json};

use crate::discovery::{Part, Program, read_settings};
use crate::driver::Setup;
use crate::isolation::sandbox::{AgentHome, SignIn, filtered, merge, texts};

/// Codex's own providers cannot be redefined, so the room's has a name of its own.
const IN_ROOM: &str = "a2a";
pub const CHOOSE_PROVIDER: &str = "model_provider=\"a2a\"";
const KEY_VARIABLE: &str = "A2A_MODEL_KEY";
const BUILT_IN: [(&str, &str); 3] = [
    ("openai", "https://api.openai.com/v1"),
    ("ollama", "http://localhost:11434/v1"),
    ("lmstudio", "http://localhost:1234/v1"),
];
const SIGN_IN_FILE: &str = "auth.json";
const SIGN_IN_HOSTS: [&str; 3] = ["chatgpt.com", "auth.openai.com", "api.openai.com"];
const KEEP_LOGIN_IN_A_FILE: &str = "cli_auth_credentials_store=\"file\"";
/// They name the owner's folders and commands, or hold keys.
const DROPPED: &str = "model_providers mcp_servers profile profiles projects notify hooks otel openai_base_url log_dir \
    sqlite_home permissions default_permissions sandbox_mode sandbox_workspace_write forced_login_method";
const NOT_FOR_THE_ROOM: &str =
    "auth env_key env_key_instructions query_params requires_openai_auth supports_websockets";
const NAMED_FILES: [&str; 3] = ["model_instructions_file", "model_catalog_json", "experimental_compact_prompt_file"];
const LENT: &[(Part, &str)] = &[
    (Part::Instructions, "AGENTS.md"),
    (Part::Instructions, "AGENTS.override.md"),
    (Part::Support, "rules"),
    (Part::Skills, "skills"),
    (Part::Subagents, "agents"),
    (Part::Support, "prompts"),
    (Part::Settings, SIGN_IN_FILE),
    (Part::Settings, "hooks.json"),
    (Part::Settings, ".env"),
];

/// `data` is the owner's `~/.codex`.
pub fn furnish(setup: &Setup, data: &Path, home: &mut AgentHome) -> Result<(), Problem> {
    let owners = owners_config(&setup.mapping.args, data, home)?;
    let saved = read_settings(&data.join(".env"));
    for (name, value) in saved.as_array().into_iter().flatten().flat_map(texts) {
        let name = name.trim().trim_start_matches("export ");
        if !setup.mapping.env.contains_key(name) {
            home.owner.set(name, value);
        }
    }
    let mut config = filtered(&owners, DROPPED);
    let provider = connect(&owners, data, home)?;
    merge(&mut config, json!({"model_provider": IN_ROOM, "model_providers": {IN_ROOM: provider}}));
    merge(&mut config, json!({"cli_auth_credentials_store": "file", "check_for_update_on_startup": false}));
    for name in &setup.mapping.mcp {
        if let Some(server) = owners["mcp_servers"].get(name) {
            config["mcp_servers"][name] = server.clone();
        }
    }
    for name in NAMED_FILES {
        if let Some(file) = owners[name].as_str().map(|file| data.join(a2a_base::home::expand_tilde(Path::new(file)))) {
            home.show(&file);
            config[name] = json!(file);
        }
    }
    let broken =
        |_| problem!(Executor, "sandbox_settings_broken", agent = home.kind.name, path = data.join("config.toml"));
    home.write(".codex/config.toml", toml::to_string(&config).map_err(broken)?);
    home.kept_variables = &["CODEX_"];
    ["CODEX_HOME", "CODEX_SQLITE_HOME", "OPENAI_BASE_URL"].into_iter().for_each(|name| home.unset(name));
    home.lend(data, ".codex", LENT);
    home.lend(&home.owner.home().join(".agents"), ".agents", &[(Part::Skills, "skills")]);
    home.hide(data);
    Ok(())
}

pub fn sign_in(program: &Program, folder: &Path) -> SignIn {
    let mut command = program.command();
    command.args(["-c", KEEP_LOGIN_IN_A_FILE, "login"]).env("CODEX_HOME", folder);
    SignIn { command, file: SIGN_IN_FILE }
}

/// With the profile and the settings that the mapping's arguments choose.
fn owners_config(arguments: &[String], data: &Path, home: &mut AgentHome) -> Result<Value, Problem> {
    let mut config = json!({});
    let mut add = |layer: Value| layer.is_object().then(|| merge(&mut config, layer));
    add(home.read(&data.join("config.toml"))?);
    let words =
        Vec::from_iter(arguments.iter().flat_map(|word| word.splitn(1 + usize::from(word.starts_with("--")), '=')));
    let values =
        |flags: [&'static str; 2]| words.windows(2).filter(move |pair| flags.contains(&pair[0])).map(|pair| pair[1]);
    for profile in values(["-p", "--profile"]).map(|name| format!("{name}.config.toml")) {
        add(home.read(&data.join(&profile))?);
        home.write(Path::new(".codex").join(Path::new(&profile).file_name().unwrap_or_default()), String::new());
    }
    for (name, value) in values(["-c", "--config"]).filter_map(|setting| setting.split_once('=')) {
        let parse = |value: &str| toml::from_str::<Value>(&format!("{name}={value}"));
        add(parse(value).or_else(|_| parse(&Value::from(value).to_string())).unwrap_or_default());
    }
    // Older versions keep their profiles in the one file.
    let profile = config["profile"].as_str().map(|name| config["profiles"][name].clone());
    profile.filter(Value::is_object).into_iter().for_each(|profile| merge(&mut config, profile));
    Ok(config)
}

/// Gives the room's provider.
fn connect(config: &Value, data: &Path, home: &mut AgentHome) -> Result<Value, Problem> {
    let name = config["model_provider"].as_str().unwrap_or("openai");
    let owners = &config["model_providers"][name];
    let built_in = BUILT_IN.iter().find(|(id, _)| *id == name).map(|(_, address)| *address);
    if !owners["auth"].is_null() || !owners["aws"].is_null() || (owners.is_null() && built_in.is_none()) {
        return Err(home.unsupported(name));
    }
    let text = |value: &Value| value.as_str().map(String::from);
    let moved =
        || text(&config["openai_base_url"]).or_else(|| home.variable("OPENAI_BASE_URL")).filter(|_| name == "openai");
    let address = text(&owners["base_url"]).or_else(moved);
    let own_key = match owners["env_key"].as_str() {
        Some(variable) => {
            let key = home.variable(variable);
            home.unset(variable);
            Some(key.ok_or_else(|| {
                problem!(Executor, "sandbox_key_missing", agent = home.kind.name, variable = variable)
            })?)
        }
        None => text(&owners["experimental_bearer_token"]),
    };
    let uses_login = own_key.is_none() && (name == "openai" || owners["requires_openai_auth"] == true);
    let stored = || text(&read_settings(&data.join(SIGN_IN_FILE))["OPENAI_API_KEY"]);
    let key = own_key.or_else(|| home.variable("CODEX_API_KEY").or_else(stored).filter(|_| uses_login));
    ["CODEX_API_KEY", "OPENAI_API_KEY"].into_iter().for_each(|name| home.unset(name));

    let mut provider = json!({"name": if name == "openai" { "OpenAI" } else { name }, "wire_api": "responses"});
    merge(&mut provider, filtered(owners, NOT_FOR_THE_ROOM));
    if uses_login && key.is_none() {
        home.share_sign_in(SIGN_IN_FILE, &format!(".codex/{SIGN_IN_FILE}"), &SIGN_IN_HOSTS)?;
        provider["requires_openai_auth"] = true.into();
        if address.is_none() {
            return Ok(provider);
        }
    }
    let query = Vec::from_iter(texts(&owners["query_params"]).map(|(name, value)| format!("{name}={value}"))).join("&");
    let address = address.as_deref().or(built_in).unwrap_or(BUILT_IN[0].1);
    let mut model = home.model_at(format!("{address}?{query}").trim_end_matches('?'))?;
    texts(&owners["http_headers"]).for_each(|(name, value)| model.header(name, value));
    for (name, variable) in texts(&owners["env_http_headers"]) {
        home.variable(variable).into_iter().for_each(|value| model.header(name, &value));
        home.unset(variable);
    }
    if let Some(key) = key {
        home.set(KEY_VARIABLE, model.key(&key));
        provider["env_key"] = KEY_VARIABLE.into();
    }
    provider["base_url"] = home.serve(model).into();
    Ok(provider)
}
