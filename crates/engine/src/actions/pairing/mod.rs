//! Trading a one-time code for a runtime token.

mod paste;

use a2a_base::json::Object;
use a2a_base::token::Token;
use a2a_base::{Area, Home, Problem, problem};
use serde_json::{Value, json};

use crate::config::profile::{self, Profile, Profiles};
use crate::config::token::{TokenStore, Vault};
use crate::config::{ApiBase, Settings};
use crate::platform::wire::{self, Attachment};
use crate::platform::{self, CallError};

pub use paste::Pasted;

pub struct Request {
    pub code: String,
    pub api_base: ApiBase,
    pub agent_name: Option<String>,
    /// The computer's host name if absent.
    pub device_name: Option<String>,
    pub token_store: TokenStore,
    pub allow_http: bool,
    /// Pull nothing until an executor is chosen, instead of calling the official default adapter.
    pub wait_for_executor: bool,
}

pub struct Paired {
    pub profile: Profile,
    /// The agent had been paired here before; its executor and history carry over.
    pub replaced: bool,
    pub warnings: Vec<Problem>,
}

/// The code is sent once, and only after everything that could lose the token has been tried.
pub async fn pair(home: &Home, request: Request) -> Result<Paired, Problem> {
    pair_after(home, request, &[]).await
}

/// [`pair`], for a user who has named no store: an agent that was paired here keeps its own.
pub async fn pair_keeping_store(home: &Home, request: Request) -> Result<Paired, Problem> {
    let profiles = Profiles::load(home)?;
    let mut earlier = profiles.one_per_agent();
    earlier.retain(|profile| !profile.is_local() && profile.check_origin(&request.api_base).is_ok());
    pair_after(home, request, &earlier).await
}

/// Only the platform's reply tells whether the code is for one of the `earlier` agents.
async fn pair_after(home: &Home, request: Request, earlier: &[&Profile]) -> Result<Paired, Problem> {
    a2a_redact::remember_secret(&request.code);
    request.api_base.check_transport(request.allow_http)?;
    profile::check_writable(home)?;
    let vault = Vault::open(home);
    // Such a computer may have no keychain. Should the code need one after all, a file can save the token.
    let does_without_keychain =
        earlier.iter().any(|old| TokenStore::of(old).is_some_and(|store| store != TokenStore::Keychain));
    let probed = if does_without_keychain { TokenStore::File } else { request.token_store };
    vault.probe(probed).await.map_err(|obstacle| match obstacle.area {
        Area::Token => problem!(Token, "cannot_store_token", obstacle = obstacle.cause)
            .with_command("a2a-runtime pair CODE --token-store file"),
        _ => obstacle,
    })?;

    let device_name =
        given(&request.device_name).unwrap_or_else(|| gethostname::gethostname().to_string_lossy().into());
    let attachment = attach(home, &request, &device_name).await?;

    let key = free_key(home, &attachment, &request.api_base);
    let mut warnings = Vec::new();
    let kept = earlier.iter().find(|old| old.agent_id == attachment.agent_id).and_then(|old| chosen_store(old));
    let reference = match kept {
        Some(TokenStore::Inline) => None,
        kept => Some(store(&vault, kept.unwrap_or(request.token_store), &key, &attachment.token, &mut warnings).await?),
    };
    let fields = profile_fields(&request, attachment, &device_name, reference.as_deref());
    let (profile, replaced) = profile::add_runtime(home, &key, fields)?;
    for old in replaced.iter().filter(|old| old.string("runtime_token_ref") != reference) {
        warnings.extend(vault.forget(old).await.err());
    }
    Ok(Paired { profile, replaced: !replaced.is_empty(), warnings })
}

async fn attach(home: &Home, request: &Request, device_name: &str) -> Result<Attachment, Problem> {
    let mut body = json!({"pairing_token": request.code, "device_name": device_name});
    // The agent has its name on the platform, and one sent here could replace it.
    if let Some(name) = given(&request.agent_name) {
        body["agent_name"] = name.into();
    }
    let patience = Settings::in_force(home).request_timeout_seconds.get();
    let api_base = request.api_base.as_str();
    let error = match platform::attach(&request.api_base, &body, patience).await? {
        Ok(reply) => return wire::read_attachment(&reply),
        Err(error) => error,
    };
    let cause = error.cause();
    Err(match error {
        CallError::Rejected { status: 404 | 405, words, .. }
            if !words.to_string().to_lowercase().contains("pairing token") =>
        {
            problem!(Input, "not_the_platform", api_base = api_base, cause = cause)
        }
        CallError::Rejected { .. } | CallError::TooLarge => {
            problem!(Input, "code_refused", api_base = api_base, cause = cause)
        }
        _ if error.maybe_acted() => problem!(Network, "pairing_reply_lost", api_base = api_base, cause = cause),
        _ => problem!(Network, "pairing_not_sent", api_base = api_base, cause = cause),
    })
}

/// A token that the official runtime left in `runtime.json` is on its way to the keychain, and is no choice.
fn chosen_store(profile: &Profile) -> Option<TokenStore> {
    TokenStore::of(profile).filter(|store| *store != TokenStore::Inline || profile.flag("keep_token_inline"))
}

/// The code is spent by now, so a keychain that has failed since the probe must not cost the token.
async fn store(
    vault: &Vault,
    store: TokenStore,
    key: &str,
    token: &Token,
    warnings: &mut Vec<Problem>,
) -> Result<String, Problem> {
    match vault.save(store, key, token).await {
        Err(obstacle) if store == TokenStore::Keychain => {
            let reference = vault.save(TokenStore::File, key, token).await?;
            let warning = problem!(Token, "token_rescued_to_file", obstacle = obstacle.cause);
            warnings.push(warning.with_command("a2a-runtime token move keychain"));
            Ok(reference)
        }
        result => result,
    }
}

/// Two platforms may hand out the same ids, and neither's profile may replace the other's.
fn free_key(home: &Home, attachment: &Attachment, base: &ApiBase) -> String {
    let key = format!("{}/{}", attachment.agent_id, attachment.runtime_id);
    let profiles = Profiles::load(home).unwrap_or_default();
    let taken = profiles.get(&key).is_ok_and(|other| other.is_local() || other.check_origin(base).is_err());
    if taken { format!("{key}@{}", base.origin().rsplit('/').next().unwrap_or_default()) } else { key }
}

/// With no `reference`, the token goes in the profile itself.
fn profile_fields(request: &Request, attachment: Attachment, device_name: &str, reference: Option<&str>) -> Object {
    let is_inline = reference.is_none();
    let fields = [
        ("agent_id", json!(attachment.agent_id)),
        ("runtime_id", json!(attachment.runtime_id)),
        ("agent_name", json!(attachment.agent_name.or_else(|| given(&request.agent_name)))),
        ("device_name", json!(device_name)),
        ("api_base", json!(request.api_base)),
        ("allow_http", json!(request.api_base.is_insecure().then_some(true))),
        ("runtime_token_ref", json!(reference)),
        ("runtime_token_origin", json!(reference.map(|_| request.api_base.origin()))),
        ("runtime_token", json!(is_inline.then(|| attachment.token.expose()))),
        ("keep_token_inline", json!(is_inline.then_some(true))),
        ("paired_at", json!(jiff::Timestamp::now())),
        ("executor_pending", json!(request.wait_for_executor.then_some(true))),
    ];
    fields
        .into_iter()
        .filter(|(_, value)| *value != Value::Null)
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

fn given(name: &Option<String>) -> Option<String> {
    name.as_deref().map(str::trim).filter(|name| !name.is_empty()).map(Into::into)
}
