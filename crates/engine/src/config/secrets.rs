//! The secrets that a profile keeps besides its runtime token: those of remote agents, and the one that signs pushes.

use a2a_base::{Home, Problem};
use a2a_executor::Mapping;

use crate::config::executors;
use crate::config::profile::{self, Profile, Profiles};
use crate::config::token::{TokenStore, Vault};

/// Stores a mapping whose fields are sound, whether or not its program is ready.
pub fn set_executor(home: &Home, key: &str, mapping: &Mapping) -> Result<(), Problem> {
    executors::build(home, mapping)?;
    profile::write_mapping(home, key, mapping)
}

/// Stores a mapping, puts its new tokens in `store`, and deletes those that it no longer names.
/// After an error nothing has changed.
pub async fn change_executor(
    home: &Home,
    key: &str,
    mut mapping: Mapping,
    store: TokenStore,
) -> Result<Mapping, Problem> {
    let mut maybe_unused = Profiles::load(home)?.get(key)?.secret_refs();
    let changing = async {
        executors::build(home, &mapping)?.vet().await?;
        for agent in &mut mapping.agents {
            executors::keep_token(agent, home, store).await?;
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
