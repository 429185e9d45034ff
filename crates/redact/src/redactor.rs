//! Applies what the rules find to a text.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::caution::Caution;
use crate::paths::{self, Folder, Role};
use crate::scan::{self, Span};
use crate::secrets::{self, MAX_ROUNDS};
use crate::{PLACEHOLDER, Redacted, RedactedJson, json, strip_controls};

/// Removes secrets, control codes and local paths. The default one knows no paths.
#[derive(Clone, Debug, Default)]
pub struct Redactor {
    folders: Arc<Vec<Folder>>,
    caution: Caution,
}

impl Redactor {
    /// A redactor that writes the user's home folder as `~`.
    pub fn new() -> Self {
        std::env::home_dir().map_or_else(Self::default, |home| Self::default().with_home(&home))
    }

    /// Writes `home` as `~`, in addition to any home folder that is known already.
    pub fn with_home(self, home: &Path) -> Self {
        self.with_folder(home, Role::Home)
    }

    /// Makes paths under `folder` relative. Of several folders, the deepest that matches wins.
    pub fn with_workspace(self, folder: &Path) -> Self {
        self.with_folder(folder, Role::Workspace)
    }

    /// For an agent's answer, which a wrong guess would damage. A labelled value goes only if it looks like a secret,
    /// and a folder right under the root, such as `/root` or `/app`, stays: it names nobody.
    pub fn for_deliverables(self) -> Self {
        Self { caution: Caution::Deliverable, ..self }
    }

    /// Redacting the result again changes nothing. Redact before cutting to length: half a secret is not recognised.
    pub fn redact(&self, text: &str) -> Redacted {
        let mut text = strip_controls(text).into_owned();
        for _ in 0..MAX_ROUNDS {
            let secrets = secrets::find(text.as_bytes(), self.caution);
            let had_secrets = replace(&mut text, secrets.into_iter().map(|span| (span, PLACEHOLDER)));
            let paths = paths::edits(&text, &self.folders, self.caution);
            if !replace(&mut text, paths) && !had_secrets {
                break;
            }
        }
        Redacted(text)
    }

    /// Redacts every string and key, and removes what stands under a key that names a secret.
    pub fn redact_json(&self, value: Value) -> RedactedJson {
        RedactedJson(json::redact(&|text| self.redact(text).into_string(), self.caution, value))
    }

    /// Whether a binary file, which cannot be altered, holds a remembered secret, a private key or a key of a known
    /// format, in UTF-8 or UTF-16. It does not look inside compressed data.
    pub fn finds_secret_in(&self, bytes: &[u8]) -> bool {
        secrets::are_in_binary(bytes)
    }

    fn with_folder(mut self, path: &Path, role: Role) -> Self {
        Arc::make_mut(&mut self.folders).extend(Folder::aliases(path, role));
        self
    }
}

/// Returns whether there was anything to replace.
fn replace(text: &mut String, edits: impl IntoIterator<Item = (Span, &'static str)>) -> bool {
    scan::edited(text, edits).map(|edited| *text = edited).is_some()
}
