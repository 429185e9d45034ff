//! `rpmbuild` names the dependencies by library, not by package, so one .rpm suits Fedora and openSUSE alike.

use std::process::Command;

use anyhow::Result;

use super::folders::{Folders, VERSION, collect};
use super::linux_files::{self, Layout};
use crate::command::{Step, repository};

const LAYOUT: Layout = Layout {
    licence: "usr/share/licenses/a2a-runtime/LICENSE",
    zsh_completions: "usr/share/zsh/site-functions/_a2a-runtime",
};

pub fn build(folders: &Folders) -> Result<()> {
    let top = folders.scratch.join("rpm");
    linux_files::stage(folders, &top.join("staged"), &LAYOUT)?;
    let mut rpmbuild = Command::new("rpmbuild");
    rpmbuild.args(["-bb", "--quiet", "--define", &format!("_topdir {}", top.display())]);
    rpmbuild.args(["--define", &format!("release_version {}", VERSION.replace('-', "~"))]);
    rpmbuild.arg(repository().join("packaging/a2a-runtime.spec")).show()?;
    collect(&top.join("RPMS").join(std::env::consts::ARCH), "rpm", &folders.output)
}
