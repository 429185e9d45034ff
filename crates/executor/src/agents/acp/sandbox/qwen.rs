//! Qwen Code in a sandbox.

use std::path::PathBuf;

use a2a_base::{Problem, problem};
use serde_json::{Value, json};

use super::models::{ANTHROPIC, GEMINI, Inside, Models, OPENAI, Provider, add_saved_variables, add_variables};
use crate::agents::acp::settings::{chosen, combine, read_layers};
use crate::discovery::{Environment, Part};
use crate::driver::Setup;
use crate::isolation::sandbox::{AgentHome, filtered};

pub const SYSTEM_SETTINGS: &str = "QWEN_CODE_SYSTEM_SETTINGS_PATH";
/// What stands in for that file during a turn.
pub const OUR_SETTINGS: &str = "qwen-settings.json";
const DASHSCOPE: Provider = Provider { usual: "https://dashscope.aliyuncs.com/compatible-mode/v1", ..OPENAI };
const PROTOCOLS: [(&str, Provider); 4] =
    [("openai", DASHSCOPE), ("openai-responses", OPENAI), ("anthropic", ANTHROPIC), ("gemini", GEMINI)];
/// They hold keys, or name the owner's commands and network.
const DROPPED: &str = "env security modelProviders fastModel mcpServers hooks channels telemetry proxy";
const LENT: &[(Part, &str)] = &[
    (Part::Instructions, "QWEN.md"),
    (Part::Instructions, "AGENTS.md"),
    (Part::Instructions, "rules"),
    (Part::Skills, "skills"),
    (Part::Subagents, "agents"),
    (Part::Support, "commands"),
    (Part::Support, "output-styles"),
    (Part::Settings, ".env"),
];

pub fn furnish(setup: &Setup, own: &[PathBuf], home: &mut AgentHome) -> Result<(), Problem> {
    let (own, project) = (&own[0], home.template.join(".qwen"));
    let owners =
        read_layers(home, [own.join("settings.json"), project.join("settings.json"), system_settings(&home.owner)])?;
    add_saved_variables(home, [&project, &home.template, own, &home.owner.home()].map(|folder| folder.join(".env")));
    add_variables(home, &owners["env"]);

    let mut settings = filtered(&owners, DROPPED);
    combine(&mut settings, connect(&owners, setup.mapping.model.as_deref(), home)?);
    let mcp_servers = chosen(&owners["mcpServers"], &setup.mapping.mcp);
    combine(
        &mut settings,
        json!({"mcpServers": mcp_servers, "tools": {"sandbox": false}, "general": {"enableAutoUpdate": false}}),
    );
    home.write(".qwen/settings.json", settings.to_string());
    [".env", OUR_SETTINGS].into_iter().for_each(|name| home.clear(name));
    home.lend(own, ".qwen", LENT);
    home.kept_variables = &["QWEN_MODEL", "OPENAI_MODEL", "ANTHROPIC_MODEL", "GEMINI_MODEL"];
    ["QWEN_HOME", "QWEN_RUNTIME_DIR", "QWEN_SANDBOX"].into_iter().for_each(|name| home.unset(name));
    Ok(())
}

/// Where an administrator's settings lie.
pub fn system_settings(environment: &Environment) -> PathBuf {
    environment.folder(SYSTEM_SETTINGS).unwrap_or_else(|| match std::env::consts::OS {
        "windows" => r"C:\ProgramData\qwen-code\settings.json".into(),
        "macos" => "/Library/Application Support/QwenCode/settings.json".into(),
        _ => "/etc/qwen-code/settings.json".into(),
    })
}

/// Gives the settings that lead to the main model, by way of the gate.
fn connect(owners: &Value, model: Option<&str>, home: &mut AgentHome) -> Result<Value, Problem> {
    let provider_of =
        |name: &str| PROTOCOLS.into_iter().find(|(known, _)| *known == name).map(|(_, provider)| provider);
    let auth = &owners["security"]["auth"];
    let by_its_key = || PROTOCOLS.iter().find(|(_, it)| home.variable(it.key).is_some()).map(|(name, _)| *name);
    let selected = auth["selectedType"].as_str().or_else(by_its_key).unwrap_or("openai");
    let provider = provider_of(selected).ok_or_else(|| home.unsupported(selected))?;
    add_variables(home, &json!({provider.key: auth["apiKey"], provider.address: auth["baseUrl"]}));

    let mut models = Models::keeping_hosts();
    let mut settings = json!({"security": {"auth": {"selectedType": selected}}});
    let lists = owners["modelProviders"].as_object().into_iter().flatten();
    let mut entries =
        lists.flat_map(|(name, list)| list.as_array().into_iter().flatten().map(move |entry| (name, entry)));
    let (model, at) = (model.or(owners["model"]["name"].as_str()), &owners["model"]["baseUrl"]);
    let main = entries.find_map(|(name, entry)| {
        let provider = provider_of(owners["providerProtocol"][name].as_str().unwrap_or(name))?;
        let is_named = model.map_or(name == selected, |model| entry["id"] == model);
        let is_there = at.is_null() || owners["model"]["name"] != entry["id"] || entry["baseUrl"] == *at;
        (is_named && is_there).then_some((name, entry, provider))
    });
    if let Some((name, entry, provider)) = main {
        let variable = entry["envKey"].as_str().unwrap_or(provider.key);
        let outside = entry["baseUrl"].as_str().map_or_else(|| provider.address_in(home), String::from);
        let missing = || problem!(Executor, "sandbox_key_missing", agent = home.kind.name, variable = variable);
        let key = home.variable(variable).ok_or_else(missing)?;
        let Inside { address, key } =
            models.add(home, &outside, Some(&key), &entry["generationConfig"]["customHeaders"])?;
        home.set(variable, key.unwrap_or_default());
        let mut inside = filtered(entry, "");
        combine(&mut inside, json!({"baseUrl": address, "envKey": variable}));
        combine(
            &mut settings,
            json!({"modelProviders": {name: [inside]}, "model": {"name": entry["id"], "baseUrl": address}}),
        );
    } else {
        models.add_from_variables(home, &provider)?;
    }
    models.serve(home);
    Ok(settings)
}
