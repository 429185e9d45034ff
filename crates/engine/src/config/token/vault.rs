//! Stores a token in the keychain or in a file, and finds it again by the reference that it returns.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use a2a_base::disk::{self, encoding, names};
use a2a_base::token::{Place, Token};
use a2a_base::{Home, Problem, problem};

use super::denials::DENIALS;
use super::{TokenStore, keychain};
use crate::config::Settings;
use crate::config::profile::Profile;

pub struct Vault {
    folder: PathBuf,
    patience: Duration,
}

impl Vault {
    pub fn open(home: &Home) -> Self {
        let patience = Settings::in_force(home).keychain_timeout_seconds.get();
        Self { folder: home.tokens_dir(), patience }
    }

    /// Proves that `store` works by storing, reading and deleting a throwaway value.
    pub async fn probe(&self, store: TokenStore) -> Result<(), Problem> {
        let throwaway = uuid::Uuid::new_v4().simple().to_string();
        let reference = self.save(store, &format!("probe/{throwaway}"), &Token::throwaway(&throwaway)).await?;
        self.delete(&reference).await
    }

    /// Stores the token under `name`, reads it back, and returns its reference.
    pub async fn save(&self, store: TokenStore, name: &str, token: &Token) -> Result<String, Problem> {
        let place = place_for(store, name);
        match &place {
            Place::Keychain(account) => {
                let (account, token) = (account.clone(), token.clone());
                DENIALS.forget();
                keychain::call(self.patience, move |entries| entries.set(&account, token.expose())).await?;
            }
            Place::File(name) => {
                let path = self.folder.join(name);
                disk::write_durably(&path, token.expose().as_bytes())
                    .map_err(|error| disk::unwritable(&path, &error))?;
            }
        }
        if self.read(&place).await?.as_deref() != Some(token.expose()) {
            return Err(problem!(Token, "token_not_read_back"));
        }
        Ok(place.to_string())
    }

    /// Stores the token under a new name that shows whose it is.
    pub async fn save_for(&self, store: TokenStore, owner: &str, token: &Token) -> Result<String, Problem> {
        self.save(store, &format!("{owner}/{}", uuid::Uuid::new_v4().simple()), token).await
    }

    /// `None` means that the store works and does not hold it.
    pub async fn load(&self, reference: &str) -> Result<Option<Token>, Problem> {
        let place = Place::parse(reference).ok_or_else(|| problem!(Profile, "token_reference_unknown"))?;
        Ok(self.read(&place).await?.filter(|secret| !secret.trim().is_empty()).as_deref().map(Token::new))
    }

    pub async fn delete(&self, reference: &str) -> Result<(), Problem> {
        match Place::parse(reference) {
            Some(Place::Keychain(account)) => {
                keychain::call(self.patience, move |entries| entries.delete(&account)).await.map(drop)
            }
            Some(Place::File(name)) => {
                let path = self.folder.join(name);
                disk::remove(&path).map_err(|error| disk::unwritable(&path, &error))
            }
            None => Ok(()),
        }
    }

    /// A token in the profile itself wins: the official runtime has written it since ours was stored.
    pub async fn token_of(&self, profile: &Profile) -> Result<Token, Problem> {
        let stored = match (&profile.inline_token, profile.string("runtime_token_ref")) {
            (Some(token), _) => Some(token.clone()),
            (None, Some(reference)) => self.load(&reference).await?,
            (None, None) => None,
        };
        stored.ok_or_else(|| profile.needs_new_code(problem!(Credential, "token_missing", agent = profile.name())))
    }

    pub async fn forget(&self, profile: &Profile) -> Result<(), Problem> {
        self.delete(&profile.string("runtime_token_ref").unwrap_or_default()).await
    }

    async fn read(&self, place: &Place) -> Result<Option<String>, Problem> {
        match place {
            Place::Keychain(account) => {
                let account = account.clone();
                let read =
                    keychain::call(self.patience, move |entries| DENIALS.read(&account, || entries.get(&account)));
                let denied = |_| problem!(Token, "keychain_denied").with_command("a2a-runtime resume");
                read.await?.transpose().map_err(denied)
            }
            Place::File(name) => match fs::read(self.folder.join(name)) {
                Ok(bytes) => Ok(encoding::decode(&bytes).map(Into::into)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
                Err(error) => Err(disk::unreadable(&self.folder.join(name), &error)),
            },
        }
    }
}

/// Windows ignores case in credential names as in file names.
fn place_for(store: TokenStore, name: &str) -> Place {
    let (owner, rest) = name.split_once('/').unwrap_or((name, ""));
    let (owner, rest) = (names::file_name(owner), names::file_name(rest));
    match store {
        TokenStore::Keychain => Place::Keychain(format!("{owner}/{rest}")),
        TokenStore::File | TokenStore::Inline => Place::File(format!("{owner}.{rest}.token")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_has_the_documented_form_and_cannot_point_outside_the_tokens_folder() {
        assert_eq!(place_for(TokenStore::Keychain, "ag_1/rt_1").to_string(), "keychain:a2a-runtime/ag_1/rt_1");
        let odd = place_for(TokenStore::File, "../../x/../y");
        assert_eq!(Place::parse(&odd.to_string()), Some(odd));
        for reference in ["file:tokens/../runtime.json", "file:/etc/hostname", "file:tokens/..", "keychain:other/entry"]
        {
            assert_eq!(Place::parse(reference), None, "{reference}");
        }
    }

    #[cfg(windows)]
    #[tokio::test]
    async fn credential_manager_holds_a_token_longer_than_one_entry() {
        let vault = Vault::open(&Home::at(tempfile::tempdir().unwrap().path()));
        let token = Token::new(&"0123456789".repeat(400));
        let reference =
            vault.save(TokenStore::Keychain, &format!("test/{}", uuid::Uuid::new_v4()), &token).await.unwrap();
        assert_eq!(vault.load(&reference).await.unwrap(), Some(token));
        vault.delete(&reference).await.unwrap();
        assert_eq!(vault.load(&reference).await.unwrap(), None);
    }
}
