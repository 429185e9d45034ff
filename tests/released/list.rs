//! The files under `lists/`, which name one released thing on each line.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn read(name: &str) -> BTreeSet<String> {
    let text = fs::read_to_string(path(name)).unwrap();
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(Into::into).collect()
}

/// With `A2A_PIN_RELEASE` set, what is `present` joins the list. Nothing ever leaves it.
pub fn assert_all_present(name: &str, present: &BTreeSet<String>) {
    let released = read(name);
    let gone: Vec<_> = released.difference(present).collect();
    assert!(gone.is_empty(), "released in lists/{name}, but gone: {gone:#?}");
    if env::var_os("A2A_PIN_RELEASE").is_some() {
        fs::write(path(name), present.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    } else {
        assert!(!released.is_empty(), "lists/{name} is empty");
    }
}

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("lists").join(name)
}
