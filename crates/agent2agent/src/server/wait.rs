//! Replies that last as long as their task: streams and blocking sends. Their end never touches the task.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;

use axum::body::Body;
use axum::http::HeaderName;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::{sleep, timeout};

use super::access::Caller;
use super::limits::KEEPALIVE;
use super::registry::Watch;
use super::shared::Shared;
use crate::model::{Dialect, Update};
use crate::rpc::{self, Fault, code};

pub struct Waiter {
    pub shared: Arc<Shared>,
    pub caller: Caller,
    pub id: Value,
    pub dialect: Dialect,
    pub _permit: Option<OwnedSemaphorePermit>,
}

/// Writing to it gives `None` once the caller is gone.
type Output = mpsc::Sender<String>;

impl Waiter {
    pub fn stream(self, watch: Watch) -> Response {
        respond("text/event-stream", |output| async move {
            let _call = self.shared.registry.note_call(&watch.record.id);
            self.write_task(&watch, &output).await?;
            match watch.record.state.ends_turn() {
                true => self.write_event(Ok(watch.record.status_update()), &output).await,
                false => self.write_changes(watch, &output).await,
            }
        })
    }

    pub fn subscription(self, watch: Watch) -> Response {
        respond("text/event-stream", |output| async move {
            self.write_task(&watch, &output).await?;
            self.write_changes(watch, &output).await
        })
    }

    /// JSON may start with white space, so a blocking caller gets keepalives too and its read timeout never fires.
    pub fn reply_at_end(self, mut watch: Watch) -> Response {
        respond("application/json", |output| async move {
            let reply_timeout = self.shared.settings.read().reply_timeout;
            let _call = self.shared.registry.note_call(&watch.record.id);
            self.keep_alive(timeout(reply_timeout, watch.turn_ended()), &output, "\n").await?.ok();
            if !watch.record.state.ends_turn() {
                let id = &watch.record.id;
                watch.record.text = Some(format!("Still working. The answer will be kept: call GetTask with id {id}."));
            }
            let task = self.shared.registry.task(&watch.record).await;
            output.send(self.envelope(task.map(Update::Task))).await.ok()
        })
    }

    async fn write_task(&self, watch: &Watch, output: &Output) -> Option<()> {
        self.write_event(self.shared.registry.task(&watch.record).await.map(Update::Task), output).await
    }

    /// Up to the next end of a turn.
    async fn write_changes(&self, mut watch: Watch, output: &Output) -> Option<()> {
        let registry = &self.shared.registry;
        while self.keep_alive(self.next_change(&mut watch), output, ": keepalive\n\n").await? {
            let task = match registry.task(&watch.record).await {
                Ok(task) => task,
                Err(fault) => return self.write_event(Err(fault), output).await,
            };
            for artifact in task.artifacts {
                let (task_id, context_id) = (task.id.clone(), task.context_id.clone());
                self.write_event(Ok(Update::Artifact { task_id, context_id, artifact, append: false }), output).await?;
            }
            self.write_event(Ok(watch.record.status_update()), output).await?;
            if watch.record.state.ends_turn() {
                break;
            }
        }
        Some(())
    }

    /// A shutdown ends running work, which is a change, but leaves a question as it is.
    async fn next_change(&self, watch: &mut Watch) -> bool {
        match watch.record.state.awaits_caller() {
            true => self.shared.stopping.run_until_cancelled(watch.changed()).await.unwrap_or(false),
            false => watch.changed().await,
        }
    }

    async fn write_event(&self, update: Result<Update, Fault>, output: &Output) -> Option<()> {
        let goes_on = update.is_ok() && self.is_still_allowed();
        output.send(format!("data: {}\n\n", self.envelope(update))).await.ok().filter(|()| goes_on)
    }

    async fn keep_alive<T>(&self, waiting: impl Future<Output = T>, output: &Output, filler: &str) -> Option<T> {
        let mut waiting = pin!(waiting);
        loop {
            tokio::select! {
                done = &mut waiting => return Some(done),
                () = output.closed() => return None,
                () = sleep(KEEPALIVE) => output.send(filler.to_owned()).await.ok().filter(|()| self.is_still_allowed())?,
            }
        }
    }

    fn envelope(&self, update: Result<Update, Fault>) -> String {
        let reply = match self.is_still_allowed() {
            true => update.map(|update| update.write(self.dialect)),
            false => Err(Fault::new(code::UNAUTHORIZED, "Your access was withdrawn. Ask for a new token.")),
        };
        rpc::envelope(&self.id, reply).to_string()
    }

    fn is_still_allowed(&self) -> bool {
        self.shared.access.still_admits(&self.caller)
    }
}

fn respond<F>(content_type: &'static str, write: impl FnOnce(Output) -> F) -> Response
where
    F: Future<Output = Option<()>> + Send + 'static,
{
    let (output, mut written) = mpsc::channel(1);
    tokio::spawn(write(output));
    let chunks = futures_util::stream::poll_fn(move |context| {
        written.poll_recv(context).map(|chunk| chunk.map(Ok::<_, Infallible>))
    });
    let no_proxy_buffer = (HeaderName::from_static("x-accel-buffering"), "no");
    ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, "no-store"), no_proxy_buffer], Body::from_stream(chunks))
        .into_response()
}
