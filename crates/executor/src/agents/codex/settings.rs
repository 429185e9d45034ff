//! What one run of Codex is given of its owner's, and what it is kept from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use a2a_base::disk;
use serde_json::{Value, json};
use tokio::process::Command;

use super::asking;
use super::taught::{self, data_folder};
use crate::contract::Access;
use crate::discovery::settings::layer;
use crate::discovery::{Skill, project_folders};
use crate::driver::Turn;

/// The project's settings that a room is given, since it has no file of them.
const CARRIED: [&str; 6] = [
    "developer_instructions",
    "model",
    "model_reasoning_effort",
    "personality",
    "project_doc_fallback_filenames",
    "project_doc_max_bytes",
];
/// What commands need of Codex's own folder. All else there holds keys or other conversations.
const NEEDED: [&str; 8] =
    ["bin", "generated_images", "packages", "plugins", "shell_snapshots", "skills", "tmp", ".tmp"];
/// Codex takes no variable of this prefix from its `.env`.
const MAPPED_KEY: &str = "CODEX_MAPPED_KEY";
const LONGEST_SKILLS: usize = 96 << 10;

/// Each becomes a `-c`.
pub fn overrides(command: &mut Command, turn: &Turn) -> Vec<String> {
    let (users, projects) = (taught::users_config(turn.owner), taught::projects_config(turn.template));
    let mut settings = json!({"approval_policy": "never", "web_search": "live"});
    let is_trusted_by_owner = taught::owners_trust(&users, turn.template) == Some(true);
    if taught::is_trusted(&users, turn.template, turn.room.is_some()) {
        settings["projects"][&*turn.workspace.to_string_lossy()]["trust_level"] = "trusted".into();
    }
    for name in
        CARRIED.into_iter().filter(|name| turn.room.is_some() && is_trusted_by_owner && projects.get(name).is_some())
    {
        settings[name] = projects[name].clone();
    }
    let is_project_read = turn.room.is_none() && is_trusted_by_owner;
    layer(&mut settings, mcp_servers(command, turn, &users, &projects, is_project_read));
    if let Some((provider, variable)) = taught::key_variable(&users).filter(|_| turn.sandbox.is_none())
        && taught::overruled(turn.owner, &turn.setup.mapping).iter().any(|name| name == variable)
    {
        command.env(MAPPED_KEY, &turn.setup.mapping.env[variable]);
        settings["model_providers"][provider]["env_key"] = MAPPED_KEY.into();
    }
    // Its own sandbox cannot start inside Seatbelt.
    if turn.sandbox.is_some() && turn.setup.mapping.asks() {
        settings["sandbox_mode"] = "danger-full-access".into();
    } else if turn.setup.access == Access::Full || turn.sandbox.is_some() {
        command.args(["--sandbox", "danger-full-access"]);
    } else {
        // A version without permission profiles falls back on the mode, not on the user's own setting.
        layer(&mut settings, json!({"sandbox_mode": "workspace-write", "default_permissions": "a2a"}));
        settings["permissions"]["a2a"] = permissions(turn, &users);
        if cfg!(windows) {
            settings["windows"]["sandbox"] = "elevated".into();
        }
    }
    let as_toml = |(name, value): (&String, &Value)| Some(format!("{name}={}", toml::Value::try_from(value).ok()?));
    settings.as_object().into_iter().flatten().filter_map(as_toml).collect()
}

/// Without a shell Codex cannot open a skill, so the prompt holds their texts: once, and again when one changes.
pub fn skills_in_full(turn: &Turn) -> Option<String> {
    let of_project = [".agents/skills", ".codex/skills"].map(|name| turn.template.join(name));
    let skills = Skill::all_in(of_project.into_iter().chain(taught::skill_folders(turn.owner)));
    let began = turn.history.resume.as_ref().and_then(|session| session.began);
    let mut texts = String::new();
    for skill in skills.iter().filter(|skill| began.is_none_or(|began| skill.has_changed_since(began))) {
        if texts.len() + skill.text.len() <= LONGEST_SKILLS {
            texts += &format!("\n<skill {}>\n{}\n</skill>", skill.name, skill.text.trim());
        }
    }
    (!texts.is_empty()).then(|| format!("You cannot open your skills' files, so here are their texts:{texts}"))
}

fn mcp_servers(command: &mut Command, turn: &Turn, users: &Value, projects: &Value, is_project_read: bool) -> Value {
    let mut settings = json!({});
    let [of_user, of_project] = [users, projects].map(|config| config["mcp_servers"].as_object().into_iter().flatten());
    for (name, server) in of_project.chain(of_user).collect::<BTreeMap<_, _>>() {
        settings["mcp_servers"][name] = if !turn.setup.mapping.mcp.contains(name) {
            // Codex may not have read this one's settings, and refuses a server that has neither.
            json!({"enabled": false, (if server["url"].is_null() { "command" } else { "url" }): "off"})
        } else {
            let is_read = is_project_read || users["mcp_servers"].get(name).is_some();
            let mut chosen = if is_read { json!({}) } else { without_secrets(command, name, server.clone()) };
            // Nobody is there to approve a call.
            let approval = server.get("default_tools_approval_mode").cloned().unwrap_or("approve".into());
            layer(&mut chosen, json!({"enabled": true, "default_tools_approval_mode": approval}));
            chosen
        };
    }
    settings
}

/// Other users of the computer can see a program's arguments, so these values go in its variables.
fn without_secrets(command: &mut Command, name: &str, mut server: Value) -> Value {
    let mut take = |member: &str| match server.as_object_mut().and_then(|members| members.remove(member)) {
        Some(Value::Object(values)) => values,
        _ => Default::default(),
    };
    let (variables, headers) = (take("env"), take("http_headers"));
    for (variable, value) in variables {
        command.env(&variable, value.as_str().unwrap_or_default());
        layer(&mut server, json!({"env_vars": [variable]}));
    }
    for (header, value) in headers {
        let variable = format!("MCP_{}_KEY", disk::names::digest(&format!("{name} {header}")));
        command.env(&variable, value.as_str().unwrap_or_default());
        server["env_http_headers"][header] = variable.into();
    }
    server
}

/// Of two paths that match, the longer wins.
fn permissions(turn: &Turn, users: &Value) -> Value {
    let mut rights = BTreeMap::from_iter(asking::rights_that_cannot_widen(turn));
    let mut grant = |right, paths: Vec<PathBuf>| rights.extend(paths.into_iter().map(|path| (path, right)));
    let above = project_folders(turn.workspace).skip(1).filter(|_| turn.room.is_none());
    let above =
        above.flat_map(|folder| ["AGENTS.md", "AGENTS.override.md", ".agents/skills"].map(|name| folder.join(name)));
    // Codex would put an empty file in the place of a missing one, and other runs would read that.
    grant("read", turn.protected().into_iter().chain(above).filter(|path| path.exists()).collect());
    let has_shell = turn.setup.mapping.reach() != Access::Workspace;
    if has_shell {
        grant("read", vec![turn.template.into()]);
    }
    let is_in_reach = |path: &PathBuf| has_shell || path.starts_with(turn.workspace);
    let private = turn.setup.private_folders().into_iter().filter(|folder| folder.exists());
    grant("deny", private.chain(own_state(turn, users)).filter(is_in_reach).collect());
    grant("write", vec![turn.workspace.into()]);
    if has_shell {
        return json!({"extends": ":workspace", "filesystem": rights});
    }
    // Its tool for viewing pictures reads all that this profile does.
    rights.insert(":minimal".into(), "read");
    json!({"filesystem": rights})
}

fn own_state(turn: &Turn, users: &Value) -> Vec<PathBuf> {
    let (environment, data) = (&turn.program.environment, data_folder(&turn.program.environment));
    let is_private = |name: &str| !NEEDED.contains(&name) && !name.starts_with(".sandbox") && !name.contains(".sqlite");
    let entries = disk::entries(&data).filter(|entry| is_private(&entry.file_name().to_string_lossy()));
    let entries = entries.filter_map(|entry| dunce::canonicalize(entry.path()).ok());
    let moved = [environment.folder("CODEX_SQLITE_HOME"), users["sqlite_home"].as_str().map(|it| Path::new(it).into())];
    // Its databases, and the files beside them, come and go while it runs.
    let databases = moved.into_iter().flatten().chain([data.clone()]).map(|folder| folder.join("*.sqlite*"));
    entries.chain(databases).collect()
}
