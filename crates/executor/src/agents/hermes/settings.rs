//! Overrules the profile for one run. Hermes lays a managed folder's `config.yaml` and `.env` over the profile's own.

use std::fs;
use std::path::{Path, PathBuf};

use a2a_base::Problem;
use serde_json::json;
use tokio::process::Command;

use super::taught;
use crate::discovery::read_settings;
use crate::discovery::settings::{layer, names, variables_in};
use crate::driver::Turn;

const MANAGED_VARIABLE: &str = "HERMES_MANAGED_DIR";
const USUAL_MANAGED: &str = "/etc/hermes";
/// In seconds. By default a run of one turn begins before most servers have answered.
const MCP_PATIENCE: u32 = 30;

/// Call it once `command` has all its variables.
pub fn overrule(command: &mut Command, turn: &Turn) -> Result<(), Problem> {
    let (mapping, profile) = (&turn.setup.mapping, taught::profile_in(turn.owner, &turn.setup.mapping));
    // A task's change to a skill then waits for the owner, and the agent is not nudged to make one.
    let mut config = json!({"skills": {"write_approval": true, "creation_nudge_interval": 0}});
    for name in names(&taught::config(&profile)["mcp_servers"]) {
        config["mcp_servers"][&name] = json!({"enabled": mapping.mcp.contains(&name)});
        config["mcp_discovery_timeout"] = MCP_PATIENCE.into();
    }
    let ours = |name: &str| command.as_std().get_envs().find(|(own, _)| *own == name)?.1?.to_str();
    let is_ours = |name: &String| mapping.env.contains_key(name) || name == "HERMES_WRITE_SAFE_ROOT";
    let line = |name: String| Some(format!("{name}='{}'\n", ours(&name)?.replace('\\', r"\\").replace('\'', r"\'")));
    let mut variables: String =
        variables_in(&profile.join(".env")).into_iter().filter(is_ours).filter_map(line).collect();

    // An administrator's own managed folder keeps the last word.
    let managed = turn.owner.folder(MANAGED_VARIABLE).unwrap_or_else(|| PathBuf::from(USUAL_MANAGED));
    layer(&mut config, read_settings(&managed.join("config.yaml")));
    variables += &fs::read_to_string(managed.join(".env")).unwrap_or_default();
    turn.write_private(".env", variables)?;
    let file = turn.write_private("config.yaml", serde_norway::to_string(&config).unwrap_or_default())?;
    command.env(MANAGED_VARIABLE, file.parent().unwrap_or(Path::new("")));
    Ok(())
}
