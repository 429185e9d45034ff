//! Folders that lie among a task's files and are not part of its work.

use std::path::Path;

const HISTORIES: [&str; 3] = [".git", ".hg", ".svn"];
const DEPENDENCIES: [&str; 7] =
    ["node_modules", "bower_components", ".pnpm-store", "__pycache__", "site-packages", ".venv", ".gradle"];
/// Folders whose names say nothing sure, by the file that their tool puts in them: Python's environments, Cargo's
/// `target` and other caches, Composer's `vendor` and CocoaPods.
const MARKS: [&str; 4] = ["pyvenv.cfg", "CACHEDIR.TAG", "composer/installed.json", "Pods.xcodeproj"];

/// In a work tree or a submodule, `.git` is a file.
pub fn is_history(path: &Path) -> bool {
    HISTORIES.iter().any(|name| path.ends_with(name))
}

/// The part of a file's name, with its closing `/`, that names such a folder.
pub fn folder_in(filename: &str) -> Option<&str> {
    let mut ends = filename.match_indices(['/', '\\']).map(|(at, _)| at);
    ends.find(|&end| filename[..end].rsplit(['/', '\\']).next().is_some_and(is_named_so)).map(|end| &filename[..=end])
}

pub fn holds_dependencies(folder: &Path) -> bool {
    let is_marked = || MARKS.iter().any(|mark| folder.join(mark).exists()) || is_go_vendor(folder);
    DEPENDENCIES.iter().any(|name| folder.ends_with(name)) || is_marked()
}

fn is_named_so(name: &str) -> bool {
    HISTORIES.contains(&name) || DEPENDENCIES.contains(&name)
}

fn is_go_vendor(folder: &Path) -> bool {
    folder.ends_with("vendor") && folder.join("modules.txt").exists() && folder.with_file_name("go.mod").exists()
}
