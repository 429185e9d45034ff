use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use a2a_base::net::proxy::Proxies;
use a2a_base::net::{self, BodyError};
use a2a_base::token::Token;
use a2a_base::{Problem, problem, text};
use a2a_redact::Redacted;
use async_trait::async_trait;
use reqwest::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::Platform;
use super::reply::{CallError, classify};
use super::wire::{self, Completion, Form, Pulled, Standing, Upload};
use crate::config::ApiBase;
use crate::config::profile::Profile;

const MAX_REPLY_MIB: usize = 64;
/// A body gets extra time as if the line carried this many bytes a second.
const SLOWEST_LINE: u64 = 20_000;

/// How long the platform may stay silent. It is asked at each call, so that a changed setting counts at once.
pub type Patience = Box<dyn Fn() -> Duration + Send + Sync>;

/// The platform over HTTP.
pub struct Client {
    /// Serves if no client can be built for a changed proxy.
    first_http: reqwest::Client,
    base: ApiBase,
    token: HeaderValue,
    agent_id: String,
    runtime_id: String,
    patience: Patience,
    accepted_form: AtomicUsize,
}

/// Spends a pairing code. The reply is read by [`wire::read_attachment`].
pub async fn attach(base: &ApiBase, body: &Value, patience: Duration) -> Result<Result<Value, CallError>, Problem> {
    let route = base.route(&["agent-runtimes", "runtime", "attach-via-pairing"]);
    Ok(send(net::unpooled_client_for(base.url())?.post(route), Some(body), patience).await)
}

impl Client {
    pub fn new(profile: &Profile, token: &Token, patience: Patience) -> Result<Self, Problem> {
        let base = profile.api_base()?;
        let mut token = HeaderValue::from_str(token.expose()).map_err(|_| problem!(Credential, "token_malformed"))?;
        token.set_sensitive(true);
        Ok(Self {
            first_http: net::client_for(base.url())?,
            base,
            token,
            agent_id: profile.agent_id.clone(),
            runtime_id: profile.runtime_id.clone(),
            patience,
            accepted_form: AtomicUsize::new(0),
        })
    }

    async fn post(&self, route: &[&str], body: &impl Serialize) -> Result<Value, CallError> {
        send(self.request(Method::POST, route), Some(body), (self.patience)()).await
    }

    fn request(&self, method: Method, route: &[&str]) -> RequestBuilder {
        let http = net::client_for(self.base.url()).unwrap_or_else(|_| self.first_http.clone());
        http.request(method, self.base.route(route)).header("X-Runtime-Token", self.token.clone())
    }
}

#[async_trait]
impl Platform for Client {
    fn base(&self) -> &ApiBase {
        &self.base
    }

    async fn heartbeat(&self) -> Result<(), CallError> {
        let body = json!({"agent_id": self.agent_id});
        self.post(&["agent-runtimes", "runtime", "heartbeat"], &body).await.map(drop)
    }

    async fn standing(&self) -> Result<Standing, CallError> {
        let request = self.request(Method::GET, &["agent-runtimes", "runtime", &self.runtime_id, "status"]);
        send(request, None::<&Value>, (self.patience)()).await.map(|reply| wire::read_standing(&reply))
    }

    async fn pull(&self) -> Result<Pulled, CallError> {
        let request = self.request(Method::POST, &["agent-accounts", &self.agent_id, "task-runs", "pull"]);
        let reply = exchange(request, Some(&json!({})), (self.patience)()).await;
        let (reading, body) = match reply {
            Ok(reply) => (classify(reply.status, &reply.headers, &reply.body), Some(reply.body)),
            Err(error) => (Err(error), None),
        };
        let pulled = match reading {
            Err(CallError::Unreadable { outline: Some(outline), .. }) => {
                Pulled { is_pruned: true, ..wire::read_pull(*outline) }
            }
            Err(CallError::Unreadable { cause, .. }) => {
                Pulled { problem: Some(problem!(Platform, "pull_unreadable", cause = cause)), ..Pulled::default() }
            }
            reading => wire::read_pull(reading?),
        };
        Ok(Pulled { unread_reply: body.filter(|_| pulled.problem.is_some()), ..pulled })
    }

    async fn progress(&self, task_id: &str, message: &Redacted) -> Result<(), CallError> {
        self.post(&["task-runs", task_id, "progress"], &json!({"message": message})).await.map(drop)
    }

    async fn write_artifact(&self, task_id: &str, upload: Upload) -> Result<Option<String>, CallError> {
        let (request, length) = (self.request(Method::POST, &["task-runs", task_id, "artifacts"]), upload.length());
        let request = request.header(CONTENT_TYPE, "application/json").header(CONTENT_LENGTH, length);
        let reply = transmit(request.body(upload.into_body()), length, (self.patience)()).await?;
        Ok(wire::read_artifact_id(&classify(reply.status, &reply.headers, &reply.body)?))
    }

    /// Tries each form that the documents show, beginning with the one that worked last.
    async fn complete(&self, task_id: &str, completion: &Completion<'_>) -> Result<(), CallError> {
        let first = self.accepted_form.load(Ordering::Relaxed);
        let mut rejection = None;
        for index in (0..Form::ALL.len()).map(|step| (first + step) % Form::ALL.len()) {
            match self.post(&["task-runs", task_id, "complete"], &completion.body(Form::ALL[index])).await {
                Ok(_) => {
                    self.accepted_form.store(index, Ordering::Relaxed);
                    return Ok(());
                }
                Err(error) if matches!(error.status(), Some(400 | 422)) => rejection = rejection.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
        rejection.map_or(Ok(()), Err)
    }

    async fn fail(&self, task_id: &str, reason: &Redacted) -> Result<(), CallError> {
        self.post(&["task-runs", task_id, "fail"], &json!({"reason": reason})).await.map(drop)
    }
}

struct Reply {
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

async fn send(request: RequestBuilder, body: Option<&impl Serialize>, patience: Duration) -> Result<Value, CallError> {
    let reply = exchange(request, body, patience).await?;
    classify(reply.status, &reply.headers, &reply.body)
}

async fn exchange(
    request: RequestBuilder,
    body: Option<&impl Serialize>,
    patience: Duration,
) -> Result<Reply, CallError> {
    let body = body.and_then(|body| serde_json::to_vec(body).ok());
    let length = body.as_ref().map_or(0, Vec::len) as u64;
    let request = match body {
        Some(body) => request.header(CONTENT_TYPE, "application/json").body(body),
        None => request,
    };
    transmit(request, length, patience).await
}

/// `length` is that of the request's body.
async fn transmit(request: RequestBuilder, length: u64, patience: Duration) -> Result<Reply, CallError> {
    let allowance = patience + Duration::from_secs(length / SLOWEST_LINE);
    let sent = timeout(allowance, request.header(ACCEPT, "application/json").send()).await;
    let response = match sent.map_err(|_| CallError::timed_out())? {
        Ok(response) => response,
        Err(error) => return Err(failure_to_send(&error).await),
    };
    let (status, headers) = (response.status(), response.headers().clone());
    match net::read_body(response, MAX_REPLY_MIB << 20, Some(patience)).await {
        Ok(body) => Ok(Reply { status, headers, body }),
        Err(BodyError::Stalled) => Err(CallError::timed_out()),
        Err(BodyError::Interrupted(error)) => Err(CallError::of_transport(&error)),
        Err(BodyError::TooLarge) => {
            Err(CallError::Unreadable { cause: text!("reply_too_large", limit = MAX_REPLY_MIB), outline: None })
        }
    }
}

async fn failure_to_send(error: &reqwest::Error) -> CallError {
    let failure = CallError::of_transport(error);
    let Some(url) = error.url().filter(|url| error.is_connect() && !net::is_loopback(url)) else { return failure };
    let cause = Proxies::in_force().explain(url, failure.cause()).await;
    CallError::Passing { cause, retry_after: None, maybe_acted: false }
}
