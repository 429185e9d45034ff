//! What is worth a notification, and when.

mod approvals;
mod notice;
mod stoppages;
#[cfg(test)]
mod tests;

use std::time::Duration;

use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::{Event, Problem, Settings, TaskRef, Text, text};
use tokio::time::Instant;

pub use notice::Notice;

use self::approvals::Questions;
use self::notice::Kind;
use self::stoppages::Stoppages;
use crate::names::agent_title;
use crate::view::Destination;

/// A notice waits this long for others, so that a burst becomes one.
const GATHERING: Duration = Duration::from_secs(3);
/// The least time between two notifications.
const QUIET: Duration = Duration::from_secs(60);
const LONG_TASK: Duration = Duration::from_secs(2 * 60);
const LONGEST_BODY: usize = 200;

#[derive(Default)]
pub struct Policy {
    waiting: Vec<(Kind, Notice)>,
    due: Option<Instant>,
    last_shown: Option<Instant>,
    stoppages: Stoppages,
    questions: Questions,
}

impl Policy {
    pub fn record(&mut self, event: &Event, settings: &Settings) {
        let (kind, title, body, opens) = match event {
            Event::TaskEnded { task, failure: Some(reason), .. } => (
                Kind::Failed,
                text!("notice_failed", agent = agent_title(&task.agent_name)),
                Text::verbatim(reason.as_str()),
                page_of(task),
            ),
            Event::TaskEnded { task, duration, .. } if settings.notify_finished && *duration >= LONG_TASK => {
                let body = text!("notice_finished_body", duration = duration);
                (Kind::Finished, text!("notice_finished", agent = agent_title(&task.agent_name)), body, page_of(task))
            }
            Event::TaskEnded { .. } => return,
            Event::TaskSilent(task) => (
                Kind::Silent,
                text!("notice_silent", agent = agent_title(&task.agent_name)),
                text!("notice_silent_body"),
                page_of(task),
            ),
        };
        self.add(kind, Notice { title, body, opens });
    }

    /// `problems` are those that belong to no one agent.
    pub fn observe(&mut self, agents: &[AgentSnapshot], problems: &[Problem]) {
        self.questions.observe(agents);
        for (kind, notice) in self.stoppages.observe(agents, problems) {
            self.add(kind, notice);
        }
    }

    /// When to call [`Self::observe`] and [`Self::take_due`] again, if nothing happens before.
    pub fn next_check(&self) -> Option<Instant> {
        self.stoppages.next_check().into_iter().chain(self.due).chain(self.questions.next_check()).min()
    }

    pub fn take_due(&mut self) -> Option<Notice> {
        if let Some(question) = self.questions.take_due() {
            return Some(question);
        }
        let now = Instant::now();
        self.due.take_if(|due| *due <= now)?;
        self.last_shown = Some(now);
        let notice = merge(std::mem::take(&mut self.waiting))?;
        Some(Notice { body: notice.body.shortened(LONGEST_BODY), ..notice })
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
    let (title, opens) = match kind {
        _ if count == 1 => return Some(lead),
        Kind::Failed if alike => (text!("notice_many_failed", count = count), Destination::History),
        Kind::Finished => (text!("notice_many_finished", count = count), Destination::History),
        Kind::Outage | Kind::Stopped if alike => (text!("notice_many_stopped", count = count), Destination::Agents),
        _ => (text!("notice_and_more", title = lead.title, count = count - 1), lead.opens),
    };
    Some(Notice { title, body: lead.body, opens })
}

fn page_of(task: &TaskRef) -> Destination {
    Destination::Task { agent: task.profile.clone(), task: task.task_run_id.clone() }
}
