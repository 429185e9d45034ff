//! The steps that wait for the owner, and their answers. Neither needs a running process.

mod plain;

use a2a_base::{Home, Problem, disk, problem};
use a2a_executor::supervisor::{self, RunFolder};
use a2a_executor::{Question, Scope};
use a2a_redact::Redactor;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::config::profile::{Profile, Profiles};
use crate::store::{AgentDir, runs};

pub use a2a_executor::{Decision, Scope as ApprovalScope};
pub use plain::{Field, Span, fields, is_unseen, spans};

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Approval {
    pub id: String,
    pub task_run_id: String,
    /// `None` for a test of an executor, as is the name.
    pub agent_id: Option<String>,
    pub agent_name: Option<String>,
    pub tool: String,
    /// Exactly as the agent gave them. Show them through [`fields`].
    #[ts(type = "unknown")]
    pub arguments: Value,
    /// What an answer for the whole task allows.
    pub scope: Scope,
    /// The step is a command that no sandbox holds.
    pub is_unconfined: bool,
    /// What the requester asked for, redacted.
    pub request: String,
    pub is_request_cut: bool,
    pub asked_at: Timestamp,
    pub expires_at: Timestamp,
}

/// Those of every agent, the oldest first. It reads files, so call it off the async threads.
pub fn list(home: &Home) -> Result<Vec<Approval>, Problem> {
    Ok(open(home)?.into_iter().map(|(_, approval)| approval).collect())
}

/// Gives the question, once its task has taken the answer.
pub async fn answer(home: &Home, id: &str, decision: Decision) -> Result<Approval, Problem> {
    let (home, id) = (home.clone(), id.trim());
    let mut all = disk::blocking(move || open(&home)).await?.into_iter();
    let unknown = || problem!(Input, "approval_unknown", id = id).with_command("a2a-runtime approvals list");
    let (folder, approval) = all.find(|(_, approval)| approval.id == id).ok_or_else(unknown)?;
    supervisor::answer(&folder, id, decision).await.map(|()| approval)
}

fn open(home: &Home) -> Result<Vec<(RunFolder, Approval)>, Problem> {
    let profiles = Profiles::load(home)?;
    let of_agents = profiles
        .one_per_agent()
        .into_iter()
        .flat_map(|profile| runs::under_way(&AgentDir::of(home, profile)).map(move |folder| (folder, Some(profile))));
    let mut open = Vec::new();
    for (folder, profile) in of_agents.chain(supervisor::trials(home).map(|folder| (folder, None))) {
        let questions = supervisor::open_questions(&folder).into_iter();
        open.extend(questions.map(|question| (folder.clone(), Approval::of(question, profile))));
    }
    open.sort_by_key(|(_, approval)| approval.asked_at);
    Ok(open)
}

impl Approval {
    fn of(question: Question, profile: Option<&Profile>) -> Self {
        let (request, whole) = question.request.redacted("", &Redactor::default());
        Self {
            id: question.id,
            task_run_id: question.task_run_id,
            agent_id: profile.map(|profile| profile.agent_id.clone()),
            agent_name: profile.map(Profile::name),
            tool: question.tool,
            arguments: question.arguments,
            scope: question.scope,
            is_unconfined: question.is_unconfined,
            request: request.as_str().unwrap_or_default().to_owned(),
            is_request_cut: whole.is_some(),
            asked_at: question.asked_at,
            expires_at: question.expires_at,
        }
    }
}
