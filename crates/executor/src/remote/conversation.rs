//! Finds and stores what a conversation keeps of one remote agent.

use std::path::Path;

use a2a_base::Problem;
use a2a_base::disk::names;

use super::connection::Connection;
use crate::contract::{Job, Mapping};
use crate::sessions::{self, Memory, Owner, Thread};

/// Where a job's memory of one agent is kept. A job outside any conversation has none.
pub struct Record<'a> {
    connection: &'a Connection,
    owner: Option<Owner>,
}

impl<'a> Record<'a> {
    pub fn of(connection: &'a Connection, job: &Job) -> Self {
        let owner = Owner::of(job, Mapping::A2A, Some(connection.label.clone()), Path::new(""));
        Self { connection, owner }
    }

    pub fn load(&self) -> Result<Memory, Problem> {
        let Some(owner) = &self.owner else { return Ok(Memory::default()) };
        let Some(thread) = sessions::load(&self.connection.home, owner)? else {
            let mut memory = Memory::default();
            memory.was_dropped = sessions::was_dropped(&self.connection.home, owner);
            return Ok(memory);
        };
        Ok(thread.remote.unwrap_or_default())
    }

    /// A record that cannot be written costs the conversation its context, and must not cost the task its answer.
    /// It blocks on purpose: a fan-out drops its losers at any await, and a late write would undo the next one.
    pub fn store(&self, memory: &Memory) {
        let Some(owner) = self.owner.clone() else { return };
        let context = &memory.context_id;
        let id = if sessions::is_valid_id(context) { context.clone() } else { names::digest(context) };
        let thread = Thread { id, remote: Some(memory.clone()), ..Thread::default() };
        if let Err(problem) = sessions::store(&self.connection.home, owner, thread) {
            tracing::warn!("{problem}");
        }
    }
}
