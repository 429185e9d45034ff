//! The gateway's memory and the shapes of its tasks.

use std::collections::HashMap;

use serde_json::{Value, json};
use tokio::time::Instant;
use uuid::Uuid;

use super::{Options, Variant};

/// A message that reached the agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub context_id: String,
    pub text: String,
}

#[derive(Default)]
pub struct Gateway {
    pub tasks: Vec<Task>,
    pub turns: HashMap<String, u32>,
    pub runs: Vec<Run>,
    pub calls: Vec<String>,
    pub call_times: Vec<Instant>,
    pub turned_away: usize,
    pub is_down: bool,
    pub loses_next_reply: bool,
    pub set_reply: Option<String>,
}

#[derive(Clone, Default)]
pub struct Task {
    pub id: String,
    pub context_id: String,
    pub message_id: Option<String>,
    /// Without `TASK_STATE_`.
    pub state: &'static str,
    pub text: String,
}

impl Gateway {
    pub fn task(&self, id: &str) -> Option<Task> {
        self.tasks.iter().find(|task| task.id == id).cloned()
    }

    /// The message's task, and whether the agent must be started for it.
    pub fn admit(&mut self, options: &Options, message: &Value, text: &str) -> (Task, bool) {
        let message_id = message["messageId"].as_str().map(str::to_owned);
        let earlier = self.tasks.iter().find(|task| task.message_id == message_id);
        if let (Some(earlier), Variant::Later) = (earlier, options.variant) {
            return (earlier.clone(), false);
        }
        let context_id = message["contextId"].as_str().map_or_else(|| fresh_id("ctx"), str::to_owned);
        let turns = self.turns.entry(context_id.clone()).or_default();
        *turns += 1;
        let mut task = Task { id: fresh_id("task"), context_id, message_id, state: "WORKING", text: String::new() };
        let refusal = match text.trim() {
            _ if *turns > options.max_turns => Some("Anti-loop protection: too many turns in this context."),
            "" => Some("Empty task."),
            _ => None,
        };
        match refusal {
            Some(_) => task.state = "REJECTED",
            None => self.runs.push(Run { context_id: task.context_id.clone(), text: text.to_owned() }),
        }
        // The reason for a rejection is told once and not stored.
        self.tasks.push(task.clone());
        (Task { text: refusal.unwrap_or_default().to_owned(), ..task }, refusal.is_none())
    }

    /// A reply goes to the oldest waiting task of its context, whichever message it answers.
    pub fn deliver(&mut self, context_id: &str, state: &'static str, text: &str) {
        if let Some(task) = self.tasks.iter_mut().find(|task| task.context_id == context_id && task.is_working()) {
            (task.state, task.text) = (state, text.to_owned());
        }
    }

    pub fn end(&mut self, id: &str, state: &'static str, text: &str) {
        if let Some(task) = self.tasks.iter_mut().find(|task| task.id == id && !task.is_finished()) {
            (task.state, task.text) = (state, text.to_owned());
        }
    }

    pub fn restart(&mut self, variant: Variant) {
        self.turns.clear();
        if variant == Variant::Baseline {
            self.tasks.clear();
        }
    }

    /// A working task has the request that started it as its waiter, so only open questions are orphans.
    pub fn sweep(&mut self) {
        for task in self.tasks.iter_mut().filter(|task| task.state == "INPUT_REQUIRED") {
            (task.state, task.text) = ("FAILED", "[task orphaned — no reply produced]".to_owned());
        }
    }
}

/// Message ids, artifact ids and timestamps are fresh on every read, as Hermes' are.
impl Task {
    pub fn is_working(&self) -> bool {
        self.state == "WORKING"
    }

    pub fn is_finished(&self) -> bool {
        !matches!(self.state, "WORKING" | "INPUT_REQUIRED")
    }

    /// A completed task holds its reply twice.
    pub fn whole(&self, with_artifacts: bool) -> Value {
        let mut task = json!({"id": self.id, "contextId": self.context_id, "status": self.status(true)});
        if with_artifacts && self.has_artifact() {
            task["artifacts"] = json!([self.artifact()]);
        }
        task
    }

    /// The frames that tell the present state.
    pub fn frames(&self) -> Vec<Value> {
        let artifact = json!({"taskId": self.id, "contextId": self.context_id, "artifact": self.artifact()});
        let status =
            json!({"taskId": self.id, "contextId": self.context_id, "status": self.status(!self.has_artifact())});
        let artifact = self.has_artifact().then(|| json!({"artifactUpdate": artifact}));
        artifact.into_iter().chain([json!({"statusUpdate": status})]).collect()
    }

    fn has_artifact(&self) -> bool {
        self.state == "COMPLETED" && !self.text.is_empty()
    }

    fn status(&self, with_text: bool) -> Value {
        let timestamp = format!("{:.3}", jiff::Timestamp::now());
        let mut status = json!({"state": format!("TASK_STATE_{}", self.state), "timestamp": timestamp});
        if with_text && !self.text.is_empty() {
            status["message"] = json!({
                "role": "ROLE_AGENT", "parts": self.parts(), "messageId": fresh_id("msg"), "contextId": self.context_id,
            });
        }
        status
    }

    fn artifact(&self) -> Value {
        json!({"artifactId": fresh_id("artifact"), "parts": self.parts()})
    }

    fn parts(&self) -> Value {
        json!([{"text": self.text, "mediaType": "text/plain"}])
    }
}

fn fresh_id(kind: &str) -> String {
    format!("{kind}-{:016x}", Uuid::new_v4().as_u64_pair().1)
}
