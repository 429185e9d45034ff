//! A stand-in for the A2A plugin of Hermes' gateway, for tests. It was written from a reading of Hermes' source,
//! not from a running gateway, and shares no code with the rest of this crate.
//!
//! Its agent goes by the first word of the message:
//!
//! | Word | Reply |
//! |---|---|
//! | `wait`, also as a line of its own | `echo: <message>`, after [`Hermes::release`] |
//! | `ask`, also as a line of its own | INPUT_REQUIRED with `Which one?` |
//! | `recite` | COMPLETED with the rest of the message |
//! | `empty` | COMPLETED with no text |
//! | `fail` | FAILED with `[agent processing failed]` |
//! | any other | `echo: <message>` |
//!
//! Push notifications and the filters on text are left out.

mod connection;
mod gateway;
mod http;
mod methods;
mod options;
mod shared;

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use self::gateway::Gateway;
pub use self::gateway::Run;
pub use self::options::{Options, Variant};
use self::shared::Shared;

/// A gateway on a free loopback port. Dropping it closes the port.
pub struct Hermes {
    shared: Arc<Shared>,
    _listening: AbortOnDropHandle<()>,
}

impl Hermes {
    pub async fn start(options: Options) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let folder = options.tenant.as_ref().map(|tenant| format!("{tenant}/")).unwrap_or_default();
        let url = format!("http://{}/{folder}", socket.local_addr()?).parse().map_err(io::Error::other)?;
        let gateway = watch::Sender::default();
        let shared = Arc::new(Shared { options, url, gateway, releases: Semaphore::new(0), cut: Mutex::default() });
        let serving = shared.clone();
        let listening = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((socket, _)) = socket.accept().await {
                connections.spawn(http::serve(serving.clone(), socket));
            }
        });
        Ok(Self { shared, _listening: AbortOnDropHandle::new(listening) })
    }

    pub fn url(&self) -> Url {
        self.shared.url.clone()
    }

    /// Each time that the agent was started.
    pub fn runs(&self) -> Vec<Run> {
        self.shared.gateway.borrow().runs.clone()
    }

    /// The method of each call that had a good token.
    pub fn calls(&self) -> Vec<String> {
        self.shared.gateway.borrow().calls.clone()
    }

    /// Requests that met an outage or the rate limit.
    pub fn turned_away(&self) -> usize {
        self.shared.gateway.borrow().turned_away
    }

    /// Lets one `wait` reply, now or when it comes.
    pub fn release(&self) {
        self.shared.releases.add_permits(1);
    }

    /// Completes every task from now on with this text, as a gateway does whose model provider fails.
    pub fn reply_always(&self, text: &str) {
        self.shared.gateway.send_modify(|gateway| gateway.set_reply = Some(text.to_owned()));
    }

    /// Breaks all open connections.
    pub fn cut_connections(&self) {
        std::mem::take(&mut *self.shared.cut.lock()).cancel();
    }

    /// Takes the next message in, and breaks its connection before the first byte of the reply.
    pub fn lose_next_reply(&self) {
        self.shared.gateway.send_modify(|gateway| gateway.loses_next_reply = true);
    }

    /// While down, it breaks every connection. The agent works on.
    pub fn set_down(&self, is_down: bool) {
        self.shared.gateway.send_modify(|gateway| gateway.is_down = is_down);
        if is_down {
            self.cut_connections();
        }
    }

    /// Breaks connections and forgets turn counts; the baseline forgets its tasks too.
    pub fn restart(&self) {
        self.cut_connections();
        self.shared.gateway.send_modify(|gateway| gateway.restart(self.shared.options.variant));
    }

    /// Runs the orphan sweep as if its time had come: fails unfinished tasks that no request waits on.
    pub fn sweep(&self) {
        self.shared.gateway.send_modify(Gateway::sweep);
    }
}
