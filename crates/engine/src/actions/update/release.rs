//! The signed manifest, in the form of Tauri's updater, and the files that it lists.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::env::consts::{ARCH, OS};

use a2a_base::{Problem, problem};
use semver::Version;
use serde::Deserialize;
use url::Url;

use super::source::{self, Source};

pub const INSTALLED_VERSION: &str = env!("CARGO_PKG_VERSION");
const LARGEST_MANIFEST: usize = 1 << 20;

/// One that is newer than this program.
#[derive(Clone, Debug)]
pub struct Release {
    source: Source,
    manifest: Manifest,
}

/// A release's file, whole and verified.
#[non_exhaustive]
pub struct Package {
    pub version: String,
    pub url: Url,
    pub signature: String,
    /// The public key that it was verified with.
    pub key: String,
    pub content: Vec<u8>,
}

#[derive(Clone, Debug, Deserialize)]
struct Manifest {
    version: Version,
    platforms: HashMap<String, Listed>,
}

#[derive(Clone, Debug, Deserialize)]
struct Listed {
    /// Relative to the manifest, so that a mirror is a plain copy.
    url: String,
    signature: String,
    size: usize,
}

impl Release {
    pub fn version(&self) -> String {
        self.manifest.version.to_string()
    }

    /// The manifest has a signature of its own, or an old package could be offered under a new number.
    pub(super) async fn latest_at(source: Source) -> Result<Option<Self>, Problem> {
        let (url, mut signature_url) = (&source.manifest, source.manifest.clone());
        signature_url.set_path(&format!("{}.sig", url.path()));
        let content = source::fetch(url, LARGEST_MANIFEST).await?;
        source.verify(url, &content, &source::fetch(&signature_url, LARGEST_MANIFEST).await?)?;
        let manifest: Manifest = serde_json::from_slice(&content).map_err(|error| not_understood(url, &error))?;
        let installed = Version::parse(INSTALLED_VERSION).map_err(|error| not_understood(url, &error))?;
        match manifest.version.cmp_precedence(&installed) {
            Ordering::Greater => Ok(Some(Self { source, manifest })),
            Ordering::Equal => Ok(None),
            Ordering::Less => Err(problem!(
                Network,
                "update_older",
                url = url.as_str(),
                offered = manifest.version.to_string(),
                installed = INSTALLED_VERSION
            )),
        }
    }

    /// `kind` is the last part of a platform's name in the manifest.
    pub(super) async fn download(&self, kind: &str) -> Result<Package, Problem> {
        let (platform, version) = (format!("{}-{ARCH}-{kind}", OS.replace("macos", "darwin")), self.version());
        let missing = || problem!(Process, "update_not_for_this_system", version = version, platform = platform);
        let listed = self.manifest.platforms.get(&platform).ok_or_else(missing)?;
        let manifest = &self.source.manifest;
        let url = manifest.join(&listed.url).map_err(|error| not_understood(manifest, &error))?;
        let content = source::fetch(&url, listed.size).await?;
        if content.len() < listed.size {
            return Err(source::cut_short(&url));
        }
        self.source.verify(&url, &content, listed.signature.as_bytes())?;
        Ok(Package { version, url, signature: listed.signature.clone(), key: self.source.key.clone(), content })
    }
}

fn not_understood(url: &Url, error: &impl ToString) -> Problem {
    problem!(Network, "update_not_understood", url = url.as_str(), error = error.to_string())
}
