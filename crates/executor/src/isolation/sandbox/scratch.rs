//! An empty room for a check, which goes when it is dropped.

use std::fs;
use std::path::PathBuf;

use a2a_base::{Home, Problem, disk};

pub struct Scratch {
    pub root: PathBuf,
    pub files: PathBuf,
    pub home: PathBuf,
}

impl Scratch {
    pub fn new(home: &Home) -> Result<Self, Problem> {
        let root = home.state_dir().join(format!("sandbox-check-{}", uuid::Uuid::new_v4().simple()));
        let made = ["files", "home"].iter().try_for_each(|name| disk::create_private_dir(&root.join(name)));
        let root = made.and_then(|()| dunce::canonicalize(&root)).map_err(|error| disk::unwritable(&root, &error))?;
        Ok(Self { files: root.join("files"), home: root.join("home"), root })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.root).ok();
    }
}
