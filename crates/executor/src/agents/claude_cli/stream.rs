//! Reads Claude Code's JSON lines.

use std::collections::{HashMap, HashSet};

use a2a_base::text;
use jiff::Timestamp;
use serde_json::Value;

use super::speech::Speech;
use super::spending::Spending;
use crate::contract::{CauseKind, Run};
use crate::driver::{Ending, ModelError, Phase, Reader, TurnRecord, words_in};
use crate::process::Exit;

const NO_SUCH_SESSION: &str = "No conversation found";
/// Most lines are these, one for every few characters. Whole messages follow them.
const TEXT_PIECE: &str = r#"{"type":"stream_event","event":{"type":"content_block_"#;

#[derive(Default)]
pub struct Stream {
    /// Names by call id.
    open_tools: HashMap<String, String>,
    background: HashSet<String>,
    has_result: bool,
    speech: Speech,
    spending: Spending,
    /// The id of the message whose events are coming in.
    streaming: String,
    /// Claude Code's own name for the last error of the model's.
    error: Option<String>,
    limited_until: Option<Timestamp>,
}

impl Reader for Stream {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        if line.starts_with(TEXT_PIECE) {
            return;
        }
        let Some(record) = turn.record(line) else { return };
        match record["type"].as_str().unwrap_or_default() {
            "system" => self.system(&record, turn, run),
            "stream_event" if record["parent_tool_use_id"].is_null() => self.event(&record["event"]),
            "assistant" => self.assistant(&record, turn, run),
            "user" => self.tool_results(&record, turn, run),
            "rate_limit_event" => {
                let limit = Some(&record["rate_limit_info"]).filter(|limit| limit["status"] == "rejected");
                self.limited_until = limit.and_then(|limit| Timestamp::from_second(limit["resetsAt"].as_i64()?).ok());
            }
            "result" => self.result(&record, turn),
            _ => return,
        }
        run.set_in_tool(!self.open_tools.is_empty() || !self.background.is_empty());
        turn.usage = self.spending.total();
        turn.phase = match turn.ending {
            _ if !self.has_result => Phase::Working,
            Some(Ending::Answer(_)) if !self.background.is_empty() => Phase::AwaitingBackground,
            _ => Phase::Over,
        };
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, _run: &Run) {
        if turn.ending.is_none() && turn.session.is_none() && exit.stderr.contains(NO_SUCH_SESSION) {
            turn.ending = Some(Ending::SessionGone);
        }
    }
}

impl Stream {
    fn system(&mut self, record: &Value, turn: &mut TurnRecord, run: &Run) {
        let task_id = |task: &Value| task["task_id"].to_string();
        match record["subtype"].as_str().unwrap_or_default() {
            "init" => {
                self.has_result = false;
                turn.set_session(record["session_id"].as_str());
            }
            "api_retry" => run.step(text!("step_retrying")),
            "background_tasks_changed" => self.background = items(&record["tasks"]).map(task_id).collect(),
            "task_started" => drop(self.background.insert(task_id(record))),
            "task_notification" => drop(self.background.remove(&task_id(record))),
            _ => {}
        }
    }

    fn event(&mut self, event: &Value) {
        if event["type"] == "message_start" {
            (self.streaming, self.has_result) = (event["message"]["id"].to_string(), false);
            self.speech.start(&self.streaming);
            self.spending.count(&self.streaming, &event["message"]["usage"]);
        } else if event["type"] == "message_delta" {
            // For a message that it abandons, Claude Code makes up this event with no reason.
            if let Some(reason) = event["delta"]["stop_reason"].as_str() {
                self.speech.stop(&self.streaming, reason);
            }
            self.spending.count(&self.streaming, &event["usage"]);
        }
    }

    /// A message comes as a line for each of its blocks.
    fn assistant(&mut self, record: &Value, turn: &mut TurnRecord, run: &Run) {
        let (message, id) = (&record["message"], record["message"]["id"].to_string());
        let is_a_subagents = !record["parent_tool_use_id"].is_null();
        if !is_a_subagents {
            (self.has_result, self.error) = (false, record["error"].as_str().map(str::to_owned));
        }
        if message["model"] == "<synthetic>" {
            return;
        }
        self.spending.count(&id, &message["usage"]);
        let mut speech = Some(&mut self.speech).filter(|_| !is_a_subagents);
        for block in items(&message["content"]) {
            if block["type"] == "tool_use" {
                let name = block["name"].as_str().unwrap_or_default();
                self.open_tools.insert(block["id"].to_string(), name.to_owned());
                turn.tool_used(name, run);
                run.called(&block["id"].to_string(), name, &block["input"]);
                speech.iter_mut().for_each(|speech| speech.use_tool(&id, name));
            } else if let Some((speech, text)) = speech.as_mut().zip(block["text"].as_str()) {
                speech.say(&id, text);
                run.said(text);
            }
        }
        if let Some((speech, reason)) = speech.zip(message["stop_reason"].as_str()) {
            speech.stop(&id, reason);
        }
    }

    fn tool_results(&mut self, record: &Value, turn: &mut TurnRecord, run: &Run) {
        self.has_result &= !record["parent_tool_use_id"].is_null();
        for block in items(&record["message"]["content"]) {
            let call = block["tool_use_id"].to_string();
            let Some(name) = self.open_tools.remove(&call) else { continue };
            run.returned(&call, &words_in(&block["content"]), block["is_error"] == true);
            // A tool that the access level leaves out is not among the result's denials.
            let start = block["content"].as_str().and_then(|text| text.lines().next()).unwrap_or_default();
            if block["is_error"] == true && start.contains("No such tool available") {
                turn.tool_denied(&name);
            }
        }
    }

    /// There is one for each turn, and finished background work starts another turn.
    fn result(&mut self, record: &Value, turn: &mut TurnRecord) {
        self.has_result = true;
        self.open_tools.clear();
        items(&record["permission_denials"])
            .filter_map(|denial| denial["tool_name"].as_str())
            .for_each(|tool| turn.tool_denied(tool));
        self.spending.settle(record);
        let text = record["result"].as_str().unwrap_or_default();
        // An API error has the subtype "success" too.
        let has_failed = record["is_error"] == true || record["subtype"].as_str().is_some_and(|kind| kind != "success");
        if !has_failed {
            if !text.trim().is_empty() || matches!(turn.ending, None | Some(Ending::Answer(_))) {
                turn.ending = Some(Ending::Answer(self.speech.close(text)));
            }
            return;
        }
        let error = self.model_error(record, text);
        turn.ending = Some(match record["subtype"].as_str() {
            Some("error_max_turns") => Ending::TurnLimit,
            Some("error_max_budget_usd") => Ending::CostCap,
            _ if record["num_turns"] == 0 && error.words.contains(NO_SUCH_SESSION) => Ending::SessionGone,
            _ => Ending::Error(error),
        });
    }

    fn model_error(&self, result: &Value, text: &str) -> ModelError {
        let (status, reason) = (result["api_error_status"].as_u64(), result["terminal_reason"].as_str());
        let mut words = items(&result["errors"]).filter_map(Value::as_str).chain([text]).collect::<Vec<_>>().join(" ");
        if words.trim().is_empty() {
            reason.or(result["subtype"].as_str()).unwrap_or_default().clone_into(&mut words);
        }
        if let Some(status) = status.filter(|status| !words.contains(&status.to_string())) {
            words += &format!(" (HTTP {status})");
        }
        // It calls every 403 a failure to authenticate, and names the rest from the status as we do.
        let verdict = match (reason, self.error.as_deref(), status) {
            (Some("prompt_too_long" | "blocking_limit"), ..) | (_, Some("invalid_request"), None) => {
                Some(CauseKind::RequestRejected)
            }
            (_, Some("billing_error" | "rate_limit"), _) => Some(CauseKind::Quota),
            (_, Some("model_not_found"), _) => Some(CauseKind::ModelUnavailable),
            _ => None,
        };
        ModelError { words, status, verdict, lifts_at: self.limited_until }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
