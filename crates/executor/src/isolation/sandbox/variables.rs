//! The variables inside a sandbox. Of the owner's it has only those that are named here or by the agent.

use std::collections::BTreeMap;
use std::path::Path;

use super::agent_home::AgentHome;
use crate::discovery::{Environment, holds_a_secret};
use crate::isolation::gate::AUTHORITY_VARIABLES;

const KEPT: &str = "PATH LANG LANGUAGE TZ TERM USER LOGNAME SHELL LD_LIBRARY_PATH DO_NOT_TRACK \
    PIP_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX NPM_CONFIG_REGISTRY GOPROXY HF_ENDPOINT";
const PROXIES: [&str; 3] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];
/// A task's own servers.
const LOOPBACK: &str = "localhost,127.0.0.1,::1";

/// What the owner's own variables add to those of [`chosen`].
pub fn inherited(home: &AgentHome) -> Environment {
    let mut kept = Environment::default();
    for (name, value) in home.owner.variables() {
        let (Some(name), text) = (name.to_str(), value.to_string_lossy()) else { continue };
        let is_named = KEPT.split_whitespace().chain(AUTHORITY_VARIABLES).any(|known| known.eq_ignore_ascii_case(name));
        let is_agents = home.kept_variables.iter().chain(&["LC_"]).any(|start| name.starts_with(start));
        if (is_named || is_agents)
            && !home.variables.contains_key(name)
            && (name == "PATH" || !holds_a_secret(name, &text))
        {
            kept.set(name, value);
        }
    }
    kept.set_path(home.install.node_folder.iter().cloned().chain(home.owner.path()));
    kept
}

/// The mapping's variables, which are the owner's gift to tasks, under those that the sandbox and the agent need.
pub fn chosen(
    home: &AgentHome,
    mapped: &BTreeMap<String, String>,
    temporary: &Path,
    proxies_loopback: bool,
) -> BTreeMap<String, String> {
    let mut variables = mapped.clone();
    variables.retain(|name, _| !name.starts_with("XDG_") && name != "PATH");
    let gate = format!("http://127.0.0.1:{}", home.gate_port);
    let direct = ("NO_PROXY", if proxies_loopback { "" } else { LOOPBACK });
    for (name, value) in PROXIES.map(|name| (name, gate.as_str())).into_iter().chain([direct]) {
        variables.extend([name.to_owned(), name.to_lowercase()].map(|name| (name, value.to_owned())));
    }
    variables.extend(
        [("HOME", &*home.folder), ("TMPDIR", temporary)]
            .map(|(name, path)| (name.into(), path.to_string_lossy().into())),
    );
    for (name, value) in &home.variables {
        match value {
            Some(value) => variables.insert(name.clone(), value.clone()),
            None => variables.remove(name),
        };
    }
    variables
}
