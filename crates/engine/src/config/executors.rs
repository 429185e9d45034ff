//! Builds executors, with the vault as their way to a remote agent's token.

use std::sync::Arc;

use a2a_base::token::Token;
use a2a_base::{Home, Problem};
use a2a_executor::remote::{self, RemoteCard};
use a2a_executor::{Executor, Mapping, PeerTokens, RemoteAgent};
use async_trait::async_trait;

use crate::config::token::{TokenStore, Vault};

/// Checks the mapping's fields. Whether its program is there and ready is for [`Executor::check`] to say.
pub fn build(home: &Home, mapping: &Mapping) -> Result<Arc<dyn Executor>, Problem> {
    a2a_executor::build(home, &tokens_in(home), mapping)
}

/// Reads an agent's card and tries the token. Starts no work.
pub async fn look_up(home: &Home, agent: &RemoteAgent, allow_http: bool) -> Result<RemoteCard, Problem> {
    remote::look_up(home, tokens_in(home), agent, allow_http).await
}

/// Moves a token that has just been given to `store`.
pub async fn keep_token(agent: &mut RemoteAgent, home: &Home, store: TokenStore) -> Result<(), Problem> {
    if let Some(token) = agent.token.take() {
        agent.token_ref = Some(Vault::open(home).save_for(store, &agent.token_owner()?, &token).await?);
    }
    Ok(())
}

fn tokens_in(home: &Home) -> Arc<dyn PeerTokens> {
    Arc::new(StoredTokens(home.clone()))
}

struct StoredTokens(Home);

#[async_trait]
impl PeerTokens for StoredTokens {
    async fn load(&self, reference: &str) -> Result<Option<Token>, Problem> {
        Vault::open(&self.0).load(reference).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_token_serves_only_the_origin_that_it_was_given_for() {
        let folder = tempfile::tempdir().unwrap();
        let (home, token) = (Home::at(folder.path()), Token::new("for-the-first-origin"));
        let mut first = RemoteAgent { token: Some(token.clone()), ..RemoteAgent::at("https://agent.example/a") };
        assert_eq!(serde_json::json!(first), serde_json::json!({"url": first.url}));
        keep_token(&mut first, &home, TokenStore::File).await.unwrap();
        let moved_to = |url: &str| RemoteAgent { url: url.into(), ..first.clone() };

        assert_eq!(moved_to("https://agent.example/b").token(&*tokens_in(&home)).await, Ok(Some(token)));
        let runtime_token = RemoteAgent { token_ref: Some("keychain:a2a-runtime/ag_1/rt_1".into()), ..first.clone() };
        for other in [moved_to("http://agent.example/a"), moved_to("https://agent.example:444/a"), runtime_token] {
            assert!(other.token(&*tokens_in(&home)).await.unwrap_err().is("remote_token_elsewhere"), "{other:?}");
        }
    }
}
