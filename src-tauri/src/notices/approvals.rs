//! A question runs out of time, so its notice waits for no other. Each is told once.

use std::collections::HashSet;
use std::time::Duration;

use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::text;
use tokio::time::Instant;

use super::notice::Notice;
use crate::names::agent_title;
use crate::view::Destination;

/// A run that is taken up shows its old questions for a moment.
const SETTLING: Duration = Duration::from_secs(1);
/// A task cannot flood the screen.
const QUIET: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Questions {
    open: HashSet<String>,
    untold: Vec<(String, Notice)>,
    due: Option<Instant>,
    last_shown: Option<Instant>,
}

impl Questions {
    pub fn observe(&mut self, agents: &[AgentSnapshot]) {
        let earlier = std::mem::take(&mut self.open);
        for agent in agents {
            for approval in &agent.approvals {
                let id = approval.id.clone();
                if self.open.insert(id.clone()) && !earlier.contains(&id) {
                    // A notification cuts its text, and shows on a locked screen. So the command is not in it.
                    let title = text!("notice_asks", agent = agent_title(&agent.agent_name));
                    let body = text!("notice_asks_body", tool = approval.tool);
                    self.untold.push((id.clone(), Notice { title, body, opens: Destination::Approval { id } }));
                }
            }
        }
        self.untold.retain(|(id, _)| self.open.contains(id));
        let soon = Instant::now() + SETTLING;
        let due = self.due.unwrap_or(self.last_shown.map_or(soon, |last| soon.max(last + QUIET)));
        self.due = (!self.untold.is_empty()).then_some(due);
    }

    pub fn next_check(&self) -> Option<Instant> {
        self.due
    }

    pub fn take_due(&mut self) -> Option<Notice> {
        self.due.take_if(|due| *due <= Instant::now())?;
        self.last_shown = Some(Instant::now());
        let mut untold = std::mem::take(&mut self.untold).into_iter();
        let (_, first) = untold.next()?;
        Some(match untold.len() {
            0 => first,
            more => Notice { title: text!("notice_and_more", title = first.title, count = more), ..first },
        })
    }
}
