//! Tauri's bundler makes the .dmg and the Windows installers, and signs them when it is given a certificate.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use super::folders::{CLI, Folders, collect, emptied};
use crate::command::{NPM, Step, repository};

const TAURI_CLI: &str = "@tauri-apps/cli@2.13.1";
const APP: &str = "A2A Runtime.app";
/// Each kind of bundle, which is also its folder's name, and its files' extension.
const KINDS: &[(&str, &str)] = if cfg!(windows) { &[("nsis", "exe"), ("msi", "msi")] } else { &[("dmg", "dmg")] };

pub fn build(folders: &Folders) -> Result<()> {
    // The bundler wants the target's name on a second program, and takes it off again.
    let (host, sidecar) = (Command::new("rustc").args(["--print", "host-tuple"]).read()?, folders.scratch.join(CLI));
    fs::copy(folders.program(CLI), folders.scratch.join(format!("{CLI}-{}{EXE_SUFFIX}", host.trim())))?;
    // Not in tauri.conf.json, where it would make every plain build need that file.
    let sidecar_config = folders.scratch.join("sidecar.json");
    fs::write(&sidecar_config, serde_json::json!({"bundle": {"externalBin": [sidecar]}}).to_string())?;
    let bundles = emptied(folders.programs.join("bundle"))?;

    let mut tauri = Command::new(NPM);
    tauri.args(["exec", "--yes", "--", TAURI_CLI, "bundle", "--ci", "--bundles"]).current_dir(repository());
    tauri.args(KINDS.iter().map(|(kind, _)| *kind).chain(cfg!(target_os = "macos").then_some("app")));
    let own_config = env::var_os("A2A_BUNDLE_CONFIG").map(|file| repository().join(file));
    for config in [repository().join("packaging/tauri.bundle.json"), sidecar_config].into_iter().chain(own_config) {
        tauri.arg("--config").arg(config);
    }
    tauri.show()?;
    // What Tauri's updater installs. The variable keeps macOS' `._` files out, which would break the app's signature.
    if cfg!(target_os = "macos") {
        let mut tar = Command::new("tar");
        tar.arg("-czf").arg(folders.output.join(format!("{APP}.tar.gz"))).arg("-C").arg(bundles.join("macos"));
        tar.arg(APP).env("COPYFILE_DISABLE", "1").show()?;
    }
    KINDS.iter().try_for_each(|(kind, extension)| collect(&bundles.join(kind), extension, &folders.output))
}
