//! An attempt's steps, each call together with its result.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::store::transcript::{Call, Content, Entry, Piece};

const PAGE_LENGTH: usize = 50;
const LONGEST_GIST: usize = 200;
/// The arguments that best tell one call from another, as agents name them.
const TELLING: [&str; 8] = ["command", "cmd", "pattern", "query", "url", "file_path", "path", "description"];

/// One page of them.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "TaskSteps")]
#[non_exhaustive]
pub struct Steps {
    pub steps: Vec<Step>,
    /// The place of the first among all, from 0.
    pub from: usize,
    /// Where the pages before and after this begin.
    pub earlier: Option<usize>,
    pub later: Option<usize>,
    /// Of the whole attempt.
    pub calls: usize,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(rename = "TaskStep")]
#[non_exhaustive]
pub enum Step {
    Said {
        words: Piece,
    },
    Note {
        text: String,
    },
    Call {
        /// Counts from 1, as progress does.
        number: usize,
        call: ToolCall,
        result: Option<Piece>,
        is_error: bool,
        duration_ms: Option<u64>,
    },
    Question {
        call: ToolCall,
        decision: Option<Decision>,
    },
}

#[derive(Debug, Serialize, TS)]
#[non_exhaustive]
pub struct ToolCall {
    pub tool: String,
    /// One line that tells it from other calls of the tool.
    pub gist: String,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "ToolArgument")]
#[non_exhaustive]
pub struct Argument {
    pub name: String,
    pub value: Piece,
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "StepDecision")]
#[non_exhaustive]
pub struct Decision {
    pub is_allowed: bool,
    pub how: String,
}

#[derive(Default)]
pub(super) struct Folded {
    steps: Vec<Pair>,
    calls: usize,
    /// The places of those that await their reply, by whether they are questions, and by id.
    open: HashMap<(bool, String), usize>,
}

struct Pair {
    entry: Entry,
    reply: Option<Entry>,
    calls_so_far: usize,
}

impl Folded {
    pub fn add(&mut self, entry: Entry) {
        let is_question = matches!(entry.content, Content::Question(_) | Content::Decision { .. });
        match &entry.content {
            Content::Call(call) | Content::Question(call) => {
                self.calls += usize::from(!is_question);
                self.open.insert((is_question, call.id.clone()), self.steps.len());
            }
            Content::Result { id, .. } | Content::Decision { id, .. } => {
                if let Some(place) = self.open.remove(&(is_question, id.clone())) {
                    self.steps[place].reply = Some(entry);
                    return;
                }
            }
            _ => {}
        }
        self.steps.push(Pair { entry, reply: None, calls_so_far: self.calls });
    }

    pub fn drop_repeat_of(&mut self, report: &Content) {
        self.steps.pop_if(|last| report.repeats(&last.entry.content));
    }

    /// `None` asks for the last page.
    pub fn page(&self, from: Option<usize>) -> Steps {
        let last = self.steps.len().saturating_sub(PAGE_LENGTH);
        let from = from.unwrap_or(last).min(last);
        Steps {
            steps: self.steps[from..].iter().take(PAGE_LENGTH).map(Pair::to_step).collect(),
            from,
            earlier: (from > 0).then(|| from.saturating_sub(PAGE_LENGTH)),
            later: (from < last).then(|| last.min(from + PAGE_LENGTH)),
            calls: self.calls,
        }
    }
}

impl Pair {
    fn to_step(&self) -> Step {
        let reply = self.reply.as_ref();
        match (&self.entry.content, reply.map(|reply| &reply.content)) {
            (Content::Call(call), returned) => Step::Call {
                number: self.calls_so_far,
                call: ToolCall::of(call),
                result: if let Some(Content::Result { result, .. }) = returned { Some(result.clone()) } else { None },
                is_error: matches!(returned, Some(Content::Result { is_error: true, .. })),
                duration_ms: reply.and_then(|reply| reply.at.duration_since(self.entry.at).as_millis().try_into().ok()),
            },
            (Content::Question(call), Some(Content::Decision { is_allowed, how, .. })) => Step::Question {
                call: ToolCall::of(call),
                decision: Some(Decision { is_allowed: *is_allowed, how: how.clone() }),
            },
            (Content::Question(call), _) => Step::Question { call: ToolCall::of(call), decision: None },
            (Content::Said(words), _) => Step::Said { words: words.clone() },
            // A reply stands alone if the line of its call was torn.
            (Content::Note { text } | Content::Decision { how: text, .. }, _) => Step::Note { text: text.clone() },
            (Content::Result { result, .. }, _) => Step::Note { text: result.text.clone() },
            _ => Step::Note { text: String::new() },
        }
    }
}

impl ToolCall {
    fn of(Call { tool, arguments, cut_from, .. }: &Call) -> Self {
        let telling = TELLING.iter().find_map(|name| arguments.get(*name));
        let gist = telling.or_else(|| arguments.values().find(|value| value.is_string())).map(in_words);
        let gist = gist.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let argument = |(name, value): (&String, &Value)| Argument {
            name: name.clone(),
            value: Piece { text: in_words(value), cut_from: cut_from.get(name).copied() },
        };
        Self {
            tool: tool.clone(),
            gist: gist.chars().take(LONGEST_GIST).collect(),
            arguments: arguments.iter().map(argument).collect(),
        }
    }
}

fn in_words(value: &Value) -> String {
    value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned)
}
