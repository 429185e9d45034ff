use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use secrecy::SecretString;
use url::Url;

use super::PeerToken;

pub const DEFAULT_PORT: u16 = 9900;

/// What a server is started with.
#[derive(Clone, Debug)]
pub struct Config {
    /// Any address but loopback needs a peer token.
    pub address: SocketAddr,
    /// For the tasks. One server at a time may use it.
    pub folder: PathBuf,
    /// The address to put in the card, behind a proxy. Otherwise the caller's `Host` header decides.
    pub public_url: Option<Url>,
    pub settings: Settings,
}

impl Config {
    /// Loopback, port 9900, default settings.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let address = (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into();
        Self { address, folder: folder.into(), public_url: None, settings: Settings::default() }
    }

    /// Checks the rule for the address without opening anything.
    pub fn check(&self) -> Result<(), StartError> {
        if !self.address.ip().to_canonical().is_loopback() && self.settings.peers.is_empty() {
            return Err(StartError::NeedsPeerToken { address: self.address });
        }
        Ok(())
    }
}

/// What can be changed while the server runs.
#[derive(Clone, Debug)]
pub struct Settings {
    /// With none, programs on this machine need no token. With any, everyone does.
    pub peers: Vec<PeerToken>,
    /// How long a blocking send waits: 300 s. The work goes on, and streams have no deadline.
    pub reply_timeout: Duration,
    /// Messages per context: 5.
    pub max_turns: u32,
    /// The key for `X-A2A-Signature`. Without one, pushes are not signed.
    pub push_secret: Option<SecretString>,
    /// The user's permission for callbacks to loopback, private and link-local addresses.
    pub allow_private_callbacks: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            peers: Vec::new(),
            reply_timeout: Duration::from_secs(300),
            max_turns: 5,
            push_secret: None,
            allow_private_callbacks: false,
        }
    }
}

pub(super) type LiveSettings = Arc<RwLock<Settings>>;

/// Why a server did not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("{address} is open to other machines; add a peer token first, or listen on loopback")]
    NeedsPeerToken { address: SocketAddr },
    #[error("could not listen on {address}")]
    Bind { address: SocketAddr, source: io::Error },
    #[error("could not open the task folder {}", folder.display())]
    Store { folder: PathBuf, source: io::Error },
}
