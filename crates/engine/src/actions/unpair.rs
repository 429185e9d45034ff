//! Takes a profile off this computer.

use a2a_base::{Home, Problem, problem};

use crate::config::profile::{self, Profiles};
use crate::config::secrets::delete_unused;
use crate::config::token::Vault;
use crate::control::lock;
use crate::store::{AgentDir, runs};

/// Removes a profile and its tokens; its history stays. The problem that it may return is a token left behind.
pub async fn remove(home: &Home, key: &str, force: bool) -> Result<Option<Problem>, Problem> {
    let profiles = Profiles::load(home)?;
    let profile = profiles.get(key)?;
    let dir = AgentDir::of(home, profile);
    let unfinished = dir.journal().count();
    let is_live = profiles.one_per_agent().contains(&profile);
    if unfinished > 0 && is_live && !force {
        return Err(
            problem!(Input, "profile_busy", count = unfinished).with_command("a2a-runtime profiles remove KEY --force")
        );
    }
    profile::remove_entry(home, &profile.key)?;
    // A runtime lets them finish. Without one, nobody would ever take them up.
    if is_live && !lock::is_held(&dir) {
        runs::under_way(&dir).for_each(|run| run.announce_shutdown());
    }
    let forgotten = Vault::open(home).forget(profile).await;
    Ok(forgotten.and(delete_unused(home, profile.secret_refs()).await).err())
}
