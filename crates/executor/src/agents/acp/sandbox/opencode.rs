//! OpenCode in a sandbox.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, json};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::models::{Inside, Models, OPENAI};
use crate::agents::acp::settings::{chosen, combine};
use crate::discovery::{Part, Program, read_settings};
use crate::driver::Setup;
use crate::isolation::sandbox::{AgentHome, SignIn, filtered};

pub const CONFIG: &str = "OPENCODE_CONFIG";
pub const OVERLAY: &str = "OPENCODE_CONFIG_CONTENT";
pub const CONFIG_FILES: [&str; 3] = ["config.json", "opencode.json", "opencode.jsonc"];
const SIGN_IN_FILE: &str = "opencode/auth.json";
/// Its catalogue has no address for these, whose clients know their own.
const USUAL: [(&str, &str); 3] = [
    ("openai", OPENAI.usual),
    ("anthropic", "https://api.anthropic.com/v1"),
    ("google", "https://generativelanguage.googleapis.com/v1beta"),
];
/// They hold keys, or name the owner's programs and network.
const DROPPED: &str = "provider mcp plugin server enterprise";
const LENT: &[(Part, &str)] = &[
    (Part::Instructions, "AGENTS.md"),
    (Part::Skills, "skill"),
    (Part::Skills, "skills"),
    (Part::Subagents, "agent"),
    (Part::Subagents, "agents"),
    (Part::Support, "command"),
    (Part::Support, "commands"),
    (Part::Settings, "plugin"),
    (Part::Settings, "plugins"),
    (Part::Settings, "tool"),
    (Part::Settings, "tools"),
    (Part::Settings, "config.json"),
    (Part::Settings, "opencode.jsonc"),
];

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{(env|file):([^}]+)\}").expect("a valid pattern"));

/// `own` has the folders of its config and of its data.
pub fn furnish(setup: &Setup, own: &[PathBuf], home: &mut AgentHome) -> Result<(), Problem> {
    let owners = owners_config(&own[0], home)?;
    let mut config = filtered(&owners, DROPPED);
    let cache = folder(home, "XDG_CACHE_HOME", ".cache");
    let catalogue = home.owner.folder("OPENCODE_MODELS_PATH").unwrap_or_else(|| cache.join("models.json"));
    let known = fs::read(&catalogue).ok().and_then(|bytes| json::parse(&bytes)).unwrap_or_default();
    let logins = read_settings(&own[1].join("auth.json"));
    // Without a model in its config, it takes the one that the owner used last.
    let last = &read_settings(&folder(home, "XDG_STATE_HOME", ".local/state").join("model.json"))["recent"][0];
    if let (None, Some(provider), Some(model)) =
        (config["model"].as_str(), last["providerID"].as_str(), last["modelID"].as_str())
    {
        config["model"] = format!("{provider}/{model}").into();
    }
    let mut models = Models::default();
    for (name, model) in providers_in_use(setup, &config, [&owners["provider"], &logins]) {
        let provider = Provider {
            name: &name,
            model: &model,
            own: &owners["provider"][&name],
            known: &known[&name],
            login: &logins[&name],
        };
        config["provider"][&name] = provider.connect(&mut models, home)?;
    }
    models.serve(home);
    if catalogue.is_file() {
        home.show(&catalogue);
        home.set("OPENCODE_MODELS_PATH", &catalogue);
    }
    let instructions = config.get_mut("instructions").and_then(Value::as_array_mut).into_iter().flatten();
    for (name, file) in
        instructions.filter_map(|name| Some(expand_tilde(Path::new(name.as_str()?))).map(|file| (name, file)))
    {
        if file.is_absolute() && file.is_file() {
            home.show(&file);
            *name = json!(file);
        }
    }

    // It adds `$schema` to a file that has none.
    let ours = json!({"$schema": "https://opencode.ai/config.json", "autoupdate": false, "mcp": chosen(&owners["mcp"], &setup.mapping.mcp)});
    combine(&mut config, ours);
    home.write(".config/opencode/opencode.json", config.to_string());
    home.clear(".opencode");
    home.lend(&own[0], ".config/opencode", LENT);
    home.lend(
        &home.owner.home().join(".claude"),
        ".claude",
        &[(Part::Instructions, "CLAUDE.md"), (Part::Skills, "skills")],
    );
    home.kept_variables = &["OPENCODE_DISABLE_", "OPENCODE_ENABLE_", "OPENCODE_EXPERIMENTAL", "npm_config_offline"];
    [CONFIG, OVERLAY, "OPENCODE_CONFIG_DIR", "OPENCODE_AUTH_CONTENT"].into_iter().for_each(|name| home.unset(name));
    Ok(())
}

pub fn sign_in(program: &Program, folder: &Path) -> SignIn {
    let mut command = program.command();
    command.args(["auth", "login"]).env("XDG_DATA_HOME", folder);
    SignIn { command, file: SIGN_IN_FILE }
}

/// What the owner's config, OpenCode's catalogue and the owner's logins say of one provider.
struct Provider<'a> {
    name: &'a str,
    model: &'a str,
    own: &'a Value,
    known: &'a Value,
    login: &'a Value,
}

impl Provider<'_> {
    /// Gives it as the room has it.
    fn connect(&self, models: &mut Models, home: &mut AgentHome) -> Result<Value, Problem> {
        let Self { name, own, known, login, .. } = *self;
        let (mut inside, options) = (filtered(own, "env"), &own["options"]);
        let listed = [own, known].into_iter().filter_map(|it| it["env"].as_array()).flatten().filter_map(Value::as_str);
        let by_custom = format!("{}_API_KEY", name.to_uppercase().replace('-', "_"));
        let variables = Vec::from_iter(listed.chain([by_custom.as_str()]));
        let stored = [&options["apiKey"], &login["key"]].into_iter().find_map(Value::as_str).map(String::from);
        let key = stored.or_else(|| variables.iter().find_map(|name| home.variable(name)));
        variables.iter().for_each(|name| home.unset(name));
        if login["type"] == "oauth" && options["apiKey"].is_null() {
            home.share_sign_in(SIGN_IN_FILE, ".local/share/opencode/auth.json", &[])?;
            return Ok(inside);
        }
        // Its free models are on the public internet.
        if key.is_none() && name == "opencode" {
            return Ok(inside);
        }
        let named = [&options["baseURL"], &own["api"], &known["models"][self.model]["provider"]["api"], &known["api"]];
        let usual = USUAL.iter().find(|(known, _)| *known == name).map(|(_, address)| *address);
        let address = named.into_iter().find_map(Value::as_str).or(usual).filter(|address| !address.contains("${"));
        let address = address.ok_or_else(|| home.unsupported(name))?;
        let Inside { address, key } = models.add(home, address, key.as_deref(), &options["headers"])?;
        inside["options"]["baseURL"] = address.into();
        key.into_iter().for_each(|key| inside["options"]["apiKey"] = key.into());
        Ok(inside)
    }
}

/// Each with one of its models. If no model is named, OpenCode chooses among all that are `set_up`.
fn providers_in_use(setup: &Setup, config: &Value, set_up: [&Value; 2]) -> BTreeMap<String, String> {
    let main = setup.mapping.model.as_deref().or(config["model"].as_str());
    let of_agents = config["agent"].as_object().into_iter().flatten().map(|(_, agent)| agent["model"].as_str());
    let named = of_agents.chain([config["small_model"].as_str(), main]).filter_map(|model| model?.split_once('/'));
    let others = set_up.into_iter().filter(|_| main.is_none()).filter_map(Value::as_object).flatten();
    others.map(|(name, _)| (name.as_str(), "")).chain(named).map(|(name, model)| (name.into(), model.into())).collect()
}

fn owners_config(own: &Path, home: &AgentHome) -> Result<Value, Problem> {
    let mut config = json!({});
    let files = CONFIG_FILES.iter().map(|name| own.join(name)).chain(home.owner.folder(CONFIG));
    for file in files.chain(home.kind.taught.settings_in(&home.template)) {
        let mut layer = home.read(&file)?;
        fill_in(&mut layer, file.parent().unwrap_or(own), home);
        combine(&mut config, layer);
    }
    if let Some(mut layer) =
        home.variable(OVERLAY).and_then(|text| json5::from_str(&text).ok()).filter(Value::is_object)
    {
        fill_in(&mut layer, &home.template, home);
        combine(&mut config, layer);
    }
    Ok(config)
}

/// The sandbox has neither the variables nor the files that `{env:NAME}` and `{file:PATH}` refer to.
fn fill_in(value: &mut Value, folder: &Path, home: &AgentHome) {
    let content = |found: &Captures| match &found[1] {
        "env" => home.variable(&found[2]).unwrap_or_default(),
        _ => fs::read_to_string(folder.join(expand_tilde(Path::new(&found[2])))).unwrap_or_default().trim().into(),
    };
    match value {
        Value::String(text) => *text = REFERENCE.replace_all(text, content).into(),
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in(item, folder, home)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_in(field, folder, home)),
        _ => {}
    }
}

fn folder(home: &AgentHome, variable: &str, usual: &str) -> PathBuf {
    home.owner.folder(variable).unwrap_or_else(|| home.owner.home().join(usual)).join("opencode")
}
