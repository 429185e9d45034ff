//! Tauri's updater installs what the engine has downloaded, and checks its signature once more.

use std::path::Path;

use a2a_engine::update::Package;
use serde_json::json;
use tauri::AppHandle;
use tauri_plugin_updater::{Error, Result, UpdaterExt};

/// It insists on an address, and is never told to ask it.
const NO_ENDPOINT: &str = "https://updates.invalid";

pub fn install(app: &AppHandle, package: &Package, program: &Path) -> Result<()> {
    let updater = app.updater_builder().pubkey(&package.key).executable_path(program);
    let updater = updater.endpoints(vec![NO_ENDPOINT.parse()?])?.build()?;
    let release = json!({"version": package.version, "url": package.url, "signature": package.signature});
    a2a_engine::logging::flush();
    updater.restore_update(release)?.ok_or(Error::ReleaseNotFound)?.install(&package.content)
}
