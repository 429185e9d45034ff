//! Where Codex finds what its owner has taught it.

use std::path::{Path, PathBuf};

use a2a_base::{disk, problem};
use serde_json::{Value, json};

use crate::contract::{Access, Isolation, Mapping};
use crate::discovery::settings::{layer, names, variables_in};
use crate::discovery::{Elsewhere, Environment, Part, Taught, project_folders, read_settings};

pub const TAUGHT: Taught = Taught {
    in_workspace: &[
        (Part::Instructions, "AGENTS.md"),
        (Part::Instructions, "AGENTS.override.md"),
        (Part::Support, ".codex/rules"),
        (Part::Skills, ".agents/skills"),
        (Part::Skills, ".codex/skills"),
        (Part::Subagents, ".codex/agents"),
        (Part::Settings, CONFIG),
        (Part::Settings, HOOKS),
    ],
    // A shell can move a folder away from under the rule that protects its files.
    protects_itself: |access| access == Access::Workspace,
    elsewhere,
    ..Taught::NOTHING
};

const CONFIG: &str = ".codex/config.toml";
const HOOKS: &str = ".codex/hooks.json";

pub fn data_folder(environment: &Environment) -> PathBuf {
    environment.folder("CODEX_HOME").unwrap_or_else(|| environment.home().join(".codex"))
}

pub fn users_config(environment: &Environment) -> Value {
    read_settings(&data_folder(environment).join("config.toml"))
}

pub fn projects_config(folder: &Path) -> Value {
    let (mut config, folders) = (json!({}), Vec::from_iter(project_folders(folder)));
    folders.iter().rev().for_each(|folder| layer(&mut config, read_settings(&folder.join(CONFIG))));
    config
}

/// What the owner has told Codex of this folder, if anything.
pub fn owners_trust(users: &Value, folder: &Path) -> Option<bool> {
    let level = |folder: &Path| users["projects"][&*folder.to_string_lossy()]["trust_level"].as_str();
    project_folders(folder).find_map(level).map(|level| level == "trusted")
}

/// Codex reads a project's deny rules and subagents only if it is trusted, and then its settings and hooks too.
/// So we vouch for a workspace that has neither, as no room has.
pub fn is_trusted(users: &Value, folder: &Path, has_room: bool) -> bool {
    let has_settings = || [CONFIG, HOOKS].iter().any(|name| folder.join(name).exists());
    owners_trust(users, folder).unwrap_or_else(|| has_room || !has_settings())
}

pub fn skill_folders(environment: &Environment) -> [PathBuf; 2] {
    [data_folder(environment).join("skills"), environment.home().join(".agents/skills")]
}

/// The mapping's variables that Codex replaces with those of its `.env`.
pub fn overruled(environment: &Environment, mapping: &Mapping) -> Vec<String> {
    let saved = variables_in(&data_folder(environment).join(".env"));
    saved.into_iter().filter(|name| mapping.env.contains_key(name) && !name.starts_with("CODEX_")).collect()
}

/// The provider, and the variable that it takes its key from.
pub fn key_variable(users: &Value) -> Option<(&str, &str)> {
    let provider = users["model_provider"].as_str()?;
    Some((provider, users["model_providers"][provider]["env_key"].as_str()?))
}

fn elsewhere(environment: &Environment, mapping: &Mapping, folder: &Path) -> Elsewhere {
    let (data, users, isolation) =
        (data_folder(environment), users_config(environment), mapping.isolation.unwrap_or_default());
    let is_overridden = |folder: &Path| folder.join("AGENTS.override.md").is_file();
    let own = if is_overridden(&data) { "AGENTS.override.md" } else { "AGENTS.md" };
    let mut found = Elsewhere::default();
    found.paths.extend([(Part::Instructions, data.join(own)), (Part::Subagents, data.join("agents"))]);
    found.paths.extend(skill_folders(environment).map(|folder| (Part::Skills, folder)));
    found.passed_over.extend(is_overridden(folder).then(|| "AGENTS.md".into()));
    found.mcp_servers.extend(names(&users["mcp_servers"]).chain(names(&projects_config(folder)["mcp_servers"])));

    let [mut rules, projects] = [data.join("rules"), folder.join(".codex/rules")].map(|folder| forbidding(&folder));
    if is_trusted(&users, folder, isolation != Isolation::Shared) {
        rules.extend(projects);
    } else if !projects.is_empty() || folder.join(".codex/agents").exists() {
        found.passed_over.push(".codex/agents".into());
        found.warnings.push(problem!(Executor, "codex_project_untrusted", path = folder));
    }
    let mut lost = overruled(environment, mapping);
    lost.retain(|name| key_variable(&users).is_none_or(|(_, key)| key != name));
    if !lost.is_empty() && isolation != Isolation::Sandbox {
        found.warnings.push(problem!(
            Executor,
            "codex_env_overruled",
            names = lost.join(", "),
            path = data.join(".env")
        ));
    }
    Elsewhere { deny_rules: rules, ..found }
}

/// The names of the files of rules that forbid something.
fn forbidding(folder: &Path) -> Vec<String> {
    let forbids =
        |file: &std::fs::DirEntry| std::fs::read_to_string(file.path()).is_ok_and(|it| it.contains("forbidden"));
    disk::entries(folder).filter(forbids).map(|file| file.file_name().to_string_lossy().into()).collect()
}
