//! The user's choice of executor, as stored under `local_executor`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use a2a_base::home::expand_tilde;
use a2a_base::json::{self, Object};
use a2a_base::{Problem, problem};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{FanOut, Hours, RemoteAgent};

pub const MAX_CONCURRENCY: u32 = 32;

/// Paths are kept as the user wrote them; the methods resolve `~`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Mapping {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// Hermes' name for `cwd`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction_file: Option<String>,
    /// The adapter's address, stored as the profile's `local_agent_endpoint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The Agent2Agent agents that get each task.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub agents: Vec<RemoteAgent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<FanOut>,
    /// The user's choice to reach agents on other machines without TLS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_http: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
    /// A step beyond `access` waits for the owner, instead of being denied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isolation: Option<Isolation>,
    /// What a sandboxed task may read beyond its room.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub allow_read: Vec<String>,
    /// What a sandboxed task may write beyond its room.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub allow_write: Vec<String>,
    /// Each `HOST[:PORT]` that a sandboxed task may reach although it is not on the public internet.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub allow_host: Vec<String>,
    /// The owner's MCP servers that tasks may use, by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub mcp: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concurrency: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily_task_cap: Option<u32>,
    /// In US dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily_cost_cap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily_token_cap: Option<u64>,
    /// In US dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_cost_cap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_token_cap: Option<u64>,
    /// `HH:MM-HH:MM` in local time: when tasks are taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hours: Option<String>,
}

/// What a task may do on this machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    #[default]
    Workspace,
    Shell,
    Full,
}

/// Where a task works, and what is kept from it. A later mode keeps more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Isolation {
    /// In the owner's folder.
    #[default]
    Shared,
    /// In its conversation's own copy of that folder.
    Folder,
    /// In that copy, with a home of its own, inside the system's sandbox.
    Sandbox,
}

impl Mapping {
    pub const HTTP: &str = "http";
    pub const A2A: &str = "a2a";

    /// The keys that a mapping owns in `local_executor`. All others are the user's, and are kept.
    pub const FIELDS: &[&str] = &[
        "type",
        "ref",
        "cwd",
        "workspace",
        "instruction_file",
        "url",
        "agents",
        "mode",
        "allow_http",
        "program",
        "access",
        "ask",
        "isolation",
        "allow_read",
        "allow_write",
        "allow_host",
        "mcp",
        "concurrency",
        "model",
        "env",
        "args",
        "daily_task_cap",
        "daily_cost_cap",
        "daily_token_cap",
        "task_cost_cap",
        "task_token_cap",
        "hours",
    ];

    /// The owner's limits, which every kind has.
    pub const LIMITS: &[&str] = &[
        "concurrency",
        "daily_task_cap",
        "daily_cost_cap",
        "daily_token_cap",
        "task_cost_cap",
        "task_token_cap",
        "hours",
    ];

    pub fn adapter(url: impl Into<String>) -> Self {
        Self { kind: Self::HTTP.into(), url: Some(url.into()), ..Self::default() }
    }

    /// Reads `Claude-CLI`, `claude code` and the like as the kind that they mean.
    pub fn normalize_kind(kind: &str) -> String {
        let kind = kind.trim().to_lowercase().replace(['-', ' '], "_");
        match kind.replace('_', "").as_str() {
            "claude" | "claudecli" | "claudecode" => "claude_cli".into(),
            "openclaw" => "openclaw".into(),
            "qwencode" => "qwen".into(),
            "opencode" => "opencode".into(),
            "geminicli" => "gemini".into(),
            "kimicode" | "kimicli" => "kimi".into(),
            "cursoragent" | "cursorcli" => "cursor".into(),
            "agent2agent" => Self::A2A.into(),
            _ => kind,
        }
    }

    pub fn working_folder(&self) -> Option<PathBuf> {
        self.cwd.as_ref().or(self.workspace.as_ref()).map(|folder| expand_tilde(Path::new(folder)))
    }

    /// A hand-written mapping may name its one agent in `url`.
    pub fn remote_agents(&self) -> Vec<RemoteAgent> {
        let lone = self.url.clone().filter(|_| self.agents.is_empty()).map(RemoteAgent::at);
        self.agents.iter().cloned().chain(lone).filter(|_| self.kind == Self::A2A).collect()
    }

    pub fn with_limits_of(self, other: Self) -> Self {
        let Self {
            concurrency,
            daily_task_cap,
            daily_cost_cap,
            daily_token_cap,
            task_cost_cap,
            task_token_cap,
            hours,
            ..
        } = other;
        Self {
            concurrency,
            daily_task_cap,
            daily_cost_cap,
            daily_token_cap,
            task_cost_cap,
            task_token_cap,
            hours,
            ..self
        }
    }

    pub fn working_hours(&self) -> Result<Option<Hours>, Problem> {
        self.hours.as_deref().map(Hours::parse).transpose()
    }

    /// Nothing is beyond full access.
    pub(crate) fn asks(&self) -> bool {
        self.ask == Some(true) && self.access != Some(Access::Full)
    }

    /// The level whose tools a task is offered, if only with the owner's leave.
    pub(crate) fn reach(&self) -> Access {
        if self.asks() { Access::Shell } else { self.access.unwrap_or_default() }
    }

    pub fn slots(&self) -> usize {
        self.concurrency.unwrap_or(1).clamp(1, MAX_CONCURRENCY) as usize
    }

    /// Reads a hand-written mapping. An error names the field and never its value, which may be a key.
    pub fn read(stored: &Object) -> Result<Self, Problem> {
        let mut fields = Object::new();
        for name in Self::FIELDS {
            let Some(value) = json::field(stored, name).filter(|value| *value != "") else { continue };
            let fits = |value: &Value| serde_json::from_value::<Self>(serde_json::json!({ *name: value })).is_ok();
            let reading = json::readings(value).into_iter().find(fits);
            fields.insert((*name).into(), reading.ok_or_else(|| problem!(Executor, "mapping_field", field = name))?);
        }
        let mapping: Self = serde_json::from_value(fields.into()).unwrap_or_default();
        if mapping.agents.iter().any(|agent| agent.token.is_some()) {
            return Err(problem!(Executor, "remote_token_in_profile"));
        }
        Ok(Self { kind: Self::normalize_kind(&mapping.kind), ..mapping })
    }

    pub(crate) fn check_limits(&self) -> Result<(), Problem> {
        if self.concurrency.is_some_and(|slots| !(1..=MAX_CONCURRENCY).contains(&slots)) {
            return Err(problem!(Executor, "concurrency_out_of_range", most = MAX_CONCURRENCY));
        }
        let is_no_amount = |cap: Option<f64>| cap.is_some_and(|cap| !cap.is_finite() || cap <= 0.0);
        if self.daily_task_cap == Some(0) || self.daily_token_cap == Some(0) || is_no_amount(self.daily_cost_cap) {
            return Err(problem!(Executor, "daily_cap_not_positive"));
        }
        if self.task_token_cap == Some(0) || is_no_amount(self.task_cost_cap) {
            return Err(problem!(Executor, "task_cap_not_positive"));
        }
        self.working_hours().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(stored: Value) -> Result<Mapping, Problem> {
        Mapping::read(stored.as_object().unwrap())
    }

    #[test]
    fn a_hand_written_mapping_reads_as_it_was_meant() {
        let mapping = read(json!({
            "type": "Claude-CLI", "ref": 7, "cwd": "~/项目", "instructionFile": "A.md", "model": "",
            "concurrency": "2", "daily_task_cap": 5.0, "access": "Shell", "env": {"RETRIES": 0}, "args": ["--max-turns", 9],
        }))
        .unwrap();

        assert_eq!((mapping.kind.as_str(), mapping.reference.as_deref()), ("claude_cli", Some("7")));
        assert_eq!(mapping.working_folder().unwrap(), std::env::home_dir().unwrap().join("项目"));
        assert_eq!((mapping.slots(), mapping.access, mapping.model), (2, Some(Access::Shell), None));
        assert_eq!((mapping.instruction_file.as_deref(), mapping.daily_task_cap), (Some("A.md"), Some(5)));
        assert_eq!((mapping.env["RETRIES"].as_str(), mapping.args[1].as_str()), ("0", "9"));
    }

    #[test]
    fn a_wrong_field_is_named_and_its_value_is_not() {
        let message = read(json!({"type": "codex", "access": "hush-hush"})).unwrap_err().to_string();
        assert!(message.contains("access") && !message.contains("hush"), "{message}");
    }
}
