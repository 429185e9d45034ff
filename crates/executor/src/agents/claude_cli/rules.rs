//! Claude Code's permission rules. A path in one is a gitignore pattern, in which `//` is the root and `//c/` a drive.

use std::path::Path;

use serde_json::Value;

use super::taught::config_folder;
use crate::discovery::settings::words;
use crate::driver::Turn;
use crate::isolation::Room;

const FILE_TOOLS: [&str; 6] = ["Read", "Edit", "Write", "Glob", "Grep", "NotebookEdit"];
/// Two rooms whose keys begin alike for longer are one pair in sixteen million.
const TELLING_DIGITS: usize = 6;

/// For a file, or a folder with all in it.
pub fn rule(tool: &str, path: &Path) -> String {
    format!("{tool}({}{})", pattern(path), if path.is_file() { "" } else { "/**" })
}

/// Our folder and other sessions.
pub fn private(turn: &Turn) -> Vec<String> {
    let transcripts = config_folder(&turn.program.environment).join("projects");
    let paths = turn.private_paths().into_iter().chain([transcripts]);
    paths.flat_map(|path| ["Read", "Edit"].map(|tool| rule(tool, &path))).collect()
}

/// A rule cannot make an exception, so each of these matches the keys that first differ from this room's at one digit.
pub fn other_rooms(room: &Room) -> Vec<String> {
    let (Some(rooms), Some(key)) = (room.root.parent(), room.root.file_name().and_then(|key| key.to_str())) else {
        return Vec::new();
    };
    let differing = key.char_indices().take(TELLING_DIGITS).map(|(at, digit)| {
        format!("({}/{}[{}]*/**)", pattern(rooms), &key[..at], "0123456789abcdef".replace(digit, ""))
    });
    differing.flat_map(|keys| ["Read", "Edit"].map(|tool| format!("{tool}{keys}"))).collect()
}

/// The owner's `deny` or `ask` rules that Claude Code would miss: all of the project's, and the user's for a room.
pub fn owners(turn: &Turn, list: &str, users: &Value, projects: &Value) -> Vec<String> {
    let mut folders = vec![spelled(turn.template), spelled(turn.workspace)];
    // The owner may know the folder by a link's name.
    folders.extend(turn.setup.mapping.working_folder().map(|folder| spelled(&folder)));
    let home = spelled(&turn.owner.home());
    let of_user = words(&users["permissions"][list]).filter(|_| turn.room.is_some());
    let of_user = of_user.flat_map(|rule| in_each(&rule, &folders, &home, false).unwrap_or_default());
    let of_project = words(&projects["permissions"][list]);
    let mut rules = Vec::from_iter(of_project.flat_map(|it| in_each(&it, &folders, &home, true).unwrap_or(vec![it])));
    rules.extend(of_user);
    rules.sort();
    rules.dedup();
    rules
}

/// A rule about a path in the project, once for each of the project's `folders`. `None` for any other rule.
fn in_each(rule: &str, folders: &[String], home: &str, is_the_projects: bool) -> Option<Vec<String>> {
    let (tool, path) = rule.strip_suffix(')')?.split_once('(').filter(|(tool, _)| FILE_TOOLS.contains(tool))?;
    let path = path.strip_prefix("~/").map_or_else(|| path.to_owned(), |rest| format!("{home}/{rest}"));
    let inside = if path.starts_with("//") {
        let rest = |folder: &String| path.strip_prefix(folder).filter(|rest| rest.starts_with('/'));
        folders.iter().find_map(rest)?.to_owned()
    } else if path.starts_with('/') {
        // It starts where its settings lie.
        Some(path).filter(|_| is_the_projects)?
    } else {
        let relative =
            Some(path.trim_start_matches("./")).filter(|path| !path.starts_with(['!']) && !path.starts_with("../"))?;
        // As written, a name also matches deeper down, and Claude Code's sandbox takes no wildcards.
        let anchored = folders.iter().map(|folder| format!("{tool}({}/{relative})", escaped(folder)));
        let deeper = folders.iter().take(1).map(|folder| format!("{tool}({}/**/{relative})", escaped(folder)));
        return Some(anchored.chain(deeper.filter(|_| !path.contains('/'))).chain([rule.to_owned()]).collect());
    };
    Some(folders.iter().map(|folder| format!("{tool}({}{inside})", escaped(folder))).collect())
}

fn pattern(path: &Path) -> String {
    escaped(&spelled(path))
}

fn spelled(path: &Path) -> String {
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace('\\', "/");
        if let Some((drive, rest)) = path.split_once(':') {
            path = format!("/{}{rest}", drive.to_lowercase());
        }
    }
    format!("/{}", path.trim_end_matches('/'))
}

fn escaped(path: &str) -> String {
    path.chars().map(|c| if "()[]*\\".contains(c) { '?' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_about_the_project_holds_in_the_template_and_in_the_room() {
        let folders = ["//me/shop".into(), "//room".into()];
        for (rule, is_the_projects, expected) in [
            ("Read(./private/**)", true, "Read(//me/shop/private/**) Read(//room/private/**) Read(./private/**)"),
            ("Read(.env)", false, "Read(//me/shop/.env) Read(//room/.env) Read(//me/shop/**/.env) Read(.env)"),
            ("Edit(/docs/**)", true, "Edit(//me/shop/docs/**) Edit(//room/docs/**)"),
            ("Read(~/shop/a)", false, "Read(//me/shop/a) Read(//room/a)"),
            ("Read(//me/shop/a)", true, "Read(//me/shop/a) Read(//room/a)"),
            ("Edit(/docs/**)", false, ""),
            ("Read(~/shopping/a)", true, ""),
            ("Bash(./deploy *)", true, ""),
            ("WebFetch", true, ""),
        ] {
            let rules = in_each(rule, &folders, "//me", is_the_projects).unwrap_or_default();
            assert_eq!(rules.join(" "), expected, "{rule}");
        }
    }
}
