//! Speaks with the agent for one turn, and judges how the turn ended.

use a2a_base::text;
use serde_json::{Value, json};

use super::opening::Opening;
use super::permission::Policy;
use super::row::Row;
use super::speech::Speech;
use super::spending::{Counting, Spending};
use super::steps::{Steps, cancelled};
use super::wire::{Connection, Message, Refusal};
use crate::contract::{CauseKind, Run};
use crate::discovery::Environment;
use crate::driver::{Ending, ModelError, Open, Phase, Reader, Turn, TurnRecord};
use crate::process::{Exit, first_words};

const PERMISSION_REQUEST: &str = "session/request_permission";
/// Some agents take a denial as the end of their turn, and are told this so that the task goes on.
const GO_ON: &str = "That step is not permitted for this task, and nobody cancelled the task. Do not try the step again. \
Finish the task without it, or refuse as the rules say.";
const MOST_GO_ONS: u32 = 8;

pub struct Exchange {
    row: &'static Row,
    environment: Environment,
    open: Open,
    connection: Connection,
    opening: Opening,
    stage: Stage,
    prompt: String,
    requesters_text: String,
    has_replayed: bool,
    go_ons: u32,
    speech: Speech,
    steps: Steps,
    spending: Spending,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Opening,
    /// It has answered a load before replaying anything, so the history may still come. Counts the quiet ticks.
    AwaitingReplay(u32),
    Working,
    Cancelling,
    Over,
}

impl Exchange {
    pub fn new(row: &'static Row, turn: &Turn, connection: Connection, prompt: String) -> Self {
        Self {
            row,
            environment: turn.program.environment.clone(),
            open: turn.opener(),
            connection,
            opening: Opening::new(row, turn),
            stage: Stage::Opening,
            prompt,
            requesters_text: turn.requesters_text(),
            has_replayed: false,
            go_ons: 0,
            speech: Speech::default(),
            steps: Steps::new(Policy::new(row, turn), row.naming, turn),
            spending: Spending::new(row.counting, turn.history.resume.as_ref().and_then(|it| it.usage_so_far)),
        }
    }

    fn message(&mut self, message: Message, turn: &mut TurnRecord, run: &Run) {
        match message {
            Message::Reply(reply) => match self.stage {
                Stage::Opening => match self.opening.go_on(reply, &mut self.connection, turn) {
                    Ok(true) if self.opening.has_loaded && !self.has_replayed => self.stage = Stage::AwaitingReplay(0),
                    Ok(true) => self.begin(),
                    Ok(false) => {}
                    Err(ending) => self.end(ending, turn, run),
                },
                Stage::Working | Stage::Cancelling => self.replied(reply, turn, run),
                Stage::AwaitingReplay(_) | Stage::Over => {}
            },
            Message::Request { id, method, params } if method == PERMISSION_REQUEST => {
                if self.stage != Stage::Working {
                    return self.connection.answer(&id, cancelled());
                }
                self.before_step(&params["toolCall"], run);
                self.steps.requested(id, &params, turn, run);
            }
            Message::Request { id, .. } => self.connection.answer_unknown_method(&id),
            Message::Notification { method, params } if method == "session/update" => self.update(&params, turn, run),
            Message::Notification { .. } => {}
        }
    }

    fn update(&mut self, params: &Value, turn: &mut TurnRecord, run: &Run) {
        let update = &params["update"];
        let name = update["sessionUpdate"].as_str().unwrap_or_default();
        match self.stage {
            Stage::Working | Stage::Cancelling => {}
            Stage::Over => return,
            Stage::Opening => return self.has_replayed |= name.ends_with("_message_chunk"),
            Stage::AwaitingReplay(_) => {
                self.has_replayed |= name.ends_with("_message_chunk");
                return self.stage = Stage::AwaitingReplay(0);
            }
        }
        self.spending.update(update, turn);
        let is_ours = params["sessionId"].as_str().is_none_or(|session| session == self.opening.session);
        match name {
            "agent_message_chunk" if is_ours => self.steps.has_just_denied &= !self.speech.add(update),
            "tool_call" | "tool_call_update" => {
                self.before_step(update, run);
                self.steps.update(update, turn, run);
            }
            _ => {}
        }
        if let Some(tool) = self.steps.trespass.take() {
            // What the step brought in is in the session now, for a later turn to ask about.
            turn.session.iter_mut().for_each(|session| session.is_closed = true);
            let reason = text!("acp_trespass", agent = self.row.kind.name, tool = first_words(&tool));
            self.abandon(Ending::Failed(reason, None), turn, run);
        }
    }

    /// What it said before a step was no answer.
    fn before_step(&mut self, call: &Value, run: &Run) {
        if self.steps.is_new(call) {
            self.speech.take(run);
        }
    }

    fn begin(&mut self) {
        let prompt = std::mem::take(&mut self.prompt);
        self.say(&prompt);
    }

    fn say(&mut self, text: &str) {
        let params = json!({"sessionId": self.opening.session, "prompt": [{"type": "text", "text": text}]});
        self.connection.request("session/prompt", params);
        (self.stage, self.steps.has_just_denied) = (Stage::Working, false);
    }

    fn replied(&mut self, reply: Result<Value, Refusal>, turn: &mut TurnRecord, run: &Run) {
        self.spending.settle(reply.as_ref().unwrap_or(&Value::Null), turn);
        let result = match reply {
            Ok(result) => result,
            Err(refusal) => return self.end(Ending::Error(refusal.into_model_error()), turn, run),
        };
        let (reason, agent) = (result["stopReason"].as_str().unwrap_or_default(), self.row.kind.name);
        let gave_up = self.steps.has_just_denied && matches!(reason, "end_turn" | "cancelled");
        if gave_up && self.stage == Stage::Working && self.go_ons < MOST_GO_ONS {
            self.go_ons += 1;
            self.steps.close(&self.connection, run);
            return self.say(GO_ON);
        }
        let is_unaccounted = self.row.counting == Counting::Unknown && result["usage"].is_null();
        let failed_call = self.speech.failed_call(&self.requesters_text).filter(|_| is_unaccounted);
        let ending = match (reason, failed_call) {
            ("end_turn", Some(words)) => Ending::Halted(words.to_owned()),
            ("end_turn", None) if self.speech.has_gap => Ending::Unreadable(text!("acp_too_long", agent = agent)),
            ("end_turn", None) => Ending::Answer(self.speech.take(run)),
            ("max_tokens", _) => Ending::Failed(text!("acp_token_limit", agent = agent), Some(CauseKind::TurnLimit)),
            ("max_turn_requests", _) => {
                Ending::Failed(text!("acp_step_limit", agent = agent), Some(CauseKind::TurnLimit))
            }
            // That is how Hermes tells of a session that it has claimed to load.
            ("refusal", _) if self.opening.has_loaded && !self.has_replayed && turn.tools_used() == 0 => {
                Ending::SessionGone
            }
            ("refusal", _) => {
                // The protocol leaves a refused prompt out of the session, so the history is not at fault.
                Ending::Failed(text!("acp_refusal", agent = agent), Some(CauseKind::RequestRejected))
            }
            (other, _) => Ending::Failed(text!("acp_stopped", agent = agent, reason = first_words(other)), None),
        };
        self.end(ending, turn, run);
    }

    /// Ends a turn that the agent is still working on.
    fn abandon(&mut self, ending: Ending, turn: &mut TurnRecord, run: &Run) {
        self.cancel();
        self.end(ending, turn, run);
    }

    fn end(&mut self, ending: Ending, turn: &mut TurnRecord, run: &Run) {
        self.speech.take(run);
        self.steps.close(&self.connection, run);
        self.connection.close();
        (self.stage, turn.ending, turn.phase, turn.is_of_a_server) = (Stage::Over, Some(ending), Phase::Over, true);
    }
}

impl Reader for Exchange {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        if let Some(message) = turn.record(line).and_then(|record| self.connection.read(record)) {
            self.message(message, turn, run);
            self.steps.answer(&self.connection, turn, run);
        }
    }

    fn overlong_line(&mut self, start: &str, turn: &mut TurnRecord, run: &Run) {
        let holds = |name: &str| start.contains(&format!("\"{name}\""));
        if holds("session/update") {
            self.speech.has_gap |= self.stage == Stage::Working && holds("agent_message_chunk");
        } else if self.stage != Stage::Over && holds("id") && (holds("method") || holds("result") || holds("error")) {
            // One of us would wait for ever.
            self.abandon(Ending::Unreadable(text!("acp_too_long", agent = self.row.kind.name)), turn, run);
        }
    }

    fn tick(&mut self, turn: &mut TurnRecord, run: &Run) {
        match self.stage {
            Stage::AwaitingReplay(0) => self.stage = Stage::AwaitingReplay(1),
            Stage::AwaitingReplay(_) => self.begin(),
            _ => {}
        }
        self.steps.tick();
        self.steps.answer(&self.connection, turn, run);
    }

    fn cancel(&mut self) -> bool {
        if self.stage != Stage::Working {
            // No prompt may follow the stop.
            self.connection.close();
            return false;
        }
        self.stage = Stage::Cancelling;
        self.connection.notify("session/cancel", json!({"sessionId": self.opening.session}));
        self.steps.cancel_requests(&self.connection);
        true
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, run: &Run) {
        self.speech.take(run);
        self.steps.close(&self.connection, run);
        self.spending.settle(&Value::Null, turn);
        let Some(Ending::Answer(answer)) = &turn.ending else { return };
        let hidden = self.row.hidden_error.and_then(|find| find(&self.environment, &self.opening.session, self.open));
        let logged = || {
            let mut lines = exit.stderr.lines().rev().filter(|_| answer.trim().is_empty());
            lines
                .find(|line| line.to_lowercase().contains("error"))
                .map(ModelError::saying)
                .filter(ModelError::names_a_cause)
        };
        if let Some(error) = hidden.or_else(logged) {
            turn.ending = Some(Ending::Error(error));
        }
    }
}
