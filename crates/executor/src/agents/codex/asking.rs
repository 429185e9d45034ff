//! What Codex needs beyond its usual settings when it is to ask.

use std::path::{Path, PathBuf};

use a2a_base::{Problem, disk, problem};
use serde_json::json;

use crate::contract::{Access, Mapping};
use crate::driver::Turn;

/// The oldest on which an allowed command has been seen to stay in its sandbox.
pub const OLDEST_VERSION: &str = "0.177.0";
const SERVERS_FLAGS: [&str; 4] = ["-c", "--config", "--enable", "--disable"];
/// Codex provides these itself.
const NOT_LENT: [&str; 3] = ["/dev", "/proc", "/tmp"];

pub fn check_arguments(mapping: &Mapping) -> Result<(), Problem> {
    let is_taken = |flag: &String| SERVERS_FLAGS.iter().any(|known| flag.starts_with(known));
    if mapping.asks() && !mapping.args.iter().filter(|argument| argument.starts_with('-')).all(is_taken) {
        return Err(problem!(Executor, "codex_cannot_ask_with_args"));
    }
    Ok(())
}

/// The server has no flag for the model.
pub fn mapped_arguments(mapping: &Mapping) -> impl Iterator<Item = String> {
    let model = mapping.model.iter().flat_map(|model| ["-c".into(), format!("model={}", json!(model))]);
    model.chain(mapping.args.iter().cloned())
}

/// The model can have a command run with the whole disk writable, and the request for it looks like any other. Codex
/// leaves a root that is denied as it is. So these deny it, and give back what may be read.
pub fn rights_that_cannot_widen(turn: &Turn) -> Vec<(PathBuf, &'static str)> {
    if cfg!(windows) || !turn.setup.mapping.asks() {
        return Vec::new();
    }
    // Its tool for viewing pictures never asks, and reads all that a command does.
    let lent = if turn.setup.access == Access::Workspace { installations(turn) } else { top_folders() };
    let readable = lent.into_iter().chain([":minimal".into()]).map(|folder| (folder, "read"));
    readable.chain([(":root".into(), "deny")]).collect()
}

fn top_folders() -> Vec<PathBuf> {
    let folders = disk::entries(Path::new("/")).map(|entry| entry.path());
    folders.filter(|folder| folder.is_dir() && !NOT_LENT.iter().any(|name| folder == Path::new(name))).collect()
}

/// Each folder on the `PATH` with the libraries beside it, short of the owner's home.
fn installations(turn: &Turn) -> Vec<PathBuf> {
    let environment = &turn.program.environment;
    let home = dunce::canonicalize(environment.home()).unwrap_or_default();
    let is_impersonal = |folder: &&Path| !home.starts_with(folder) && *folder != home.join(".local");
    let with_libraries = |folder: PathBuf| {
        let prefix = folder.parent().filter(|_| folder.ends_with("bin"));
        prefix.into_iter().chain([&*folder]).find(is_impersonal).map(Path::to_owned)
    };
    let folders = std::env::split_paths(environment.get("PATH").unwrap_or_default()).filter(|it| it.is_absolute());
    let folders = folders.flat_map(dunce::canonicalize).filter_map(with_libraries);
    folders.filter(|folder| !folder.starts_with(turn.workspace)).collect()
}

/// Codex asks nothing about a command that one of the owner's rules allows.
pub fn advice(mapping: &Mapping, data_folder: &Path) -> Option<Problem> {
    let has_shell_only_by_asking = mapping.asks() && mapping.access.unwrap_or_default() == Access::Workspace;
    let allows = |file: &PathBuf| std::fs::read_to_string(file).is_ok_and(|rules| rules.contains("\"allow\""));
    let mut files = disk::entries(&data_folder.join("rules")).map(|entry| entry.path());
    let path = files.find(allows).filter(|_| has_shell_only_by_asking)?;
    Some(problem!(Executor, "codex_rules_skip_asking", path = path))
}
