//! Following a task: the first connection, then subscriptions and polls. Only `send` holds the message.

use std::pin::{Pin, pin};
use std::time::Duration;

use reqwest::Response;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use super::sse::Decoder;
use super::transport::{Reply, parse};
use super::view::View;
use super::{Client, Delivery, Ending, Error, Event, SendError, Ticket};
use crate::model::{Dialect, Part, Update, read};
use crate::rpc::Method;

/// How often to look for a task whose id never arrived, or for the whole of a result that we hold.
const MOST_LOOKS: u32 = 3;

pub struct Follower<'a> {
    client: &'a Client,
    view: View<'a>,
    /// Counted from the first failure, not the last success, which may lie before a night of sleep.
    failing_since: Option<Instant>,
}

impl<'a> Follower<'a> {
    pub fn new(client: &'a Client, ticket: &'a mut Ticket, on_event: &'a mut (dyn FnMut(Event) + Send)) -> Self {
        Self { client, view: View::new(ticket, on_event, client.limits().reply_bytes), failing_since: None }
    }

    pub async fn send(mut self, parts: Vec<Part>) -> Result<Ending, SendError> {
        if self.view.ticket.task_id.is_some() {
            return self.resume().await;
        }
        let dialect = self.client.dialect();
        let mut params = json!({"message": self.view.ticket.message(parts).write(dialect)});
        let method = if self.client.card.streaming { Method::Stream } else { Method::Send };
        if method == Method::Send {
            params["configuration"] = match dialect {
                Dialect::V1_0 => json!({"returnImmediately": true}),
                Dialect::V0_3 => json!({"blocking": false}),
            };
        }
        let followed = match self.listen(method, params).await {
            // Some peers stream only the states and keep the artifacts for GetTask.
            _ if self.view.completed_without_artifacts() => self.recover(Error::TaskUnknown).await,
            _ if self.view.has_ended() => Ok(()),
            Err(cause) if self.view.ticket.task_id.is_none() && cause.proves_nothing_ran() => {
                return Err(SendError { cause, delivery: Delivery::NothingRan });
            }
            Err(cause @ Error::TooLarge { .. }) => Err(cause),
            Err(cause) => self.recover(cause).await,
            Ok(()) => self.recover(Error::Interrupted("the stream ended before it named a task".into())).await,
        };
        self.conclude(followed).await
    }

    pub async fn resume(mut self) -> Result<Ending, SendError> {
        let followed = self.recover(Error::TaskUnknown).await;
        self.conclude(followed).await
    }

    async fn conclude(self, followed: Result<(), Error>) -> Result<Ending, SendError> {
        let delivery = if self.view.ticket.task_id.is_some() { Delivery::Started } else { Delivery::Unknown };
        followed.map_err(|cause| SendError { cause, delivery })?;
        let mut ending = self.view.into_ending();
        if let Ending::Completed(answer) = &mut ending {
            self.client.fetch_links(answer).await;
        }
        Ok(ending)
    }

    /// Polls and subscribes until the task ends. `if_missing` is the error for a task that cannot be found.
    async fn recover(&mut self, if_missing: Error) -> Result<(), Error> {
        let mut subscribes = self.client.card.streaming;
        let (mut pause, mut misses) = (Duration::ZERO, 0);
        loop {
            self.client.wait_to_poll(pause).await;
            pause = self.slower(pause);
            match self.look(false).await {
                Ok(true) if self.view.has_ended() => return Ok(()),
                Ok(true) => misses = 0,
                Err(error @ Error::TooLarge { .. }) => return Err(error),
                Err(error) if !self.view.has_ended() => {
                    self.endure(error)?;
                    continue;
                }
                Err(error) if !error.is_passing() => return Ok(()),
                Ok(false) | Err(_) => {
                    misses += 1;
                    if misses < MOST_LOOKS {
                        continue;
                    }
                    return if self.view.has_ended() { Ok(()) } else { Err(if_missing) };
                }
            }
            if !subscribes {
                continue;
            }
            self.client.wait_to_poll(Duration::ZERO).await;
            match self.listen(Method::Subscribe, json!({"id": self.view.ticket.task_id})).await {
                Err(error @ Error::TooLarge { .. }) => return Err(error),
                Err(error) => subscribes = error.is_passing(),
                Ok(()) => {}
            }
            // A subscription may have missed artifacts, so the next look fetches the whole result.
            if self.view.has_ended() {
                pause = Duration::ZERO;
            }
        }
    }

    /// Makes a call and takes in all that it gives.
    async fn listen(&mut self, method: Method, params: Value) -> Result<(), Error> {
        let client = self.client;
        // Hermes ignores `returnImmediately` and names the task only at its end, so we look for it meanwhile.
        let patience = if method == Method::Send { client.limits().poll_gap } else { client.limits().silence };
        let mut opening = pin!(client.open(method, params));
        let reply = match self.attend(opening.as_mut(), patience).await? {
            Some(reply) => reply?,
            // The reply can say more than a poll: only it tells Hermes' turn cap from other rejections.
            None => match timeout(Duration::from_secs(5), opening).await {
                Ok(Ok(reply @ Reply::Whole(_))) => reply,
                _ => return Ok(()),
            },
        };
        self.note_life();
        match reply {
            Reply::Whole(result) => self.view.apply(read::update(&result)?),
            Reply::Stream(response) => self.read_stream(response).await,
        }
    }

    async fn read_stream(&mut self, mut response: Response) -> Result<(), Error> {
        let limits = self.client.limits();
        let mut decoder = Decoder::new(limits.reply_bytes);
        loop {
            let Some(chunk) = self.attend(pin!(response.chunk()), limits.silence).await? else { return Ok(()) };
            let chunk = chunk?;
            self.note_life();
            // At the end, a last event may lack its blank line.
            for event in decoder.feed(chunk.as_deref().unwrap_or(b"\n\n"))? {
                self.view.apply(read::update(&parse(&event)?)?)?;
                if self.view.has_ended() {
                    return Ok(());
                }
            }
            if chunk.is_none() {
                return Ok(());
            }
        }
    }

    /// Waits on a connection, and polls beside it while it is silent; `None` if a poll saw the ending first.
    /// The connection is never dropped for silence, because Hermes would fail the task.
    async fn attend<T>(
        &mut self,
        mut connection: Pin<&mut impl Future<Output = T>>,
        mut pause: Duration,
    ) -> Result<Option<T>, Error> {
        loop {
            tokio::select! {
                biased;
                output = &mut connection => return Ok(Some(output)),
                () = self.client.wait_to_poll(pause) => pause = self.slower(pause),
            }
            match self.look(true).await {
                Ok(_) if self.view.has_ended() => return Ok(None),
                Err(error) if error.is_passing() => self.endure(error)?,
                _ => {}
            }
        }
    }

    /// Polls once; false if no task of ours can be found.
    async fn look(&mut self, beside_connection: bool) -> Result<bool, Error> {
        let Some(id) = self.client.find_task(self.view.ticket).await? else { return Ok(false) };
        self.view.adopt(&id, "");
        let mut task = self.client.get_task(&id).await?;
        self.note_life();
        if beside_connection && !task.status.state.is_final() {
            // The stream may yet bring these same chunks.
            task.artifacts.clear();
        }
        self.view.apply(Update::Task(task))?;
        Ok(true)
    }

    fn endure(&mut self, error: Error) -> Result<(), Error> {
        let outage = self.failing_since.get_or_insert_with(Instant::now).elapsed();
        if !error.is_passing() || outage > self.client.limits().outage {
            return Err(error);
        }
        tracing::debug!(%error, "a poll failed and will be repeated");
        Ok(())
    }

    fn note_life(&mut self) {
        self.failing_since = None;
        (self.view.on_event)(Event::Alive);
    }

    fn slower(&self, pause: Duration) -> Duration {
        let limits = self.client.limits();
        (pause * 3 / 2).max(limits.poll_gap).min(limits.slowest_poll)
    }
}
