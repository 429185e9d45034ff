//! Every task, and the order in which each agent gets its own.

use std::collections::{HashMap, VecDeque};

use axum::http::StatusCode;
use serde_json::Value;

use crate::accounts::Runtime;
use crate::refusal::Refusal;
use crate::{NewTask, TaskRecord, TaskState};

#[derive(Default)]
pub(crate) struct Queue {
    /// Oldest first; the maps below hold indices into it.
    entries: Vec<Entry>,
    by_id: HashMap<String, usize>,
    waiting_by_agent: HashMap<String, VecDeque<usize>>,
}

struct Entry {
    agent_id: String,
    fields: Value,
    record: TaskRecord,
}

impl Queue {
    pub fn push(&mut self, agent_id: &str, NewTask { id, fields }: NewTask) -> String {
        assert!(!self.by_id.contains_key(&id), "the local platform already has a task {id:?}");
        let index = self.entries.len();
        let record = TaskRecord { id: id.clone(), ..TaskRecord::default() };
        self.entries.push(Entry { agent_id: agent_id.to_owned(), fields, record });
        self.by_id.insert(id.clone(), index);
        self.waiting_by_agent.entry(agent_id.to_owned()).or_default().push_back(index);
        id
    }

    pub fn hand_out_again(&mut self, id: &str) {
        let index = self.index_of(id);
        let Entry { agent_id, record, .. } = &mut self.entries[index];
        if record.state == TaskState::Failed {
            record.state = TaskState::Queued;
            record.reason = None;
        }
        self.waiting_by_agent.entry(agent_id.clone()).or_default().push_back(index);
    }

    pub fn close(&mut self, id: &str) {
        let index = self.index_of(id);
        let Entry { agent_id, record, .. } = &mut self.entries[index];
        if !record.state.has_ended() {
            record.state = TaskState::Closed;
            self.waiting_by_agent.entry(agent_id.clone()).or_default().retain(|waiting| *waiting != index);
        }
    }

    /// Claims the next task for this runtime and gives its fields.
    pub fn pull(&mut self, runtime: &Runtime, reply_lost: bool) -> Option<&Value> {
        if !runtime.active {
            return None;
        }
        let index = self.waiting_by_agent.get_mut(&runtime.agent_id)?.pop_front()?;
        let Entry { fields, record, .. } = &mut self.entries[index];
        record.times_pulled += 1;
        record.pull_reply_lost |= reply_lost;
        if record.state == TaskState::Queued {
            record.state = TaskState::Running;
        }
        Some(fields)
    }

    /// A task belongs to its agent, not to the runtime that pulled it, so it can be finished after pairing again.
    pub fn running(&mut self, id: &str, runtime: &Runtime) -> Result<&mut TaskRecord, Refusal> {
        let index = *self.by_id.get(id).ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "Task run not found"))?;
        let Entry { agent_id, record, .. } = &mut self.entries[index];
        runtime.must_serve(agent_id)?;
        record.must_be_running()?;
        Ok(record)
    }

    pub fn record(&self, id: &str) -> Option<&TaskRecord> {
        self.by_id.get(id).map(|index| &self.entries[*index].record)
    }

    pub fn records(&self) -> impl Iterator<Item = &TaskRecord> {
        self.entries.iter().map(|entry| &entry.record)
    }

    fn index_of(&self, id: &str) -> usize {
        *self.by_id.get(id).unwrap_or_else(|| panic!("the local platform has no task {id:?}"))
    }
}
