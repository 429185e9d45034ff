//! What is worth a notification, and when.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::time::Duration;

use a2a_engine::snapshot::{AgentSnapshot, AgentState};
use a2a_engine::{Area, Event, Settings, TaskRef, Text, text};
use tokio::time::Instant;

use crate::view::Destination;

/// A notice waits this long for others, so that a burst becomes one.
const GATHERING: Duration = Duration::from_secs(3);
/// The least time between two notifications.
const QUIET: Duration = Duration::from_secs(60);
const LONG_OUTAGE: Duration = Duration::from_secs(5 * 60);
const LONG_TASK: Duration = Duration::from_secs(2 * 60);
const LONGEST_BODY: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub title: Text,
    pub body: Text,
    pub opens: Destination,
}

#[derive(Default)]
pub struct Policy {
    waiting: Vec<(Kind, Notice)>,
    due: Option<Instant>,
    last_shown: Option<Instant>,
    /// By profile.
    troubles: HashMap<String, Trouble>,
}

/// The gravest comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Finished,
    Silent,
    Failed,
    Outage,
    DeadToken,
}

enum Trouble {
    OfflineSince(Instant),
    Told(Kind),
}

impl Policy {
    pub fn record(&mut self, event: &Event, settings: &Settings) {
        let (kind, title, body, opens) = match event {
            Event::TaskEnded { task, failure: Some(reason), .. } => (
                Kind::Failed,
                text!("notice_failed", agent = task.agent_name),
                Text::verbatim(reason.as_str()),
                history_of(task),
            ),
            Event::TaskEnded { task, duration, .. } if settings.notify_finished && *duration >= LONG_TASK => {
                let body = text!("notice_finished_body", duration = duration);
                (Kind::Finished, text!("notice_finished", agent = task.agent_name), body, history_of(task))
            }
            Event::TaskEnded { .. } => return,
            Event::TaskSilent(task) => (
                Kind::Silent,
                text!("notice_silent", agent = task.agent_name),
                text!("notice_silent_body"),
                Destination::Agents,
            ),
        };
        self.add(kind, Notice { title, body, opens });
    }

    /// Each trouble is told once, and again only after the agent has been free of it.
    pub fn observe(&mut self, agents: &[AgentSnapshot]) {
        let mut earlier = std::mem::take(&mut self.troubles);
        for agent in agents {
            if let Some(trouble) = self.follow(agent, earlier.remove(&agent.profile)) {
                self.troubles.insert(agent.profile.clone(), trouble);
            }
        }
    }

    /// When to call [`Self::observe`] and [`Self::take_due`] again, if nothing happens before.
    pub fn next_check(&self) -> Option<Instant> {
        let outages = self.troubles.values().filter_map(|trouble| match trouble {
            Trouble::OfflineSince(since) => Some(*since + LONG_OUTAGE),
            Trouble::Told(_) => None,
        });
        outages.chain(self.due).min()
    }

    pub fn take_due(&mut self) -> Option<Notice> {
        let now = Instant::now();
        self.due.take_if(|due| *due <= now)?;
        self.last_shown = Some(now);
        let notice = merge(std::mem::take(&mut self.waiting))?;
        Some(Notice { body: notice.body.shortened(LONGEST_BODY), ..notice })
    }

    fn follow(&mut self, agent: &AgentSnapshot, earlier: Option<Trouble>) -> Option<Trouble> {
        let problem = agent.problems.first()?;
        let (kind, title, opens) = match (problem.area, earlier) {
            (Area::Credential | Area::Network, told @ Some(Trouble::Told(Kind::DeadToken))) => return told,
            (Area::Credential, _) => {
                let opens = Destination::Pair { agent: Some(agent.profile.clone()) };
                (Kind::DeadToken, text!("notice_dead_token", agent = agent.agent_name), opens)
            }
            _ if agent.state != AgentState::Offline => return None,
            (_, Some(Trouble::OfflineSince(since))) if since.elapsed() >= LONG_OUTAGE => {
                let title = text!("notice_outage", agent = agent.agent_name, duration = LONG_OUTAGE);
                (Kind::Outage, title, Destination::Agents)
            }
            (_, earlier) => return earlier.or(Some(Trouble::OfflineSince(Instant::now()))),
        };
        self.add(kind, Notice { title, body: problem.cause.clone(), opens });
        Some(Trouble::Told(kind))
    }

    fn add(&mut self, kind: Kind, notice: Notice) {
        let soon = Instant::now() + GATHERING;
        self.due.get_or_insert(self.last_shown.map_or(soon, |last| soon.max(last + QUIET)));
        self.waiting.push((kind, notice));
    }
}

/// The newest of the gravest speaks for all.
fn merge(notices: Vec<(Kind, Notice)>) -> Option<Notice> {
    let (kind, lead) = notices.iter().max_by_key(|(kind, _)| *kind)?.clone();
    let count = notices.len();
    let alike = notices.iter().all(|(other, _)| *other == kind);
    let history = Destination::History { agent: None, task: None };
    let (title, opens) = match kind {
        _ if count == 1 => return Some(lead),
        Kind::Failed if alike => (text!("notice_many_failed", count = count), history),
        Kind::Finished => (text!("notice_many_finished", count = count), history),
        Kind::Outage if alike => (text!("notice_many_offline", count = count), Destination::Agents),
        _ => (text!("notice_and_more", title = lead.title, count = count - 1), lead.opens),
    };
    Some(Notice { title, body: lead.body, opens })
}

fn history_of(task: &TaskRef) -> Destination {
    Destination::History { agent: Some(task.profile.clone()), task: Some(task.task_run_id.clone()) }
}
