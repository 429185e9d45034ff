//! The one JSON document that `openclaw agent --json` prints at the end, in any of its three shapes.

use a2a_base::json::{self, without_lone_surrogates};
use serde_json::Value;

use super::query::CONTENTION;
use crate::contract::{Run, Usage};
use crate::driver::{Ending, Reader, TurnRecord, tokens};
use crate::process::Exit;

const LONGEST_OUTPUT: usize = 128 << 20;

pub struct Reply {
    session_key: String,
    output: String,
}

impl Reply {
    pub fn new(session_key: String) -> Self {
        Self { session_key, output: String::new() }
    }
}

impl Reader for Reply {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, _run: &Run) {
        if self.output.len() + line.len() < LONGEST_OUTPUT {
            self.output.extend([line, "\n"]);
        }
        if !line.ends_with('}') || line.starts_with(' ') {
            return;
        }
        let Some(document) = json::document_in(&without_lone_surrogates(&self.output)) else { return };
        self.output.clear();
        let result = document.get("result").unwrap_or(&document);
        if document["ok"] != false && result.get("payloads").is_none() && document.get("status").is_none() {
            return;
        }
        let agent = &result["meta"]["agentMeta"];
        turn.set_session(Some(&self.session_key));
        // An unknown key starts a new session with no warning, and only this id shows it.
        turn.session.iter_mut().for_each(|session| session.incarnation = json::as_string(&agent["sessionId"]));
        turn.usage = Usage {
            input_tokens: tokens(&agent["usage"], &["input", "cacheRead", "cacheWrite"]),
            output_tokens: tokens(&agent["usage"], &["output"]),
            cost_usd: agent["usage"]["cost"]["total"].as_f64(),
        };
        let tools = agent["terminalReceipt"]["successfulToolNames"].as_array();
        let starts_work = |tool: &Value| tool == "exec" || tool == "sessions_spawn";
        turn.has_work_elsewhere = tools.map_or(document.get("runId").is_some(), |tools| tools.iter().any(starts_work));
        (turn.ending, turn.is_over) = (Some(ending(&document, result)), true);
    }

    fn tick(&mut self, turn: &mut TurnRecord, _run: &Run) {
        turn.set_session(Some(&self.session_key));
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, _run: &Run) {
        turn.has_work_elsewhere |= exit.status.is_none();
        if turn.ending.is_none() {
            turn.set_session(Some(&self.session_key));
            turn.has_work_elsewhere = true;
            self.output.lines().for_each(|line| turn.stray.push(line.to_owned()));
            turn.ending = exit.stderr.lines().find(|line| could_not_begin(line)).map(|line| Ending::Busy(line.into()));
        }
    }
}

fn ending(document: &Value, result: &Value) -> Ending {
    if document["ok"] == false {
        let words = json::error_text(&document["error"]).unwrap_or_default();
        let never_ran = document.get("runId").is_none() && could_not_begin(&words);
        return if never_ran { Ending::Busy(words) } else { Ending::Error(words) };
    }
    let payloads = result["payloads"].as_array().map(Vec::as_slice).unwrap_or_default();
    let texts = |are_errors: bool| {
        let chosen = payloads
            .iter()
            .filter(|payload| (payload["isError"] == true) == are_errors && payload["isReasoning"] != true);
        chosen.filter_map(|payload| payload["text"].as_str()).collect::<Vec<_>>().join("\n\n")
    };
    let (answer, errors, meta) = (texts(false), texts(true), &result["meta"]);
    let status = document["status"].as_str().filter(|status| *status != "ok");
    let error = json::error_text(&meta["error"]);
    let has_failed = status.is_some() || error.is_some() || meta["aborted"] == true || meta["stopReason"] == "error";
    // An error beside an answer is only a warning about one tool call.
    if !has_failed && (errors.is_empty() || !answer.trim().is_empty()) {
        return Ending::Answer(answer);
    }
    let words = error.into_iter().chain([errors, answer]).find(|words| !words.trim().is_empty());
    Ending::Error(words.unwrap_or_else(|| status.unwrap_or("aborted").to_owned()))
}

/// Both locks are taken before a turn begins.
fn could_not_begin(words: &str) -> bool {
    words.contains(&format!("{CONTENTION} state-lifecycle")) || words.contains("for this state directory")
}
