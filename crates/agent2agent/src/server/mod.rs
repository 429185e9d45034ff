//! Serves a [`Host`] as a standard agent, in both versions.
//!
//! A task is on disk before its work starts and outlives its connection; its result is on disk before anyone
//! hears of it. Work that a restart cut short is failed unless the host takes it up, and never run again.
//! A task that has asked a question waits for its answer, across restarts too. [`limits`] states every limit.

mod access;
mod answer;
mod call;
mod callback;
mod card;
mod config;
mod headers;
mod host;
mod http;
mod intake;
pub mod limits;
mod listener;
mod methods;
mod push;
mod push_configs;
mod pusher;
mod reach;
mod record;
mod registry;
mod shared;
mod signature;
mod store;
mod sweep;
#[cfg(test)]
mod tests;
mod token;
mod turns;
mod validate;
mod wait;
mod work;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::SystemTime;

pub use answer::Answer;
pub use config::{Config, DEFAULT_PORT, Settings, StartError};
pub use host::{Host, Identity, Outcome, Progress, Request, Turn, TurnEnd};
use parking_lot::RwLock;
pub use reach::is_public;
pub use store::{store_answer, store_turn};
pub use token::{PeerToken, TokenHash};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use self::access::Access;
use self::pusher::Pusher;
use self::registry::Registry;
use self::shared::Shared;
use self::turns::Turns;

/// A running server. Dropping it starts the same shutdown as [`Server::shutdown`].
pub struct Server {
    shared: Arc<Shared>,
    listening: JoinHandle<()>,
    stop_on_drop: DropGuard,
}

impl Server {
    pub async fn start(config: Config, host: Arc<dyn Host>) -> Result<Self, StartError> {
        config.check()?;
        // The port comes first, so that a second start cannot fail the tasks of a server that runs.
        let bind_error = |source| StartError::Bind { address: config.address, source };
        let socket = TcpListener::bind(config.address).await.map_err(bind_error)?;
        let address = socket.local_addr().map_err(bind_error)?;
        let registry = Registry::open(config.folder.clone()).await;
        let registry = Arc::new(registry.map_err(|source| StartError::Store { folder: config.folder, source })?);

        let settings = Arc::new(RwLock::new(config.settings));
        let shared = Arc::new(Shared {
            host,
            address,
            public_url: config.public_url,
            started: SystemTime::now(),
            access: Access::new(address.ip(), settings.clone()),
            pusher: Pusher::new(settings.clone()),
            settings,
            registry,
            turns: Turns::default(),
            admission: tokio::sync::Mutex::default(),
            stopping: CancellationToken::new(),
            jobs: TaskTracker::new(),
        });
        for record in shared.registry.select(|record| record.owes_push()) {
            push::notify(&shared, &record);
        }
        for record in shared.registry.select(|record| !record.state.ends_turn()) {
            work::take_up(&shared, &record).await;
        }
        shared.registry.sweep(jiff::Timestamp::now()).await;
        let listening = tokio::spawn(listener::serve(socket, shared.clone()));
        Ok(Self { stop_on_drop: shared.stopping.clone().drop_guard(), shared, listening })
    }

    /// The address in use, with the real port if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.shared.address
    }

    /// Takes effect at once, and leaves tasks running. A removed token also loses its open streams.
    /// A server that is open to other machines refuses everyone while it has no tokens.
    pub fn update(&self, settings: Settings) {
        *self.shared.settings.write() = settings;
    }

    /// Closes the port, cancels all work, stores how each task ended and tells those who wait.
    /// To let work finish first, refuse new work in [`Host::admit`] and wait before calling this.
    pub async fn shutdown(self) {
        drop(self.stop_on_drop);
        if let Err(error) = self.listening.await {
            tracing::error!(%error, "the Agent2Agent listener ended abnormally");
        }
    }
}
