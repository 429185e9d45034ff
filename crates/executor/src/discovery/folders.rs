//! Where installers put programs.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use a2a_base::disk;

use super::Environment;

const IN_HOME: &[&str] = &[
    ".local/bin",
    ".claude/local",
    ".openclaw/bin",
    ".opencode/bin",
    ".kimi-code/bin",
    ".npm-global/bin",
    ".volta/bin",
    ".bun/bin",
    ".local/share/pnpm",
    "Library/pnpm",
    ".asdf/shims",
    ".local/share/mise/shims",
    "scoop/shims",
];
/// Each holds a folder for every installed version of Node.
const NODE_VERSIONS_IN_HOME: &[&str] = &[
    ".nvm/versions/node",
    ".fnm/node-versions",
    ".local/share/fnm/node-versions",
    "Library/Application Support/fnm/node-versions",
    "AppData/Roaming/fnm/node-versions",
];
const UNDER_VARIABLES: &[(&str, &str)] = &[
    ("APPDATA", "npm"),
    ("LOCALAPPDATA", "hermes/bin"),
    ("LOCALAPPDATA", "cursor-agent"),
    ("LOCALAPPDATA", "Microsoft/WinGet/Links"),
    ("LOCALAPPDATA", "Volta/bin"),
    ("LOCALAPPDATA", "pnpm"),
    ("ProgramFiles", "nodejs"),
    ("VOLTA_HOME", "bin"),
    ("NPM_CONFIG_PREFIX", "bin"),
];
const ON_UNIX: &[&str] = &["/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/bin", "/bin"];

/// The usual folders that exist on this machine.
pub fn usual(environment: &Environment) -> Vec<PathBuf> {
    let home = environment.home();
    let mut folders: Vec<_> = IN_HOME.iter().map(|folder| home.join(folder)).collect();
    folders.extend(UNDER_VARIABLES.iter().filter_map(|(name, rest)| Some(environment.folder(name)?.join(rest))));
    folders.extend(NODE_VERSIONS_IN_HOME.iter().flat_map(|folder| node_folders(&home.join(folder))));
    folders.extend(ON_UNIX.iter().map(PathBuf::from));
    folders.retain(|folder| folder.is_absolute() && folder.is_dir());
    // Joining anew gives Windows its own separator throughout.
    folders.iter().map(|folder| folder.components().collect()).collect()
}

/// Newest first.
fn node_folders(versions: &Path) -> Vec<PathBuf> {
    let mut versions: Vec<_> = disk::entries(versions).collect();
    versions.sort_by_cached_key(|entry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        Reverse(name.trim_start_matches('v').split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>())
    });
    let inside = if cfg!(windows) { ["", "installation"] } else { ["bin", "installation/bin"] };
    versions.iter().flat_map(|version| inside.map(|folder| version.path().join(folder))).collect()
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn the_users_own_folders_come_first_and_newer_nodes_before_older() {
        let home = tempfile::tempdir().unwrap();
        let expected = [
            ".volta/bin",
            ".nvm/versions/node/v24.16.0/bin",
            ".nvm/versions/node/v9.11.2/bin",
            ".local/share/fnm/node-versions/v22.1.0/installation/bin",
        ]
        .map(|folder| home.path().join(folder));
        expected.iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
        let mut environment = Environment::default();
        environment.set("HOME", home.path());

        assert_eq!(usual(&environment)[..4], expected);
    }
}
