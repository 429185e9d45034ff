//! Puts a turn's steps to the owner, and keeps each until it is settled. What is not allowed in time is denied.

use a2a_base::{Text, text};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Turn;
use super::turn_record::tool_name;
use crate::contract::{Decision, Deed, Excerpt, Question, Reply, Run, Scope};

const REQUEST_BYTES: usize = 16 << 10;
/// A question is shown whole or not at all.
const LARGEST_STEP: usize = 1 << 20;

const DENIED: &str = "The owner of this computer denied this step. Do not try it in another way.";
const UNANSWERED: &str = "The owner of this computer did not answer, so this step is denied. Go on without it.";
const TOO_LONG: &str = "This step is too long for the owner of this computer to review, so it is denied.";

/// A step beyond the task's access.
pub struct Proposal {
    pub tool: String,
    pub arguments: Value,
    pub target: Target,
}

pub enum Target {
    Command,
    Files(Vec<String>),
    Other,
}

/// A denial has its reason for the model.
pub type Ruling = Result<(), &'static str>;

/// `Key` is what the reader needs to answer its program.
pub struct Approvals<Key> {
    task_run_id: String,
    request: Excerpt,
    confines_commands: bool,
    open: Vec<Open<Key>>,
    settled: Vec<(Key, Ruling)>,
    /// What is allowed for the rest of the task.
    granted: Vec<Grant>,
}

struct Open<Key> {
    key: Key,
    id: String,
    grant: Grant,
    expires_at: Timestamp,
    has_met_a_forgery: bool,
}

/// All of a step that another must share to be allowed with it.
type Grant = Value;

impl<Key> Approvals<Key> {
    /// `has_own_sandbox` says whether the agent confines its commands by itself.
    pub fn new(turn: &Turn, has_own_sandbox: bool) -> Self {
        Self {
            task_run_id: turn.job.task.id.clone(),
            request: Excerpt::of_text(&turn.input.text, REQUEST_BYTES),
            confines_commands: has_own_sandbox || turn.sandbox.is_some(),
            open: Vec::new(),
            settled: Vec::new(),
            granted: Vec::new(),
        }
    }

    /// The ruling comes from [`Self::rulings`], which may have it at once.
    pub fn ask(&mut self, key: Key, Proposal { tool, arguments, target }: Proposal, run: &Run) {
        let id = uuid::Uuid::new_v4().simple().to_string()[..10].to_owned();
        run.did(Timestamp::now(), Deed::asked(&id, &tool, &arguments));
        let (scope, grant) = match target {
            Target::Command => (Scope::Commands, Value::Null),
            Target::Files(paths) => (Scope::Files, json!({"tool": tool, "paths": paths})),
            Target::Other => (Scope::Step, json!({"tool": tool, "arguments": arguments})),
        };
        let (ruling, how) = match run.approver() {
            _ if self.granted.contains(&grant) => (Ok(()), text!("decided_earlier")),
            _ if arguments.to_string().len() > LARGEST_STEP => (Err(TOO_LONG), text!("decided_too_long")),
            None => (Err(UNANSWERED), text!("decided_by_nobody")),
            Some(approver) => {
                let asked_at = Timestamp::now();
                let expires_at = asked_at.checked_add(approver.patience()).unwrap_or(asked_at);
                run.asked(Question {
                    id: id.clone(),
                    task_run_id: self.task_run_id.clone(),
                    tool: tool_name(&tool).to_owned(),
                    arguments,
                    scope,
                    is_unconfined: scope == Scope::Commands && !self.confines_commands,
                    request: self.request.clone(),
                    asked_at,
                    expires_at,
                });
                return self.open.push(Open { key, id, grant, expires_at, has_met_a_forgery: false });
            }
        };
        run.did(Timestamp::now(), Deed::decided(&id, ruling.is_ok(), how));
        self.settled.push((key, ruling));
    }

    /// Those that have come since the last call. Call it after [`Self::ask`], and at every tick.
    pub fn rulings(&mut self, run: &Run) -> Vec<(Key, Ruling)> {
        for mut open in std::mem::take(&mut self.open) {
            let reply = run.approver().and_then(|approver| approver.reply_to(&open.id));
            if matches!(reply, Some(Reply::Forged)) && !std::mem::replace(&mut open.has_met_a_forgery, true) {
                run.note(text!("answer_forged"));
            }
            let (ruling, how, receipt) = match reply {
                Some(Reply::Owners { decision, receipt }) => {
                    self.granted.extend((decision == Decision::AllowForTask).then(|| open.grant.clone()));
                    let (ruling, how) = match decision {
                        Decision::Allow => (Ok(()), text!("decided_once")),
                        Decision::AllowForTask => (Ok(()), text!("decided_for_task")),
                        Decision::Deny => (Err(DENIED), text!("decided_by_owner")),
                    };
                    (ruling, how, Some(receipt))
                }
                _ if self.granted.contains(&open.grant) => (Ok(()), text!("decided_earlier"), None),
                _ if Timestamp::now() >= open.expires_at => (Err(UNANSWERED), text!("decided_by_time"), None),
                _ => {
                    self.open.push(open);
                    continue;
                }
            };
            self.settled.push((open.close(ruling.is_ok(), how, receipt, run), ruling));
        }
        std::mem::take(&mut self.settled)
    }

    pub fn is_any_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// For steps that the agent no longer waits to take.
    pub fn withdraw(&mut self, is_over: impl Fn(&Key) -> bool, run: &Run) {
        for open in self.open.extract_if(.., |open| is_over(&open.key)) {
            open.close(false, text!("decided_withdrawn"), None, run);
        }
    }
}

impl<Key> Open<Key> {
    fn close(self, is_allowed: bool, how: Text, receipt: Option<String>, run: &Run) -> Key {
        run.did(Timestamp::now(), Deed::decided(&self.id, is_allowed, how));
        run.settled(self.id, receipt);
        self.key
    }
}
