//! The titles of running tasks, which the snapshot does not hold because other processes read it.

use std::collections::{BTreeMap, HashMap};

use a2a_base::Home;

use crate::control::snapshot::AgentSnapshot;
use crate::store::transcript::{Outline, Place};

/// By profile and task. A task without a transcript has none.
#[derive(Debug, Default)]
pub struct Titles(HashMap<(String, String), String>);

impl Titles {
    /// Reads only those that `self` lacks, and drops those of tasks that have ended.
    pub fn renew<'a>(&mut self, agents: impl IntoIterator<Item = (&'a Home, &'a AgentSnapshot)>) {
        let mut known = std::mem::take(&mut self.0);
        for (home, agent) in agents {
            for task in &agent.running_tasks {
                let key = (agent.profile.clone(), task.task_run_id.clone());
                let read =
                    || Some(Outline::read(&Place::of(home, &agent.agent_id, &task.task_run_id))?.request?.title());
                self.0.extend(known.remove(&key).or_else(read).map(|title| (key, title)));
            }
        }
    }

    /// By task.
    pub fn of(&self, profile: &str) -> BTreeMap<String, String> {
        let own = self.0.iter().filter(|((owner, _), title)| owner == profile && !title.is_empty());
        own.map(|((_, task), title)| (task.clone(), title.clone())).collect()
    }
}
