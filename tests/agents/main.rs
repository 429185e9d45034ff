//! The real agents, in their pinned versions, through the built runtime and against the scripted model.
#![cfg(unix)]

#[cfg(test)]
mod acp;
#[cfg(test)]
mod acp_unpinned;
#[cfg(test)]
mod approvals;
#[cfg(test)]
mod claude_cli;
#[cfg(test)]
mod codex;
#[cfg(test)]
mod hermes;
#[cfg(test)]
mod hermes_gateway;
#[cfg(test)]
mod input;
#[cfg(test)]
mod old_openclaw;
#[cfg(test)]
mod openclaw;
#[cfg(test)]
mod owners_proxy;
#[cfg(test)]
mod python_sdk;
#[cfg(test)]
mod rig;
#[cfg(test)]
mod sandbox;
#[cfg(test)]
mod sandbox_set_up;
#[cfg(test)]
mod survival;
#[cfg(test)]
mod taught;
