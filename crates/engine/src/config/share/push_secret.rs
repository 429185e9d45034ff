//! The key that signs push notifications.

use a2a_base::token::Token;
use a2a_base::{Home, Problem, json, problem};
use secrecy::SecretString;

use crate::config::profile::{self, PUSH_SECRET_FIELD, PUSH_SECRET_OWNER, Profile};
use crate::config::secrets::delete_unused;
use crate::config::token::{TokenStore, Vault};

const VARIABLE: &str = "A2A_PUSH_SECRET";
/// `None` removes the secret, and pushes go unsigned.
pub async fn set_push_secret(home: &Home, profile: &Profile, new: Option<(Token, TokenStore)>) -> Result<(), Problem> {
    let reference = match new {
        Some((secret, store)) => Some(Vault::open(home).save_for(store, PUSH_SECRET_OWNER, &secret).await?),
        None => None,
    };
    let changed = profile::edit_fields(home, &profile.key, |fields| {
        json::take(fields, PUSH_SECRET_FIELD);
        fields.extend(reference.iter().map(|reference| (PUSH_SECRET_FIELD.to_owned(), reference.as_str().into())));
    });
    changed.and(delete_unused(home, profile.push_secret_ref().into_iter().chain(reference).collect()).await)
}

/// The secret as last fetched, so that a keychain that locks later does not end the sharing.
#[derive(Default)]
pub struct PushSecret(Option<(String, Token)>);

impl PushSecret {
    pub async fn of(&mut self, home: &Home, profile: &Profile) -> Result<Option<SecretString>, Problem> {
        if let Some(given) = variable(VARIABLE) {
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

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}
