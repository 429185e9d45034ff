//! Gives one run of OpenClaw its room and its MCP servers, with no edit to the owner's config. The Gateway keeps both
//! with the session. Without it, the run reads a config of ours that includes the owner's.

use std::path::{Path, PathBuf};

use a2a_base::{Problem, problem};
use serde_json::{Value, json};
use tokio::process::Command;

use super::query::query;
use super::taught::{self, config_file, state_folder};
use crate::discovery::settings::names;
use crate::driver::Turn;

/// The oldest that is known to take a folder and MCP servers for a session.
pub const OLDEST_VERSION: &str = "2026.9.6";

/// Gives the folder that the session is now tied to, if it is to any.
pub async fn in_gateway(turn: &Turn<'_>, agent: &str, key: &str) -> Result<Option<PathBuf>, Problem> {
    let call = async |method: &str, parameters: Value| {
        query(turn.program, &["gateway", "call", method, "--json", "--params", &parameters.to_string()]).await
    };
    let servers = choices(turn, &taught::config(turn.owner));
    let tied_to = turn.history.resume.as_ref().and_then(|session| session.folder.as_deref());
    let needs_folder = turn.room.is_some() || tied_to.is_some_and(|folder| folder != turn.workspace);
    // Also for an old session, which the Gateway may have lost.
    if needs_folder || !servers.is_empty() {
        let mut session = json!({"key": key, "agentId": agent});
        if needs_folder {
            session["cwd"] = json!(turn.workspace);
        }
        let overrides = json!({"mcpServers": servers});
        if !servers.is_empty() && turn.history.resume.is_none() {
            session["toolOverrides"] = overrides.clone();
        }
        let created = call("sessions.create", session).await?;
        if !servers.is_empty() && created["entry"]["toolOverrides"] != overrides {
            call("sessions.patch", json!({"key": key, "toolOverrides": overrides})).await?;
        }
    }
    Ok(needs_folder.then(|| turn.workspace.into()))
}

pub fn without_gateway(command: &mut Command, turn: &Turn, agent: &str) -> Result<(), Problem> {
    let (owners, file) = (taught::config(turn.owner), config_file(turn.owner));
    let mut config = json!({});
    for (name, is_chosen) in choices(turn, &owners) {
        config["mcp"]["servers"][name]["enabled"] = is_chosen;
    }
    if turn.room.is_some() {
        if owners["agents"]["list"].is_array() {
            return Err(problem!(Executor, "openclaw_config_outdated").with_command("openclaw doctor --fix"));
        }
        let is_listed = owners["agents"]["entries"].get(agent).is_some();
        let settings =
            if is_listed { &mut config["agents"]["entries"][agent] } else { &mut config["agents"]["defaults"] };
        *settings = json!({"workspace": turn.workspace, "cwd": turn.workspace});
        config["agents"]["defaults"]["skipBootstrap"] = true.into();
    }
    if config == json!({}) {
        return Ok(());
    }
    if file.exists() {
        config["$include"] = json!(file);
    }
    let real = dunce::canonicalize(&file).unwrap_or_else(|_| file.clone());
    let own_roots = std::env::split_paths(turn.owner.get("OPENCLAW_INCLUDE_ROOTS").unwrap_or_default());
    let roots = [&file, &real].into_iter().filter_map(|file| file.parent().map(Path::to_owned)).chain(own_roots);
    command.env(
        "OPENCLAW_INCLUDE_ROOTS",
        std::env::join_paths(roots.filter(|root| root.is_absolute())).unwrap_or_default(),
    );
    // It would look for the owner's skills, plugins and `.env` beside our file.
    command.env("OPENCLAW_STATE_DIR", state_folder(turn.owner));
    command.env("OPENCLAW_CONFIG_PATH", turn.write_private("openclaw.json", config.to_string())?);
    Ok(())
}

/// The Gateway lists the skills where the owner keeps them, and the file tools of a task in a room may not reach there.
pub fn skills_in_room(turn: &Turn) -> Option<String> {
    let has_skills = ["skills", ".agents/skills"].iter().any(|name| turn.workspace.join(name).exists());
    let (template, room) = (turn.template.display(), turn.workspace.display());
    (turn.room.is_some() && has_skills).then(|| {
        format!("You work in {room}, a copy of {template}. Open that folder's files, skills too, in the copy.")
    })
}

/// Whether the mapping has chosen each of the owner's servers.
fn choices(turn: &Turn, config: &Value) -> serde_json::Map<String, Value> {
    let choice = |name: String| {
        let is_chosen = turn.setup.mapping.mcp.contains(&name);
        (name, is_chosen.into())
    };
    names(&config["mcp"]["servers"]).map(choice).collect()
}
