//! Pairing codes, runtimes and their tokens.

use std::collections::HashMap;

use axum::http::StatusCode;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::refusal::{Refusal, required_text};

const CODE_LENGTH: usize = 16;
const DEFAULT_TOKEN_LENGTH: usize = 48;

#[derive(Default)]
pub(crate) struct Accounts {
    pub token_length: Option<usize>,
    agent_by_code: HashMap<String, String>,
    name_by_agent: HashMap<String, String>,
    /// Oldest first.
    runtimes: Vec<Runtime>,
}

pub(crate) struct Runtime {
    pub id: String,
    pub agent_id: String,
    pub token: String,
    pub active: bool,
    revoked: bool,
    heartbeats: usize,
}

impl Accounts {
    pub fn issue_code(&mut self, agent_id: &str) -> String {
        let code = random_hex(CODE_LENGTH).to_uppercase();
        self.agent_by_code.insert(code.clone(), agent_id.to_owned());
        code
    }

    pub fn attach(&mut self, body: &Value) -> Result<Value, Refusal> {
        let Some(agent_id) = self.agent_by_code.remove(required_text(body, "pairing_token")?) else {
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, "Invalid pairing token"));
        };
        self.runtimes_of(&agent_id).for_each(|earlier| earlier.active = false);
        let id = format!("rt_{}", self.runtimes.len() + 1);
        let token = random_hex(self.token_length.unwrap_or(DEFAULT_TOKEN_LENGTH));
        if let Ok(name) = required_text(body, "agent_name") {
            self.name_by_agent.insert(agent_id.clone(), name.to_owned());
        }
        let agent_name = self.name_by_agent.get(&agent_id).unwrap_or(&agent_id);
        let reply = json!({"runtime_token": token, "runtime_id": id, "agent_id": agent_id, "agent_name": agent_name});
        self.runtimes.push(Runtime { id, agent_id, token, active: true, revoked: false, heartbeats: 0 });
        Ok(reply)
    }

    pub fn authenticate(&mut self, token: Option<&String>) -> Result<&mut Runtime, Refusal> {
        let runtime = self.runtimes.iter_mut().find(|runtime| Some(&runtime.token) == token && !runtime.revoked);
        runtime.ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, "Invalid runtime token"))
    }

    pub fn revoke(&mut self, agent_id: &str) {
        self.runtimes_of(agent_id).for_each(|runtime| runtime.revoked = true);
    }

    pub fn newest_runtime(&self, agent_id: &str) -> Option<&Runtime> {
        self.runtimes.iter().rfind(|runtime| runtime.agent_id == agent_id)
    }

    pub fn heartbeats(&self, agent_id: &str) -> usize {
        self.runtimes.iter().filter(|runtime| runtime.agent_id == agent_id).map(|runtime| runtime.heartbeats).sum()
    }

    fn runtimes_of(&mut self, agent_id: &str) -> impl Iterator<Item = &mut Runtime> {
        self.runtimes.iter_mut().filter(move |runtime| runtime.agent_id == agent_id)
    }
}

impl Runtime {
    pub fn heartbeat(&mut self, body: &Value) -> Result<Value, Refusal> {
        self.must_serve(required_text(body, "agent_id")?)?;
        self.heartbeats += 1;
        Ok(json!({"ok": true}))
    }

    pub fn status(&self, runtime_id: &str) -> Result<Value, Refusal> {
        if runtime_id != self.id {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "The token belongs to another runtime"));
        }
        let status = match (self.active, self.heartbeats) {
            (false, _) => "inactive",
            (true, 0) => "offline",
            (true, _) => "online",
        };
        Ok(json!({"runtime_id": self.id, "agent_id": self.agent_id, "status": status}))
    }

    pub fn must_serve(&self, agent_id: &str) -> Result<(), Refusal> {
        if agent_id != self.agent_id {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "The token belongs to another agent"));
        }
        Ok(())
    }
}

fn random_hex(length: usize) -> String {
    let mut text = String::new();
    while text.len() < length {
        text += &Uuid::new_v4().simple().to_string();
    }
    text.truncate(length);
    text
}
