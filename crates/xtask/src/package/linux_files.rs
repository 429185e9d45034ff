//! The files that the .deb and the .rpm install.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::folders::{CLI, Folders, TRAY};
use crate::command::{Step, repository};

const FROM_THE_REPOSITORY: [(&str, &str); 7] = [
    ("packaging/a2a-tray.desktop", "usr/share/applications/a2a-tray.desktop"),
    ("packaging/apparmor-profile", "usr/share/a2a-runtime/apparmor-profile"),
    ("icons/32x32.png", "usr/share/icons/hicolor/32x32/apps/a2a-tray.png"),
    ("icons/64x64.png", "usr/share/icons/hicolor/64x64/apps/a2a-tray.png"),
    ("icons/128x128.png", "usr/share/icons/hicolor/128x128/apps/a2a-tray.png"),
    ("icons/128x128@2x.png", "usr/share/icons/hicolor/256x256/apps/a2a-tray.png"),
    ("icons/app.svg", "usr/share/icons/hicolor/scalable/apps/a2a-tray.svg"),
];

/// Where the two families of distributions differ.
pub struct Layout {
    pub licence: &'static str,
    pub zsh_completions: &'static str,
}

pub fn stage(folders: &Folders, root: &Path, layout: &Layout) -> Result<()> {
    let read = |file: &Path| fs::read(file).with_context(|| format!("cannot read {}", file.display()));
    for program in [CLI, TRAY] {
        put(&root.join("usr/bin").join(program), read(&folders.program(program))?)?;
    }
    for (source, place) in FROM_THE_REPOSITORY.into_iter().chain([("LICENSE", layout.licence)]) {
        put(&root.join(place), read(&repository().join(source))?)?;
    }
    for (shell, place) in [
        ("bash", "usr/share/bash-completion/completions/a2a-runtime"),
        ("fish", "usr/share/fish/vendor_completions.d/a2a-runtime.fish"),
        ("zsh", layout.zsh_completions),
    ] {
        // In English, whatever the packager's own locale and settings.
        let mut completions = Command::new(folders.program(CLI));
        completions.args(["completions", shell]).env_clear().env("A2A_HOME", &folders.scratch);
        put(&root.join(place), completions.read()?)?;
    }
    // Whatever the packager's umask.
    Command::new("chmod").args(["-R", "u=rwX,go=rX"]).arg(root).quietly()?;
    Command::new("chmod").args(["-R", "755"]).arg(root.join("usr/bin")).quietly()?;
    Command::new("desktop-file-validate").arg(root.join(FROM_THE_REPOSITORY[0].1)).quietly()
}

pub fn put(file: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    fs::write(file, content).with_context(|| format!("cannot write {}", file.display()))
}
