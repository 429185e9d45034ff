//! Tokens, and the places that keep them.

mod chunks;
mod keychain;
mod relocate;
mod vault;

use std::fmt;

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use relocate::move_token;
pub(crate) use relocate::{Secured, load_and_secure};
pub(crate) use vault::{Vault, remember_files};

use crate::profile::Profile;
use crate::{Text, text};

/// A credential. It cannot be printed or serialised, and the redactor knows it from the moment it exists.
#[derive(Clone)]
pub struct Token(SecretString);

impl Token {
    pub fn new(secret: &str) -> Self {
        a2a_redact::remember_secret(secret.trim());
        Self(secret.trim().into())
    }

    pub(crate) fn expose(&self) -> &str {
        self.0.expose_secret()
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.expose() == other.expose()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(a2a_redact::PLACEHOLDER)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TokenStore {
    #[default]
    Keychain,
    /// A private file under `tokens/`.
    File,
    /// In `runtime.json` itself, as the official runtime keeps it.
    Inline,
}

impl TokenStore {
    pub fn label(self) -> Text {
        match self {
            Self::Keychain => text!("store_keychain"),
            Self::File => text!("store_file"),
            Self::Inline => text!("store_inline"),
        }
    }

    pub fn of(profile: &Profile) -> Option<Self> {
        if profile.inline_token.is_some() {
            return Some(Self::Inline);
        }
        vault::Place::parse(&profile.string("runtime_token_ref")?).map(|place| place.store())
    }
}
