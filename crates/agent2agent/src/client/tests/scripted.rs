//! The client against peers that give set replies.

use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::client::{Answer, Client, Delivery, Ending, Error, Event, Peer, SendError, Ticket};
use crate::model::{File, Link};
use crate::testing::{Flight, ask, completed, http, peer, serve};

const LIMIT: usize = 4_000;

type Calls = Arc<Mutex<Vec<Value>>>;

/// Gives these replies in turn, and then 404.
pub async fn scripted(version: &str, streaming: bool, replies: Vec<Response>) -> (Client, Calls) {
    let card = json!({"url": "/rpc", "protocolVersion": version, "capabilities": {"streaming": streaming}});
    let (calls, replies) = (Calls::default(), Arc::new(Mutex::new(replies.into_iter())));
    let seen = calls.clone();
    let reply = move |Json(call): Json<Value>| async move {
        seen.lock().push(call);
        replies.lock().next().unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
    };
    let router = Router::new()
        .route("/.well-known/agent.json", get(Json(card)))
        .route("/rpc", post(reply))
        .route("/files/{name}", get(async |headers: HeaderMap| headers["authorization"].as_bytes().to_vec()))
        .route("/large", get("x".repeat(LIMIT + 1)));
    let mut peer = Peer { token: Some("key".into()), ..peer(serve(router).await.join("rpc").unwrap()) };
    peer.limits.reply_bytes = LIMIT;
    (Client::connect(http(), peer).await.unwrap(), calls)
}

pub fn whole(result: Value) -> Response {
    Json(json!({"jsonrpc": "2.0", "id": 1, "result": result})).into_response()
}

fn fault(code: i64) -> Response {
    Json(json!({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": "no"}})).into_response()
}

pub fn stream(results: impl IntoIterator<Item = Value>) -> Response {
    let frames: String =
        results.into_iter().map(|result| format!("data: {}\r\n\r\n", json!({"result": result}))).collect();
    ([("content-type", "text/event-stream; charset=utf-8")], frames).into_response()
}

pub fn task(state: &str, parts: Value) -> Value {
    json!({"id": "t", "contextId": "c", "status": {"state": state}, "artifacts": [{"artifactId": "a", "parts": parts}]})
}

pub fn status(state: &str, text: &str) -> Value {
    json!({"taskId": "t", "status": {"state": state, "message": {"messageId": text, "parts": [{"text": text}]}}})
}

fn chunk(artifact: &str, text: &str, append: bool) -> Value {
    json!({"taskId": "t", "append": append, "artifact": {"artifactId": artifact, "parts": [{"text": text}]}})
}

fn methods(calls: &Calls) -> Vec<Value> {
    calls.lock().iter().map(|call| call["method"].clone()).collect()
}

#[tokio::test]
async fn appended_chunks_are_joined_replaced_ones_dropped_and_status_becomes_progress() {
    let events = [
        status("working", "searching"),
        chunk("a", "draft", false),
        chunk("a", "Hel", false),
        chunk("b", "Notes", false),
        chunk("a", "lo", true),
        status("completed", "Two sources"),
    ];
    let (client, _) = scripted("0.3.0", true, vec![stream(events)]).await;
    let mut flight = Flight::start(&client, &Ticket::in_new_context(), "hi");
    flight.sees(Event::Progress("searching".into())).await;
    let answer = Answer { text: "Hello\n\nNotes".into(), remark: Some("Two sources".into()), ..Answer::default() };
    assert_eq!(flight.end().await, Ok(Ending::Completed(answer)));
}

#[tokio::test]
async fn chunks_missed_between_two_streams_are_not_lost() {
    let replies = vec![
        stream([chunk("a", "1", false)]),
        whole(task("working", json!([{"text": "1"}]))),
        stream([chunk("a", "3", true), status("completed", "")]),
        whole(task("completed", json!([{"text": "1"}, {"text": "2"}, {"text": "3"}]))),
    ];
    let (client, calls) = scripted("0.3.0", true, replies).await;
    assert_eq!(ask(&client, "hi").await, completed("123"));
    assert_eq!(methods(&calls), ["message/stream", "tasks/get", "tasks/resubscribe", "tasks/get"]);
}

#[tokio::test]
async fn artifacts_that_the_stream_left_out_are_fetched_despite_a_failed_poll() {
    let done = whole(task("completed", json!([{"text": "ok"}])));
    let replies = vec![stream([status("completed", "")]), StatusCode::BAD_GATEWAY.into_response(), done];
    let (client, _) = scripted("1.0", true, replies).await;
    assert_eq!(ask(&client, "hi").await, completed("ok"));
}

#[tokio::test]
async fn a_peer_that_cannot_subscribe_is_polled() {
    let working = || whole(task("working", json!([])));
    let done = whole(task("completed", json!([{"text": "ok"}])));
    let replies = vec![stream([status("working", "")]), working(), fault(-32601), working(), done];
    let (client, calls) = scripted("1.0", true, replies).await;
    assert_eq!(ask(&client, "hi").await, completed("ok"));
    assert_eq!(methods(&calls), ["SendStreamingMessage", "GetTask", "SubscribeToTask", "GetTask", "GetTask"]);
}

#[tokio::test]
async fn a_lone_message_is_an_answer() {
    let (client, calls) =
        scripted("0.3.0", false, vec![whole(json!({"kind": "message", "parts": [{"text": "ok"}]}))]).await;
    assert_eq!(ask(&client, "hi").await, completed("ok"));
    assert_eq!(calls.lock()[0]["params"]["configuration"], json!({"blocking": false}));
}

#[tokio::test]
async fn a_wish_for_authentication_is_passed_on() {
    let (client, _) = scripted("1.0", true, vec![stream([status("TASK_STATE_AUTH_REQUIRED", "Sign in")])]).await;
    assert_eq!(ask(&client, "hi").await, Ok(Ending::AuthRequired { reason: "Sign in".into() }));
}

#[tokio::test]
async fn the_question_just_answered_is_not_taken_for_a_new_one() {
    let asking = json!({"id": "t", "status": status("input-required", "Which?")["status"]});
    let replies = vec![whole(asking.clone()), stream([asking, chunk("a", "ok", false), status("completed", "")])];
    let (client, calls) = scripted("0.3.0", true, replies).await;
    let ticket = client.follow_up("c", Some("t")).await.unwrap();
    assert_eq!(Flight::start(&client, &ticket, "red").end().await, completed("ok"));
    assert_eq!(calls.lock()[1]["params"]["message"]["taskId"], "t");
}

#[tokio::test]
async fn only_files_on_the_peers_own_origin_and_within_the_limit_are_fetched() {
    let visits = Arc::new(Mutex::new(0));
    let counter = visits.clone();
    let elsewhere = serve(Router::new().fallback(move || async move { *counter.lock() += 1 })).await.to_string();
    let parts = json!([{"url": "/files/a%20b.txt"}, {"url": elsewhere}, {"url": "/large"}, {"data": {"n": 1}}]);
    let (client, _) = scripted("1.0", true, vec![stream([task("completed", parts)])]).await;

    let link = |url: &str| Link { name: None, media_type: None, url: url.into() };
    let answer = Answer {
        files: vec![File { name: Some("a b.txt".into()), media_type: None, bytes: b"Bearer key".into() }],
        links: vec![link(&elsewhere), link("/large")],
        data: vec![json!({"n": 1})],
        ..Answer::default()
    };
    assert_eq!(ask(&client, "hi").await, Ok(Ending::Completed(answer)));
    assert_eq!(*visits.lock(), 0);
}

#[tokio::test]
async fn a_reply_an_event_and_a_sum_of_chunks_are_each_bounded() {
    let large = task("completed", json!([{"text": "x".repeat(LIMIT)}]));
    for reply in [whole(large.clone()), stream([large]), stream(vec![chunk("a", &"x".repeat(100), true); 50])] {
        let (client, _) = scripted("1.0", true, vec![reply]).await;
        assert_eq!(ask(&client, "hi").await.unwrap_err().cause, Error::TooLarge { limit: LIMIT });
    }
}

#[tokio::test]
async fn an_error_says_whether_the_message_can_have_arrived() {
    let rpc = |code| Error::Rpc { code, message: "no".into() };
    for (reply, cause, delivery) in [
        (fault(-32602), rpc(-32602), Delivery::NothingRan),
        (StatusCode::FORBIDDEN.into_response(), Error::Forbidden, Delivery::NothingRan),
        (Redirect::temporary("/rpc").into_response(), Error::Redirected, Delivery::NothingRan),
        (fault(-32603), rpc(-32603), Delivery::Unknown),
        (StatusCode::GATEWAY_TIMEOUT.into_response(), Error::Http(504), Delivery::Unknown),
        ("<html>".into_response(), Error::BadReply("it is not JSON"), Delivery::Unknown),
    ] {
        let (client, calls) = scripted("0.3.0", true, vec![reply]).await;
        assert_eq!(ask(&client, "hi").await, Err(SendError { cause, delivery }));
        assert_eq!(methods(&calls), ["message/stream"]);
    }
}

#[tokio::test]
async fn a_site_without_a_card_or_without_json_rpc_is_named() {
    let site = serve(Router::new().fallback("<html>")).await;
    assert_eq!(Client::connect(http(), peer(site)).await.unwrap_err(), Error::NoCard);
    let grpc = serve(Router::new().fallback(Json(json!({"url": "x", "preferredTransport": "GRPC"})))).await;
    assert_eq!(Client::connect(http(), peer(grpc)).await.unwrap_err(), Error::NoUsableInterface);
}

#[tokio::test]
async fn a_mistyped_path_does_not_reach_the_hosts_main_agent() {
    let site = serve(Router::new().route("/.well-known/agent-card.json", get(Json(json!({"url": "/"}))))).await;
    assert_eq!(Client::connect(http(), peer(site.join("typo").unwrap())).await.unwrap_err(), Error::NoCard);
}

#[tokio::test]
async fn an_answer_whose_reply_was_lost_is_found_in_the_task_that_asked() {
    let asking = json!({"id": "t", "contextId": "c", "status": status("input-required", "Which?")["status"]});
    let done = task("completed", json!([{"text": "ok"}]));
    let listed = |task: &Value| whole(json!({"tasks": [task]}));
    let lost = StatusCode::GATEWAY_TIMEOUT.into_response();
    let replies = vec![whole(asking.clone()), listed(&asking), lost, listed(&done), whole(done)];
    let (client, _) = scripted("1.0", true, replies).await;
    let ticket = client.follow_up("c", Some("t")).await.unwrap();
    assert_eq!(Flight::start(&client, &ticket, "red").end().await, completed("ok"));
}
