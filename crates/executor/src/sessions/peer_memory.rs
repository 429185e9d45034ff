//! What a conversation with a remote agent keeps: its context, and a recap for when that cannot go on.

use agent2agent::client::Ticket;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Recap;

/// A turn cap guards against two agents talking for ever, so we step around it only this often in an hour.
pub const MOVES_PER_HOUR: usize = 3;

/// What is remembered of a conversation with one remote agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub context_id: String,
    pub standing: Standing,
    /// The task whose question the next message answers.
    pub asking_task: Option<String>,
    /// Its earlier record was dropped, and no answer has said so yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_dropped: bool,
    recap: Recap,
    /// When the conversation left a full context.
    moves: Vec<Timestamp>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// There is no context, or its last task did not end cleanly: Hermes could give that reply to the next task.
    #[default]
    Unsettled,
    Open,
    /// It has had all its turns.
    Full,
}

impl Memory {
    pub fn enter(&mut self, ticket: &Ticket, standing: Standing) {
        (self.context_id, self.standing, self.asking_task) = (ticket.context_id.clone(), standing, None);
    }

    /// Spends one move to a new context, if the hour has one left.
    pub fn take_move(&mut self, now: Timestamp) -> bool {
        self.moves.retain(|at| now.duration_since(*at).abs() < SignedDuration::from_hours(1));
        let is_allowed = self.moves.len() < MOVES_PER_HOUR;
        self.moves.extend(is_allowed.then_some(now));
        is_allowed
    }

    pub fn add_turn(&mut self, request: &str, reply: &str) {
        self.recap.add_turn(request, reply);
        self.was_dropped = false;
    }

    pub fn recap(&self) -> Option<String> {
        Some(format!("The request above continues a conversation. {}", self.recap.text()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_spent_and_come_back_after_an_hour() {
        let mut memory = Memory::default();
        let minute = |minute: i64| Timestamp::from_second(minute * 60).unwrap();
        let allowed = [0, 10, 20, 59, 60, 61, 70].map(|at| memory.take_move(minute(at)));
        assert_eq!(allowed, [true, true, true, false, true, false, true]);
    }

    #[test]
    fn a_recap_holds_only_the_openings_of_the_latest_turns() {
        let mut memory = Memory::default();
        assert_eq!(memory.recap(), None);
        (1..=9).for_each(|turn| memory.add_turn(&format!("第{turn}问"), &"答".repeat(9000)));

        let recap = memory.recap().unwrap();
        assert!(recap.contains("第4问") && recap.contains("第9问") && !recap.contains("第3问"));
        assert!(recap.chars().count() < 3500);
    }
}
