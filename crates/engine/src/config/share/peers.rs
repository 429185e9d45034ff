//! Those who may call a shared agent. The profile holds each one's name and the hash of its token.

use a2a_base::{Home, Problem, problem};
use agent2agent::server::PeerToken;
use secrecy::SecretString;
use serde_json::{Value, json};

use crate::config::profile::{self, Profile};

const FIELD: &str = "share_peers";
const LONGEST_NAME: usize = 64;

pub fn list(profile: &Profile) -> Result<Vec<String>, Problem> {
    Ok(tokens(profile)?.into_iter().map(|peer| peer.name).collect())
}

/// Gives the new peer's token. Show it once: only its hash is kept.
pub fn add(home: &Home, profile: &Profile, name: &str) -> Result<SecretString, Problem> {
    let name = name.trim();
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) || name.contains(char::is_control) {
        return Err(problem!(Input, "peer_name_invalid", most = LONGEST_NAME));
    }
    let (peer, token) = PeerToken::generate(name);
    edit(home, profile, |peers| {
        if peers.iter().any(|peer| peer.name == name) {
            return Err(problem!(Input, "peer_exists", name = name));
        }
        peers.push(peer);
        Ok(token)
    })
}

/// Gives the number of peers that are left.
pub fn remove(home: &Home, profile: &Profile, name: &str) -> Result<usize, Problem> {
    edit(home, profile, |peers| {
        let unknown = || problem!(Input, "peer_unknown", name = name).with_command("a2a-runtime peers list");
        peers.remove(peers.iter().position(|peer| peer.name == name.trim()).ok_or_else(unknown)?);
        Ok(peers.len())
    })
}

pub(super) fn tokens(profile: &Profile) -> Result<Vec<PeerToken>, Problem> {
    read(profile.field(FIELD))
}

/// A list that cannot be read must not pass for an empty one, which asks nobody for a token.
fn read(stored: Option<&Value>) -> Result<Vec<PeerToken>, Problem> {
    let peers = stored.map_or(Ok(Vec::new()), |stored| serde_json::from_value(stored.clone()));
    peers.map_err(|_| problem!(Profile, "share_peers_unreadable"))
}

fn edit<T>(
    home: &Home,
    profile: &Profile,
    change: impl FnOnce(&mut Vec<PeerToken>) -> Result<T, Problem>,
) -> Result<T, Problem> {
    profile::edit_fields(home, &profile.key, |fields| {
        let mut peers = read(a2a_base::json::field(fields, FIELD))?;
        let result = change(&mut peers)?;
        fields.insert(FIELD.into(), json!(peers));
        Ok(result)
    })?
}
