//! What a run may see, write and reach. Each system's file turns this into its own sandbox.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

/// Besides the system's programs, nothing is visible but what is granted here. Paths are the same inside and outside.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// By real path. A folder comes before what lies in it, and the deeper grant wins.
    pub grants: BTreeMap<PathBuf, Grant>,
    /// The links that lead to granted paths, with their targets as written.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The loopback ports that lead outside: the gate's, and then those that the owner has allowed.
    pub ports: Vec<u16>,
}

/// Of two for one path, the later wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grant {
    Write,
    Read,
    Hidden,
}

impl Policy {
    /// A path that does not exist is passed over.
    pub fn grant(&mut self, path: impl AsRef<Path>, grant: Grant) {
        let Some((real, links)) = resolve(path.as_ref()) else { return };
        self.grants.entry(real).and_modify(|earlier| *earlier = grant.max(*earlier)).or_insert(grant);
        self.links.extend(links.into_iter().filter(|_| grant != Grant::Hidden));
    }

    /// Keeps a path from being changed, without showing one that is not visible.
    pub fn protect(&mut self, path: &Path) {
        if dunce::canonicalize(path).is_ok_and(|real| self.of(&real) == Grant::Write) {
            self.grant(path, Grant::Read);
        }
    }

    /// What holds for a real path.
    pub fn of(&self, path: &Path) -> Grant {
        path.ancestors().find_map(|folder| self.grants.get(folder)).copied().unwrap_or(Grant::Hidden)
    }

    /// What would hold for a real path if it had no grant of its own.
    pub fn around(&self, path: &Path) -> Grant {
        path.parent().map_or(Grant::Hidden, |parent| self.of(parent))
    }

    /// A link on the way to a grant that a task could have made, and so aimed anywhere.
    pub fn doubtful_link(&self) -> Option<&Path> {
        self.links.keys().map(PathBuf::as_path).find(|link| self.around(link) == Grant::Write)
    }
}

/// The real path, and each link on the way to it.
fn resolve(path: &Path) -> Option<(PathBuf, Vec<(PathBuf, PathBuf)>)> {
    let (mut real, mut rest, mut links) = (PathBuf::new(), path.is_absolute().then(|| path.to_owned())?, Vec::new());
    loop {
        let mut steps = rest.components();
        let Some(step) = steps.next() else { return Some((real, links)) };
        rest = match step {
            Component::CurDir => steps.as_path().into(),
            Component::ParentDir => {
                real.pop();
                steps.as_path().into()
            }
            step => {
                real.push(step);
                if real.symlink_metadata().ok()?.is_symlink() {
                    let target = fs::read_link(&real).ok().filter(|_| links.len() < MOST_LINKS)?;
                    links.push((real.clone(), target.clone()));
                    real.pop();
                    target.join(steps.as_path())
                } else {
                    steps.as_path().into()
                }
            }
        };
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_grant_names_the_real_path_and_the_links_to_it_and_the_deeper_one_wins() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("data/keys/mine")).unwrap();
        fs::create_dir(root.join("bin")).unwrap();
        symlink("../data", root.join("bin/short")).unwrap();
        symlink("loop", root.join("loop")).unwrap();
        let mut policy = Policy::default();
        policy.grant(root.join("bin/short"), Grant::Write);
        policy.grant(root.join("data/keys"), Grant::Hidden);
        policy.grant(root.join("data/keys"), Grant::Read);
        policy.grant(root.join("data/keys/mine"), Grant::Read);
        ["loop", "missing"].iter().for_each(|name| policy.grant(root.join(name), Grant::Read));
        policy.protect(&root.join("bin"));

        let grants = ["bin", "data/new", "data/keys/a", "data/keys/mine/a"].map(|path| policy.of(&root.join(path)));
        assert_eq!(grants, [Grant::Hidden, Grant::Write, Grant::Hidden, Grant::Read]);
        assert_eq!(policy.links, BTreeMap::from([(root.join("bin/short"), "../data".into())]));
        assert_eq!((policy.grants.len(), policy.doubtful_link()), (3, None));

        symlink(root.join("bin"), root.join("data/planted")).unwrap();
        policy.grant(root.join("data/planted"), Grant::Read);
        assert_eq!(policy.doubtful_link(), Some(&*root.join("data/planted")));
    }
}
