//! A Rust that has the standard library for the other systems, and its source.

use std::env;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use a2a_pinned_tools::cache;
use anyhow::{Context, Result};

use crate::command::{Step, cargo, repository, target_folder};

const CONDA_RUST: &str = "1.96.0";

pub enum Toolchain {
    /// conda-forge's, in this folder. It leaves the developer's own toolchain as it is.
    Conda(PathBuf),
    Rustup,
}

impl Toolchain {
    pub fn ensure(targets: &[&str]) -> Result<Self> {
        if !Command::new("micromamba").arg("--version").succeeds() {
            let advice = "the cross-check needs rustup or micromamba";
            Command::new("rustup").args(["target", "add"]).args(targets).show().context(advice)?;
            Command::new("rustup").args(["component", "add", "clippy", "rust-src"]).show().context(advice)?;
            return Ok(Self::Rustup);
        }
        let folder = cache().join(format!("cross-rust-{CONDA_RUST}"));
        if !folder.join(".done").exists() {
            let libraries = targets.iter().map(|target| format!("rust-std-{target}"));
            let packages = libraries.chain(["rust", "rust-src"].map(String::from));
            let mut create = Command::new("micromamba");
            create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(&folder);
            create.args(packages.map(|package| format!("{package}={CONDA_RUST}"))).show()?;
            File::create(folder.join(".done"))?;
        }
        Ok(Self::Conda(folder))
    }

    /// Kept apart from the other builds, which it would invalidate.
    pub fn build_folder(&self) -> PathBuf {
        target_folder().join("cross")
    }

    /// `arguments` are split at spaces.
    pub fn cargo(&self, arguments: &str) -> Result<Command> {
        let mut command = match self {
            Self::Rustup => cargo(arguments),
            Self::Conda(folder) => {
                let (bin, inherited) = (folder.join("bin"), env::var_os("PATH").unwrap_or_default());
                let mut command = Command::new(bin.join("cargo"));
                command.args(arguments.split(' ')).current_dir(repository()).env_remove("CARGO");
                command.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&inherited)))?);
                command
            }
        };
        // Only `-Zbuild-std` needs it, but build scripts watch it, so a change would compile the macros again.
        command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", self.build_folder());
        Ok(command)
    }
}
