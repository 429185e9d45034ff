use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use uuid::Uuid;

/// A caller's name and the hash of its token. Safe to store in a settings file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PeerToken {
    /// Tasks belong to the name, so a new token under the same name keeps them.
    pub name: String,
    pub hash: TokenHash,
}

impl PeerToken {
    /// Makes a random token. Show it to the user once: only its hash is kept.
    pub fn generate(name: impl Into<String>) -> (Self, SecretString) {
        let token = SecretString::from(format!("a2a_{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple()));
        (Self { name: name.into(), hash: TokenHash::of(token.expose_secret()) }, token)
    }
}

/// SHA-256 of a token, stored as hex and compared in constant time. A random token needs no salt or slow hash.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TokenHash([u8; 32]);

impl TokenHash {
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

impl PartialEq for TokenHash {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl From<TokenHash> for String {
    fn from(hash: TokenHash) -> Self {
        hex::encode(hash.0)
    }
}

impl TryFrom<String> for TokenHash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(text, &mut bytes).map_err(|_| "a token hash is 64 hex digits")?;
        Ok(Self(bytes))
    }
}
