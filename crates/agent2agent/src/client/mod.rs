//! Sends a message once and follows it to its end, with no total deadline.
//!
//! ```no_run
//! use agent2agent::Part;
//! use agent2agent::client::{Client, Ending, Event, Peer, Ticket};
//!
//! # async fn example(http: reqwest::Client) -> Result<(), Box<dyn std::error::Error>> {
//! let client = Client::connect(http, Peer::new("http://127.0.0.1:9900".parse()?)).await?;
//! // Store the ticket now and at `Event::Accepted`; after a restart, give it to `Client::resume`.
//! let mut ticket = Ticket::in_new_context();
//! let parts = vec![Part::Text("Summarise today's papers".into())];
//! let ending = client.send(&mut ticket, parts, |event: Event| println!("{event:?}")).await?;
//! if let Ending::Completed(answer) = ending {
//!     println!("{}", answer.text);
//! }
//! # Ok(())
//! # }
//! ```

mod discover;
mod ending;
mod error;
mod follow;
mod loopback;
mod sse;
#[cfg(test)]
mod tests;
mod ticket;
mod transport;
mod view;

use std::sync::Arc;
use std::time::Duration;

pub use ending::{Answer, Ending};
pub use error::{Delivery, Error, SendError};
pub use loopback::is_loopback;
use secrecy::SecretString;
use serde_json::json;
pub use ticket::Ticket;
use tokio::sync::Mutex;
use tokio::time::Instant;
use url::Url;

use self::follow::Follower;
use self::transport::Transport;
use crate::model::{Card, Dialect, Interface, Part, new_id};
use crate::rpc::{Method, code};

/// Where an agent is and how to talk to it.
#[derive(Clone, Debug)]
pub struct Peer {
    /// The agent's address, or that of its card. No request ever goes to another origin.
    pub url: Url,
    pub token: Option<SecretString>,
    /// The user's explicit choice to reach another machine without TLS.
    pub allow_plain_http: bool,
    pub limits: Limits,
}

impl Peer {
    pub fn new(url: Url) -> Self {
        Self { url, token: None, allow_plain_http: false, limits: Limits::default() }
    }

    /// Checks the address without sending anything.
    pub fn check(&self) -> Result<(), Error> {
        discover::check_address(&self.url, self.allow_plain_http)
    }
}

/// Pace and sizes. None of these limits how long a task may take.
#[derive(Clone, Debug)]
pub struct Limits {
    /// For a call that should be answered at once: 60 s.
    pub call_timeout: Duration,
    /// The least time between polls, over all tasks of a client and its clones: 2 s, half of Hermes' rate limit.
    pub poll_gap: Duration,
    /// Polls of one task slow down to this: 10 s.
    pub slowest_poll: Duration,
    /// A stream that is silent for this long is kept, and the task is polled beside it: 45 s.
    pub silence: Duration,
    /// A peer that cannot be reached for this long is given up: 30 min.
    pub outage: Duration,
    /// For one reply, one stream event, and an answer with all its files: 48 MiB.
    pub reply_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            call_timeout: Duration::from_secs(60),
            poll_gap: Duration::from_secs(2),
            slowest_poll: Duration::from_secs(10),
            silence: Duration::from_secs(45),
            outage: Duration::from_secs(30 * 60),
            reply_bytes: 48 << 20,
        }
    }
}

/// What happens while a task runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The remote task's id is now known, and is in this ticket.
    Accepted(Ticket),
    /// New status text.
    Progress(String),
    /// A keepalive, or another sign of life with nothing to show.
    Alive,
}

/// The peer's reply to [`Client::cancel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cancellation {
    /// The peer agreed. Hermes says so too, though its agent works on.
    Accepted,
    /// The task has ended already, or the peer does not cancel.
    Refused,
    NoSuchTask,
}

/// A connection to one agent. Clones share the budget for polls, so keep one per peer.
#[derive(Clone, Debug)]
pub struct Client {
    transport: Transport,
    card: Arc<Card>,
    interface: Interface,
    endpoint: Url,
    next_poll: Arc<Mutex<Instant>>,
}

impl Client {
    /// Reads the card and takes endpoint, dialect and tenant from it.
    ///
    /// `http` must follow no redirects and have no total or read timeout; it should have a connect timeout.
    pub async fn connect(http: reqwest::Client, peer: Peer) -> Result<Self, Error> {
        peer.check()?;
        let transport = Transport::new(http, &peer)?;
        let card = discover::fetch_card(&transport, &peer.url).await?;
        let interface = card.interfaces.first().ok_or(Error::NoUsableInterface)?.clone();
        let endpoint = discover::endpoint(&peer.url, &interface.url);
        Ok(Self { transport, card: card.into(), interface, endpoint, next_poll: Arc::new(Mutex::new(Instant::now())) })
    }

    pub fn card(&self) -> &Card {
        &self.card
    }

    pub fn dialect(&self) -> Dialect {
        self.interface.dialect
    }

    /// Proves that the peer accepts our calls, which a public card does not. Starts no work.
    pub async fn check_token(&self) -> Result<(), Error> {
        let reply = match self.dialect() {
            Dialect::V1_0 => self.call(Method::List, json!({"pageSize": 1})).await,
            Dialect::V0_3 => self.call(Method::Get, json!({"id": new_id()})).await,
        };
        match reply {
            Ok(_) | Err(Error::TaskUnknown) => Ok(()),
            Err(Error::Rpc { code: code::NO_SUCH_METHOD | code::UNSUPPORTED, .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Sends the message, once, and follows the task through dropped connections and outages.
    ///
    /// The ticket learns the task's id in place. To give up, drop the future and pass the ticket to
    /// [`cancel`](Self::cancel).
    pub async fn send(
        &self,
        ticket: &mut Ticket,
        parts: Vec<Part>,
        mut on_event: impl FnMut(Event) + Send,
    ) -> Result<Ending, SendError> {
        Follower::new(self, ticket, &mut on_event).send(parts).await
    }

    /// Picks up a task that was, or may have been, sent earlier. Never sends the message.
    pub async fn resume(
        &self,
        ticket: &mut Ticket,
        mut on_event: impl FnMut(Event) + Send,
    ) -> Result<Ending, SendError> {
        Follower::new(self, ticket, &mut on_event).resume().await
    }

    /// Asks the peer to stop the ticket's task, looking for it first if its id never arrived.
    pub async fn cancel(&self, ticket: &Ticket) -> Result<Cancellation, Error> {
        let Some(id) = self.find_task(ticket).await? else { return Ok(Cancellation::NoSuchTask) };
        match self.call(Method::Cancel, json!({"id": id})).await {
            Ok(_) => Ok(Cancellation::Accepted),
            Err(Error::TaskUnknown) => Ok(Cancellation::NoSuchTask),
            Err(Error::Rpc { code: code::NOT_CANCELABLE | code::UNSUPPORTED, .. }) => Ok(Cancellation::Refused),
            Err(error) => Err(error),
        }
    }

    fn limits(&self) -> &Limits {
        &self.transport.limits
    }

    async fn wait_to_poll(&self, at_least: Duration) {
        tokio::time::sleep(at_least).await;
        let mut next_poll = self.next_poll.lock().await;
        tokio::time::sleep_until(*next_poll).await;
        *next_poll = Instant::now() + self.limits().poll_gap;
    }
}
