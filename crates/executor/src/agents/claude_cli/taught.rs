//! Where Claude Code finds what its owner has taught it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::contract::{Access, Mapping};
use crate::discovery::settings::{layer, names, words};
use crate::discovery::{Elsewhere, Environment, Part, Taught, project_folders, read_settings};

pub const TAUGHT: Taught = Taught {
    in_workspace: &[
        (Part::Instructions, "CLAUDE.md"),
        (Part::Instructions, "CLAUDE.local.md"),
        (Part::Instructions, "AGENTS.md"),
        (Part::Instructions, ".claude/CLAUDE.md"),
        (Part::Instructions, ".claude/rules"),
        (Part::Skills, ".claude/skills"),
        (Part::Subagents, ".claude/agents"),
        (Part::Support, ".claude/commands"),
        (Part::Support, ".claude/output-styles"),
        (Part::Support, ".claude/hooks"),
        (Part::Settings, SETTINGS[0]),
        (Part::Settings, SETTINGS[1]),
        (Part::Settings, ".mcp.json"),
    ],
    in_any_folder: &["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/rules", ".claude/skills", ".claude/agents"],
    has_imports: true,
    // A shell can move a folder away from under the rule that protects its files.
    protects_itself: |access| access == Access::Workspace,
    elsewhere,
    ..Taught::NOTHING
};

const SETTINGS: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];
/// `AGENTS.md` is read only where there is none of these.
const OWN_INSTRUCTIONS: [&str; 3] = ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"];

pub fn config_folder(environment: &Environment) -> PathBuf {
    environment.folder("CLAUDE_CONFIG_DIR").unwrap_or_else(|| environment.home().join(".claude"))
}

pub fn users_settings(environment: &Environment) -> Value {
    read_settings(&config_folder(environment).join("settings.json"))
}

/// The project's files of settings that exist, the weakest first.
pub fn projects_files(folder: &Path) -> Vec<PathBuf> {
    let of_repository = project_folders(folder).skip(1).last().map(|top| top.join(SETTINGS[1]));
    let [shared, local] = SETTINGS.map(|name| Some(folder.join(name)));
    [shared, of_repository, local].into_iter().flatten().filter(|file| file.exists()).collect()
}

pub fn projects_settings(folder: &Path) -> Value {
    let mut settings = json!({});
    projects_files(folder).iter().for_each(|file| layer(&mut settings, read_settings(file)));
    settings
}

pub fn account(environment: &Environment) -> Value {
    read_settings(&environment.folder("CLAUDE_CONFIG_DIR").unwrap_or_else(|| environment.home()).join(".claude.json"))
}

/// By name. The user's give way to the project's, and those to the user's for this project.
pub fn mcp_servers(environment: &Environment, folder: &Path) -> Value {
    let account = account(environment);
    let of_project = project_folders(folder).map(|folder| read_settings(&folder.join(".mcp.json")));
    let as_key = |folder: &Path| folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let local = project_folders(folder).map(|folder| account["projects"][as_key(folder)].clone());
    let strongest_first = Vec::from_iter(local.chain(of_project));
    let scopes = [&account].into_iter().chain(strongest_first.iter().rev());
    Value::Object(scopes.filter_map(|scope| scope["mcpServers"].as_object().cloned()).flatten().collect())
}

fn elsewhere(environment: &Environment, _mapping: &Mapping, folder: &Path) -> Elsewhere {
    let in_home = [
        (Part::Instructions, "CLAUDE.md"),
        (Part::Instructions, "rules"),
        (Part::Skills, "skills"),
        (Part::Subagents, "agents"),
        (Part::Settings, "settings.json"),
    ];
    let has_its_own = OWN_INSTRUCTIONS.iter().any(|name| folder.join(name).is_file());
    let settings = [users_settings(environment), projects_settings(folder)];
    Elsewhere {
        paths: in_home.map(|(part, name)| (part, config_folder(environment).join(name))).into(),
        passed_over: Vec::from_iter(has_its_own.then(|| "AGENTS.md".into())),
        deny_rules: settings.iter().flat_map(|settings| words(&settings["permissions"]["deny"])).collect(),
        mcp_servers: names(&mcp_servers(environment, folder)).collect(),
        ..Elsewhere::default()
    }
}
