//! The messages that a run has sent, kept in the journal so that a restart can find their tasks.

use std::convert::Infallible;

use agent2agent::client::Ticket;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::contract::{Checkpoint, Run, Sent};

pub struct Tickets<'a> {
    run: &'a Run,
    sent: Mutex<Vec<Sent>>,
    changed: Notify,
}

impl<'a> Tickets<'a> {
    pub fn new(run: &'a Run, sent: Vec<Sent>) -> Self {
        Self { run, sent: sent.into(), changed: Notify::new() }
    }

    pub fn of(&self, agent: &str) -> Option<Ticket> {
        self.sent.lock().iter().find(|sent| sent.agent == agent).map(|sent| sent.ticket.clone())
    }

    /// Returns once the ticket is on disk.
    pub async fn issue(&self, agent: &str, ticket: Ticket) {
        self.replace(agent, Some(ticket));
        self.journal().await;
    }

    /// `None` withdraws the ticket of a message that never arrived.
    pub fn update(&self, agent: &str, ticket: Option<Ticket>) {
        self.replace(agent, ticket);
        self.changed.notify_one();
    }

    pub async fn keep_journalled(&self) -> Infallible {
        loop {
            self.changed.notified().await;
            self.journal().await;
        }
    }

    fn replace(&self, agent: &str, ticket: Option<Ticket>) {
        let mut sent = self.sent.lock();
        sent.retain(|sent| sent.agent != agent);
        sent.extend(ticket.map(|ticket| Sent { agent: agent.into(), ticket }));
    }

    async fn journal(&self) {
        let remote = self.sent.lock().clone();
        self.run.checkpoint(Checkpoint { remote, ..Checkpoint::default() }).await;
    }
}
