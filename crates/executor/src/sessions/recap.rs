//! The little that is kept of a conversation's latest turns, for when its session cannot go on.

use a2a_redact::{Redacted, Redactor};
use serde::{Deserialize, Serialize};

const TURNS: usize = 6;
const CHARS: usize = 500;

/// The openings of the latest turns, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recap(Vec<Turn>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Turn {
    request: Redacted,
    reply: Redacted,
}

impl Recap {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_turn(&mut self, request: &str, reply: &str) {
        let opening = |text| Redactor::default().redact(text).shortened(CHARS);
        self.0.push(Turn { request: opening(request), reply: opening(reply) });
        self.0.drain(..self.0.len().saturating_sub(TURNS));
    }

    /// Hermes filters lines that begin with a chat role, so none is used as a label.
    pub fn text(&self) -> Option<String> {
        let turns = self.0.iter().map(|turn| format!("\nRequest: {}\nReply: {}\n", turn.request, turn.reply));
        (!self.is_empty()).then(|| format!("A recap of its latest turns, shortened:\n{}", turns.collect::<String>()))
    }
}
