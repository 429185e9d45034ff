//! The real agents, in the pinned versions that `cargo xtask test` installs. Never one that the machine already has.

use std::path::PathBuf;

use a2a_pinned_tools::{ACP_AGENTS, ALL, Tool};

/// `claude`, `hermes`, `openclaw`, `codex`, `qwen`, `opencode` or `node`; `a2a-sdk` gives the Python that has the SDK.
pub fn program(name: &str) -> PathBuf {
    installed(name).program()
}

/// What must be on the PATH for this agent to be found and to run.
pub(crate) fn folders(name: &str) -> Vec<PathBuf> {
    let tool = installed(name);
    [tool].into_iter().chain(tool.runtime()).map(|tool| tool.bin()).collect()
}

fn installed(name: &str) -> Tool {
    let tool = ALL
        .into_iter()
        .chain(ACP_AGENTS)
        .find(|tool| tool.name == name)
        .unwrap_or_else(|| panic!("no tool is pinned as {name:?}"));
    assert!(tool.done_marker().exists(), "{name} {} is not installed: run cargo xtask test --agents", tool.version);
    tool
}
