//! Whatever keeps an agent from taking work, and was not its owner's choice, is told once.

use std::collections::HashMap;
use std::time::Duration;

use a2a_engine::snapshot::{AgentSnapshot, AgentState, PullState};
use a2a_engine::{Area, Problem, Text, text};
use tokio::time::Instant;

use super::notice::{Kind, Notice};
use crate::names::agent_title;
use crate::view::Destination;

/// What the network and the platform do mostly passes by itself.
pub const LONG_OUTAGE: Duration = Duration::from_secs(5 * 60);
/// Time for an adapter to restart, or for the keychain to be unlocked after a login.
pub const SETTLING: Duration = Duration::from_secs(10);
/// The key of what belongs to no agent. No profile has it.
const FILES: &str = "";

/// By profile.
#[derive(Default)]
pub struct Stoppages(HashMap<String, Record>);

#[derive(Default)]
struct Record {
    /// The cause that has not been told yet, and when it will be.
    pending: Option<(String, Instant)>,
    told: Vec<String>,
}

struct Stoppage {
    /// The same for as long as it is the same trouble.
    cause: String,
    patience: Duration,
    kind: Kind,
    notice: Notice,
}

impl Stoppages {
    /// Gives what is to be told now. `problems` are those that belong to no one agent.
    pub fn observe(&mut self, agents: &[AgentSnapshot], problems: &[Problem]) -> Vec<(Kind, Notice)> {
        let (mut earlier, mut due) = (std::mem::take(&mut self.0), Vec::new());
        for agent in agents {
            let mut record = earlier.remove(&agent.profile).unwrap_or_default();
            record.told.retain(|cause| may_last(cause, agent));
            due.extend(record.follow(stoppage_of(agent)));
            self.0.insert(agent.profile.clone(), record);
        }
        // Agents that run already go on with what they had read.
        if let Some(problem) = problems.first().filter(|_| agents.is_empty()) {
            let mut record = earlier.remove(FILES).unwrap_or_default();
            due.extend(record.follow(Some(Stoppage::by(problem, text!("notice_nothing_runs")))));
            self.0.insert(FILES.into(), record);
        }
        due
    }

    pub fn next_check(&self) -> Option<Instant> {
        self.0.values().filter_map(|record| Some(record.pending.as_ref()?.1)).min()
    }
}

impl Record {
    fn follow(&mut self, stoppage: Option<Stoppage>) -> Option<(Kind, Notice)> {
        let pending = self.pending.take();
        let Stoppage { cause, patience, kind, notice } = stoppage.filter(|new| !self.told.contains(&new.cause))?;
        let due = pending.filter(|(same, _)| *same == cause).map_or_else(|| Instant::now() + patience, |(_, due)| due);
        if Instant::now() < due {
            self.pending = Some((cause, due));
            return None;
        }
        self.told.push(cause);
        Some((kind, notice))
    }
}

impl Stoppage {
    const DEAD_TOKEN: &str = "dead_token";
    const OUTAGE: &str = "outage";

    fn by(problem: &Problem, title: Text) -> Self {
        let notice = Notice { title, body: problem.to_text(), opens: Destination::Agents };
        Self { cause: problem.code.to_string(), patience: SETTLING, kind: Kind::Stopped, notice }
    }

    fn outage(title: Text, body: Text) -> Self {
        let notice = Notice { title, body, opens: Destination::Agents };
        Self { cause: Self::OUTAGE.into(), patience: LONG_OUTAGE, kind: Kind::Outage, notice }
    }
}

fn stoppage_of(agent: &AgentSnapshot) -> Option<Stoppage> {
    let name = agent_title(&agent.agent_name);
    let problem = agent.problems.first();
    if let Some(problem) = problem.filter(|problem| problem.area == Area::Credential) {
        let (title, body) = (text!("notice_dead_token", agent = name), problem.cause.clone());
        let notice = Notice { title, body, opens: Destination::Pair { agent: Some(agent.profile.clone()) } };
        let cause = Stoppage::DEAD_TOKEN.into();
        return Some(Stoppage { cause, patience: Duration::ZERO, kind: Kind::DeadToken, notice });
    }
    if let Some(problem) = problem.filter(|_| agent.state == AgentState::Offline) {
        let title = text!("notice_outage", agent = name, duration = LONG_OUTAGE);
        return Some(Stoppage::outage(title, problem.cause.clone()));
    }
    let title = text!("notice_stopped", agent = name);
    if agent.pull == PullState::Failing {
        let wait = agent.admission.as_ref().and_then(|admission| admission.message.clone());
        return Some(Stoppage::outage(title, problem.map(|problem| problem.cause.clone()).or(wait)?));
    }
    // A local agent gets its work by being shared, so every problem stops it.
    let is_stopped = agent.pull == PullState::Blocked || (agent.api_base.is_none() && !agent.paused);
    // An owner who has put off choosing an executor knows.
    problem
        .filter(|problem| is_stopped && !problem.is("executor_not_chosen"))
        .map(|problem| Stoppage::by(problem, title))
}

/// Whether the agent has yet to be free of a cause. One may hide behind another, or be put to the proof.
fn may_last(cause: &str, agent: &AgentSnapshot) -> bool {
    match cause {
        Stoppage::DEAD_TOKEN => {
            agent.problems.first().is_some_and(|problem| matches!(problem.area, Area::Credential | Area::Network))
        }
        Stoppage::OUTAGE => agent.state == AgentState::Offline || agent.pull == PullState::Failing,
        code => agent.paused || agent.problems.iter().chain(&agent.warnings).any(|problem| problem.is(code)),
    }
}
