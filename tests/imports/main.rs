//! Imports go one way: down the layers, and never in a circle between files.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

mod graph;
mod source;

use std::fs;
use std::path::{Path, PathBuf};

use graph::{Imports, imports_of};

/// Lowest first. Those in one list may not import each other.
const ENGINE: &[&[&str]] =
    &[&["config"], &["platform"], &["store"], &["control"], &["runner"], &["host"], &["actions"], &["api", "lib"]];
const EXECUTOR: &[&[&str]] = &[
    &["process"],
    &["contract"],
    &["input", "discovery"],
    &["isolation"],
    &["sessions"],
    &["driver"],
    &["agents", "adapter", "remote", "supervisor"],
    &["kinds"],
    &["detect", "hidden", "lib"],
];

#[test]
fn no_import_goes_up_the_layers() {
    assert_eq!(upward(&imports_of(&repository().join("crates/engine/src")), ENGINE), [""; 0]);
    assert_eq!(upward(&imports_of(&repository().join("crates/executor/src")), EXECUTOR), [""; 0]);
}

#[test]
fn one_file_lists_the_kinds_of_executor() {
    let imports = imports_of(&repository().join("crates/executor/src"));
    let is_a_kind = |file: &str| ["agents", "adapter", "remote"].contains(&layer_of(file));
    let users = imports.iter().filter(|(file, used)| !is_a_kind(file) && used.iter().any(|used| is_a_kind(used)));
    assert_eq!(users.map(|(file, _)| file).collect::<Vec<_>>(), ["kinds.rs"]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let crates = fs::read_dir(repository().join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for package in crates.chain([repository().join("src-tauri")]) {
        let name = package.file_name().unwrap().display();
        found.extend(circles(&imports_of(&package.join("src"))).iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn an_import_is_seen_in_each_form_but_not_in_a_test_a_comment_or_a_string() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("low")).unwrap();
    let write = |name: &str, source: &str| fs::write(folder.path().join(name), source).unwrap();
    write("lib.rs", "mod high; mod low; pub use high::Top;");
    write("high.rs", "use crate::low::Bottom; pub struct Top(Bottom);");
    write("low/mod.rs", "mod leaf; pub use leaf::*;");
    for (source, is_upward) in [
        ("use crate::high::Top;", true),
        ("use crate::{high::{self as other}}; fn f(_: other::Top) {}", true),
        ("fn f() { println!(\"{}\", size_of::<super::super::Top>()); }", true),
        ("fn f() { use crate::Top; }", true),
        ("#[cfg(test)]\n#[cfg(unix)] mod tests { use crate::Top; }", false),
        ("/// [`crate::Top`]\nconst A: &str = \"crate::Top\";", false),
    ] {
        write("low/leaf.rs", &format!("{source} pub struct Bottom;"));
        let imports = imports_of(folder.path());
        let expected = Vec::from_iter(is_upward.then_some("low/leaf.rs imports high.rs"));
        assert_eq!(upward(&imports, &[&["low"], &["high"], &["lib"]]), expected, "{source}");
        assert_eq!(circles(&imports).len(), usize::from(is_upward), "{source}");
    }
}

fn upward(imports: &Imports, layers: &[&[&str]]) -> Vec<String> {
    let height = |file: &str| {
        layers.iter().position(|names| names.contains(&layer_of(file))).unwrap_or_else(|| panic!("{file} has no layer"))
    };
    let pairs = imports.iter().flat_map(|(file, used)| used.iter().map(move |used| (file, used)));
    let upward = pairs.filter(|(file, used)| height(used) >= height(file) && layer_of(used) != layer_of(file));
    upward.map(|(file, used)| format!("{file} imports {used}")).collect()
}

fn circles(imports: &Imports) -> Vec<String> {
    fn visit<'a>(file: &'a str, imports: &'a Imports, path: &mut Vec<&'a str>, done: &mut Vec<&'a str>) -> Vec<String> {
        if let Some(start) = path.iter().position(|earlier| *earlier == file) {
            return vec![format!("{} → {file}", path[start..].join(" → "))];
        }
        if done.contains(&file) {
            return Vec::new();
        }
        done.push(file);
        path.push(file);
        let found = imports[file].iter().flat_map(|used| visit(used, imports, path, done)).collect();
        path.pop();
        found
    }
    let mut done = Vec::new();
    imports.keys().flat_map(|file| visit(file, imports, &mut Vec::new(), &mut done)).collect()
}

fn layer_of(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}
