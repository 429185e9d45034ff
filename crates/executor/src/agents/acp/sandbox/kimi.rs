//! Kimi Code in a sandbox.

use std::path::{Path, PathBuf};

use a2a_base::Problem;
use serde_json::{Value, json};

use super::models::{ANTHROPIC, GEMINI, Inside, Models, OPENAI, Provider};
use crate::agents::acp::settings::{chosen, combine, read_layers};
use crate::discovery::{Part, Program};
use crate::driver::Setup;
use crate::isolation::sandbox::{AgentHome, SignIn, filtered};

const SIGN_IN_FILE: &str = "credentials/kimi-code.json";
const KIMI: Provider = Provider { key: "KIMI_API_KEY", address: "KIMI_BASE_URL", usual: "https://api.moonshot.ai/v1" };
/// A model that variables alone describe.
const OF_VARIABLES: Provider = Provider { key: "KIMI_MODEL_API_KEY", address: "KIMI_MODEL_BASE_URL", ..KIMI };
const TYPES: [(&str, Provider); 5] = [
    ("kimi", KIMI),
    ("openai", OPENAI),
    ("openai_responses", OPENAI),
    ("anthropic", ANTHROPIC),
    ("google-genai", Provider { key: "GOOGLE_API_KEY", ..GEMINI }),
];
/// They hold keys, or name other models or the owner's commands.
const DROPPED: &str = "providers models default_model secondary_model services hooks";
const LENT: &[(Part, &str)] = &[
    (Part::Instructions, "AGENTS.md"),
    (Part::Instructions, "SYSTEM.md"),
    (Part::Skills, "skills"),
    (Part::Subagents, "agents"),
];

pub fn furnish(setup: &Setup, own: &[PathBuf], home: &mut AgentHome) -> Result<(), Problem> {
    let (own, project) = (&own[0], home.template.join(".kimi-code"));
    let owners = home.read(&own.join("config.toml"))?;
    let (mut config, mut models) = (filtered(&owners, DROPPED), Models::default());
    let model = setup.mapping.model.as_deref().or(owners["default_model"].as_str()).unwrap_or_default();
    let name = owners["models"][model]["provider"].as_str().unwrap_or_default();
    let provider = &owners["providers"][name];
    if !models.add_from_variables(home, &OF_VARIABLES)? && provider.is_object() {
        let mut inside = filtered(provider, "env api_key_env source");
        if provider["oauth"]["key"] == "oauth/kimi-code" {
            home.share_sign_in_folder(SIGN_IN_FILE, ".kimi-code/credentials")?;
            inside["oauth"] = provider["oauth"].clone();
        } else {
            let usual = TYPES.iter().find(|(kind, _)| provider["type"] == *kind && provider["oauth"].is_null());
            let (_, usual) = usual.ok_or_else(|| home.unsupported(name))?;
            combine(&mut inside, connect(provider, usual, &mut models, home)?);
        }
        let main = filtered(&owners["models"][model], "");
        combine(&mut config, json!({"default_model": model, "models": {model: main}, "providers": {name: inside}}));
    }
    models.serve(home);
    home.write(".kimi-code/config.toml", toml::to_string(&config).unwrap_or_default());
    let mcp = read_layers(home, [own.join("mcp.json"), home.template.join(".mcp.json"), project.join("mcp.json")])?;
    home.write(
        ".kimi-code/mcp.json",
        json!({"mcpServers": chosen(&mcp["mcpServers"], &setup.mapping.mcp)}).to_string(),
    );
    home.lend(own, ".kimi-code", LENT);
    home.kept_variables = &["KIMI_MODEL_", "KIMI_DISABLE_"];
    home.set("KIMI_CODE_NO_AUTO_UPDATE", "1");
    home.unset("KIMI_CODE_HOME");
    Ok(())
}

pub fn sign_in(program: &Program, folder: &Path) -> SignIn {
    let mut command = program.command();
    command.arg("login").env("KIMI_CODE_HOME", folder);
    SignIn { command, file: SIGN_IN_FILE }
}

/// Gives the provider's fields that lead to the gate.
fn connect(provider: &Value, usual: &Provider, models: &mut Models, home: &mut AgentHome) -> Result<Value, Problem> {
    let told = |field: &str, variable: &str| {
        let mut values = [&provider[field], &provider["env"][variable]].into_iter().filter_map(Value::as_str);
        values.find(|value| !value.is_empty()).map(String::from)
    };
    let variable = provider["api_key_env"].as_str();
    let key = told("api_key", usual.key).or_else(|| home.variable(variable?));
    let address = told("base_url", usual.address).unwrap_or_else(|| usual.usual.into());
    let Inside { address, key } = models.add(home, &address, key.as_deref(), &provider["custom_headers"])?;
    variable.into_iter().for_each(|variable| home.unset(variable));
    Ok(json!({"base_url": address, "api_key": key.unwrap_or_default()}))
}
