//! Debian's own tools make the .deb, since they work out its dependencies from what the programs link. Tauri's bundler
//! writes a fixed list, which names a tray library that the app does not use.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::folders::{CLI, Folders, TRAY, VERSION};
use super::linux_files::{self, Layout, put};
use crate::command::{Step, repository};

const LAYOUT: Layout = Layout {
    licence: "usr/share/doc/a2a-runtime/copyright",
    zsh_completions: "usr/share/zsh/vendor-completions/_a2a-runtime",
};

pub fn build(folders: &Folders) -> Result<()> {
    // The tools expect to stand in a source package.
    let (debian, root) = (folders.scratch.join("debian"), folders.scratch.join("debian").join(CLI));
    linux_files::stage(folders, &root, &LAYOUT)?;
    let source = |name: &str| fs::read(repository().join("packaging").join(name));
    put(&debian.join("control"), source("deb-control")?)?;
    put(&debian.join("changelog"), changelog()?)?;
    let scripts = ["postinst", "postrm"].map(|name| (root.join("DEBIAN").join(name), format!("deb-{name}")));
    for (script, name) in &scripts {
        put(script, source(name)?)?;
    }

    let tool = |name: &str| {
        let mut command = Command::new(name);
        command.current_dir(&folders.scratch);
        command
    };
    tool("dpkg-shlibdeps").args([CLI, TRAY].map(|program| root.join("usr/bin").join(program))).quietly()?;
    tool("dpkg-gencontrol").arg(format!("-Pdebian/{CLI}")).quietly()?;
    tool("chmod").arg("755").arg(root.join("DEBIAN")).args(scripts.map(|(script, _)| script)).quietly()?;
    // Ubuntu's default, zstd, is unknown to older Debians.
    tool("dpkg-deb").args(["--root-owner-group", "-Zxz", "--build"]).args([&root, &folders.output]).show()
}

/// `dpkg-gencontrol` takes the version from here. It is not installed.
fn changelog() -> Result<String> {
    let (version, now) = (VERSION.replace('-', "~"), Command::new("date").arg("-R").read()?);
    Ok(format!("{CLI} ({version}) stable; urgency=low\n\n  * Release.\n\n -- A2A Runtime contributors <>  {now}"))
}
