//! Builds the window's UI too, so that `cargo install` needs nothing but Node.

use std::path::Path;
use std::process::Command;

const UI: &str = "../ui";
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() {
    for source in ["src", "index.html", "package-lock.json", "vite.config.ts"] {
        println!("cargo:rerun-if-changed={UI}/{source}");
    }
    // `None`, for a missing file, is older than any time.
    let modified = |file| Path::new(UI).join(file).metadata().and_then(|about| about.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&["ci", "--include=dev", "--no-audit", "--no-fund"]);
    }
    npm(&["run", "build"]);
    tauri_build::build();
}

fn npm(arguments: &[&str]) {
    let status = Command::new(NPM).args(arguments).current_dir(UI).status();
    let status = status.unwrap_or_else(|error| panic!("cannot start npm ({error}): install Node 20.19 or newer"));
    assert!(status.success(), "`npm {}` failed; the window's UI needs Node 20.19 or newer", arguments.join(" "));
}
