//! Where releases come from, and the key that they must be signed with. Both are given at build time.

use std::time::Duration;

use a2a_base::net::proxy::Proxies;
use a2a_base::net::{self, BodyError};
use a2a_base::{Problem, Text, problem, text};
use base64::prelude::{BASE64_STANDARD, Engine};
use minisign_verify::{PublicKey, Signature};
use reqwest::redirect::Policy;
use tokio::time::timeout;
use url::Url;

const PATIENCE: Duration = Duration::from_secs(60);
/// Release hosts hand their files on to a store. The signature decides, wherever a file comes from.
const MOST_REDIRECTS: usize = 10;

#[derive(Clone, Debug)]
pub struct Source {
    pub manifest: Url,
    /// A minisign key's file in base64, as Tauri's tools write it.
    pub key: String,
}

impl Source {
    pub fn of_this_build() -> Option<Self> {
        let address = given("A2A_UPDATE_URL", option_env!("A2A_UPDATE_URL"))?;
        let key = given("A2A_UPDATE_KEY", option_env!("A2A_UPDATE_KEY"))?;
        Some(Self { manifest: net::parse_url(&address, "https")?, key: key.trim().into() })
    }

    pub fn verify(&self, url: &Url, content: &[u8], signature: &[u8]) -> Result<(), Problem> {
        let decoded = |encoded: &[u8]| String::from_utf8(BASE64_STANDARD.decode(encoded.trim_ascii()).ok()?).ok();
        let key = decoded(self.key.as_bytes()).and_then(|key| PublicKey::decode(&key).ok());
        let key = key.ok_or_else(|| problem!(Process, "update_key_unusable"))?;
        let signature = decoded(signature).and_then(|signature| Signature::decode(&signature).ok());
        let verified = signature.and_then(|signature| key.verify(content, &signature, false).ok());
        verified.ok_or_else(|| problem!(Network, "update_bad_signature", url = url.as_str()))
    }
}

pub async fn fetch(url: &Url, limit: usize) -> Result<Vec<u8>, Problem> {
    let unreachable = |cause: Text| problem!(Network, "update_unreachable", url = url.as_str(), cause = cause);
    let client = net::builder_for(url).redirect(Policy::limited(MOST_REDIRECTS)).build();
    let client = client.map_err(|error| unreachable(Text::verbatim(&net::root_cause(&error))))?;
    let response = match timeout(PATIENCE, client.get(url.clone()).send()).await {
        Ok(Ok(response)) if response.status().is_success() => response,
        Ok(Ok(response)) => return Err(unreachable(Text::verbatim(&format!("HTTP {}", response.status())))),
        Ok(Err(error)) => {
            let cause = Text::verbatim(&net::root_cause(&error));
            return Err(unreachable(Proxies::in_force().explain(url, cause).await));
        }
        Err(_) => return Err(unreachable(text!("restart_no_answer", waited = PATIENCE))),
    };
    net::read_body(response, limit, Some(PATIENCE)).await.map_err(|error| match error {
        BodyError::TooLarge => problem!(Network, "update_bad_signature", url = url.as_str()),
        BodyError::Stalled | BodyError::Interrupted(_) => cut_short(url),
    })
}

pub fn cut_short(url: &Url) -> Problem {
    problem!(Network, "update_cut_short", url = url.as_str())
}

/// A debug build is told as it runs, so that each test can have a server and a key of its own.
fn given(name: &str, at_build_time: Option<&str>) -> Option<String> {
    let value = if cfg!(debug_assertions) { std::env::var(name).ok() } else { at_build_time.map(Into::into) };
    value.filter(|value| !value.trim().is_empty())
}
