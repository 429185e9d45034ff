//! From an HTTP request to a call, through the access checks.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, BodyDataStream};
use axum::http::header::{ALLOW, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{Method as Verb, Request, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use futures_util::StreamExt;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use tokio::time::timeout;

use super::access::{Caller, Denial};
use super::call::{Call, id_in};
use super::card;
use super::headers::{header, named_version};
use super::limits::{BODY_TIMEOUT, CALLS_PER_MINUTE, REQUEST_BYTES, WAITS_PER_PEER};
use super::methods::{self, Reply};
use super::record::Owner;
use super::shared::Shared;
use super::wait::Waiter;
use crate::model::Dialect;
use crate::rpc::{self, Fault, Method, code};

pub async fn respond(shared: Arc<Shared>, request: Request<Body>) -> Response {
    let (head, body) = request.into_parts();
    let mut body = body.into_data_stream();
    match route(shared, &head, &mut body).await {
        Ok(response) => response,
        Err(denial) => {
            // Closing on unread bytes resets the connection, and the caller would never see the reason.
            let discard = async { while let Some(Ok(_)) = body.next().await {} };
            timeout(Duration::from_secs(2), discard).await.ok();
            deny(denial)
        }
    }
}

async fn route(shared: Arc<Shared>, head: &Parts, body: &mut BodyDataStream) -> Result<Response, Denial> {
    shared.access.check_source(&head.headers)?;
    let path = head.uri.path();
    let card_folder =
        path.strip_suffix("/.well-known/agent-card.json").or(path.strip_suffix("/.well-known/agent.json"));
    let tenant = percent_decode_str(card_folder.unwrap_or(path).trim_matches('/')).decode_utf8_lossy();
    let tenant = Some(&*tenant).filter(|tenant| !tenant.is_empty());
    match (card_folder, &head.method) {
        (Some(_), &Verb::GET | &Verb::HEAD) => return card::respond(&shared, tenant, head),
        (Some(_), _) => return Err(Denial::WrongVerb { allow: "GET, HEAD" }),
        (None, &Verb::POST) => {}
        (None, _) if tenant.is_none() => return Err(Denial::WrongVerb { allow: "POST" }),
        (None, _) => return Err(Denial::NotFound),
    }

    let caller = shared.access.admit(&head.headers)?;
    let content_type = header(&head.headers, CONTENT_TYPE).and_then(|value| value.split(';').next());
    let content_type = content_type.unwrap_or_default().trim().to_ascii_lowercase();
    if !matches!(content_type.as_str(), "application/json" | "application/a2a+json") {
        return Err(Denial::NotJson);
    }
    let bytes = timeout(BODY_TIMEOUT, read_body(body)).await.map_err(|_| Denial::Stalled)??;
    let request = match serde_json::from_slice::<Value>(&bytes) {
        Ok(request) => request,
        Err(error) => return Ok(whole(&Value::Null, Err(Fault::new(code::PARSE, format!("Not JSON: {error}"))))),
    };
    let id = Some(&request["id"]).filter(|id| id.is_string() || id.is_number()).cloned().unwrap_or_default();
    match read_call(&shared, request, head, &caller, tenant) {
        Ok(call) => answer(shared, caller, id, call).await,
        Err(fault) => Ok(whole(&id, Err(fault))),
    }
}

async fn read_body(body: &mut BodyDataStream) -> Result<Vec<u8>, Denial> {
    let mut bytes = Vec::new();
    while let Some(chunk) = body.next().await {
        let chunk = chunk.map_err(|_| Denial::Stalled)?;
        if bytes.len() + chunk.len() > REQUEST_BYTES {
            return Err(Denial::TooLarge);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn read_call(
    shared: &Shared,
    mut request: Value,
    head: &Parts,
    caller: &Caller,
    path_tenant: Option<&str>,
) -> Result<Call, Fault> {
    let is_version_2 = request.get("jsonrpc").is_none_or(|version| version == "2.0");
    let has_valid_id = matches!(request["id"], Value::Null | Value::String(_) | Value::Number(_));
    let Some(name) = request["method"].as_str().filter(|_| is_version_2 && has_valid_id) else {
        return Err(Fault::new(
            code::INVALID_REQUEST,
            "Send one JSON-RPC 2.0 object with a `method` and a plain `id`.",
        ));
    };
    let unspoken = || Fault::new(code::VERSION, "This agent speaks A2A-Version 1.0 and 0.3.");
    let named = named_version(head).map(|version| Dialect::parse(&version).ok_or_else(unspoken)).transpose()?;
    let (method, of_method) = Method::parse(name)
        .ok_or_else(|| Fault::new(code::NO_SUCH_METHOD, "No such method. To start a task, use SendMessage."))?;
    let params = request["params"].take();
    if !params.is_object() && !params.is_null() {
        return Err(Fault::params("`params` must be an object."));
    }
    let tenant = id_in(&params, &["tenant"])?.or(path_tenant.map(str::to_owned));
    if path_tenant.is_some_and(|path| Some(path) != tenant.as_deref())
        || shared.host.identity(tenant.as_deref()).is_none()
    {
        return Err(Fault::params("No such tenant here. Use the address and the tenant in the agent card."));
    }
    Ok(Call { method, dialect: named.unwrap_or(of_method), owner: Owner { peer: caller.name(), tenant }, params })
}

async fn answer(shared: Arc<Shared>, caller: Caller, id: Value, call: Call) -> Result<Response, Denial> {
    let permit = call.waits().then(|| shared.access.reserve_wait(&caller)).transpose()?;
    let dialect = call.dialect;
    // As a job of its own, a call cannot be cut in half by a dropped connection.
    let reply = shared.jobs.spawn(methods::dispatch(shared.clone(), call)).await;
    let waiter = |id| Waiter { shared, caller, id, dialect, _permit: permit };
    Ok(match reply.unwrap_or_else(|_| Err(Fault::new(code::INTERNAL, "The call failed inside the server."))) {
        Ok(Reply::Now(result)) => whole(&id, Ok(result)),
        Ok(Reply::AtEnd(watch)) => waiter(id).reply_at_end(watch),
        Ok(Reply::Stream(watch)) => waiter(id).stream(watch),
        Ok(Reply::Subscription(watch)) => waiter(id).subscription(watch),
        Err(fault) => whole(&id, Err(fault)),
    })
}

fn whole(id: &Value, reply: Result<Value, Fault>) -> Response {
    Json(rpc::envelope(id, reply)).into_response()
}

fn deny(denial: Denial) -> Response {
    let forbidden = |what| {
        (StatusCode::FORBIDDEN, code::FORBIDDEN, format!("{what} are refused until this agent has a peer token."))
    };
    let too_many = |what| (StatusCode::TOO_MANY_REQUESTS, code::RATE_LIMITED, what);
    let invalid = |status, what: &str| (status, code::INVALID_REQUEST, what.to_owned());
    let (status, code, message) = match denial {
        Denial::ForeignHost => forbidden("Host names other than localhost"),
        Denial::Browser => forbidden("Requests from web pages"),
        Denial::BadToken => {
            (StatusCode::UNAUTHORIZED, code::UNAUTHORIZED, "Send a valid token: `Authorization: Bearer TOKEN`.".into())
        }
        Denial::TooManyCalls { .. } => too_many(format!("Over {CALLS_PER_MINUTE} calls in a minute. Try again later.")),
        Denial::TooManyWaits => too_many(format!("Over {WAITS_PER_PEER} open streams and waits. Close one first.")),
        Denial::NotJson => {
            (StatusCode::UNSUPPORTED_MEDIA_TYPE, code::CONTENT_TYPE, "Send `Content-Type: application/json`.".into())
        }
        Denial::TooLarge => {
            invalid(StatusCode::PAYLOAD_TOO_LARGE, &format!("A request may hold {} MiB.", REQUEST_BYTES >> 20))
        }
        Denial::Stalled => invalid(StatusCode::REQUEST_TIMEOUT, "The request's body did not arrive."),
        Denial::NotFound => invalid(StatusCode::NOT_FOUND, "Nothing is here. Read /.well-known/agent-card.json."),
        Denial::WrongVerb { .. } => {
            invalid(StatusCode::METHOD_NOT_ALLOWED, "POST calls to /, or GET /.well-known/agent-card.json.")
        }
    };
    let hint = match denial {
        Denial::BadToken => Some((WWW_AUTHENTICATE, "Bearer".to_owned())),
        Denial::TooManyCalls { retry_after } => Some((RETRY_AFTER, (retry_after.as_secs() + 1).to_string())),
        Denial::WrongVerb { allow } => Some((ALLOW, allow.to_owned())),
        _ => None,
    };
    tracing::debug!(?denial, "refused an Agent2Agent request");
    (status, AppendHeaders(hint), whole(&Value::Null, Err(Fault::new(code, message)))).into_response()
}
