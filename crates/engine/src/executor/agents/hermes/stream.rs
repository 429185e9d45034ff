//! The JSON lines of `hermes chat --format stream-json`.

use a2a_base::json;

use super::{ending_of, is_denial, is_missing_session};
use crate::executor::agents::Reader;
use crate::executor::driver::{Ending, Report, tokens};
use crate::executor::process::Exit;
use crate::executor::{Run, Usage};

#[derive(Default)]
pub struct Stream {
    open_tools: u32,
    has_worked: bool,
}

impl Reader for Stream {
    fn line(&mut self, line: &str, report: &mut Report, run: &Run) {
        let Some(event) = report.record(line) else { return };
        let text = |name: &str| event[name].as_str().unwrap_or_default();
        report.set_session(event["session_id"].as_str());
        match text("type") {
            "text" => self.has_worked = true,
            "tool_use" => {
                (self.open_tools, self.has_worked) = (self.open_tools + 1, true);
                report.tool_used(text("name"), run);
            }
            "tool_result" => {
                self.open_tools = self.open_tools.saturating_sub(1);
                if is_denial(text("output")) {
                    report.tool_denied(text("name"));
                }
            }
            "result" => {
                let input_tokens = tokens(&event["tokens"], &["input", "cache_read", "cache_write"]);
                report.usage =
                    Usage { input_tokens, output_tokens: tokens(&event["tokens"], &["output"]), cost_usd: None };
                let has_failed = event["exit_code"].as_i64().is_some_and(|code| code != 0);
                report.ending = match json::error_text(&event["error"]) {
                    Some(words) => Some(Ending::Error(words)),
                    None if has_failed => {
                        Some(Ending::Error(text("text").to_owned())).filter(|_| !text("text").is_empty())
                    }
                    None => Some(ending_of(text("text").to_owned())),
                };
                report.is_over = true;
            }
            _ => {}
        }
        run.set_in_tool(self.open_tools > 0);
    }

    fn finish(&mut self, exit: &Exit, report: &mut Report, _run: &Run) {
        let notices = format!("{}\n{}", report.stray.text(), exit.stderr);
        let is_gone = is_missing_session(&notices)
            || matches!(&report.ending, Some(Ending::Error(words)) if is_missing_session(words));
        if is_gone && !self.has_worked && !exit.succeeded() {
            report.ending = Some(Ending::SessionGone);
        } else if notices.contains("Reached maximum iterations") {
            report.ending = Some(Ending::TurnLimit);
        }
    }
}
