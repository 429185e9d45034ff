//! Knowing which remote task is ours, even when its id never arrived.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Client, Error};
use crate::model::{Dialect, Message, Part, Role, Status, Task, new_id, read};
use crate::rpc::Method;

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
        self.answers
            .as_ref()
            .is_some_and(|question| Some(&question.task_id) == self.task_id.as_ref() && question.mark == mark(status))
    }

    /// Taking an earlier turn's result for this one would be worse than finding none, so any doubt finds none.
    fn pick<'a>(&self, tasks: &'a [Task]) -> Option<&'a Task> {
        let tasks = tasks.iter().filter(|task| task.context_id == self.context_id);
        let is_ours = |message: &Message| message.id.as_ref() == Some(&self.message_id);
        if let Some(task) = tasks.clone().find(|task| task.history.iter().any(is_ours)) {
            return Some(task);
        }
        let earlier = self.earlier_tasks.as_ref()?;
        let names_its_sender = |task: &Task| task.history.iter().any(|message| message.role == Role::User);
        let mut new = tasks.filter(|task| !earlier.contains(&task.id) && !names_its_sender(task));
        new.next().filter(|_| new.next().is_none())
    }
}

impl Client {
    /// A ticket for the next message of a conversation. Keep one task in flight per context.
    ///
    /// `asking_task` is the task of an [`InputRequired`](super::Ending::InputRequired) that the message answers.
    /// If that task no longer waits, the message starts a new one in the same context. After an error, nothing ran.
    pub async fn follow_up(&self, context_id: &str, asking_task: Option<&str>) -> Result<Ticket, Error> {
        let mut answers = None;
        if let Some(id) = asking_task {
            match self.get_task(id).await {
                Ok(task) if task.status.state.awaits_caller() => {
                    answers = Some(Question { task_id: task.id, mark: mark(&task.status) });
                }
                Ok(_) | Err(Error::TaskUnknown) => {}
                Err(error) => return Err(error),
            }
        }
        let earlier = self.list_tasks(context_id).await.ok().flatten();
        let earlier_tasks = earlier.map(|tasks| tasks.into_iter().map(|task| task.id).collect());
        Ok(Ticket { message_id: new_id(), context_id: context_id.to_owned(), task_id: None, earlier_tasks, answers })
    }

    pub(super) async fn get_task(&self, id: &str) -> Result<Task, Error> {
        Ok(read::task(&self.call(Method::Get, json!({"id": id})).await?)?)
    }

    pub(super) async fn find_task(&self, ticket: &Ticket) -> Result<Option<String>, Error> {
        if ticket.task_id.is_some() {
            return Ok(ticket.task_id.clone());
        }
        let tasks = match (self.list_tasks(&ticket.context_id).await?, &ticket.answers) {
            (Some(tasks), _) => tasks,
            (None, Some(question)) => vec![self.get_task(&question.task_id).await?],
            (None, None) => Vec::new(),
        };
        Ok(ticket.pick(&tasks).map(|task| task.id.clone()))
    }

    /// The context's newest tasks, or `None` if the peer does not list.
    async fn list_tasks(&self, context_id: &str) -> Result<Option<Vec<Task>>, Error> {
        if self.dialect() == Dialect::V0_3 {
            return Ok(None);
        }
        match self.call(Method::List, json!({"contextId": context_id, "pageSize": 100})).await {
            Ok(page) => Ok(Some(read::list(&page, "tasks").iter().map(read::task).collect::<Result<_, _>>()?)),
            Err(error @ Error::Rpc { .. }) if !error.is_passing() => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn mark(status: &Status) -> String {
    let message_id = status.message.as_ref().and_then(|message| message.id.as_deref()).unwrap_or_default();
    format!("{message_id}@{}", status.timestamp.unwrap_or_default())
}
