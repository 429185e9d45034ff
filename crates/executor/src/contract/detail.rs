//! What an agent did and said, for the owner's transcript. It never goes into progress.

use a2a_base::Text;
use a2a_base::disk::names;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Excerpt;

const ARGUMENT_BYTES: usize = 16 << 10;
const RESULT_BYTES: usize = 4 << 10;
const SPEECH_BYTES: usize = 32 << 10;
const MOST_ARGUMENTS: usize = 16;
const LONGEST_NAME: usize = 128;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Detail {
    /// Counts a run's details. With `at`, it tells one that is read a second time.
    pub number: u64,
    pub at: Timestamp,
    pub deed: Deed,
}

/// Bounded, and not redacted yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Deed {
    Called {
        call: String,
        tool: String,
        arguments: Vec<(String, Excerpt)>,
    },
    /// Answers the latest call with the same `call`.
    Returned {
        call: String,
        result: Excerpt,
        is_error: bool,
    },
    Said(Excerpt),
    /// The owner is asked whether a step may be taken.
    Asked {
        question: String,
        tool: String,
        arguments: Vec<(String, Excerpt)>,
    },
    /// `how` says by whom, and for how long.
    Decided {
        question: String,
        is_allowed: bool,
        how: Text,
    },
    /// Our own words, as of what this executor cannot show.
    Noted(Text),
}

impl Deed {
    pub fn called(call: &str, tool: &str, arguments: &Value) -> Self {
        Self::Called { call: key_of(call), tool: name_of(tool), arguments: excerpts_of(arguments) }
    }

    pub fn asked(question: &str, tool: &str, arguments: &Value) -> Self {
        Self::Asked { question: key_of(question), tool: name_of(tool), arguments: excerpts_of(arguments) }
    }

    pub fn decided(question: &str, is_allowed: bool, how: Text) -> Self {
        Self::Decided { question: key_of(question), is_allowed, how }
    }

    pub fn returned(call: &str, result: &str, is_error: bool) -> Self {
        Self::Returned { call: key_of(call), result: Excerpt::of_text(result, RESULT_BYTES), is_error }
    }

    pub fn said(words: &str) -> Self {
        Self::Said(Excerpt::of_text(words, SPEECH_BYTES))
    }
}

/// The model chooses a call's id, so it may be of any length and hold anything.
fn key_of(id: &str) -> String {
    names::digest(id)[..12].to_owned()
}

fn name_of(tool: &str) -> String {
    if tool.len() <= LONGEST_NAME { tool } else { "tool" }.to_owned()
}

fn excerpts_of(arguments: &Value) -> Vec<(String, Excerpt)> {
    let named = |name: &str, value| (name.to_owned(), Excerpt::of(value, ARGUMENT_BYTES));
    match arguments {
        Value::Null => Vec::new(),
        Value::Object(fields)
            if fields.len() <= MOST_ARGUMENTS && fields.keys().all(|name| name.len() <= LONGEST_NAME) =>
        {
            fields.iter().map(|(name, value)| named(name, value)).collect()
        }
        other => vec![named("input", other)],
    }
}
