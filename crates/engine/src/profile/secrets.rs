//! The secrets that a profile keeps besides its runtime token: those of remote agents, and the one that signs pushes.

use std::collections::BTreeMap;

use super::{Profile, Profiles, set_executor};
use crate::executor::remote::RemoteAgent;
use crate::executor::{self, Mapping};
use crate::token::{Token, TokenStore, Vault};
use crate::{Home, Problem};

/// Bearer tokens that the user has just given, by the `url` of their agent in the mapping.
#[derive(Default)]
pub struct NewTokens {
    pub by_url: BTreeMap<String, Token>,
    pub store: TokenStore,
}

/// Stores a mapping with its new tokens, and deletes those that it no longer names. After an error nothing has changed.
pub async fn change_executor(home: &Home, key: &str, mut mapping: Mapping, new: NewTokens) -> Result<Mapping, Problem> {
    let mut maybe_unused = Profiles::load(home)?.get(key)?.secret_refs();
    let changing = async {
        executor::build(home, &mapping)?;
        for agent in &mut mapping.agents {
            let Some(token) = new.by_url.get(&agent.url) else { continue };
            agent.keep_token(home, new.store, token).await?;
            maybe_unused.extend(agent.token_ref.clone());
        }
        set_executor(home, key, &mapping)
    };
    let changed = changing.await;
    if let Err(left_behind) = delete_unused(home, maybe_unused).await {
        tracing::warn!("{left_behind}");
    }
    changed.map(|()| mapping)
}

/// Deletes those of the secrets that no profile refers to.
pub(crate) async fn delete_unused(home: &Home, references: Vec<String>) -> Result<(), Problem> {
    let used: Vec<String> = Profiles::load(home)?.all.iter().flat_map(Profile::secret_refs).collect();
    for reference in references.iter().filter(|reference| !used.contains(reference)) {
        Vault::open(home).delete(reference).await?;
    }
    Ok(())
}

impl Profile {
    pub(crate) fn secret_refs(&self) -> Vec<String> {
        let agents = self.stored_mapping().unwrap_or_default().agents;
        agents.into_iter().filter_map(RemoteAgent::into_token_ref).chain(self.push_secret_ref()).collect()
    }
}
