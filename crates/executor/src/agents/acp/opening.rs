//! The requests that come before a prompt: the greeting, the session, its mode and its model.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::row::Row;
use super::wire::{Connection, PROTOCOL_VERSION, Refusal};
use crate::contract::CauseKind;
use crate::driver::{Ending, ModelError, Turn, TurnRecord};
use crate::sessions::Thread;

/// Stands for an id that cannot be stored.
const NO_ID: &str = "closed";

pub struct Opening {
    stage: Stage,
    folder: String,
    earlier: Option<String>,
    mode: Option<&'static str>,
    model: Option<String>,
    can_continue: bool,
    /// The requests that are still to make.
    choices: VecDeque<(Stage, &'static str, Value)>,
    pub session: String,
    /// It went on with an earlier session, which it was to replay.
    pub has_loaded: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Greeting,
    Session,
    Mode,
    Model,
}

impl Opening {
    pub fn new(row: &Row, turn: &Turn) -> Self {
        Self {
            stage: Stage::Greeting,
            folder: turn.workspace.to_string_lossy().into_owned(),
            earlier: turn.history.resume.as_ref().map(|session| session.id.clone()),
            mode: row.mode,
            model: turn.setup.mapping.model.clone().filter(|_| row.model_flag.is_none()),
            can_continue: false,
            choices: VecDeque::new(),
            session: String::new(),
            has_loaded: false,
        }
    }

    /// Takes the reply to the last request, and makes the next. `true` when the prompt may follow.
    pub fn go_on(
        &mut self,
        reply: Result<Value, Refusal>,
        connection: &mut Connection,
        turn: &mut TurnRecord,
    ) -> Result<bool, Ending> {
        let result = reply.map_err(|refusal| self.explain(refusal))?;
        match self.stage {
            Stage::Greeting => return self.ask_for_session(&result, connection).map(|()| false),
            Stage::Session => self.enter(&result, turn)?,
            Stage::Mode | Stage::Model => {}
        }
        let Some((stage, method, params)) = self.choices.pop_front() else { return Ok(true) };
        self.stage = stage;
        connection.request(method, params);
        Ok(false)
    }

    fn explain(&self, refusal: Refusal) -> Ending {
        match self.stage {
            Stage::Model => Ending::Error(refusal.put_down_to(CauseKind::ModelUnavailable)),
            _ if refusal.asks_for_login() => Ending::Error(refusal.put_down_to(CauseKind::Login)),
            // Each agent has a code of its own for a session that it lacks.
            Stage::Session if self.earlier.is_some() => Ending::SessionGone,
            _ => Ending::Error(refusal.into_model_error()),
        }
    }

    fn ask_for_session(&mut self, greeting: &Value, connection: &mut Connection) -> Result<(), Ending> {
        if greeting["protocolVersion"] != PROTOCOL_VERSION {
            return Err(Ending::Halted(format!("protocolVersion {}", greeting["protocolVersion"])));
        }
        let offers = &greeting["agentCapabilities"];
        let (loads, resumes) = (offers["loadSession"] == true, offers["sessionCapabilities"]["resume"].is_object());
        let mut params = json!({"cwd": self.folder, "mcpServers": []});
        // Loading comes first, since some agents resume an id that they lack as a new session.
        let method = match &self.earlier {
            None => "session/new",
            Some(_) if loads => "session/load",
            Some(_) if resumes => "session/resume",
            Some(_) => return Err(Ending::SessionGone),
        };
        self.earlier.iter().for_each(|id| params["sessionId"] = id.as_str().into());
        (self.stage, self.can_continue) = (Stage::Session, loads || resumes);
        self.has_loaded = method == "session/load";
        connection.request(method, params);
        Ok(())
    }

    fn enter(&mut self, session: &Value, turn: &mut TurnRecord) -> Result<(), Ending> {
        let id = self.earlier.as_deref().or(session["sessionId"].as_str());
        self.session = id.ok_or_else(|| Ending::Error(ModelError::saying("no sessionId")))?.to_owned();
        turn.set_session(Some(&self.session));
        let thread = turn.session.get_or_insert_with(|| Thread { id: NO_ID.into(), ..Thread::default() });
        thread.is_closed = !self.can_continue || thread.id != self.session;
        if let Some(mode) = self.mode {
            let params = json!({"sessionId": self.session, "modeId": mode});
            self.choices.push_back((Stage::Mode, "session/set_mode", params));
        }
        if let Some(model) = &self.model {
            let mut options = session["configOptions"].as_array().into_iter().flatten();
            self.choices.push_back(match options.find(|option| option["category"] == "model") {
                Some(option) => {
                    let params = json!({"sessionId": self.session, "configId": option["id"], "value": model});
                    (Stage::Model, "session/set_config_option", params)
                }
                None => (Stage::Model, "session/set_model", json!({"sessionId": self.session, "modelId": model})),
            });
        }
        Ok(())
    }
}
