//! Where a path that a step names really leads.

use std::path::{Component, Path, PathBuf};

/// Agents differ in how they read a path, so this gives every place that it may mean. `None` for one that cannot be
/// told, as behind a broken link.
pub fn places(written: &str, workspace: &Path, home: &Path) -> Vec<Option<PathBuf>> {
    let mut spellings = vec![PathBuf::from(written), PathBuf::from(written.trim())];
    if cfg!(unix) {
        spellings.push(written.trim().replace('\\', "").into());
    }
    let mut places = Vec::new();
    if written.trim().to_lowercase().starts_with("file:") {
        match url::Url::parse(written.trim()).ok().and_then(|url| url.to_file_path().ok()) {
            Some(path) => spellings.push(path),
            None => places.push(None),
        }
    }
    for spelling in spellings {
        let path = spelling.strip_prefix("~").map_or_else(|_| workspace.join(&spelling), |rest| home.join(rest));
        // To look at a share would send the owner's Windows login to whoever runs it.
        if is_on_a_share(&path) && path.components().next() != workspace.components().next() {
            return vec![None];
        }
        // The system follows a link before `..`, and most agents drop the `..` first.
        places.extend([real(&without_dots(&path)), real(&path)]);
    }
    places.dedup();
    places
}

/// The end of the path need not exist yet.
pub fn real(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
    dunce::canonicalize(existing).ok().filter(|_| is_plain).map(|real| real.join(rest).components().collect())
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

fn is_on_a_share(path: &Path) -> bool {
    use std::path::Prefix::{Disk, VerbatimDisk};
    matches!(path.components().next(), Some(Component::Prefix(prefix)) if !matches!(prefix.kind(), Disk(_) | VerbatimDisk(_)))
}
