//! OpenClaw has no switches for a single run, so its own configuration decides what a task can do. We only read it.

use a2a_base::{Problem, problem};
use regex::Regex;
use serde_json::Value;

use super::query::query;
use crate::contract::Access;
use crate::discovery::Program;

/// The other names under which a list may hold a tool.
const ALSO_NAMED: &[(&str, &[&str])] = &[
    ("exec", &["bash", "group:runtime"]),
    ("sessions_history", &["group:sessions", "group:openclaw"]),
    ("sessions_spawn", &["group:sessions", "group:openclaw"]),
    ("sessions_send", &["group:sessions", "group:openclaw"]),
    ("automations", &["cron", "group:automation", "group:openclaw"]),
    ("plugins", &["group:automation", "group:openclaw"]),
    ("nodes", &["group:nodes", "group:openclaw"]),
    ("skill_workshop", &["group:agents", "group:openclaw"]),
];
/// Tools through which a task can get work done by something that has a shell.
const INDIRECT_TOOLS: [&str; 5] = ["sessions_spawn", "sessions_send", "automations", "plugins", "nodes"];

/// The global `tools` section and the agent's own.
pub struct Config {
    global: Value,
    own: Value,
}

pub async fn section(program: &Program, path: &str) -> Result<Value, Problem> {
    query(program, &["config", "get", path, "--json"]).await
}

impl Config {
    pub async fn read(program: &Program, agent_id: &str) -> Result<Self, Problem> {
        let agents = section(program, "agents").await?;
        let in_older_list =
            agents["list"].as_array().and_then(|list| list.iter().find(|agent| agent["id"] == agent_id));
        let own = in_older_list.unwrap_or(&agents["entries"][agent_id])["tools"].clone();
        Ok(Self { global: section(program, "tools").await?, own })
    }

    /// Says yes when in doubt.
    pub fn allows(&self, tool: &str) -> bool {
        let holds = |list: &Value| patterns(list).any(|pattern| names(tool).any(|name| matches(&pattern, name)));
        let layers = [&self.global, &self.own];
        let is_denied = layers.iter().any(|layer| holds(&layer["deny"]));
        let is_added = layers.iter().any(|layer| holds(&layer["alsoAllow"]));
        let is_left_out =
            layers.iter().any(|layer| patterns(&layer["allow"]).next().is_some() && !holds(&layer["allow"]));
        let is_outside_profile = match self.setting("/profile").as_str() {
            Some("minimal") => true,
            Some("messaging") => !tool.starts_with("sessions"),
            _ => false,
        };
        let exec_policy = self.own["exec"].get("mode").or(self.own["exec"].get("security"));
        let exec_policy = exec_policy.or(self.global["exec"].get("mode")).or(self.global["exec"].get("security"));
        let is_switched_off = tool == "exec" && exec_policy.is_some_and(|policy| policy == "deny");
        !(is_denied || is_switched_off || ((is_left_out || is_outside_profile) && !is_added))
    }

    /// With a shell it can read all that the owner can.
    pub fn reads_anywhere(&self) -> bool {
        self.allows("exec") || self.setting("/fs/workspaceOnly") != true
    }

    /// What only the user can close.
    pub fn loopholes(&self, access: Access) -> Vec<Problem> {
        let mut loopholes = Vec::new();
        if self.allows("sessions_history") && self.global["sessions"]["visibility"] != "self" {
            loopholes.push(problem!(Executor, "openclaw_history_shared"));
        }
        // Without this tool, the Gateway does not review a long turn for skills either.
        if self.allows("skill_workshop") {
            loopholes.push(problem!(Executor, "openclaw_skills_shared"));
        }
        if access == Access::Full {
            return loopholes;
        }
        if self.setting("/fs/workspaceOnly") != true {
            loopholes.push(problem!(Executor, "openclaw_files_unconfined"));
        }
        let indirect = INDIRECT_TOOLS.into_iter().filter(|tool| self.allows(tool)).collect::<Vec<_>>().join(", ");
        if !indirect.is_empty() {
            loopholes.push(problem!(Executor, "openclaw_indirect_tools", tools = indirect));
        }
        loopholes
    }

    fn setting(&self, pointer: &str) -> &Value {
        self.own.pointer(pointer).or(self.global.pointer(pointer)).unwrap_or(&Value::Null)
    }
}

fn names(tool: &str) -> impl Iterator<Item = &str> {
    let others =
        ALSO_NAMED.iter().filter(move |(name, _)| *name == tool).flat_map(|(_, others)| others.iter().copied());
    [tool].into_iter().chain(others)
}

fn patterns(list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(|pattern| pattern.trim().to_lowercase())
}

/// Wildcards match tools, not groups or aliases; only those two have names that a wildcard must miss.
fn matches(pattern: &str, name: &str) -> bool {
    if !pattern.contains('*') {
        return pattern == name;
    }
    let is_a_tool = ALSO_NAMED.iter().any(|(tool, _)| *tool == name);
    let wildcard = Regex::new(&format!("^{}$", regex::escape(pattern).replace(r"\*", ".*")));
    is_a_tool && wildcard.is_ok_and(|wildcard| wildcard.is_match(name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_shell_counts_as_forbidden_only_when_the_config_really_forbids_it() {
        for (global, own, has_shell) in [
            (json!(null), json!(null), true),
            (json!({"profile": "coding"}), json!({"allow": []}), true),
            (json!({"deny": ["browser", "ba*", "group:*"]}), json!(null), true),
            (json!(null), json!({"allow": ["read", "Group:Runtime"]}), true),
            (json!(null), json!({"allow": ["e*"]}), true),
            (json!({"profile": "minimal"}), json!({"profile": "full"}), true),
            (json!({"profile": "minimal"}), json!({"alsoAllow": ["bash"]}), true),
            (json!({"exec": {"security": "deny"}}), json!({"exec": {"mode": "full"}}), true),
            (json!(null), json!({"allow": ["read", "write", "edit", "ls"]}), false),
            (json!({"deny": ["group:runtime"]}), json!({"allow": ["exec"]}), false),
            (json!({"deny": ["*x*c"]}), json!(null), false),
            (json!({"profile": "messaging"}), json!(null), false),
            (json!({"exec": {"mode": "deny"}}), json!(null), false),
        ] {
            let case = format!("{global} {own}");
            assert_eq!(Config { global, own }.allows("exec"), has_shell, "{case}");
        }
    }

    #[test]
    fn each_loophole_is_named_until_it_is_closed() {
        let open = Config { global: json!({"deny": ["exec"]}), own: json!(null) };
        let codes: Vec<_> =
            open.loopholes(Access::Workspace).into_iter().map(|loophole| loophole.code.into_string()).collect();
        let at_every_level = ["openclaw_history_shared", "openclaw_skills_shared"];
        assert_eq!(codes, [at_every_level, ["openclaw_files_unconfined", "openclaw_indirect_tools"]].concat());

        for (own, learns) in [
            (json!(null), true),
            (json!({"allow": ["group:agents"]}), true),
            (json!({"deny": ["skill_workshop"]}), false),
        ] {
            let loopholes = Config { global: json!(null), own }.loopholes(Access::Full);
            assert_eq!(loopholes.iter().any(|loophole| loophole.is("openclaw_skills_shared")), learns);
        }

        let own = json!({"allow": ["read", "write", "group:web"], "fs": {"workspaceOnly": true}});
        assert_eq!(Config { global: json!(null), own }.loopholes(Access::Workspace), []);
    }
}
