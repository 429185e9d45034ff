//! Runs the rules and applies what they find.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::paths::{self, Folder, Role};
use crate::scan::Span;
use crate::{
    PLACEHOLDER, Redacted, RedactedJson, json, key_formats, labelled, private_keys, remembered, strip_controls,
    url_passwords,
};

/// A replacement can bring the next secret into view, so the rules run until nothing changes. Real text needs two
/// rounds; the limit keeps contrived text linear.
const MAX_ROUNDS: usize = 8;

/// Removes secrets, control codes and local paths. The default one knows no paths.
#[derive(Clone, Debug, Default)]
pub struct Redactor {
    folders: Arc<Vec<Folder>>,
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

    /// Redacting the result again changes nothing. Redact before cutting to length: half a secret is not recognised.
    pub fn redact(&self, text: &str) -> Redacted {
        let mut text = strip_controls(text).into_owned();
        for _ in 0..MAX_ROUNDS {
            let secrets = find_secrets(&text);
            let had_secrets = replace(&mut text, secrets.into_iter().map(|span| (span, PLACEHOLDER)));
            let paths = paths::edits(&text, &self.folders);
            if !replace(&mut text, paths) && !had_secrets {
                break;
            }
        }
        Redacted(text)
    }

    /// Redacts every string and key, and removes what stands under a key that names a secret.
    pub fn redact_json(&self, value: Value) -> RedactedJson {
        RedactedJson(json::redact(self, value, None))
    }

    /// Whether a binary file, which cannot be altered, holds a remembered secret, a private key or a key of a known
    /// format. It does not look inside compressed data.
    pub fn finds_secret_in(&self, bytes: &[u8]) -> bool {
        if !find_unmistakable(bytes).is_empty() {
            return true;
        }
        // Windows PowerShell writes UTF-16, in which ASCII has a zero beside each byte.
        let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        is_utf16 && !find_unmistakable(&bytes.iter().copied().filter(|&byte| byte != 0).collect::<Vec<_>>()).is_empty()
    }

    fn with_folder(mut self, path: &Path, role: Role) -> Self {
        Arc::make_mut(&mut self.folders).extend(Folder::aliases(path, role));
        self
    }
}

/// In order, with those that overlap or touch made one.
fn find_secrets(text: &str) -> Vec<Span> {
    let mut found = find_unmistakable(text.as_bytes());
    url_passwords::find(text.as_bytes(), &mut found);
    labelled::find(text.as_bytes(), &mut found);
    // Each rule reports in order, and a stable sort merges such runs in linear time.
    found.sort_by_key(|span| span.start);
    found.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    found
}

fn find_unmistakable(bytes: &[u8]) -> Vec<Span> {
    let mut found = Vec::new();
    remembered::find(bytes, &mut found);
    key_formats::find(bytes, &mut found);
    private_keys::find(bytes, &mut found);
    found
}

/// Returns whether there was anything to replace.
fn replace(text: &mut String, edits: impl IntoIterator<Item = (Span, &'static str)>) -> bool {
    let mut edits = edits.into_iter().peekable();
    if edits.peek().is_none() {
        return false;
    }
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in edits {
        edited.push_str(&text[copied..span.start]);
        edited.push_str(replacement);
        copied = span.end;
    }
    edited.push_str(&text[copied..]);
    *text = edited;
    true
}
