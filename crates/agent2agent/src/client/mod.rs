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

mod banner;
mod connection;
mod discover;
mod ending;
mod error;
mod event;
mod files;
mod follow;
mod large_data;
mod loopback;
mod peer;
mod sse;
#[cfg(test)]
mod tests;
mod ticket;
mod transport;
mod view;

pub use banner::Banner;
pub use ending::{Answer, Ending, TurnEnd};
pub use error::{Delivery, Error, SendError};
pub use event::Event;
pub use loopback::is_loopback;
pub use peer::{Limits, Peer};
use serde_json::json;
pub use ticket::Ticket;

use self::connection::Connection;
use self::follow::Follower;
use crate::model::{Card, Dialect, Part, new_id};
use crate::rpc::{Method, code};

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
    connection: Connection,
}

impl Client {
    /// Reads the card and takes endpoint, dialect and tenant from it.
    ///
    /// `http` must follow no redirects and have no total or read timeout; it should have a connect timeout.
    pub async fn connect(http: reqwest::Client, peer: Peer) -> Result<Self, Error> {
        Ok(Self { connection: Connection::open(http, peer).await? })
    }

    pub fn card(&self) -> &Card {
        &self.connection.card
    }

    pub fn dialect(&self) -> Dialect {
        self.connection.dialect()
    }

    /// Whether the card lists nothing but text as input. Hermes' does, and drops the contents of every file.
    pub fn takes_only_text(&self) -> bool {
        self.connection.takes_only_text
    }

    /// Proves that the peer accepts our calls, which a public card does not. Starts no work.
    pub async fn check_token(&self) -> Result<(), Error> {
        let reply = match self.dialect() {
            Dialect::V1_0 => self.connection.call(Method::List, json!({"pageSize": 1})).await,
            Dialect::V0_3 => self.connection.call(Method::Get, json!({"id": new_id()})).await,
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
        on_event: impl FnMut(Event) + Send,
    ) -> Result<Ending, SendError> {
        Ok(self.send_turn(ticket, parts, on_event).await?.ending)
    }

    /// [`send`](Self::send), which also gives what came with a question.
    pub async fn send_turn(
        &self,
        ticket: &mut Ticket,
        parts: Vec<Part>,
        mut on_event: impl FnMut(Event) + Send,
    ) -> Result<TurnEnd, SendError> {
        Follower::new(&self.connection, ticket, &mut on_event).send(parts).await
    }

    /// Picks up a task that was, or may have been, sent earlier. Never sends the message.
    pub async fn resume(&self, ticket: &mut Ticket, on_event: impl FnMut(Event) + Send) -> Result<Ending, SendError> {
        Ok(self.resume_turn(ticket, on_event).await?.ending)
    }

    /// [`resume`](Self::resume), which also gives what came with a question.
    pub async fn resume_turn(
        &self,
        ticket: &mut Ticket,
        mut on_event: impl FnMut(Event) + Send,
    ) -> Result<TurnEnd, SendError> {
        Follower::new(&self.connection, ticket, &mut on_event).resume().await
    }

    /// A ticket for the next message of a conversation. Keep one task in flight per context.
    ///
    /// `asking_task` is the task of an [`InputRequired`](Ending::InputRequired) that the message answers.
    /// If that task no longer waits, the message starts a new one in the same context. After an error, nothing ran.
    pub async fn follow_up(&self, context_id: &str, asking_task: Option<&str>) -> Result<Ticket, Error> {
        Ticket::follow_up(&self.connection, context_id, asking_task).await
    }

    /// Asks the peer to stop the ticket's task, looking for it first if its id never arrived.
    pub async fn cancel(&self, ticket: &Ticket) -> Result<Cancellation, Error> {
        let Some(id) = ticket.find_task(&self.connection).await? else { return Ok(Cancellation::NoSuchTask) };
        match self.connection.call(Method::Cancel, json!({"id": id})).await {
            Ok(_) => Ok(Cancellation::Accepted),
            Err(Error::TaskUnknown) => Ok(Cancellation::NoSuchTask),
            Err(Error::Rpc { code: code::NOT_CANCELABLE | code::UNSUPPORTED, .. }) => Ok(Cancellation::Refused),
            Err(error) => Err(error),
        }
    }
}
