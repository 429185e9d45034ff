//! Names for a task's files that are safe on the platform and on any file system.

use std::collections::HashSet;
use std::path::PathBuf;

use a2a_base::disk::names;

/// Deeper paths are flattened, to stay within what an OS takes.
const DEEPEST: usize = 12;

/// What is taken so far, as a file system that ignores case would see it.
#[derive(Default)]
pub struct FileNames {
    files: HashSet<String>,
    folders: HashSet<String>,
}

impl FileNames {
    /// A relative name close to `wanted` that clashes with no earlier file or folder.
    pub fn claim(&mut self, wanted: &str) -> String {
        let parts: Vec<&str> =
            wanted.split(['/', '\\']).filter(|part| !matches!(part.trim(), "" | "." | ".." | "~")).collect();
        let folders: Vec<String> =
            (1..parts.len().min(DEEPEST)).map(|depth| on_disk(&parts[..depth].join("/"))).collect();
        let is_nested = parts.len() <= DEEPEST && !folders.iter().any(|folder| self.files.contains(folder));
        let name = if parts.is_empty() { "file".into() } else { parts.join(if is_nested { "/" } else { "_" }) };
        if is_nested {
            self.folders.extend(folders);
        }
        let dot = name.rfind('.').filter(|dot| name.len() - dot <= 20 && !name[*dot..].contains('/'));
        let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
        let numbered = (2..).map(|number| format!("{stem} ({number}){extension}"));
        let mut candidates = std::iter::once(name.clone()).chain(numbered);
        candidates
            .find(|name| !self.folders.contains(&on_disk(name)) && self.files.insert(on_disk(name)))
            .unwrap_or_default()
    }
}

/// A relative path that every OS accepts.
pub fn disk_name(name: &str) -> PathBuf {
    name.split('/').map(names::portable).collect()
}

fn on_disk(name: &str) -> String {
    disk_name(name).to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_both_a_file_and_a_folder() {
        let mut names = FileNames::default();
        let claimed = ["report", "Report/a.md", "data/b.csv", "data"].map(|wanted| names.claim(wanted));
        assert_eq!(claimed, ["report", "Report_a.md", "data/b.csv", "data (2)"]);
    }

    #[test]
    fn an_endless_extension_still_leaves_room_for_a_number() {
        let (mut names, wanted) = (FileNames::default(), format!("a.{}", "x".repeat(300)));
        assert_ne!(on_disk(&names.claim(&wanted)), on_disk(&names.claim(&wanted)));
    }
}
