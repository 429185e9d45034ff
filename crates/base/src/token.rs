//! A credential, and the reference by which a file names the place that keeps one.

use std::fmt;

use secrecy::{ExposeSecret, SecretString};

const KEYCHAIN_PREFIX: &str = "keychain:a2a-runtime/";
const FILE_PREFIX: &str = "file:tokens/";

/// A credential. It cannot be printed or serialised, and the redactor knows it from the moment it exists.
#[derive(Clone)]
pub struct Token(SecretString);

impl Token {
    pub fn new(secret: &str) -> Self {
        a2a_redact::remember_secret(secret.trim());
        Self(secret.trim().into())
    }

    /// A value that only proves a store, and that the redactor need not carry for ever.
    pub fn throwaway(value: &str) -> Self {
        Self(value.into())
    }

    pub fn expose(&self) -> &str {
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

#[derive(Debug, PartialEq)]
pub enum Place {
    /// An account in the system's keychain.
    Keychain(String),
    /// A name in the `tokens` folder.
    File(String),
}

impl Place {
    pub fn parse(reference: &str) -> Option<Self> {
        if let Some(account) = reference.strip_prefix(KEYCHAIN_PREFIX) {
            return Some(Self::Keychain(account.into()));
        }
        let name = reference.strip_prefix(FILE_PREFIX)?;
        (!name.contains(['/', '\\', ':']) && !name.starts_with('.')).then(|| Self::File(name.into()))
    }

    /// The first part of the name, which says whose token it is.
    pub fn owner_of(reference: &str) -> Option<String> {
        let (Self::Keychain(name) | Self::File(name)) = Self::parse(reference)?;
        name.split(['/', '.']).next().map(Into::into)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keychain(account) => write!(f, "{KEYCHAIN_PREFIX}{account}"),
            Self::File(name) => write!(f, "{FILE_PREFIX}{name}"),
        }
    }
}
