//! The one JSON document that `openclaw agent --json` prints at the end, in any of its three shapes.

use std::path::PathBuf;

use a2a_base::json::{self, without_lone_surrogates};
use a2a_base::text;
use serde_json::Value;

use super::query::CONTENTION;
use crate::contract::{CauseKind, Run, Usage};
use crate::driver::{Ending, ModelError, Phase, Reader, TurnRecord, tokens};
use crate::process::Exit;

const LONGEST_OUTPUT: usize = 128 << 20;

pub struct Reply {
    session_key: String,
    /// The folder that the Gateway has just been told to keep with the session.
    tied_to: Option<PathBuf>,
    output: String,
}

impl Reply {
    pub fn new(session_key: String, tied_to: Option<PathBuf>) -> Self {
        Self { session_key, tied_to, output: String::new() }
    }

    fn name_session(&self, turn: &mut TurnRecord) {
        turn.set_session(Some(&self.session_key));
        turn.session.iter_mut().for_each(|session| session.folder.clone_from(&self.tied_to));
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
        self.name_session(turn);
        // An unknown key starts a new session with no warning, and only this id shows it.
        turn.session.iter_mut().for_each(|session| session.incarnation = json::as_string(&agent["sessionId"]));
        if agent["usage"].is_object() {
            turn.usage = usage_in(&agent["usage"]);
        }
        let tools = agent["terminalReceipt"]["successfulToolNames"].as_array();
        let starts_work = |tool: &Value| tool == "exec" || tool == "sessions_spawn";
        turn.has_work_elsewhere = tools.map_or(document.get("runId").is_some(), |tools| tools.iter().any(starts_work));
        (turn.ending, turn.phase) = (Some(ending(&document, result)), Phase::Over);
        // A failure's document does not list the tools. Its transcript may.
        turn.may_miss_tools = true;
        if let Some(Ending::Answer(answer)) = &mut turn.ending {
            turn.notes.extend((result["meta"]["stopReason"] == "length").then(|| text!("note_answer_cut")));
            let (links, files) = attachments(result, answer).into_iter().partition(|place| place.contains("://"));
            turn.attachments = files;
            if !Vec::is_empty(&links) {
                *answer = format!("{answer}\n\n{}", links.join("\n")).trim_start().to_owned();
            }
        }
    }

    fn tick(&mut self, turn: &mut TurnRecord, _run: &Run) {
        self.name_session(turn);
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, _run: &Run) {
        turn.has_work_elsewhere |= exit.status.is_none();
        if turn.ending.is_none() {
            self.name_session(turn);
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
        return if never_ran { Ending::Busy(words) } else { Ending::Error(ModelError::saying(words)) };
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
    let Some(words) = error.into_iter().chain([errors]).find(|words| !words.trim().is_empty()) else {
        return Ending::Halted(if answer.trim().is_empty() { status.unwrap_or("aborted").to_owned() } else { answer });
    };
    let is_too_much =
        matches!(meta["error"]["kind"].as_str(), Some("context_overflow" | "compaction_failure" | "role_ordering"));
    Ending::Error(ModelError {
        verdict: is_too_much.then_some(CauseKind::RequestRejected),
        ..ModelError::saying(words)
    })
}

/// OpenClaw takes the `MEDIA:` lines out of an answer. It lists those that it accepts, and drops the others.
fn attachments(result: &Value, answer: &str) -> Vec<String> {
    let payloads = result["payloads"].as_array().into_iter().flatten();
    let listed = payloads
        .flat_map(|payload| payload["mediaUrls"].as_array().into_iter().flatten().chain([&payload["mediaUrl"]]));
    let lines = result["meta"]["finalAssistantVisibleText"].as_str().unwrap_or_default().lines().map(str::trim);
    let taken_out = lines.filter_map(|line| line.strip_prefix("MEDIA:").filter(|_| !answer.contains(line)));
    let mut places: Vec<String> = Vec::new();
    for place in
        taken_out.chain(listed.filter_map(Value::as_str)).map(|place| place.trim().trim_matches(['"', '\'', '`']))
    {
        let place = url::Url::parse(place)
            .ok()
            .filter(|url| url.scheme() == "file")
            .and_then(|url| url.to_file_path().ok())
            .map_or_else(|| place.to_owned(), |path| path.to_string_lossy().into_owned());
        if !place.is_empty() && !places.contains(&place) {
            places.push(place);
        }
    }
    places
}

pub fn usage_in(usage: &Value) -> Usage {
    Usage {
        input_tokens: tokens(usage, &["input", "cacheRead", "cacheWrite"]),
        output_tokens: tokens(usage, &["output"]),
        cost_usd: usage["cost"]["total"].as_f64(),
    }
}

/// Both locks are taken before a turn begins.
fn could_not_begin(words: &str) -> bool {
    words.contains(&format!("{CONTENTION} state-lifecycle")) || words.contains("for this state directory")
}
