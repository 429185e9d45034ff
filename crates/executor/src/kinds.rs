//! The one list of the kinds of executor.

use std::collections::BTreeMap;
use std::sync::Arc;

use a2a_base::json::{self, Object};
use a2a_base::{Home, Problem, Text, problem, text};
use serde_json::value::RawValue;

use crate::adapter::Adapter;
use crate::agents::{acp, claude_cli, codex, hermes, openclaw};
use crate::contract::{Access, Executor, Isolation, Mapping, PeerTokens};
use crate::discovery::{KeyFiles, Need};
use crate::driver::{BuiltIn, Driver, Packed, of_another_release};
use crate::isolation::sandbox;
use crate::remote::Remote;

pub fn agents() -> impl Iterator<Item = &'static BuiltIn> {
    [&claude_cli::AGENT, &hermes::AGENT, &openclaw::AGENT, &codex::AGENT].into_iter().chain(&acp::AGENTS)
}

/// Whether `kind` names an executor that needs no adapter.
pub fn is_built_in(kind: &str) -> bool {
    kind == Mapping::A2A || agent(kind).is_some()
}

/// Whether `kind` is driven through the Agent Client Protocol.
pub fn speaks_acp(kind: &str) -> bool {
    acp::speaks_it(kind)
}

/// The official runtime stores such a kind as `cursor` to say what stands behind an adapter. It is ours to run only if
/// `stored` gives it a folder and no adapter's address.
pub fn is_only_a_label(kind: &str, stored: Option<&Object>) -> bool {
    let has = |field| stored.is_some_and(|stored| json::string(stored, field).is_some());
    !is_built_in(kind) || (speaks_acp(kind) && (has("url") || !(has("cwd") || has("workspace"))))
}

/// Whether `kind` is a program that we start ourselves.
pub fn is_agent_program(kind: &str) -> bool {
    agent(kind).is_some()
}

/// Whether `kind` can wait for the owner before a step.
pub fn can_ask(kind: &str) -> bool {
    speaks_acp(kind) || [&claude_cli::AGENT, &codex::AGENT].iter().any(|agent| agent.kind.id == kind)
}

/// The name that people know a kind by. An unknown kind is its own name.
pub fn display_name(kind: &str) -> &str {
    match kind {
        Mapping::HTTP => "HTTP",
        Mapping::A2A => "Agent2Agent",
        _ => agent(kind).map_or(kind, |agent| agent.kind.name),
    }
}

/// For each kind, the fields that its mapping cannot do without.
pub fn required_fields() -> BTreeMap<&'static str, Vec<&'static str>> {
    let of_agents = agents().map(|BuiltIn { kind, .. }| {
        let program = if kind.program.is_empty() { Need::Required } else { Need::Optional };
        let needs = [(program, "program"), (kind.reference, "ref"), (kind.folder, kind.folder_field)];
        (kind.id, needs.into_iter().filter(|(need, _)| *need == Need::Required).map(|(_, field)| field).collect())
    });
    of_agents.chain([(Mapping::HTTP, vec!["url"]), (Mapping::A2A, vec!["agents"])]).collect()
}

/// What a built-in kind really enforces at a level of access.
pub fn enforcement(kind: &str, access: Access) -> Option<Text> {
    agent(kind).map(|agent| (agent.kind.enforcement)(access))
}

/// The same in a mode of isolation. A sandbox holds every agent alike.
pub fn enforcement_in(kind: &str, access: Access, isolation: Isolation) -> Option<Text> {
    let of_agent = enforcement(kind, access)?;
    let tools = match access {
        _ if isolation != Isolation::Sandbox => return Some(of_agent),
        Access::Workspace if acp::may_act_unasked(kind) => text!("acp_sandbox_tools_workspace"),
        Access::Workspace => text!("sandbox_tools_workspace"),
        Access::Shell => text!("sandbox_tools_shell"),
        Access::Full => text!("sandbox_tools_full"),
    };
    Some(text!("sandbox_enforces", tools = tools))
}

/// Signs a sandboxed agent in to a subscription, by its own dialogue on the caller's terminal.
pub async fn sign_in(home: &Home, mapping: &Mapping) -> Result<(), Problem> {
    let agent = agent(&mapping.kind).filter(|_| mapping.isolation == Some(Isolation::Sandbox));
    Driver::new(agent.ok_or_else(|| problem!(Executor, "sign_in_needs_sandbox"))?, home, mapping)?.sign_in().await
}

/// Deletes what [`sign_in`] has stored.
pub fn sign_out(home: &Home, mapping: &Mapping) -> Result<(), Problem> {
    let agent = agent(&mapping.kind).ok_or_else(|| problem!(Executor, "sign_in_needs_sandbox"))?;
    sandbox::sign_in::remove(home, agent.kind)
}

/// A warning for each cap that is set, and that this kind of executor cannot enforce.
pub fn unenforced_caps(mapping: &Mapping) -> Vec<Problem> {
    if let Some(warnings) = acp::unenforced_caps(mapping) {
        return warnings;
    }
    let (agent, kind) = (agent(&mapping.kind), display_name(&mapping.kind));
    let mut warnings = Vec::new();
    if !agent.is_some_and(|agent| agent.kind.reports_cost) {
        let caps = [("task_cost_cap", mapping.task_cost_cap), ("daily_cost_cap", mapping.daily_cost_cap)];
        warnings.extend(caps.into_iter().filter(|(_, set)| set.is_some()).map(|(cap, _)| match agent {
            Some(_) => problem!(Executor, "cap_needs_cost", cap = cap, kind = kind),
            None => problem!(Executor, "cap_needs_usage", cap = cap, kind = kind),
        }));
    }
    if agent.is_none() {
        let caps = [("task_token_cap", mapping.task_token_cap), ("daily_token_cap", mapping.daily_token_cap)];
        let set = caps.into_iter().filter(|(_, set)| set.is_some());
        warnings.extend(set.map(|(cap, _)| problem!(Executor, "cap_needs_usage", cap = cap, kind = kind)));
    }
    warnings
}

/// Checks the mapping's fields. Whether its program is there and ready is for [`Executor::check`] to say.
pub fn build(home: &Home, tokens: &Arc<dyn PeerTokens>, mapping: &Mapping) -> Result<Arc<dyn Executor>, Problem> {
    mapping.check_limits()?;
    if mapping.ask == Some(true) && !can_ask(&mapping.kind) {
        return Err(problem!(Executor, "ask_unsupported", kind = display_name(&mapping.kind)));
    }
    if mapping.kind == codex::AGENT.kind.id {
        codex::check_arguments(mapping)?;
    }
    match mapping.kind.as_str() {
        Mapping::HTTP => Ok(Arc::new(Adapter::new(mapping)?)),
        Mapping::A2A => Ok(Arc::new(Remote::new(home, tokens, mapping)?)),
        kind => {
            let agent = agent(kind).ok_or_else(|| problem!(Executor, "executor_unknown", kind = kind))?;
            Ok(Arc::new(Driver::new(agent, home, mapping)?))
        }
    }
}

/// Builds again, in the supervisor's process, what [`Portable::pack`](crate::Portable::pack) gave.
pub fn unpack(home: &Home, packed: &RawValue) -> Result<(Arc<dyn Executor>, KeyFiles), Problem> {
    let packed = Packed::read(packed)?;
    let (driver, key_files) =
        Driver::unpack(agent(&packed.mapping.kind).ok_or_else(of_another_release)?, home, &packed)?;
    Ok((Arc::new(driver), key_files))
}

pub fn agent(kind: &str) -> Option<&'static BuiltIn> {
    agents().find(|agent| agent.kind.id == kind)
}
