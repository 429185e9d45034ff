//! Sharing an agent over Agent2Agent: which agent, where, and with whom. The process that runs the profile hosts it.

pub mod peers;
mod push_secret;

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use a2a_base::{Home, Problem, net, problem};
use agent2agent::server::{self, Config, StartError};
use url::Url;

use self::push_secret::variable;
use crate::config::Settings;
use crate::config::profile::Profile;
use crate::config::settings::{Seconds, public_url};

pub(crate) use push_secret::PushSecret;
pub use push_secret::set_push_secret;

const REPLY_TIMEOUT_VARIABLE: &str = "A2A_REPLY_TIMEOUT";
const ADD_A_PEER: &str = "a2a-runtime peers add NAME";

/// Where `serve` was told to listen. What it leaves open, the settings decide.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Listen {
    pub host: Option<IpAddr>,
    pub port: Option<u16>,
}

/// Whether the settings share this profile's agent.
pub fn is_chosen(settings: &Settings, profile: &Profile) -> bool {
    [&profile.agent_id, &profile.key].contains(&&settings.share_agent)
}

/// Whether the locks allow the profile to be shared so. Nothing is opened.
pub fn check(home: &Home, profile: &Profile, settings: &Settings, listen: Listen) -> Result<(), Problem> {
    config(home.state_dir(), profile, settings, listen).map(drop)
}

/// What a local profile that is not shared has to say for itself.
pub fn nothing_to_do(profile: &Profile) -> Problem {
    problem!(Profile, "local_not_shared", agent = profile.name()).with_command("a2a-runtime serve")
}

/// All but the push secret, which may take a while to fetch. `folder` is to hold the peers' tasks.
pub(crate) fn config(folder: PathBuf, profile: &Profile, settings: &Settings, at: Listen) -> Result<Config, Problem> {
    let config = Config {
        address: SocketAddr::new(at.host.unwrap_or(settings.share_host), at.port.unwrap_or(settings.share_port)),
        folder,
        public_url: public_url(&settings.share_public_url)?,
        settings: server::Settings {
            peers: peers::tokens(profile)?,
            reply_timeout: reply_timeout(settings)?,
            max_turns: settings.share_max_turns.get().into(),
            push_secret: None,
            allow_private_callbacks: settings.share_private_callbacks,
        },
    };
    config.check().map_err(explain)?;
    // A proxy brings strangers to the loopback address.
    if let (Some(url), []) = (&config.public_url, &*config.settings.peers) {
        return Err(problem!(Process, "share_needs_peer", address = url).with_command(ADD_A_PEER));
    }
    let agents = profile.mapping().unwrap_or_default().remote_agents();
    let is_this_server =
        |url: Url| net::is_loopback(&url) && url.port_or_known_default() == Some(config.address.port());
    if agents.iter().filter_map(|agent| agent.address().ok()).any(is_this_server) {
        return Err(another_port(
            problem!(Process, "share_calls_itself", port = config.address.port()),
            config.address,
        ));
    }
    Ok(config)
}

/// The address to give a peer. Nobody can call "every interface", so the computer's name stands for that.
pub(crate) fn url_of(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("http://{}:{}/", gethostname::gethostname().to_string_lossy(), address.port()),
        false => format!("http://{address}/"),
    }
}

pub(crate) fn explain(error: StartError) -> Problem {
    match error {
        StartError::NeedsPeerToken { address } => {
            problem!(Process, "share_needs_peer", address = address.to_string()).with_command(ADD_A_PEER)
        }
        StartError::Bind { address, source } if source.kind() == std::io::ErrorKind::AddrInUse => {
            another_port(problem!(Process, "share_port_taken", address = address.to_string()), address)
        }
        StartError::Bind { address, source } => {
            problem!(Process, "share_cannot_listen", address = address.to_string(), error = source)
        }
        StartError::Store { folder, source } => a2a_base::disk::unwritable(&folder, &source),
    }
}

fn reply_timeout(settings: &Settings) -> Result<Duration, Problem> {
    let Some(written) = variable(REPLY_TIMEOUT_VARIABLE) else { return Ok(settings.share_reply_timeout_seconds.get()) };
    let seconds = written.trim().parse::<f64>().ok().and_then(|seconds| Seconds::try_from(seconds).ok());
    seconds.map(Seconds::get).ok_or_else(|| problem!(Input, "share_reply_timeout_invalid"))
}

fn another_port(problem: Problem, address: SocketAddr) -> Problem {
    problem.with_command(format!("a2a-runtime config set share_port {}", address.port().wrapping_add(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_shown_is_one_that_can_be_called() {
        assert_eq!(url_of("[::1]:9900".parse().unwrap()), "http://[::1]:9900/");
        let everywhere = url_of("0.0.0.0:9900".parse().unwrap());
        assert!(everywhere.ends_with(":9900/") && !everywhere.contains("0.0.0.0"), "{everywhere}");
    }
}
