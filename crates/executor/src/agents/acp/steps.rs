//! Follows a turn's tool calls, and answers the agent's permission requests.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::permission::{Policy, Verdict};
use super::step::{self, Action, Naming, Step};
use super::wire::Connection;
use crate::contract::Run;
use crate::driver::{Approvals, Proposal, Target, Turn, TurnRecord};

/// For how many ticks a request waits for the update that names its paths.
const PATIENCE: u32 = 3;

pub struct Steps {
    policy: Policy,
    naming: Naming,
    open: HashMap<String, Call>,
    finished: HashSet<String>,
    requests: Vec<Request>,
    /// By the request's id. `None` unless the owner is to be asked.
    approvals: Option<Approvals<Value>>,
    /// Whether a step has been denied since the agent last spoke.
    pub has_just_denied: bool,
    /// The tool of a step that went beyond the task's access, and that we were never asked about.
    pub trespass: Option<String>,
}

struct Call {
    step: Step,
    was_asked: bool,
    is_in_transcript: bool,
    /// The arguments with which the owner has allowed it. An agent may ask about one step twice.
    allowed_with: Option<Value>,
}

/// A permission request that has no answer yet.
struct Request {
    id: Value,
    call: String,
    options: Value,
    ticks: u32,
    /// The arguments that the owner has been shown.
    shown: Option<Value>,
    ruling: Option<bool>,
}

impl Steps {
    pub fn new(policy: Policy, naming: Naming, turn: &Turn) -> Self {
        let approvals = turn.setup.mapping.asks().then(|| Approvals::new(turn, false));
        let (open, finished, requests) = Default::default();
        Self { policy, naming, open, finished, requests, approvals, has_just_denied: false, trespass: None }
    }

    /// Whether `call`, from an update or a request, is the first word of its step.
    pub fn is_new(&self, call: &Value) -> bool {
        let id = id_of(call);
        !self.open.contains_key(id) && (call["sessionUpdate"] != "tool_call_update" || !self.finished.contains(id))
    }

    pub fn is_any_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn update(&mut self, update: &Value, turn: &mut TurnRecord, run: &Run) {
        let Some(call) = self.learn(update, false, turn, run) else { return };
        if step::is_over(update) || update["rawInput"].as_object().is_some() && update["status"] == "in_progress" {
            call.enter_in_transcript(run);
        }
        if let Some(call) = step::is_over(update).then(|| self.open.remove(id_of(update))).flatten() {
            let has_failed = update["status"] == "failed";
            run.returned(&call.step.id, &step::result(update), has_failed);
            if !call.was_asked && !has_failed && self.policy.is_trespass(&call.step) {
                self.trespass = Some(call.step.tool().to_owned());
            }
            self.finished.insert(call.step.id);
        }
        run.set_in_tool(self.is_any_open());
    }

    /// [`Self::answer`] then answers it, at once or later.
    pub fn requested(&mut self, id: Value, params: &Value, turn: &mut TurnRecord, run: &Run) {
        let told = &params["toolCall"];
        self.learn(told, true, turn, run).into_iter().for_each(|call| call.was_asked = true);
        self.requests.push(Request {
            id,
            call: id_of(told).to_owned(),
            options: params["options"].clone(),
            ticks: 0,
            shown: None,
            ruling: None,
        });
        run.set_in_tool(true);
    }

    pub fn tick(&mut self) {
        self.requests.iter_mut().for_each(|request| request.ticks += 1);
    }

    /// Answers each request that can be decided by now. It is called after every line and every tick.
    pub fn answer(&mut self, connection: &Connection, turn: &mut TurnRecord, run: &Run) {
        self.consult_the_owner(run);
        for request in std::mem::take(&mut self.requests) {
            let Some(call) = self.open.get_mut(&request.call) else {
                connection.answer(&request.id, cancelled());
                continue;
            };
            let is_allowed = match self.policy.decide(&call.step) {
                Verdict::Allowed => true,
                Verdict::Beyond if self.approvals.is_some() => {
                    let Some(is_allowed) = request.ruling else {
                        self.requests.push(request);
                        continue;
                    };
                    call.allowed_with = request.shown.clone().filter(|_| is_allowed);
                    is_allowed
                }
                Verdict::Unclear if request.ticks < PATIENCE => {
                    self.requests.push(request);
                    continue;
                }
                Verdict::Unclear | Verdict::Beyond | Verdict::Never => false,
            };
            call.enter_in_transcript(run);
            // Never `allow_always` or `reject_always`, which agents write into the owner's settings.
            let option = request.option(if is_allowed { "allow_once" } else { "reject_once" });
            if !is_allowed || option.is_none() {
                turn.tool_denied(call.step.tool());
                self.has_just_denied = true;
            }
            let selected = |option| json!({"outcome": {"outcome": "selected", "optionId": option}});
            connection.answer(&request.id, option.map_or_else(cancelled, selected));
        }
    }

    /// The turn is over, or is to be: no request is left open, and no call is left out of the transcript.
    pub fn close(&mut self, connection: &Connection, run: &Run) {
        self.cancel_requests(connection);
        self.consult_the_owner(run);
        self.open.drain().for_each(|(_, mut call)| call.enter_in_transcript(run));
        run.set_in_tool(false);
    }

    pub fn cancel_requests(&mut self, connection: &Connection) {
        self.requests.drain(..).for_each(|request| connection.answer(&request.id, cancelled()));
    }

    /// Asks about each request that is beyond the access level, and notes the rulings that have come.
    fn consult_the_owner(&mut self, run: &Run) {
        let Some(approvals) = &mut self.approvals else { return };
        approvals.withdraw(|id| !self.requests.iter().any(|request| request.id == *id), run);
        for request in self.requests.iter_mut().filter(|request| request.shown.is_none()) {
            let call = self.open.get_mut(&request.call);
            let Some(call) = call.filter(|call| self.policy.decide(&call.step) == Verdict::Beyond) else { continue };
            call.enter_in_transcript(run);
            request.shown = Some(call.step.arguments());
            if request.shown == call.allowed_with {
                request.ruling = Some(true);
            } else {
                approvals.ask(request.id.clone(), proposal(&call.step), run);
            }
        }
        for (id, ruling) in approvals.rulings(run) {
            self.requests.iter_mut().filter(|request| request.id == id).for_each(|it| it.ruling = Some(ruling.is_ok()));
        }
    }

    fn learn(&mut self, told: &Value, is_request: bool, turn: &mut TurnRecord, run: &Run) -> Option<&mut Call> {
        let (id, is_new) = (id_of(told), self.is_new(told));
        if is_new {
            self.open.insert(
                id.to_owned(),
                Call { step: Step::new(id), was_asked: false, is_in_transcript: false, allowed_with: None },
            );
        }
        let call = self.open.get_mut(id)?;
        call.step.learn(told, self.naming, is_request);
        if is_new {
            turn.tool_used(call.step.tool(), run);
        }
        Some(call)
    }
}

impl Call {
    /// Not at its first word, which often lacks the arguments.
    fn enter_in_transcript(&mut self, run: &Run) {
        if !std::mem::replace(&mut self.is_in_transcript, true) {
            run.called(&self.step.id, self.step.tool(), &self.step.arguments());
        }
    }
}

impl Request {
    /// The ids differ from agent to agent, and the kinds do not.
    fn option(&self, kind: &str) -> Option<&Value> {
        self.options.as_array()?.iter().find(|option| option["kind"] == kind).map(|option| &option["optionId"])
    }
}

fn proposal(step: &Step) -> Proposal {
    let target = match step.action {
        Action::Run => Target::Command,
        _ if step.paths.is_empty() => Target::Other,
        _ => Target::Files(step.paths.clone()),
    };
    Proposal { tool: step.tool().to_owned(), arguments: step.arguments(), target }
}

pub fn cancelled() -> Value {
    json!({"outcome": {"outcome": "cancelled"}})
}

fn id_of(call: &Value) -> &str {
    call["toolCallId"].as_str().unwrap_or_default()
}
