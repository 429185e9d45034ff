//! The JSON lines of `hermes chat --format stream-json`.

use a2a_base::json;

use super::log::Log;
use super::notices::{ending_of, is_denial, is_missing_session};
use crate::contract::{Run, Usage};
use crate::driver::{Ending, ModelError, Phase, Reader, TurnRecord, tokens, words_in};
use crate::process::Exit;

pub struct Stream {
    /// The events count tokens only at the end.
    log: Log,
    open_tools: u32,
    has_worked: bool,
    /// Text comes in pieces.
    saying: String,
}

impl Stream {
    pub fn new(log: Log) -> Self {
        Self { log, open_tools: 0, has_worked: false, saying: String::new() }
    }
}

impl Reader for Stream {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        let Some(event) = turn.record(line) else { return };
        let text = |name: &str| event[name].as_str().unwrap_or_default();
        turn.set_session(event["session_id"].as_str());
        if matches!(text("type"), "tool_use" | "result") {
            run.said(&std::mem::take(&mut self.saying));
        }
        let call = json::as_string(&event["tool_call_id"]).unwrap_or_else(|| text("name").to_owned());
        match text("type") {
            "text" => {
                self.has_worked = true;
                self.saying += text("text");
            }
            "tool_use" => {
                (self.open_tools, self.has_worked) = (self.open_tools + 1, true);
                turn.tool_used(text("name"), run);
                run.called(&call, text("name"), &event["input"]);
            }
            "tool_result" => {
                self.open_tools = self.open_tools.saturating_sub(1);
                run.returned(&call, &words_in(&event["output"]), event["is_error"] == true);
                if is_denial(text("output")) {
                    turn.tool_denied(text("name"));
                }
            }
            "result" => {
                let input_tokens = tokens(&event["tokens"], &["input", "cache_read", "cache_write"]);
                turn.usage =
                    Usage { input_tokens, output_tokens: tokens(&event["tokens"], &["output"]), cost_usd: None };
                let has_failed = event["exit_code"].as_i64().is_some_and(|code| code != 0);
                turn.ending = match json::error_text(&event["error"]) {
                    Some(words) => Some(Ending::Error(ModelError::saying(words))),
                    None if has_failed => {
                        Some(Ending::Error(ModelError::saying(text("text")))).filter(|_| !text("text").is_empty())
                    }
                    None => Some(ending_of(text("text").to_owned())),
                };
                turn.phase = Phase::Over;
            }
            _ => {}
        }
        run.set_in_tool(self.open_tools > 0);
    }

    fn tick(&mut self, turn: &mut TurnRecord, _run: &Run) {
        self.log.read_on();
        if self.log.usage.tokens() > turn.usage.tokens() {
            turn.usage = self.log.usage;
        }
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, run: &Run) {
        self.tick(turn, run);
        let notices = format!("{}\n{}", turn.stray.text(), exit.stderr);
        let is_gone = is_missing_session(&notices)
            || matches!(&turn.ending, Some(Ending::Error(error)) if is_missing_session(&error.words));
        if is_gone && !self.has_worked && !exit.succeeded() {
            turn.ending = Some(Ending::SessionGone);
        } else if notices.contains("Reached maximum iterations") {
            turn.ending = Some(Ending::TurnLimit);
        } else if let (Some(Ending::Error(error)), Some(logged)) = (&mut turn.ending, self.log.error.take()) {
            *error = logged;
        }
    }
}
