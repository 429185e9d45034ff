//! What a turn came to, in terms that all agents share.

use std::collections::BTreeSet;

use a2a_base::i18n::followed_by;
use a2a_base::{Problem, Text, problem, text};
use serde_json::Value;

use super::cause::blocker;
use crate::contract::{Answer, Failure, Outcome, Run, Usage};
use crate::discovery::Kind;
use crate::process::{Exit, Tail, first_words, last_words};
use crate::sessions::{self, Thread};

#[derive(Default)]
pub struct TurnRecord {
    pub ending: Option<Ending>,
    /// The agent has given its last record and has no background work, so it ought to exit now.
    pub is_over: bool,
    /// The turn may have left work running outside our process tree.
    pub has_work_elsewhere: bool,
    pub session: Option<Thread>,
    pub usage: Usage,
    /// Lines of standard output that the reader did not understand.
    pub stray: Tail,
    denied: BTreeSet<String>,
    steps: u32,
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    Answer(String),
    /// The agent's own words, uncut.
    Error(String),
    TurnLimit,
    /// The session to resume is gone, and nothing ran.
    SessionGone,
    /// The program could not begin just now, and nothing ran.
    Busy(String),
}

impl TurnRecord {
    /// The JSON object on a line. Any other line is kept, in case it explains a failure.
    pub fn record(&self, line: &str) -> Option<Value> {
        let record = line.find('{').and_then(|at| a2a_base::json::parse(&line.as_bytes()[at..]));
        if record.is_none() {
            self.stray.push(line.to_owned());
        }
        record
    }

    pub fn set_session(&mut self, id: Option<&str>) {
        if let Some(id) = id.filter(|id| sessions::is_valid_id(id)) {
            id.clone_into(&mut self.session.get_or_insert_default().id);
        }
    }

    pub fn add_usage(&mut self, more: Usage) {
        fn add<T: std::ops::Add<Output = T>>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.into_iter().chain(b).reduce(T::add)
        }
        self.usage = Usage {
            input_tokens: add(self.usage.input_tokens, more.input_tokens),
            output_tokens: add(self.usage.output_tokens, more.output_tokens),
            cost_usd: add(self.usage.cost_usd, more.cost_usd),
        };
    }

    pub fn tool_used(&mut self, name: &str, run: &Run) {
        self.steps += 1;
        run.step(text!("step_tool", number = self.steps, tool = tool_name(name)));
    }

    pub fn tool_denied(&mut self, name: &str) {
        self.denied.insert(tool_name(name).to_owned());
    }

    /// Success takes a final record, an answer that is not empty, and no error in the exit code.
    pub(super) fn into_outcome(self, kind: &Kind, exit: &Exit, mut notes: Vec<Text>) -> Outcome {
        let (agent, usage) = (kind.name, self.usage);
        let denied = Vec::from_iter(self.denied).join(", ");
        let denied = (!denied.is_empty()).then(|| text!("note_tools_denied", tools = denied));
        let has_crashed = exit.status.is_some_and(|status| !status.success());
        let (reason, blocks_executor) = match self.ending {
            Some(Ending::Answer(text)) if !has_crashed && !text.trim().is_empty() => {
                notes.extend(denied);
                return Outcome::Answered(Answer { text, notes, usage, ..Answer::default() });
            }
            Some(Ending::Busy(words)) => {
                return Outcome::NotStarted(problem!(
                    Executor,
                    "agent_busy",
                    agent = agent,
                    words = first_words(&words)
                ));
            }
            Some(Ending::Answer(_)) if !has_crashed => (text!("agent_answer_empty", agent = agent), None),
            Some(Ending::TurnLimit) => (text!("agent_turn_limit", agent = agent), None),
            Some(Ending::Error(words)) => {
                let quoted = first_words(&words);
                let blocker = blocker(kind, &words, &quoted);
                (
                    blocker
                        .as_ref()
                        .map_or_else(|| text!("agent_error", agent = agent, words = quoted), Problem::to_text),
                    blocker,
                )
            }
            Some(Ending::Answer(_) | Ending::SessionGone) | None => {
                let quoted = last_words(&format!("{}\n{}", self.stray.text(), exit.stderr));
                let status = exit.status.map(|status| status.to_string()).unwrap_or_default();
                let blocker = blocker(kind, quoted.get(a2a_base::Language::En), &quoted);
                (text!("agent_ended_badly", agent = agent, status = status, words = quoted), blocker)
            }
        };
        let reason = denied.into_iter().fold(reason, |cause, next| followed_by(&cause, &next));
        Outcome::Failed(Failure { reason, blocks_executor, usage })
    }
}

/// The sum of the named counts, if any of them is there.
pub fn tokens(counts: &Value, names: &[&str]) -> Option<u64> {
    names.iter().filter_map(|name| counts[name].as_u64()).reduce(u64::saturating_add)
}

/// A model can put anything in a tool's name, and progress must never carry contents.
fn tool_name(name: &str) -> &str {
    let is_a_name =
        (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if is_a_name { name } else { "tool" }
}
