use a2a_engine::Text;

use crate::view::Destination;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub title: Text,
    pub body: Text,
    pub opens: Destination,
}

/// The gravest comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Finished,
    Silent,
    Failed,
    Outage,
    Stopped,
    DeadToken,
}
