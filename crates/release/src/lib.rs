//! Turns the packages of each system into a release: one flat folder, with a signed manifest that Tauri's updater could read.

mod key;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, json};
use sha2::{Digest, Sha256};

pub use key::SigningKey;

const MANIFEST: &str = "latest.json";
/// How a packaged file's name ends, its kind in the manifest, and how it ends in the release.
const KINDS: [(&str, &str, &str); 10] = [
    ("a2a-runtime", "cli", ""),
    ("a2a-runtime.exe", "cli", ".exe"),
    ("a2a-tray", "tray", ""),
    ("a2a-tray.exe", "tray", ".exe"),
    (".deb", "deb", ".deb"),
    (".rpm", "rpm", ".rpm"),
    ("-setup.exe", "nsis", "-setup.exe"),
    (".msi", "msi", ".msi"),
    (".app.tar.gz", "app", ".app.tar.gz"),
    (".dmg", "dmg", ".dmg"),
];

/// `packages` has a folder for each system, named as `linux-x86_64` or `darwin-aarch64` are.
pub fn assemble(packages: &Path, version: &str, key: &SigningKey, release: &Path) -> Result<()> {
    let mut platforms = Map::new();
    for folder in entries(packages)? {
        let system = name_of(&folder);
        for file in entries(&folder)? {
            let known = KINDS.iter().find(|(packaged, ..)| name_of(&file).ends_with(packaged));
            let (_, kind, ending) = known.with_context(|| format!("{} is no kind of package", file.display()))?;
            let name =
                format!("{}-{version}-{system}{ending}", if *kind == "tray" { "a2a-tray" } else { "a2a-runtime" });
            fs::copy(&file, release.join(&name)).with_context(|| format!("cannot copy {}", file.display()))?;
            let size = file.metadata()?.len();
            let listed = json!({"url": name, "signature": key.sign(File::open(&file)?, &name, version)?, "size": size});
            ensure!(platforms.insert(format!("{system}-{kind}"), listed).is_none(), "{system} has two of {kind}");
        }
    }
    ensure!(!platforms.is_empty(), "{} holds no packages", packages.display());
    let manifest = format!("{:#}\n", json!({"version": version, "platforms": platforms}));
    fs::write(release.join(format!("{MANIFEST}.sig")), key.sign(manifest.as_bytes(), MANIFEST, version)?)?;
    Ok(fs::write(release.join(MANIFEST), manifest)?)
}

/// In the form that `sha256sum --check` reads.
pub fn write_checksums(release: &Path) -> Result<()> {
    let line = |file: &PathBuf| Ok(format!("{}  {}\n", hex::encode(Sha256::digest(fs::read(file)?)), name_of(file)));
    Ok(fs::write(release.join("SHA256SUMS"), entries(release)?.iter().map(line).collect::<Result<String>>()?)?)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_system_keeps_its_files_under_names_that_a_release_host_leaves_alone() {
        let [packages, release] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for file in [
            "darwin-aarch64/A2A Runtime.app.tar.gz",
            "darwin-aarch64/a2a-runtime",
            "linux-x86_64/a2a-runtime",
            "windows-x86_64/A2A Runtime_1.2.3_x64-setup.exe",
            "windows-x86_64/a2a-tray.exe",
        ] {
            let file = packages.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "abc").unwrap();
        }

        assemble(packages.path(), "1.2.3", &SigningKey::throwaway().unwrap(), release.path()).unwrap();
        write_checksums(release.path()).unwrap();

        let manifest: serde_json::Value =
            serde_json::from_slice(&fs::read(release.path().join(MANIFEST)).unwrap()).unwrap();
        let listed = manifest["platforms"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, it)| format!("{name} {}", it["url"].as_str().unwrap()));
        assert_eq!(
            Vec::from_iter(listed),
            [
                "darwin-aarch64-app a2a-runtime-1.2.3-darwin-aarch64.app.tar.gz",
                "darwin-aarch64-cli a2a-runtime-1.2.3-darwin-aarch64",
                "linux-x86_64-cli a2a-runtime-1.2.3-linux-x86_64",
                "windows-x86_64-nsis a2a-runtime-1.2.3-windows-x86_64-setup.exe",
                "windows-x86_64-tray a2a-tray-1.2.3-windows-x86_64.exe",
            ]
        );
        let sums = fs::read_to_string(release.path().join("SHA256SUMS")).unwrap();
        let of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert!(
            sums.lines().count() == 7 && sums.contains(&format!("{of_abc}  a2a-runtime-1.2.3-linux-x86_64\n")),
            "{sums}"
        );
    }
}
