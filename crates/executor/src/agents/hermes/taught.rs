//! Where Hermes finds what its owner has taught it.

use std::path::{Path, PathBuf};

use a2a_base::disk::{self, encoding};
use a2a_base::home::expand_tilde;
use serde_json::Value;

use crate::contract::Mapping;
use crate::discovery::settings::{names, words};
use crate::discovery::{Elsewhere, Environment, Part, Skill, Taught, read_settings};

pub const TAUGHT: Taught = Taught {
    in_workspace: &[
        (Part::Instructions, ".hermes.md"),
        (Part::Instructions, "HERMES.md"),
        (Part::Instructions, "AGENTS.md"),
        (Part::Instructions, "CLAUDE.md"),
        (Part::Instructions, ".cursorrules"),
        (Part::Instructions, ".cursor/rules"),
        (Part::Settings, ".hermes/plugins"),
    ],
    in_any_folder: &["AGENTS.md", "agents.md", "CLAUDE.md", "claude.md", ".cursorrules"],
    elsewhere,
    ..Taught::NOTHING
};

pub const DEFAULT_PROFILE: &str = "default";
/// Hermes reads the first of these groups of which the workspace has anything.
const PROJECT_FILES: [&[&str]; 5] =
    [&[".hermes.md"], &["HERMES.md"], &["AGENTS.md"], &["CLAUDE.md"], &[".cursorrules", ".cursor/rules"]];

/// The texts of the profile's and the project's instructions.
pub fn instructions(profile: &Path, folder: &Path) -> Vec<String> {
    let mut files = vec![profile.join("SOUL.md")];
    for path in project_files(folder).iter().map(|name| folder.join(name)) {
        let rules = disk::entries(&path).map(|entry| entry.path()).filter(|it| it.extension() == Some("mdc".as_ref()));
        files.extend(std::collections::BTreeSet::from_iter(rules).into_iter().chain([path]));
    }
    let read = |path: &PathBuf| encoding::decode(&std::fs::read(path).ok()?).map(String::from);
    files.iter().filter(|file| file.is_file()).filter_map(read).collect()
}

pub fn config(profile: &Path) -> Value {
    read_settings(&profile.join("config.yaml"))
}

pub fn skills(profile: &Path) -> impl Iterator<Item = Skill> + use<> {
    let config = config(profile);
    let off = Vec::from_iter(words(&config["skills"]["disabled"]));
    Skill::all_in(skill_folders(profile, &config)).into_iter().filter(move |skill| !off.contains(&skill.name))
}

pub fn profile(mapping: &Mapping) -> String {
    mapping.reference.as_deref().unwrap_or(DEFAULT_PROFILE).to_lowercase()
}

pub fn profile_in(environment: &Environment, mapping: &Mapping) -> PathBuf {
    let (root, name) = (root(environment), profile(mapping));
    if name == DEFAULT_PROFILE { root } else { root.join("profiles").join(name) }
}

pub fn root(environment: &Environment) -> PathBuf {
    let Some(chosen) = environment.folder("HERMES_HOME") else {
        let on_windows = environment.folder("LOCALAPPDATA").filter(|_| cfg!(windows));
        return on_windows.map_or_else(|| environment.home().join(".hermes"), |folder| folder.join("hermes"));
    };
    // It may name one of the profiles.
    let above_profiles =
        chosen.parent().filter(|parent| parent.ends_with("profiles")).and_then(|parent| parent.parent());
    above_profiles.unwrap_or(&chosen).to_owned()
}

fn project_files(folder: &Path) -> &'static [&'static str] {
    PROJECT_FILES.into_iter().find(|group| group.iter().any(|name| folder.join(name).exists())).unwrap_or_default()
}

fn skill_folders(profile: &Path, config: &Value) -> Vec<PathBuf> {
    let external =
        words(&config["skills"]["external_dirs"]).map(|folder| profile.join(expand_tilde(Path::new(&folder))));
    [profile.join("skills")].into_iter().chain(external).collect()
}

fn elsewhere(environment: &Environment, mapping: &Mapping, folder: &Path) -> Elsewhere {
    let profile = profile_in(environment, mapping);
    let (config, read) = (config(&profile), project_files(folder));
    let skills = skill_folders(&profile, &config).into_iter().map(|folder| (Part::Skills, folder));
    let unread = PROJECT_FILES.concat().into_iter().filter(|name| !read.contains(name)).map(String::from);
    Elsewhere {
        paths: skills.chain([(Part::Instructions, profile.join("SOUL.md"))]).collect(),
        passed_over: unread.chain(words(&config["skills"]["disabled"])).collect(),
        deny_rules: words(&config["approvals"]["deny"]).collect(),
        mcp_servers: names(&config["mcp_servers"]).collect(),
        ..Elsewhere::default()
    }
}
