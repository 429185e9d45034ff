//! Where OpenClaw finds what its owner has taught it. Its own command takes seconds to say, so this reads its config.

use std::path::{Path, PathBuf};

use a2a_base::home::expand_tilde;
use serde_json::{Value, json};

use crate::contract::Mapping;
use crate::discovery::settings::{layer, names, words};
use crate::discovery::{Elsewhere, Environment, Part, Taught, read_settings};

pub const TAUGHT: Taught = Taught {
    in_workspace: &[
        (Part::Instructions, "AGENTS.md"),
        (Part::Instructions, "SOUL.md"),
        (Part::Instructions, "IDENTITY.md"),
        (Part::Instructions, "USER.md"),
        (Part::Instructions, "TOOLS.md"),
        (Part::Support, "BOOT.md"),
        (Part::Support, "BOOTSTRAP.md"),
        (Part::Support, "HEARTBEAT.md"),
        (Part::Skills, "skills"),
        (Part::Skills, ".agents/skills"),
        (Part::Settings, "hooks"),
        (Part::Settings, ".openclaw/extensions"),
    ],
    elsewhere,
    own_folder,
    ..Taught::NOTHING
};

const DEEPEST_INCLUDE: usize = 10;

pub fn config_file(environment: &Environment) -> PathBuf {
    environment.folder("OPENCLAW_CONFIG_PATH").unwrap_or_else(|| state_folder(environment).join("openclaw.json"))
}

pub fn state_folder(environment: &Environment) -> PathBuf {
    let profile = environment.get("OPENCLAW_PROFILE").filter(|name| *name != "default");
    let name = profile.map_or_else(|| ".openclaw".into(), |name| format!(".openclaw-{}", name.display()));
    let home = environment.folder("OPENCLAW_HOME").unwrap_or_else(|| environment.home());
    environment.folder("OPENCLAW_STATE_DIR").unwrap_or_else(|| home.join(name))
}

/// With the files that it includes.
pub fn config(environment: &Environment) -> Value {
    read(&config_file(environment), DEEPEST_INCLUDE)
}

fn read(file: &Path, depth: usize) -> Value {
    with_includes(read_settings(file), file, depth)
}

fn with_includes(value: Value, file: &Path, depth: usize) -> Value {
    let Value::Object(mut members) = value else { return value };
    let included = members.remove("$include").filter(|_| depth > 0).unwrap_or_default();
    let mut whole = json!({});
    for name in words(&included).chain(included.as_str().map(String::from)) {
        layer(&mut whole, read(&file.with_file_name(name), depth - 1));
    }
    let own = members.into_iter().map(|(name, value)| (name, with_includes(value, file, depth)));
    layer(&mut whole, Value::Object(own.collect()));
    whole
}

fn entry<'a>(config: &'a Value, mapping: &Mapping) -> &'a Value {
    let id = mapping.reference.as_deref().unwrap_or_default().to_lowercase();
    let listed = config["agents"]["list"].as_array().and_then(|list| list.iter().find(|entry| entry["id"] == id));
    listed.unwrap_or(&config["agents"]["entries"][&id])
}

fn own_folder(environment: &Environment, mapping: &Mapping) -> Option<PathBuf> {
    let (config, id) = (config(environment), mapping.reference.as_ref()?.to_lowercase());
    let folder = |settings: &Value| settings["workspace"].as_str().map(|folder| expand_tilde(Path::new(folder)));
    let (usual, state) = (folder(&config["agents"]["defaults"]), state_folder(environment));
    // One of several agents gets a folder of its own, which exists once the agent has run.
    let apart = usual.as_ref().map_or_else(|| state.join(format!("workspace-{id}")), |usual| usual.join(&id));
    let chosen = folder(entry(&config, mapping)).or(Some(apart).filter(|folder| folder.is_dir())).or(usual);
    chosen.or_else(|| environment.folder("OPENCLAW_WORKSPACE_DIR")).or(Some(state.join("workspace")))
}

fn elsewhere(environment: &Environment, mapping: &Mapping, _folder: &Path) -> Elsewhere {
    let config = config(environment);
    let extra = words(&config["skills"]["load"]["extraDirs"]).map(|folder| expand_tilde(Path::new(&folder)));
    let usual = [state_folder(environment).join("skills"), environment.home().join(".agents/skills")];
    let skills = &config["skills"]["entries"];
    Elsewhere {
        paths: usual.into_iter().chain(extra).map(|folder| (Part::Skills, folder)).collect(),
        passed_over: names(skills).filter(|name| skills[name]["enabled"] == false).collect(),
        deny_rules: [&config, entry(&config, mapping)].iter().flat_map(|it| words(&it["tools"]["deny"])).collect(),
        mcp_servers: names(&config["mcp"]["servers"]).collect(),
        ..Elsewhere::default()
    }
}
