//! What an agent that is known by name has from its owner's home and settings.

use std::path::PathBuf;

use super::row::Row;
use crate::discovery::settings::{names, words};
use crate::discovery::{Elsewhere, Environment, Part, read_settings};

/// `in_own_folder` are its instructions and subagents. `settings` are the files that may name MCP servers.
pub fn elsewhere(
    row: &Row,
    environment: &Environment,
    in_own_folder: &[(Part, &str)],
    settings: impl IntoIterator<Item = PathBuf>,
) -> Elsewhere {
    let mut found = Elsewhere::default();
    for own in (row.own_folders)(environment).iter().take(1) {
        found.paths.extend(in_own_folder.iter().map(|(part, name)| (*part, own.join(name))));
    }
    found.paths.extend((row.skill_folders)(environment).into_iter().map(|folder| (Part::Skills, folder)));
    for settings in settings.into_iter().map(|file| read_settings(&file)) {
        // Under `mcp`, some keep their switches and OpenCode its servers.
        let of_opencode = names(&settings["mcp"]).filter(|name| settings["mcp"][name].is_object());
        found.mcp_servers.extend(names(&settings["mcpServers"]).chain(of_opencode));
        found.deny_rules.extend(words(&settings["permissions"]["deny"]).chain(words(&settings["tools"]["exclude"])));
    }
    found
}
