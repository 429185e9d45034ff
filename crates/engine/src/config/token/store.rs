use a2a_base::token::Place;
use a2a_base::{Text, text};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::config::profile::Profile;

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
        Place::parse(&profile.string("runtime_token_ref")?).map(|place| match place {
            Place::Keychain(_) => Self::Keychain,
            Place::File(_) => Self::File,
        })
    }
}
