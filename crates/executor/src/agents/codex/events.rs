//! Reads the JSON lines of `codex exec`.

use std::collections::HashSet;

use a2a_base::{json, text};
use serde_json::Value;

use super::rollout::Rollout;
use super::steps::Steps;
use crate::contract::{Run, Usage};
use crate::driver::{Ending, ModelError, Phase, Reader, TurnRecord, tokens};
use crate::process::Exit;

pub struct Events {
    /// Codex counts tokens for the whole thread.
    before: Usage,
    rollout: Rollout,
    steps: Steps,
    since_last_tool: Vec<String>,
    open_tools: HashSet<String>,
}

impl Reader for Events {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        if let Some(event) = turn.record(line) {
            self.event(&event, turn, run);
        }
    }

    fn tick(&mut self, turn: &mut TurnRecord, run: &Run) {
        let see = |record: &Value| self.steps.recorded(record, run);
        let counts = turn.session.as_ref().and_then(|session| self.rollout.read_on(&session.id, see));
        if let Some(counts) = counts.filter(|_| !matches!(turn.ending, Some(Ending::Answer(_)))) {
            self.count(&counts, turn);
        }
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, run: &Run) {
        self.tick(turn, run);
        // Some tools, such as the one that views a picture, give no event.
        turn.may_miss_tools = self.rollout.has_called_a_tool;
        match &mut turn.ending {
            Some(Ending::Answer(answer)) => {
                let narrated = self.since_last_tool.len().saturating_sub(self.rollout.messages_since_call.max(1));
                *answer = self.since_last_tool[narrated..].join("\n\n");
            }
            Some(Ending::Error(error)) => self.rollout.explain(error),
            _ => {}
        }
        if turn.session.is_none() && exit.stderr.contains("no rollout found") {
            turn.ending = Some(Ending::SessionGone);
        }
    }
}

impl Events {
    pub fn new(before: Usage, rollout: Rollout) -> Self {
        Self { before, rollout, steps: Steps::default(), since_last_tool: Vec::new(), open_tools: HashSet::new() }
    }

    pub fn event(&mut self, event: &Value, turn: &mut TurnRecord, run: &Run) {
        match event["type"].as_str().unwrap_or_default() {
            "thread.started" => turn.set_session(event["thread_id"].as_str()),
            "item.started" => self.item(&event["item"], true, turn, run),
            "item.completed" => self.item(&event["item"], false, turn, run),
            // Only a warning, unless nothing else follows.
            "error" => {
                turn.stray.push(json::error_text(event).unwrap_or_default());
                run.step(text!("step_retrying"));
            }
            "turn.completed" => {
                self.count(&event["usage"], turn);
                (turn.ending, turn.phase) = (Some(Ending::Answer(String::new())), Phase::Over);
            }
            "turn.failed" => {
                let words = json::error_text(event).unwrap_or_default();
                // Of a 400, and of no other status, it prints the bare body.
                let status = words.starts_with('{').then_some(400);
                let error = ModelError { status, ..ModelError::saying(words) };
                (turn.ending, turn.phase) = (Some(Ending::Error(error)), Phase::Over);
            }
            _ => {}
        }
    }

    fn item(&mut self, item: &Value, has_just_started: bool, turn: &mut TurnRecord, run: &Run) {
        let (kind, id) = (item["type"].as_str().unwrap_or_default(), item["id"].to_string());
        if matches!(kind, "reasoning" | "todo_list" | "error") {
            return;
        }
        if self.steps.are_from_rollout.is_none() {
            self.tick(turn, run);
        }
        self.steps.printed(item, !self.open_tools.contains(&id), !has_just_started, run);
        if kind == "agent_message" {
            return self.since_last_tool.extend(json::as_string(&item["text"]).filter(|_| !has_just_started));
        }
        if has_just_started || !self.open_tools.remove(&id) {
            // What it said before using a tool was no answer.
            self.since_last_tool.clear();
            turn.tool_used(kind, run);
        }
        if has_just_started {
            self.open_tools.insert(id);
        }
        if item["status"] == "declined" {
            turn.tool_denied(kind);
        }
        run.set_in_tool(!self.open_tools.is_empty());
    }

    fn count(&self, usage: &Value, turn: &mut TurnRecord) {
        let [input_tokens, output_tokens] = ["input_tokens", "output_tokens"].map(|name| tokens(usage, &[name]));
        let since =
            |now: Option<u64>, before: Option<u64>| now.map(|now| now.checked_sub(before.unwrap_or(0)).unwrap_or(now));
        turn.usage.input_tokens = since(input_tokens, self.before.input_tokens);
        turn.usage.output_tokens = since(output_tokens, self.before.output_tokens);
        if let Some(session) = &mut turn.session {
            session.usage_so_far = Some(Usage { input_tokens, output_tokens, cost_usd: None });
        }
    }
}
