//! Reads Claude Code's JSON lines.

use std::collections::{HashMap, HashSet};

use a2a_base::text;
use serde_json::Value;

use crate::contract::{Run, Usage};
use crate::driver::{Ending, Reader, TurnRecord, tokens};
use crate::process::Exit;

const NO_SUCH_SESSION: &str = "No conversation found";

#[derive(Default)]
pub struct Stream {
    /// Names by call id.
    open_tools: HashMap<String, String>,
    background: HashSet<String>,
    has_result: bool,
}

impl Reader for Stream {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        let Some(record) = turn.record(line) else { return };
        match record["type"].as_str().unwrap_or_default() {
            "system" => self.system(&record, turn, run),
            "assistant" | "user" => self.message(&record, turn, run),
            "result" => self.result(&record, turn),
            _ => return,
        }
        run.set_in_tool(!self.open_tools.is_empty() || !self.background.is_empty());
        turn.is_over = self.has_result && self.background.is_empty();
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

    fn message(&mut self, record: &Value, turn: &mut TurnRecord, run: &Run) {
        self.has_result = false;
        for block in items(&record["message"]["content"]) {
            if block["type"] == "tool_use" {
                let name = block["name"].as_str().unwrap_or_default();
                self.open_tools.insert(block["id"].to_string(), name.to_owned());
                turn.tool_used(name, run);
            } else if let Some(name) = self.open_tools.remove(&block["tool_use_id"].to_string()) {
                // A tool that the access level leaves out is not among the result's denials.
                let start = block["content"].as_str().and_then(|text| text.lines().next()).unwrap_or_default();
                if block["is_error"] == true && start.contains("No such tool available") {
                    turn.tool_denied(&name);
                }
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
        add_usage(record, turn);
        let text = record["result"].as_str().unwrap_or_default();
        // An API error has the subtype "success" too.
        let has_failed = record["is_error"] == true || record["subtype"].as_str().is_some_and(|kind| kind != "success");
        if !has_failed {
            if !text.trim().is_empty() || turn.ending.is_none() {
                turn.ending = Some(Ending::Answer(text.to_owned()));
            }
            return;
        }
        let errors = items(&record["errors"]).filter_map(Value::as_str);
        let mut words = errors.chain([text]).collect::<Vec<_>>().join(" ");
        if words.trim().is_empty() {
            record["terminal_reason"]
                .as_str()
                .or(record["subtype"].as_str())
                .unwrap_or_default()
                .clone_into(&mut words);
        }
        if let Some(status) = record["api_error_status"].as_u64().filter(|status| !words.contains(&status.to_string()))
        {
            words += &format!(" (HTTP {status})");
        }
        turn.ending = Some(match record["subtype"].as_str() {
            Some("error_max_turns") => Ending::TurnLimit,
            _ if record["num_turns"] == 0 && words.contains(NO_SUCH_SESSION) => Ending::SessionGone,
            _ => Ending::Error(words),
        });
    }
}

/// `total_cost_usd` covers the whole of a resumed session, so it serves only where nothing better is given.
fn add_usage(result: &Value, turn: &mut TurnRecord) {
    if let Some(models) = result["model_usage_since_last_result"].as_object() {
        return models.values().for_each(|model| {
            turn.add_usage(Usage {
                input_tokens: tokens(model, &["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]),
                output_tokens: tokens(model, &["outputTokens"]),
                cost_usd: model["costUSD"].as_f64(),
            });
        });
    }
    let usage = &result["usage"];
    let input_tokens = tokens(usage, &["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]);
    turn.add_usage(Usage { input_tokens, output_tokens: tokens(usage, &["output_tokens"]), cost_usd: None });
    turn.usage.cost_usd = result["total_cost_usd"].as_f64().or(turn.usage.cost_usd);
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
