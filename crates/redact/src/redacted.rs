//! The types that prove that a text has passed the redactor.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::PLACEHOLDER;

/// Text that has passed the redactor. Deserialise it only from files that this program wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Redacted(pub(crate) String);

/// JSON whose every string and key has passed the redactor. Deserialise it only from files that this program wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RedactedJson(pub(crate) Value);

impl Redacted {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }

    /// At most `max_chars` characters, including a closing `…` if anything was cut. A placeholder is never cut in two.
    pub fn shortened(&self, max_chars: usize) -> Redacted {
        let Some(kept_chars) = max_chars.checked_sub(1) else { return Redacted::default() };
        let mut offsets = self.0.char_indices().map(|(offset, _)| offset).skip(kept_chars);
        let (Some(cut), Some(_)) = (offsets.next(), offsets.next()) else { return self.clone() };
        let cut = (cut.saturating_sub(PLACEHOLDER.len() - 1)..cut)
            .find(|&start| self.0.as_bytes()[start..].starts_with(PLACEHOLDER.as_bytes()))
            .unwrap_or(cut);
        Redacted(format!("{}…", &self.0[..cut]))
    }

    pub fn join<'a>(parts: impl IntoIterator<Item = &'a Redacted>, separator: &'static str) -> Redacted {
        Redacted(parts.into_iter().map(Redacted::as_str).collect::<Vec<_>>().join(separator))
    }
}

impl Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Redacted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Deref for RedactedJson {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}
