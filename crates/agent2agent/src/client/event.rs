use super::Ticket;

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
