//! A version manager's shim chooses its program by files in the owner's home, so it cannot work in a sandbox.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::discovery::Program;
use crate::process::ask;

/// Each answers `which NAME`.
const MANAGERS: [&str; 5] = ["volta", "mise", "asdf", "pyenv", "nodenv"];
const PATIENCE: Duration = Duration::from_secs(30);

/// What `shim` would start for the agent, if it is one.
pub async fn behind(shim: &Path, agent: &Program) -> Option<PathBuf> {
    let (folder, root) = (shim.parent()?, shim.ancestors().nth(2)?);
    let name = root.file_name()?.to_str()?.trim_start_matches('.');
    let is_a_shim = MANAGERS.contains(&name) && folder.ends_with(if name == "volta" { "bin" } else { "shims" });
    let manager = is_a_shim.then(|| agent.find(name).unwrap_or_else(|| root.join("bin").join(name)))?;
    let mut command = agent.command_for(&manager);
    command.arg("which").arg(shim.file_name()?);
    let reply = ask(command, PATIENCE, true).await.ok()?;
    Some(PathBuf::from(reply.stdout.trim())).filter(|real| real.is_absolute() && real.is_file())
}
