//! Knowing which remote task is ours, even when its id never arrived.

use serde::{Deserialize, Serialize};

use super::Error;
use super::connection::Connection;
use crate::model::{Message, Part, Role, State, Status, Task, new_id};

/// Names one message and its task. Store it before sending: it is all that a restart needs. Holds no content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    pub message_id: String,
    pub context_id: String,
    /// The remote task, once known.
    pub task_id: Option<String>,
    /// The context's tasks before this message, if the peer told.
    earlier_tasks: Option<Vec<String>>,
    answers: Option<Question>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Question {
    task_id: String,
    mark: String,
}

impl Ticket {
    /// For a message that starts a conversation.
    pub fn in_new_context() -> Self {
        let earlier_tasks = Some(Vec::new());
        Self { message_id: new_id(), context_id: new_id(), task_id: None, earlier_tasks, answers: None }
    }

    /// For [`Client::resume`] and [`Client::cancel`], when only the task's id was kept.
    #[cfg(test)]
    pub fn for_task(task_id: impl Into<String>) -> Self {
        Self { task_id: Some(task_id.into()), ..Self::in_new_context() }
    }

    pub(super) async fn follow_up(
        connection: &Connection,
        context_id: &str,
        asking_task: Option<&str>,
    ) -> Result<Self, Error> {
        let mut answers = None;
        if let Some(id) = asking_task {
            match connection.get_task(id).await {
                Ok(task) if task.status.state.awaits_caller() => {
                    answers = Some(Question { task_id: task.id, mark: status_key(&task.status) });
                }
                Ok(_) | Err(Error::TaskUnknown) => {}
                Err(error) => return Err(error),
            }
        }
        let earlier = connection.list_tasks(context_id).await.ok().flatten();
        let earlier_tasks = earlier.map(|tasks| tasks.into_iter().map(|task| task.id).collect());
        Ok(Self { message_id: new_id(), context_id: context_id.to_owned(), task_id: None, earlier_tasks, answers })
    }

    /// The id of this ticket's task, looked for on the peer if it never arrived.
    pub(super) async fn find_task(&self, connection: &Connection) -> Result<Option<String>, Error> {
        if self.task_id.is_some() {
            return Ok(self.task_id.clone());
        }
        let tasks = match (connection.list_tasks(&self.context_id).await?, &self.answers) {
            (Some(tasks), _) => tasks,
            (None, Some(question)) => vec![connection.get_task(&question.task_id).await?],
            (None, None) => Vec::new(),
        };
        Ok(self.pick(&tasks).map(|task| task.id.clone()))
    }

    pub(super) fn message(&self, parts: Vec<Part>) -> Message {
        Message {
            id: Some(self.message_id.clone()),
            role: Role::User,
            context_id: Some(self.context_id.clone()),
            task_id: self.answers.as_ref().map(|question| question.task_id.clone()),
            parts,
        }
    }

    /// A task shows its old question until it has taken in our answer.
    pub(super) fn is_answering(&self, status: &Status) -> bool {
        self.answers.as_ref().is_some_and(|question| {
            Some(&question.task_id) == self.task_id.as_ref() && question.mark == status_key(status)
        })
    }

    /// Taking an earlier turn's result for this one would be worse than finding none, so any doubt finds none.
    fn pick<'a>(&self, tasks: &'a [Task]) -> Option<&'a Task> {
        let tasks = tasks.iter().filter(|task| task.context_id == self.context_id);
        let is_ours = |message: &Message| message.id.as_ref() == Some(&self.message_id);
        if let Some(task) = tasks.clone().find(|task| task.history.iter().any(is_ours)) {
            return Some(task);
        }
        let names_its_sender = |task: &Task| task.history.iter().any(|message| message.role == Role::User);
        let has_taken_our_answer = |task: &&Task| {
            self.answers.as_ref().is_some_and(|question| question.task_id == task.id)
                && matches!(task.status.state, State::Submitted | State::Working | State::Completed)
                && !names_its_sender(task)
        };
        if let Some(task) = tasks.clone().find(has_taken_our_answer) {
            return Some(task);
        }
        let earlier = self.earlier_tasks.as_ref()?;
        let mut new = tasks.filter(|task| !earlier.contains(&task.id) && !names_its_sender(task));
        new.next().filter(|_| new.next().is_none())
    }
}

fn status_key(status: &Status) -> String {
    let message_id = status.message.as_ref().and_then(|message| message.id.as_deref()).unwrap_or_default();
    format!("{message_id}@{}", status.timestamp.unwrap_or_default())
}
