//! What each agent is given in a sandbox: its settings without their secrets, and its models by way of the gate.

pub mod gemini;
pub mod kimi;
mod models;
pub mod opencode;
pub mod qwen;

use std::path::{Path, PathBuf};

use a2a_base::Problem;

use self::models::{ANTHROPIC, GEMINI, Models, OPENAI};
use crate::driver::Setup;
use crate::isolation::sandbox::AgentHome;

/// Nothing is known of its settings, so it has only what the mapping gives it.
pub fn furnish_other(setup: &Setup, _own: &[PathBuf], home: &mut AgentHome) -> Result<(), Problem> {
    let mut models = Models::default();
    for provider in [OPENAI, ANTHROPIC, GEMINI].iter().filter(|provider| setup.mapping.env.contains_key(provider.key)) {
        models.add_from_variables(home, provider)?;
    }
    models.serve(home);
    // As in `node /opt/agent.js`.
    if let Some(script) = setup.mapping.args.first().map(Path::new).filter(|it| it.is_absolute() && it.is_file()) {
        home.install.add(script, &home.owner);
    }
    Ok(())
}
