//! Our picture of the remote task, put together from snapshots and updates.

use std::collections::HashSet;

use super::{Error, Event, Ticket, TurnEnd, files};
use crate::model::{Artifact, Part, State, Status, Task, Update};

/// After this many reads, the question that we answered counts as asked again.
const MOST_STALE_READS: u32 = 5;

pub struct View<'a> {
    pub ticket: &'a mut Ticket,
    pub on_event: &'a mut (dyn FnMut(Event) + Send),
    status: Status,
    artifacts: Vec<Artifact>,
    /// The ids of those that came in chunks.
    appended: HashSet<String>,
    held_bytes: usize,
    limit: usize,
    stale_reads: u32,
}

impl<'a> View<'a> {
    pub fn new(ticket: &'a mut Ticket, on_event: &'a mut (dyn FnMut(Event) + Send), limit: usize) -> Self {
        let status = Status { state: State::Unknown, message: None, timestamp: None };
        Self {
            ticket,
            on_event,
            status,
            artifacts: Vec::new(),
            appended: HashSet::new(),
            held_bytes: 0,
            limit,
            stale_reads: 0,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.status.state.ends_turn()
    }

    pub fn may_lack_artifacts(&self) -> bool {
        let can_have_some = matches!(self.status.state, State::Completed | State::InputRequired);
        can_have_some && self.artifacts.is_empty() && self.ticket.task_id.is_some()
    }

    pub fn into_end(mut self) -> TurnEnd {
        for artifact in &mut self.artifacts {
            files::assemble(artifact, self.appended.contains(&artifact.id));
        }
        TurnEnd::of(self.ticket.task_id.as_deref().unwrap_or_default(), self.status, self.artifacts)
    }

    pub fn apply(&mut self, update: Update) -> Result<(), Error> {
        match update {
            Update::Message(message) => {
                let state = if self.ticket.task_id.is_some() { State::Working } else { State::Completed };
                self.set_status(Status { state, message: Some(message), timestamp: None });
            }
            Update::Task(Task { id, context_id, status, artifacts, .. }) if self.adopt(&id, &context_id) => {
                if !artifacts.is_empty() {
                    self.held_bytes = artifacts.iter().map(size_in_memory).sum();
                    self.artifacts = artifacts;
                }
                self.set_status(status);
            }
            Update::Status { task_id, context_id, status } if self.adopt(&task_id, &context_id) => {
                self.set_status(status);
            }
            Update::Artifact { task_id, context_id, artifact, append } if self.adopt(&task_id, &context_id) => {
                return self.add_artifact(artifact, append);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether this task is ours. The first one that the peer names is.
    pub fn adopt(&mut self, task_id: &str, context_id: &str) -> bool {
        if self.ticket.task_id.as_ref().is_some_and(|ours| ours != task_id) {
            return false;
        }
        if !context_id.is_empty() {
            context_id.clone_into(&mut self.ticket.context_id);
        }
        if self.ticket.task_id.replace(task_id.to_owned()).is_none() {
            (self.on_event)(Event::Accepted(self.ticket.clone()));
        }
        true
    }

    fn set_status(&mut self, status: Status) {
        let is_stale = status.state.awaits_caller() && self.ticket.is_answering(&status);
        if is_stale && self.stale_reads < MOST_STALE_READS {
            self.stale_reads += 1;
            return;
        }
        // A later look may lag behind the stream, and Hermes' GetTask can lack the reason that the stream gave.
        let lags = self.status.state.is_final() && !status.state.is_final();
        if lags || (status.state == self.status.state && status.message.is_none()) {
            return;
        }
        let earlier_text = std::mem::replace(&mut self.status, status).text();
        let text = self.status.text();
        if !self.has_ended() && !text.trim().is_empty() && text != earlier_text {
            (self.on_event)(Event::Progress(text));
        }
    }

    fn add_artifact(&mut self, artifact: Artifact, append: bool) -> Result<(), Error> {
        self.held_bytes += size_in_memory(&artifact);
        let is_same = |held: &&mut Artifact| held.id == artifact.id && (append || !held.id.is_empty());
        match self.artifacts.iter_mut().rfind(is_same) {
            Some(held) if append => {
                self.appended.insert(held.id.clone());
                files::append(held, artifact);
            }
            Some(held) => self.held_bytes -= size_in_memory(&std::mem::replace(held, artifact)),
            None => self.artifacts.push(artifact),
        }
        if self.held_bytes > self.limit { Err(Error::TooLarge { limit: self.limit }) } else { Ok(()) }
    }
}

/// About the memory that an artifact takes.
fn size_in_memory(artifact: &Artifact) -> usize {
    let labels = |labels: &[&Option<String>]| labels.iter().copied().flatten().map(String::len).sum::<usize>();
    let content = |part: &Part| match part {
        Part::Text(text) => text.len(),
        Part::Data(data) => data.to_string().len(),
        Part::File(file) => file.bytes.len() + labels(&[&file.name, &file.media_type]),
        Part::Link(link) => link.url.len() + labels(&[&link.name, &link.media_type]),
    };
    let parts: usize = artifact.parts.iter().map(|part| size_of::<Part>() + content(part)).sum();
    size_of::<Artifact>() + artifact.id.len() + labels(&[&artifact.name]) + parts
}
