//! Secrets longer than one keychain entry: Windows' Credential Manager takes 1,280 UTF-16 units.

use std::collections::HashMap;

use keyring_core::{CredentialStore, Entry, Error, Result};

const SERVICE: &str = "a2a-runtime";
/// Stands in the main entry, before the number of pieces. No token holds a space.
const SPLIT_MARK: &str = "a2a-runtime pieces ";

pub struct Entries<'a> {
    pub store: &'a CredentialStore,
    /// In characters.
    pub longest: usize,
    pub is_credential_manager: bool,
}

impl Entries<'_> {
    pub fn get(&self, account: &str) -> Result<String> {
        let main = self.entry(account, None)?.get_password()?;
        match piece_count(&main) {
            Some(count) => (0..count).map(|piece| self.entry(account, Some(piece))?.get_password()).collect(),
            None => Ok(main),
        }
    }

    pub fn set(&self, account: &str, secret: &str) -> Result<()> {
        let characters: Vec<char> = secret.chars().collect();
        if characters.len() <= self.longest {
            return self.entry(account, None)?.set_password(secret);
        }
        let pieces = characters.chunks(self.longest);
        let mark = format!("{SPLIT_MARK}{}", pieces.len());
        for (number, piece) in pieces.enumerate() {
            self.entry(account, Some(number))?.set_password(&String::from_iter(piece))?;
        }
        self.entry(account, None)?.set_password(&mark)
    }

    pub fn delete(&self, account: &str) -> Result<()> {
        let delete = |piece| match self.entry(account, piece)?.delete_credential() {
            Err(Error::NoEntry) => Ok(false),
            result => result.map(|()| true),
        };
        delete(None)?;
        let mut piece = 0;
        while delete(Some(piece))? {
            piece += 1;
        }
        Ok(())
    }

    fn entry(&self, account: &str, piece: Option<usize>) -> Result<Entry> {
        let name = piece.map_or_else(|| account.to_owned(), |piece| format!("{account}#{piece}"));
        // By default Windows would copy the token to every machine that a domain user logs in to.
        let stays_here = self.is_credential_manager.then(|| HashMap::from([("persistence", "Local")]));
        self.store.build(SERVICE, &name, stays_here.as_ref())
    }
}

fn piece_count(main: &str) -> Option<usize> {
    main.strip_prefix(SPLIT_MARK)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entries_of_format_1_read_whole() {
        let store = keyring_core::mock::Store::new().unwrap();
        let entries = Entries { store: &*store, longest: 1200, is_credential_manager: false };
        let fixture = std::fs::read(crate::stored_formats::fixture("format-1/keychain.json")).unwrap();
        for (account, secret) in serde_json::from_slice::<std::collections::BTreeMap<String, String>>(&fixture).unwrap()
        {
            entries.store.build("a2a-runtime", &account, None).unwrap().set_password(&secret).unwrap();
        }
        assert_eq!(
            ["ag_1/rt_1", "ag_2/rt_2"].map(|account| entries.get(account).unwrap()),
            ["fixture-token-1", "fixture-token-2"]
        );
    }

    #[test]
    fn a_long_token_is_split_read_whole_and_deleted_whole() {
        let store = keyring_core::mock::Store::new().unwrap();
        let entries = Entries { store: &*store, longest: 1200, is_credential_manager: false };
        let token: String = (0..900).map(|n| format!("{n:03}")).collect();

        entries.set("ag/rt", &token).unwrap();

        assert_eq!(entries.get("ag/rt").unwrap(), token);
        assert_eq!(entries.entry("ag/rt", Some(2)).unwrap().get_password().unwrap().len(), 300);
        entries.delete("ag/rt").unwrap();
        for piece in [None, Some(0), Some(2)] {
            assert!(matches!(entries.entry("ag/rt", piece).unwrap().get_password(), Err(Error::NoEntry)));
        }
    }
}
