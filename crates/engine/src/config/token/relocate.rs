//! Moves a profile's token between stores. The old copy goes only after the new one has been read back.

use a2a_base::token::Token;
use a2a_base::{Home, Problem, json, problem};

use super::{TokenStore, Vault};
use crate::config::profile::{self, Profile, Profiles};

/// A token, and what happened if it was found in plain text.
pub struct Secured {
    pub token: Token,
    /// It has just moved to the keychain (`token_moved`), or could not (`token_in_plain_text`).
    pub warning: Option<Problem>,
}

pub async fn move_token(home: &Home, profile: &Profile, to: TokenStore) -> Result<(), Problem> {
    let vault = Vault::open(home);
    let token = vault.token_of(profile).await?;
    let reference = match to {
        TokenStore::Inline => None,
        store => Some(vault.save(store, &profile.key, &token).await?),
    };
    let unchanged = profile::edit_fields(home, &profile.key, |fields| {
        // The official runtime may have paired again while the keychain was asked.
        if json::string(fields, "runtime_token").is_some_and(|stored| stored.trim() != token.expose()) {
            return false;
        }
        ["runtime_token", "runtime_token_ref", "keep_token_inline"]
            .iter()
            .for_each(|old| drop(json::take(fields, old)));
        // From here on, the profile must say whose token it is that lies elsewhere.
        if profile.inline_token.is_some() || reference.is_none() {
            json::take(fields, "runtime_token_origin");
        }
        if let (Some(_), Some(origin)) = (&reference, profile.origin()) {
            fields.entry("runtime_token_origin").or_insert(origin.into());
        }
        match &reference {
            Some(reference) => fields.extend([("runtime_token_ref".into(), reference.as_str().into())]),
            None => fields
                .extend([("runtime_token".into(), token.expose().into()), ("keep_token_inline".into(), true.into())]),
        }
        true
    })?;
    if !unchanged {
        return Err(problem!(Profile, "profile_changed"));
    }
    if profile.string("runtime_token_ref") != reference
        && let Err(problem) = vault.forget(profile).await
    {
        tracing::warn!("{problem}");
    }
    Ok(())
}

/// Loads the token, and moves it to the keychain if it lies in `runtime.json` without the user having asked for that.
pub async fn load_and_secure(home: &Home, profile: &Profile) -> Result<Secured, Problem> {
    let token = match Vault::open(home).token_of(profile).await {
        Ok(token) => token,
        // Another process may have moved it since this profile was read.
        Err(problem) => match Profiles::load(home).ok().and_then(|now| now.get(&profile.key).ok().cloned()) {
            Some(now) if !now.connects_like(profile) => Vault::open(home).token_of(&now).await?,
            _ => return Err(problem),
        },
    };
    if profile.inline_token.is_none() || profile.flag("keep_token_inline") {
        return Ok(Secured { token, warning: None });
    }
    let warning = match move_token(home, profile, TokenStore::Keychain).await {
        Ok(()) => problem!(Token, "token_moved").with_command("a2a-runtime token move inline"),
        Err(obstacle) => problem!(Token, "token_in_plain_text", obstacle = obstacle.cause)
            .with_command("a2a-runtime token move keychain"),
    };
    Ok(Secured { token, warning: Some(warning) })
}
