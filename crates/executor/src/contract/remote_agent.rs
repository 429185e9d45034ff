//! The part of a mapping that names remote agents.

use a2a_base::disk::names;
use a2a_base::token::{Place, Token};
use a2a_base::{Problem, net, problem};
use async_trait::async_trait;
use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;
use url::Url;

const TOKEN_OWNER: &str = "remote-";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RemoteAgent {
    pub url: String,
    /// Where its bearer token is kept. The place is named for the origin, so it serves no other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token_ref: Option<String>,
    /// A token that the user has just given. It counts before the stored one, and cannot be written out.
    #[serde(default, skip_serializing, deserialize_with = "given_token")]
    #[ts(as = "Option<String>", optional)]
    pub token: Option<Token>,
}

/// What a task waits for when it goes to several agents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FanOut {
    #[default]
    First,
    All,
}

/// Reads the tokens that remote agents want. An executor is given nothing else of where secrets are kept.
#[async_trait]
pub trait PeerTokens: Send + Sync {
    /// `None` means that the store works and does not hold it.
    async fn load(&self, reference: &str) -> Result<Option<Token>, Problem>;
}

impl RemoteAgent {
    pub fn at(url: impl Into<String>) -> Self {
        Self { url: url.into(), ..Self::default() }
    }

    /// An address without a scheme is https, unless it is on this machine.
    pub fn address(&self) -> Result<Url, Problem> {
        let local = net::parse_url(&self.url, "http").filter(net::is_loopback);
        local.or_else(|| net::parse_url(&self.url, "https")).ok_or_else(|| problem!(Executor, "remote_url_invalid"))
    }

    /// The address without its query, which may hold a key.
    pub fn label(&self) -> String {
        let label = |url: Url| format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/'));
        self.address().map(label).unwrap_or_default()
    }

    /// The reference, if it is to a token that was given for this origin.
    pub fn own_token_ref(&self) -> Result<Option<&str>, Problem> {
        match &self.token_ref {
            Some(reference) if Place::owner_of(reference) != Some(self.token_owner()?) => {
                Err(problem!(Executor, "remote_token_elsewhere", url = self.label()).with_command(self.token_command()))
            }
            reference => Ok(reference.as_deref()),
        }
    }

    /// The reference, if it is to any remote agent's token, and so ours to delete.
    pub fn into_token_ref(self) -> Option<String> {
        self.token_ref
            .filter(|reference| Place::owner_of(reference).is_some_and(|owner| owner.starts_with(TOKEN_OWNER)))
    }

    pub async fn token(&self, tokens: &dyn PeerTokens) -> Result<Option<Token>, Problem> {
        let (None, Some(reference)) = (&self.token, self.own_token_ref()?) else { return Ok(self.token.clone()) };
        let missing = || problem!(Executor, "remote_token_missing", url = self.label());
        tokens.load(reference).await?.map(Some).ok_or_else(|| missing().with_command(self.token_command()))
    }

    pub(crate) fn token_command(&self) -> String {
        format!("a2a-runtime executor set a2a --url {} --with-token", self.label())
    }

    /// The name under which a token for this origin is kept.
    pub fn token_owner(&self) -> Result<String, Problem> {
        Ok(format!("{TOKEN_OWNER}{}", names::digest(&self.address()?.origin().ascii_serialization())))
    }
}

fn given_token<'de, D: Deserializer<'de>>(given: D) -> Result<Option<Token>, D::Error> {
    Ok(Option::<String>::deserialize(given)?.filter(|token| !token.trim().is_empty()).as_deref().map(Token::new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_address_is_https_unless_it_is_on_this_machine_and_its_label_has_no_query() {
        assert_eq!(RemoteAgent::at(" localhost:9900/ ").label(), "http://localhost:9900");
        assert_eq!(RemoteAgent::at("agent.example/a2a/?key=hush").label(), "https://agent.example/a2a");
        assert!(RemoteAgent::at("ftp://agent.example").address().unwrap_err().is("remote_url_invalid"));
    }
}
