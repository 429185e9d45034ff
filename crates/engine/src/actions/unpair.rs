//! Takes a profile off this computer.

use a2a_base::{Home, Problem, problem};

use crate::config::profile::{self, Profiles};
use crate::config::secrets::delete_unused;
use crate::config::token::Vault;
use crate::store::AgentDir;

/// Removes a profile and its tokens; its history stays. The problem that it may return is a token left behind.
pub async fn remove(home: &Home, key: &str, force: bool) -> Result<Option<Problem>, Problem> {
    let profiles = Profiles::load(home)?;
    let profile = profiles.get(key)?;
    let unfinished = AgentDir::of(home, profile).journal().count();
    let is_live = profiles.one_per_agent().contains(&profile);
    if unfinished > 0 && is_live && !force {
        return Err(
            problem!(Input, "profile_busy", count = unfinished).with_command("a2a-runtime profiles remove KEY --force")
        );
    }
    profile::remove_entry(home, &profile.key)?;
    let forgotten = Vault::open(home).forget(profile).await;
    Ok(forgotten.and(delete_unused(home, profile.secret_refs()).await).err())
}
