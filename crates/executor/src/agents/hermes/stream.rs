//! The JSON lines of `hermes chat --format stream-json`.

use a2a_base::json;

use super::notices::{ending_of, is_denial, is_missing_session};
use crate::contract::{Run, Usage};
use crate::driver::{Ending, Reader, TurnRecord, tokens};
use crate::process::Exit;

#[derive(Default)]
pub struct Stream {
    open_tools: u32,
    has_worked: bool,
}

impl Reader for Stream {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        let Some(event) = turn.record(line) else { return };
        let text = |name: &str| event[name].as_str().unwrap_or_default();
        turn.set_session(event["session_id"].as_str());
        match text("type") {
            "text" => self.has_worked = true,
            "tool_use" => {
                (self.open_tools, self.has_worked) = (self.open_tools + 1, true);
                turn.tool_used(text("name"), run);
            }
            "tool_result" => {
                self.open_tools = self.open_tools.saturating_sub(1);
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
                    Some(words) => Some(Ending::Error(words)),
                    None if has_failed => {
                        Some(Ending::Error(text("text").to_owned())).filter(|_| !text("text").is_empty())
                    }
                    None => Some(ending_of(text("text").to_owned())),
                };
                turn.is_over = true;
            }
            _ => {}
        }
        run.set_in_tool(self.open_tools > 0);
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, _run: &Run) {
        let notices = format!("{}\n{}", turn.stray.text(), exit.stderr);
        let is_gone = is_missing_session(&notices)
            || matches!(&turn.ending, Some(Ending::Error(words)) if is_missing_session(words));
        if is_gone && !self.has_worked && !exit.succeeded() {
            turn.ending = Some(Ending::SessionGone);
        } else if notices.contains("Reached maximum iterations") {
            turn.ending = Some(Ending::TurnLimit);
        }
    }
}
