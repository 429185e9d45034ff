//! Following a task: the first connection, then subscriptions and polls. Only `send` holds the message.

use std::pin::{Pin, pin};
use std::time::Duration;

use reqwest::Response;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use super::connection::{Connection, Reply, parse};
use super::sse::Decoder;
use super::view::View;
use super::{Delivery, Ending, Error, Event, SendError, Ticket, TurnEnd};
use crate::model::{Dialect, Part, Update, read};
use crate::rpc::Method;

/// How often to look for a task whose id never arrived, or for the whole of a result that we hold.
const MOST_MISSES: u32 = 3;

pub struct Follower<'a> {
    connection: &'a Connection,
    view: View<'a>,
    /// Counted from the first failure, not the last success, which may lie before a night of sleep.
    failing_since: Option<Instant>,
}

impl<'a> Follower<'a> {
    pub fn new(
        connection: &'a Connection,
        ticket: &'a mut Ticket,
        on_event: &'a mut (dyn FnMut(Event) + Send),
    ) -> Self {
        Self { connection, view: View::new(ticket, on_event, connection.limits().reply_bytes), failing_since: None }
    }

    pub async fn send(mut self, parts: Vec<Part>) -> Result<TurnEnd, SendError> {
        if self.view.ticket.task_id.is_some() {
            return self.resume().await;
        }
        let dialect = self.connection.dialect();
        let mut params = json!({"message": self.view.ticket.message(parts).write(dialect)});
        let method = if self.connection.card.streaming { Method::Stream } else { Method::Send };
        if method == Method::Send {
            params["configuration"] = match dialect {
                Dialect::V1_0 => json!({"returnImmediately": true}),
                Dialect::V0_3 => json!({"blocking": false}),
            };
        }
        let followed = match self.call_and_apply(method, params).await {
            // Some peers stream only the states and keep the artifacts for GetTask.
            _ if self.view.may_lack_artifacts() => self.recover(Error::TaskUnknown).await,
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

    pub async fn resume(mut self) -> Result<TurnEnd, SendError> {
        let followed = self.recover(Error::TaskUnknown).await;
        self.conclude(followed).await
    }

    async fn conclude(self, followed: Result<(), Error>) -> Result<TurnEnd, SendError> {
        let delivery = if self.view.ticket.task_id.is_some() { Delivery::Started } else { Delivery::Unknown };
        followed.map_err(|cause| SendError { cause, delivery })?;
        let mut end = self.view.into_end();
        let answer = if let Ending::Completed(answer) = &mut end.ending { answer } else { &mut end.draft };
        self.connection.fetch_links(answer).await;
        Ok(end)
    }

    /// Polls and subscribes until the task ends. `if_missing` is the error for a task that cannot be found.
    async fn recover(&mut self, if_missing: Error) -> Result<(), Error> {
        let mut subscribes = self.connection.card.streaming;
        let (mut pause, mut misses) = (Duration::ZERO, 0);
        loop {
            self.connection.wait_to_poll(pause).await;
            pause = self.slower(pause);
            match self.poll(false).await {
                Ok(true) if self.view.has_ended() => return Ok(()),
                Ok(true) => misses = 0,
                Err(error @ Error::TooLarge { .. }) => return Err(error),
                Err(error) if !self.view.has_ended() => {
                    self.tolerate(error)?;
                    continue;
                }
                Err(error) if !error.is_transient() => return Ok(()),
                Ok(false) | Err(_) => {
                    misses += 1;
                    if misses < MOST_MISSES {
                        continue;
                    }
                    return if self.view.has_ended() { Ok(()) } else { Err(if_missing) };
                }
            }
            if !subscribes {
                continue;
            }
            self.connection.wait_to_poll(Duration::ZERO).await;
            match self.call_and_apply(Method::Subscribe, json!({"id": self.view.ticket.task_id})).await {
                Err(error @ Error::TooLarge { .. }) => return Err(error),
                Err(error) => subscribes = error.is_transient(),
                Ok(()) => {}
            }
            // A subscription may have missed artifacts, so the next look fetches the whole result.
            if self.view.has_ended() {
                pause = Duration::ZERO;
            }
        }
    }

    /// Makes a call and takes in all that it gives.
    async fn call_and_apply(&mut self, method: Method, params: Value) -> Result<(), Error> {
        let connection = self.connection;
        // Hermes ignores `returnImmediately` and names the task only at its end, so we look for it meanwhile.
        let first_poll_after =
            if method == Method::Send { connection.limits().poll_gap } else { connection.limits().silence };
        let mut opening = pin!(connection.long_call(method, params));
        let reply = match self.await_while_polling(opening.as_mut(), first_poll_after).await? {
            Some(reply) => reply?,
            // The reply can say more than a poll: only it tells Hermes' turn cap from other rejections.
            None => match timeout(Duration::from_secs(5), opening).await {
                Ok(Ok(reply @ Reply::Whole(_))) => reply,
                _ => return Ok(()),
            },
        };
        self.report_alive();
        match reply {
            Reply::Whole(result) => self.view.apply(read::update(&result)?),
            Reply::Stream(response) => self.read_stream(response).await,
        }
    }

    async fn read_stream(&mut self, mut response: Response) -> Result<(), Error> {
        let limits = self.connection.limits();
        let mut decoder = Decoder::new(limits.reply_bytes);
        loop {
            let Some(chunk) = self.await_while_polling(pin!(response.chunk()), limits.silence).await? else {
                return Ok(());
            };
            let chunk = chunk?;
            self.report_alive();
            // At the end, a last event may lack its blank line.
            for event in decoder.feed(chunk.as_deref().unwrap_or(b"\n\n"))? {
                self.view.apply(read::update(&parse(&event, self.connection.limits())?)?)?;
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
    async fn await_while_polling<T>(
        &mut self,
        mut reply: Pin<&mut impl Future<Output = T>>,
        mut pause: Duration,
    ) -> Result<Option<T>, Error> {
        loop {
            tokio::select! {
                biased;
                output = &mut reply => return Ok(Some(output)),
                () = self.connection.wait_to_poll(pause) => pause = self.slower(pause),
            }
            match self.poll(true).await {
                Ok(_) if self.view.has_ended() => return Ok(None),
                Err(error) if error.is_transient() => self.tolerate(error)?,
                _ => {}
            }
        }
    }

    /// Polls once; false if no task of ours can be found.
    async fn poll(&mut self, beside_connection: bool) -> Result<bool, Error> {
        let Some(id) = self.view.ticket.find_task(self.connection).await? else { return Ok(false) };
        self.view.adopt(&id, "");
        let mut task = self.connection.get_task(&id).await?;
        self.report_alive();
        if beside_connection && (!task.status.state.ends_turn() || self.view.ticket.is_answering(&task.status)) {
            // The stream may yet bring these same chunks.
            task.artifacts.clear();
        }
        self.view.apply(Update::Task(task))?;
        Ok(true)
    }

    fn tolerate(&mut self, error: Error) -> Result<(), Error> {
        let outage = self.failing_since.get_or_insert_with(Instant::now).elapsed();
        if !error.is_transient() || outage > self.connection.limits().outage {
            return Err(error);
        }
        tracing::debug!(%error, "a poll failed and will be repeated");
        Ok(())
    }

    fn report_alive(&mut self) {
        self.failing_since = None;
        (self.view.on_event)(Event::Alive);
    }

    fn slower(&self, pause: Duration) -> Duration {
        let limits = self.connection.limits();
        (pause * 3 / 2).max(limits.poll_gap).min(limits.slowest_poll)
    }
}
