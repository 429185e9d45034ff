//! `hermes chat -Q` prints plain text. Progress, tokens and the reason why a turn ended are only in its log.

use a2a_base::text;
use serde_json::Value;

use super::log::{Log, field};
use super::notices::{ending_of, is_denial, is_missing_session};
use super::printed::answer_in;
use crate::contract::Run;
use crate::driver::{Ending, ModelError, Phase, Reader, TurnRecord};
use crate::process::Exit;

const LONGEST_OUTPUT: usize = 64 << 20;
/// The reasons for which a turn ends with a real answer.
const GOOD_REASONS: [&str; 3] = ["text_response", "fallback_prior_turn_content", "partial_stream_recovery"];

pub struct Quiet {
    log: Log,
    /// The transcript gets no better steps than the log's.
    gives_names_only: bool,
    end_reason: Option<String>,
    answer_chars: Option<usize>,
    output: String,
    is_too_long: bool,
}

impl Quiet {
    pub fn new(log: Log, gives_names_only: bool) -> Self {
        Self { log, gives_names_only, end_reason: None, answer_chars: None, output: String::new(), is_too_long: false }
    }

    fn log_message(&mut self, message: &str, turn: &mut TurnRecord, run: &Run) {
        run.alive();
        match message.splitn(4, ' ').collect::<Vec<_>>()[..] {
            ["tool" | "Tool", name, "completed" | "returned", details] => {
                turn.tool_used(name, run);
                if self.gives_names_only {
                    run.called("", name, &Value::Null);
                }
                if is_denial(details) {
                    turn.tool_denied(name);
                }
            }
            ["Turn", "ended:" | "ended", ..] => {
                self.end_reason = field(message, "reason").map(str::to_owned);
                self.answer_chars = field(message, "response_len").and_then(|length| length.parse().ok());
            }
            _ => {}
        }
    }

    fn ending(&mut self, exit: &Exit, phase: Phase) -> Option<Ending> {
        let (answer, reason) = (answer_in(&self.output, self.answer_chars), self.end_reason.as_deref());
        let has_failed = exit.failed() && !(exit.was_killed() && phase == Phase::Over);
        let is_at_limit = |line: &str| line.starts_with('⚠') && line.contains("Reached maximum iterations");
        let is_gone = || self.log.session.is_none() && is_missing_session(&format!("{}{}", self.output, exit.stderr));
        let is_good = |reason: &str| GOOD_REASONS.iter().any(|good| reason.starts_with(good));
        Some(match (reason, answer) {
            (None, _) if has_failed && is_gone() => Ending::SessionGone,
            (Some(reason), _) if reason.contains("max_iterations_reached") || reason == "budget_exhausted" => {
                Ending::TurnLimit
            }
            (None, _) if self.output.lines().any(is_at_limit) => Ending::TurnLimit,
            (Some("empty_response_exhausted"), _) => Ending::Answer(String::new()),
            _ if self.log.error.is_some() && reason.map_or(has_failed, |reason| !is_good(reason)) => {
                Ending::Error(self.log.error.take()?)
            }
            _ if self.is_too_long => return None,
            (Some(reason), answer) if !is_good(reason) => {
                Ending::Halted(format!("{reason}: {}", answer.unwrap_or_default()))
            }
            (None, Some(words)) if has_failed && !words.is_empty() => Ending::Error(ModelError::saying(words)),
            _ if has_failed => return None,
            (_, Some(answer)) => ending_of(answer),
            (_, None) => Ending::Unreadable(text!("hermes_reasoning_mixed")),
        })
    }
}

impl Reader for Quiet {
    fn line(&mut self, line: &str, _turn: &mut TurnRecord, _run: &Run) {
        self.is_too_long |= self.output.len() + line.len() > LONGEST_OUTPUT;
        if !self.is_too_long {
            self.output.extend([line, "\n"]);
        }
    }

    fn tick(&mut self, turn: &mut TurnRecord, run: &Run) {
        self.log.read_on().iter().for_each(|message| self.log_message(message, turn, run));
        turn.set_session(self.log.session.as_deref());
        (turn.usage, turn.may_miss_tools) = (self.log.usage, self.log.session.is_none());
        if self.end_reason.is_some() && answer_in(&self.output, self.answer_chars).is_some_and(|text| !text.is_empty())
        {
            turn.phase = Phase::Over;
        }
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, run: &Run) {
        self.tick(turn, run);
        // Compressing a long history gives the session a new id, and this one is the latest.
        turn.set_session(exit.stderr.lines().rev().find_map(|line| line.strip_prefix("session_id: ")).map(str::trim));
        turn.ending = self.ending(exit, turn.phase);
    }
}
