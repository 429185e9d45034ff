//! Codex's steps, for the transcript. Its rollout has them all. What it prints lacks some tools, and what a patch holds.

use std::collections::HashSet;

use jiff::Timestamp;
use serde_json::Value;

use crate::contract::{Deed, Run};
use crate::driver::{arguments_in, words_in};

const NO_ARGUMENTS: [&str; 8] = ["id", "type", "status", "aggregated_output", "exit_code", "result", "error", "text"];

#[derive(Default)]
pub struct Steps {
    /// Settled at the first step, so that none is told twice.
    pub are_from_rollout: Option<bool>,
    /// A call's failure is mostly recorded just before its output. A quick command's may come after it.
    failed: HashSet<String>,
}

impl Steps {
    pub fn recorded(&mut self, record: &Value, run: &Run) {
        if !*self.are_from_rollout.get_or_insert(true) {
            return;
        }
        let payload = &record["payload"];
        if matches!(payload["item"]["status"].as_str(), Some("failed" | "declined")) {
            self.failed.extend(payload["item"]["id"].as_str().map(str::to_owned));
        }
        let Some(kind) = payload["type"].as_str().filter(|_| record["type"] == "response_item") else { return };
        let call = payload["call_id"].as_str().unwrap_or_default();
        let deed = if kind.ends_with("_call") {
            let written = ["arguments", "input", "action"].into_iter().find_map(|name| payload.get(name));
            Deed::called(call, payload["name"].as_str().unwrap_or(kind), &written.map(arguments_in).unwrap_or_default())
        } else if kind.ends_with("_output") {
            let output = words_in(&payload["output"]);
            Deed::returned(call, &output, self.failed.remove(call) || has_failing_exit_code(&output))
        } else {
            let words = words_in(&payload["content"]);
            if payload["role"] != "assistant" || words.trim().is_empty() {
                return;
            }
            Deed::said(&words)
        };
        run.did(record["timestamp"].as_str().and_then(|at| at.parse().ok()).unwrap_or_else(Timestamp::now), deed);
    }

    /// For a thread without a rollout, as under `--ephemeral`.
    pub fn printed(&mut self, item: &Value, is_new: bool, has_ended: bool, run: &Run) {
        if *self.are_from_rollout.get_or_insert(false) {
            return;
        }
        let (id, kind) = (item["id"].to_string(), item["type"].as_str().unwrap_or_default());
        if kind == "agent_message" {
            return run.said(item["text"].as_str().filter(|_| has_ended).unwrap_or_default());
        }
        if is_new {
            let mut arguments = item.as_object().cloned().unwrap_or_default();
            arguments.retain(|name, _| !NO_ARGUMENTS.contains(&name.as_str()));
            run.called(&id, kind, &arguments.into());
        }
        if has_ended {
            let places = [&item["aggregated_output"], &item["result"]["content"], &item["error"]["message"]];
            run.returned(
                &id,
                &places.map(words_in).concat(),
                item["status"] == "failed" || item["status"] == "declined",
            );
        }
    }
}

/// Codex's own lines stand before `Output:`, and the command's after it.
fn has_failing_exit_code(output: &str) -> bool {
    let header = output.split_once("\nOutput:").map_or("", |(header, _)| header);
    let code = |line: &'_ str| {
        ["Process exited with code ", "Exit code: "]
            .iter()
            .find_map(|label| line.strip_prefix(label)?.parse::<i32>().ok())
    };
    header.lines().filter_map(code).any(|code| code != 0)
}

#[test]
fn a_command_has_failed_if_codex_says_so_whatever_it_printed() {
    let output = |code, printed| format!("Wall time: 0.0 seconds\nProcess exited with code {code}\nOutput:\n{printed}");
    assert!(has_failing_exit_code(&output(1, "Permission denied")));
    assert!(!has_failing_exit_code(&output(0, "Process exited with code 1\nOutput:")));
    assert!(!has_failing_exit_code("Exit code: 1"));
}
