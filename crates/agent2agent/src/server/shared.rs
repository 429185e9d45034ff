//! What the parts of a running server share.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::SystemTime;

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use url::Url;

use super::access::Access;
use super::config::LiveSettings;
use super::host::Host;
use super::pusher::Pusher;
use super::registry::Registry;
use super::turns::Turns;

pub struct Shared {
    pub host: Arc<dyn Host>,
    pub address: SocketAddr,
    pub public_url: Option<Url>,
    pub started: SystemTime,
    pub settings: LiveSettings,
    pub access: Access,
    pub pusher: Pusher,
    pub registry: Arc<Registry>,
    pub turns: Turns,
    /// Held from the check for a repeated message until its turn has begun, and while a waiting task is cancelled.
    pub admission: tokio::sync::Mutex<()>,
    pub stopping: CancellationToken,
    /// All that writes to the store; shutdown waits for it.
    pub jobs: TaskTracker,
}
