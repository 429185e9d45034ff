//! Where an agent finds what its owner has taught it.

use std::path::{Path, PathBuf};

use a2a_base::Problem;

use super::Environment;
use crate::contract::{Access, Mapping};

pub struct Taught {
    /// Files and folders, from the workspace's top. No task may change them for a later one.
    pub in_workspace: &'static [(Part, &'static str)],
    /// What it also reads in any folder of the workspace that it works in.
    pub in_any_folder: &'static [&'static str],
    /// In its instructions, `@path` brings in another file.
    pub has_imports: bool,
    /// Whether, at a level, it keeps a task from writing those of these that exist.
    pub protects_itself: fn(Access) -> bool,
    /// Reads the agent's settings. The path is the owner's folder.
    pub elsewhere: fn(&Environment, &Mapping, &Path) -> Elsewhere,
    /// The owner's folder, where the agent's settings choose it.
    pub own_folder: fn(&Environment, &Mapping) -> Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A file, or a folder of rules.
    Instructions,
    /// A folder with a `SKILL.md` for each, at any depth.
    Skills,
    /// A folder with a file for each.
    Subagents,
    /// What those refer to, such as scripts.
    Support,
    /// It may hold keys, hooks and MCP servers, so a room never gets it.
    Settings,
}

/// What an agent has from the owner's home and from its settings.
#[derive(Default)]
pub struct Elsewhere {
    pub paths: Vec<(Part, PathBuf)>,
    /// The workspace's files that another takes the place of, and the skills that are turned off.
    pub passed_over: Vec<String>,
    pub deny_rules: Vec<String>,
    /// All that a mapping can choose from.
    pub mcp_servers: Vec<String>,
    pub warnings: Vec<Problem>,
}

impl Taught {
    pub const NOTHING: Self = Self {
        in_workspace: &[],
        in_any_folder: &[],
        has_imports: false,
        protects_itself: |_| false,
        // Where its settings are not known, the names of its MCP servers are taken on trust.
        elsewhere: |_, mapping, _| Elsewhere { mcp_servers: mapping.mcp.clone(), ..Elsewhere::default() },
        own_folder: |_, _| None,
    };

    /// The project's settings in `folder`, whether they exist or not.
    pub fn settings_in(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.in_workspace.iter().filter(|(part, _)| *part == Part::Settings).map(move |(_, name)| folder.join(name))
    }
}

/// `folder`, and those above it as far as the top of its repository. Agents look for a project's settings in each.
pub fn project_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    let above = folder.ancestors().position(|folder| folder.join(".git").exists());
    folder.ancestors().take(above.unwrap_or_default() + 1)
}
