//! One turn through `codex app-server`, which unlike `codex exec` can ask. What it reports is put into the words of
//! `exec`, so that both are read and judged alike.

use a2a_base::{json, text};
use heck::ToSnakeCase;
use serde_json::{Value, json};
use tokio::process::Command;

use super::events::Events;
use super::requests::Requests;
use crate::contract::{Access, Run};
use crate::driver::{Ending, Launch, ModelError, Phase, Reader, Turn, TurnRecord};
use crate::process::{Exit, Stdin};

const KEY_VARIABLE: &str = "CODEX_API_KEY";
const REPORTED_ITEMS: [&str; 6] =
    ["agentMessage", "commandExecution", "fileChange", "mcpToolCall", "collabAgentToolCall", "webSearch"];

struct Server {
    stdin: Stdin,
    events: Events,
    requests: Requests,
    api_key: Option<String>,
    /// For starting the thread or, with its id, resuming it.
    thread_params: Value,
    prompt: String,
    thread: Value,
    usage: Value,
}

pub fn launch(mut command: Command, prompt: String, events: Events, requests: Requests, turn: &Turn) -> Launch {
    // Only `exec` reads this key by itself. The owner's stored login must outlive our use of it.
    let api_key = turn.program.environment.get(KEY_VARIABLE).map(|key| key.to_string_lossy().into_owned());
    command.args(api_key.iter().flat_map(|_| ["-c", "cli_auth_credentials_store=\"ephemeral\""]));
    let policy = if turn.setup.access == Access::Workspace { "untrusted" } else { "on-request" };
    // The owner's config may have a model review the requests in their place.
    let mut thread_params = json!({"cwd": turn.workspace, "approvalPolicy": policy, "approvalsReviewer": "user"});
    if let Some(session) = &turn.history.resume {
        (thread_params["threadId"], thread_params["excludeTurns"]) = (json!(session.id), json!(true));
    }
    // Said here too, or a thread that began at full access would go on at it. Its own sandbox is off inside ours.
    match turn.sandbox {
        Some(_) => thread_params["sandbox"] = "danger-full-access".into(),
        None => thread_params["permissions"] = "a2a".into(),
    }
    let ((stdin, feed), (thread, usage)) = (Stdin::open(), Default::default());
    let server = Server { stdin, events, requests, api_key, thread_params, prompt, thread, usage };
    let client = json!({"name": "a2a_runtime", "version": env!("CARGO_PKG_VERSION")});
    server.call("initialize", json!({"clientInfo": client, "capabilities": {"experimentalApi": true}}));
    Launch::new(command, feed, server)
}

impl Reader for Server {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        let Some(message) = turn.record(line) else { return };
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => {
                self.requests.take(id, method, &message["params"], run);
                self.send_replies(run);
            }
            (Some(method), None) => self.notified(method, &message["params"], turn, run),
            (None, _) if message.get("error").is_some() => self.refused(&message, turn),
            (None, id) => self.answered(id.and_then(Value::as_str).unwrap_or_default(), &message["result"], turn),
        }
        if turn.phase == Phase::Over {
            self.stdin.close();
        }
    }

    fn tick(&mut self, turn: &mut TurnRecord, run: &Run) {
        self.events.tick(turn, run);
        self.send_replies(run);
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, run: &Run) {
        self.requests.withdraw(|_| true, run);
        self.events.finish(exit, turn, run);
    }
}

impl Server {
    fn answered(&mut self, method: &str, result: &Value, turn: &mut TurnRecord) {
        match method {
            "initialize" | "account/login/start" => {
                if method == "initialize" {
                    self.send(&json!({"method": "initialized"}));
                }
                match self.api_key.take() {
                    Some(key) => self.call("account/login/start", json!({"type": "apiKey", "apiKey": key})),
                    None if self.thread_params["threadId"].is_null() => {
                        self.call("thread/start", self.thread_params.clone());
                    }
                    None => self.call("config/read", json!({"cwd": self.thread_params["cwd"]})),
                }
            }
            // Left alone, a thread goes on with the model that it began with.
            "config/read" => {
                self.thread_params["model"] = result["config"]["model"].clone();
                self.thread_params["modelProvider"] = result["config"]["model_provider"].clone();
                self.call("thread/resume", self.thread_params.clone());
            }
            "thread/start" | "thread/resume" if self.is_confined(result) => {
                self.thread = result["thread"]["id"].clone();
                turn.set_session(self.thread.as_str());
                let input = json!([{"type": "text", "text": std::mem::take(&mut self.prompt)}]);
                self.call("turn/start", json!({"threadId": self.thread, "input": input}));
            }
            "thread/start" | "thread/resume" => {
                (turn.ending, turn.phase) = (Some(Ending::Unreadable(text!("codex_not_confined"))), Phase::Over);
            }
            _ => {}
        }
    }

    /// An administrator's requirements can put other settings in the place of ours.
    fn is_confined(&self, thread: &Value) -> bool {
        ["approvalPolicy", "approvalsReviewer"].iter().all(|name| thread[name] == self.thread_params[name])
            && self.thread_params.get("permissions").is_none_or(|ours| thread["activePermissionProfile"]["id"] == *ours)
    }

    fn refused(&self, reply: &Value, turn: &mut TurnRecord) {
        let words = json::error_text(reply).unwrap_or_default();
        let is_gone = reply["id"] == "thread/resume" && words.contains("no rollout found");
        turn.ending = Some(if is_gone { Ending::SessionGone } else { Ending::Error(ModelError::saying(words)) });
        turn.phase = Phase::Over;
    }

    fn notified(&mut self, method: &str, params: &Value, turn: &mut TurnRecord, run: &Run) {
        self.requests.follow(method, params, run);
        // A subagent has a thread of its own.
        if params["threadId"] != self.thread {
            return;
        }
        let is_reported = params["item"]["type"].as_str().is_some_and(|kind| REPORTED_ITEMS.contains(&kind));
        let event = match method {
            "item/started" | "item/completed" if is_reported => {
                let mut item = in_snake_case(&params["item"]);
                item["type"] = item["type"].as_str().map(ToSnakeCase::to_snake_case).into();
                json!({"type": method.replace('/', "."), "item": item})
            }
            "thread/tokenUsage/updated" => return self.usage = in_snake_case(&params["tokenUsage"]["total"]),
            "error" if params["willRetry"] == true => json!({"type": "error", "error": params["error"]}),
            "turn/completed" if params["turn"]["status"] == "completed" => {
                json!({"type": "turn.completed", "usage": self.usage})
            }
            "turn/completed" => json!({"type": "turn.failed", "error": params["turn"]["error"]}),
            _ => return,
        };
        self.events.event(&event, turn, run);
    }

    fn send_replies(&mut self, run: &Run) {
        self.requests.replies(run).iter().for_each(|reply| self.send(reply));
    }

    /// No method is called twice, so its name serves as the id.
    fn call(&self, method: &str, params: Value) {
        self.send(&json!({"id": method, "method": method, "params": params}));
    }

    fn send(&self, message: &Value) {
        self.stdin.write(format!("{message}\n"));
    }
}

fn in_snake_case(object: &Value) -> Value {
    object.as_object().into_iter().flatten().map(|(name, value)| (name.to_snake_case(), value.clone())).collect()
}
