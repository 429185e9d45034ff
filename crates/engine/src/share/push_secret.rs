//! The key that signs push notifications.

use a2a_base::token::{Place, Token};
use a2a_base::{Home, Problem, json, problem};
use secrecy::SecretString;

use crate::profile::{self, Profile};
use crate::token::{TokenStore, Vault};

const VARIABLE: &str = "A2A_PUSH_SECRET";
const FIELD: &str = "push_secret_ref";
const OWNER: &str = "push-secret";

/// `None` removes the secret, and pushes go unsigned.
pub async fn set_push_secret(home: &Home, profile: &Profile, new: Option<(Token, TokenStore)>) -> Result<(), Problem> {
    let reference = match new {
        Some((secret, store)) => Some(Vault::open(home).save_for(store, OWNER, &secret).await?),
        None => None,
    };
    let changed = profile::edit_fields(home, &profile.key, |fields| {
        json::take(fields, FIELD);
        fields.extend(reference.iter().map(|reference| (FIELD.to_owned(), reference.as_str().into())));
    });
    changed.and(profile::delete_unused(home, profile.push_secret_ref().into_iter().chain(reference).collect()).await)
}

/// The secret as last fetched, so that a keychain that locks later does not end the sharing.
#[derive(Default)]
pub struct PushSecret(Option<(String, Token)>);

impl PushSecret {
    pub async fn of(&mut self, home: &Home, profile: &Profile) -> Result<Option<SecretString>, Problem> {
        if let Some(given) = super::variable(VARIABLE) {
            return Ok(Some(Token::new(&given).expose().into()));
        }
        let Some(reference) = profile.push_secret_ref() else { return Ok(None) };
        if self.0.as_ref().is_none_or(|(known, _)| *known != reference) {
            let missing = || problem!(Token, "push_secret_missing").with_command("a2a-runtime peers push-secret");
            let secret = Vault::open(home).load(&reference).await?.ok_or_else(missing)?;
            self.0 = Some((reference, secret));
        }
        Ok(self.0.as_ref().map(|(_, secret)| secret.expose().into()))
    }
}

impl Profile {
    pub(crate) fn push_secret_ref(&self) -> Option<String> {
        self.string(FIELD).filter(|reference| Place::owner_of(reference).as_deref() == Some(OWNER))
    }
}
