//! Signs the packages of every system into `target/publish`.

use std::env;
use std::path::Path;

use a2a_release::SigningKey;
use anyhow::{Context, Result, ensure};

use crate::command::target_folder;
use crate::package::{VERSION, emptied};

pub fn run(tag: &str, packages: &Path) -> Result<()> {
    // Programs that call themselves otherwise would be offered this release again and again.
    ensure!(tag == format!("v{VERSION}"), "the tag is {tag}, but Cargo.toml has version {VERSION}: change one of them");
    let variable = |name| {
        let value = env::var(name).ok().filter(|value| !value.is_empty());
        value.with_context(|| format!("{name} is not set: see docs/releasing.md"))
    };
    let password = env::var("TAURI_SIGNING_PRIVATE_KEY_PASSWORD").unwrap_or_default();
    let key = SigningKey::read(&variable("TAURI_SIGNING_PRIVATE_KEY")?, &password, &variable("A2A_UPDATE_KEY")?)?;
    let release = emptied(target_folder().join("publish"))?;
    a2a_release::assemble(packages, VERSION, &key, &release)?;
    a2a_release::write_checksums(&release)?;
    eprintln!("{}", release.display());
    Ok(())
}
