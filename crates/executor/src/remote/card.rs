//! What a remote agent says about itself, made fit to show.

use a2a_base::{Problem, Text};
use agent2agent::client::Client;
use serde::Serialize;
use ts_rs::TS;

const MOST_SKILLS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RemoteCard {
    pub name: String,
    pub description: String,
    /// The version of Agent2Agent that is spoken with it.
    pub protocol: String,
    pub streaming: bool,
    pub skills: Vec<String>,
    /// Why it would not take a task, though its card can be read.
    pub problem: Option<Problem>,
}

impl RemoteCard {
    pub(super) fn of(client: &Client) -> Self {
        let card = client.card();
        Self {
            name: one_line(&card.name, 60),
            description: one_line(&card.description, 300),
            protocol: client.dialect().as_str().into(),
            streaming: card.streaming,
            skills: card.skills.iter().take(MOST_SKILLS).map(|skill| one_line(&skill.name, 60)).collect(),
            problem: None,
        }
    }
}

fn one_line(words: &str, characters: usize) -> String {
    Text::verbatim(words).shortened(characters).to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}
