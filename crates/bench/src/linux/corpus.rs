//! How many real files the redactor would alter or withhold, were they an agent's work.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use a2a_redact::{Screened, screen_file};
use serde_json::Value;
use walkdir::WalkDir;

use super::table::Measure;

const FEWEST_FILES: usize = 5000;
const LOCKFILES: [&str; 7] = [
    "Cargo.lock",
    "package-lock.json",
    ".package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "uv.lock",
];

pub fn altered_files() {
    let (mut files, mut lockfiles) = (Count::default(), Count::default());
    for folder in dependency_folders() {
        for entry in WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            let name = entry.path().strip_prefix(&folder).unwrap().to_string_lossy();
            let is_altered = screen_file(&name, &fs::read(entry.path()).unwrap(), false) != Screened::Unchanged;
            if is_altered {
                eprintln!("Altered: {}", entry.path().display());
            }
            files.add(is_altered);
            if LOCKFILES.iter().any(|lockfile| entry.file_name() == *lockfile) {
                lockfiles.add(is_altered);
            }
        }
    }
    assert!(files.all >= FEWEST_FILES && lockfiles.all > 0, "the dependencies hold only {} files", files.all);
    Measure { name: "Dependencies' files that the redactor alters, against all", unit: "files", goal: 0.001 }
        .print_counts(files.altered, files.all);
    Measure { name: "Lockfiles among them, against all", unit: "files", goal: 0.0 }
        .print_counts(lockfiles.altered, lockfiles.all);
}

#[derive(Default)]
struct Count {
    altered: usize,
    all: usize,
}

impl Count {
    fn add(&mut self, is_altered: bool) {
        self.altered += usize::from(is_altered);
        self.all += 1;
    }
}

/// The source of each crate that this system's build uses, and the window's packages.
fn dependency_folders() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let arguments = ["metadata", "--locked", "--format-version", "1", "--filter-platform", "host-tuple"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(&root).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let crates = metadata["packages"].as_array().unwrap().iter().filter(|package| !package["source"].is_null());
    let folder_of =
        |package: &Value| Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap().to_owned();
    crates.map(folder_of).chain(Some(root.join("ui/node_modules")).filter(|packages| packages.is_dir())).collect()
}
