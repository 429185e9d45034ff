//! Claude Code in a sandbox.

use std::path::Path;
use std::time::Duration;

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, problem};
use serde_json::{Value, json};

use crate::discovery::{Part, Program, read_settings};
use crate::driver::{Setup, Turn};
use crate::isolation::sandbox::{AgentHome, SignIn, filtered, merge, texts};
use crate::process::{ask, last_words};

const PROVIDER: &str = "https://api.anthropic.com";
/// Each is sent in its own way, so each gets a placeholder of its own.
const KEYS: [&str; 3] = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"];
const CLOUDS: [&str; 3] = ["Bedrock", "Vertex", "Foundry"];
const SIGN_IN_FILE: &str = ".credentials.json";
const SIGN_IN_FOLDER: &str = "CLAUDE_SECURESTORAGE_CONFIG_DIR";
const SIGN_IN_HOSTS: [&str; 4] = ["api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai"];
const MANAGED: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };
const HELPER_PATIENCE: Duration = Duration::from_secs(60);
/// They run the owner's commands, which the sandbox does not have.
const DROPPED: &str = "env apiKeyHelper awsAuthRefresh awsCredentialExport otelHeadersHelper hooks statusLine \
    fileSuggestion sandbox mcpServers forceLoginMethod";
const LENT: &[(Part, &str)] = &[
    (Part::Instructions, "CLAUDE.md"),
    (Part::Instructions, "rules"),
    (Part::Skills, "skills"),
    (Part::Subagents, "agents"),
    (Part::Support, "commands"),
    (Part::Support, "output-styles"),
    (Part::Support, "plugins"),
    (Part::Settings, SIGN_IN_FILE),
    (Part::Settings, "settings.local.json"),
];

/// `config` is the owner's `~/.claude`.
pub async fn furnish(program: &Program, setup: &Setup, config: &Path, home: &mut AgentHome) -> Result<(), Problem> {
    let account_file = home.owner.folder("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.owner.home()).join(".claude.json");
    let own = home.read(&config.join("settings.json"))?;
    let managed = home.read(&Path::new(MANAGED).join("managed-settings.json"))?;
    let of_project =
        ["settings.json", "settings.local.json"].map(|name| read_settings(&home.template.join(".claude").join(name)));
    let mut all = json!({});
    for layer in [&own, &of_project[0], &of_project[1], &json!({"env": setup.mapping.env}), &managed] {
        merge(&mut all, if layer.is_object() { layer.clone() } else { json!({}) });
    }
    texts(&all["env"]).for_each(|(name, value)| home.owner.set(name, value));
    connect(program, all["apiKeyHelper"].as_str(), &account_file, home).await?;

    home.kept_variables = &["ANTHROPIC_", "CLAUDE_", "DISABLE_", "ENABLE_", "BASH_", "MAX_", "MCP_", "API_TIMEOUT_MS"];
    home.set("DISABLE_AUTOUPDATER", "1");
    if cfg!(target_os = "macos") {
        home.set("CLAUDE_CODE_TMPDIR", home.folder.join("tmp"));
    }
    home.unset("CLAUDE_CONFIG_DIR");
    home.write(".claude/settings.json", user_settings(&own, &managed, &home.owner.home()).to_string());
    // A task could add MCP servers to the first, and Claude Code offers to bring it back from the second.
    [".claude.json", ".claude/backups"].into_iter().for_each(|name| home.clear(name));
    home.lend(config, ".claude", LENT);
    [config, &account_file].into_iter().for_each(|path| home.hide(path));
    Ok(())
}

pub fn sign_in(program: &Program, folder: &Path) -> SignIn {
    let mut command = program.command();
    command.args(["auth", "login"]).env("CLAUDE_CONFIG_DIR", folder).env(SIGN_IN_FOLDER, folder);
    SignIn { command, file: SIGN_IN_FILE }
}

/// The rules that open to its file tools what the owner has added to the sandbox.
pub fn allowed(turn: &Turn, rule: fn(&str, &Path) -> String) -> Vec<String> {
    let read = turn.setup.mapping.allow_read.iter().map(|path| rule("Read", &expand_tilde(Path::new(path))));
    read.chain(turn.allowed_to_write().flat_map(|path| ["Read", "Edit"].map(|tool| rule(tool, &path)))).collect()
}

async fn connect(
    program: &Program,
    helper: Option<&str>,
    account_file: &Path,
    home: &mut AgentHome,
) -> Result<(), Problem> {
    let is_on = |cloud: &&str| {
        home.variable(&format!("CLAUDE_CODE_USE_{}", cloud.to_uppercase()))
            .is_some_and(|value| value != "0" && value != "false")
    };
    if let Some(cloud) = CLOUDS.into_iter().find(is_on) {
        return Err(home.unsupported(cloud));
    }
    let mut keys = Vec::from_iter(KEYS.into_iter().filter_map(|name| Some((name, home.variable(name)?))));
    if keys.is_empty() {
        if let Some(helper) = helper {
            let key = run_helper(program, helper).await?;
            keys.extend([(KEYS[0], key.clone()), (KEYS[1], key)]);
        } else if let Some(key) = read_settings(account_file)["primaryApiKey"].as_str() {
            keys.push((KEYS[1], key.into()));
        }
    }
    let (address, headers) = (home.variable("ANTHROPIC_BASE_URL"), home.variable("ANTHROPIC_CUSTOM_HEADERS"));
    KEYS.into_iter().chain(["ANTHROPIC_CUSTOM_HEADERS", SIGN_IN_FOLDER]).for_each(|name| home.unset(name));
    if keys.is_empty() {
        home.share_sign_in(SIGN_IN_FILE, &format!(".claude/{SIGN_IN_FILE}"), &SIGN_IN_HOSTS)?;
        home.set(SIGN_IN_FOLDER, home.sign_in.clone());
        if address.is_none() && headers.is_none() {
            return Ok(());
        }
    }
    let mut model = home.model_at(address.as_deref().unwrap_or(PROVIDER))?;
    keys.iter().for_each(|(name, key)| home.set(name, model.key(key)));
    let headers = headers.iter().flat_map(|headers| headers.lines()).filter_map(|line| line.split_once(':'));
    headers.for_each(|(name, value)| model.header(name, value));
    let inside = home.serve(model);
    home.set("ANTHROPIC_BASE_URL", inside);
    Ok(())
}

async fn run_helper(program: &Program, helper: &str) -> Result<String, Problem> {
    let mut command = program.command_for(Path::new("/bin/sh"));
    command.args(["-c", helper]);
    let reply = ask(command, HELPER_PATIENCE, true).await.map_err(|error| program.cannot_start(&error))?;
    let key = reply.stdout.trim();
    if !reply.exit.succeeded() || key.is_empty() {
        return Err(problem!(
            Executor,
            "agent_probe_failed",
            command = "apiKeyHelper",
            words = last_words(&reply.exit.stderr)
        ));
    }
    a2a_redact::remember_secret(key);
    Ok(key.into())
}

fn user_settings(own: &Value, managed: &Value, owners_home: &Path) -> Value {
    let mut settings = filtered(own, DROPPED);
    let denied = [own, managed].map(|layer| layer["permissions"]["deny"].as_array().cloned().unwrap_or_default());
    // Inside, `~` is the room's home, and the owner may have allowed a part of theirs.
    let rules = denied.iter().flatten().filter_map(Value::as_str);
    let rules = rules.map(|rule| rule.replacen("(~/", &format!("(/{}/", owners_home.display()), 1));
    merge(&mut settings, json!({"permissions": {"deny": Vec::from_iter(rules)}, "sandbox": {"enabled": false}}));
    settings
}
