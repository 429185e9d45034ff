//! Where an agent finds what its owner has taught it.

use std::path::{Path, PathBuf};

use crate::contract::Access;

pub struct Taught {
    /// Files and folders, from the workspace's top. No task may change them for a later one.
    pub in_workspace: &'static [(Part, &'static str)],
    /// Files that it also reads in any folder of the workspace that it works in.
    pub in_any_folder: &'static [&'static str],
    /// In its instructions, `@path` brings in another file.
    pub has_imports: bool,
    /// Whether it keeps a task from writing these at a level.
    pub protects_itself: fn(Access) -> bool,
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

impl Taught {
    pub const NOTHING: Self =
        Self { in_workspace: &[], in_any_folder: &[], has_imports: false, protects_itself: |_| false };

    /// The project's settings in `folder`, whether they exist or not.
    pub fn settings_in(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.in_workspace.iter().filter(|(part, _)| *part == Part::Settings).map(move |(_, name)| folder.join(name))
    }
}
