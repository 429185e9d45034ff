//! Each lock, shown refusing.

use std::time::Duration;

use axum::http::HeaderMap;
use secrecy::ExposeSecret;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;
use crate::server::StartError;
use crate::server::access::{Access, Denial};
use crate::server::limits::*;
use crate::testing::skip;

#[test]
fn the_default_is_loopback_and_any_other_address_needs_a_peer_token() {
    assert_eq!(Config::new("tasks").address.to_string(), "127.0.0.1:9900");
    for address in ["0.0.0.0:9900", "[::]:9900", "192.0.2.1:9900"] {
        let config = Config { address: address.parse().unwrap(), ..Config::new("tasks") };
        assert!(matches!(config.check(), Err(StartError::NeedsPeerToken { .. })));
        assert!(Config { settings: with_peers(&["alice"]), ..config }.check().is_ok());
    }
}

#[test]
fn a_server_open_to_the_network_refuses_everyone_once_its_last_token_is_removed() {
    let access = Access::new("0.0.0.0".parse().unwrap(), Arc::default());
    let headers = HeaderMap::from_iter([(axum::http::header::HOST, "localhost".parse().unwrap())]);
    assert_eq!(access.admit(&headers), Err(Denial::BadToken));
}

#[tokio::test]
async fn without_tokens_a_web_page_cannot_start_a_task() {
    let rig = Rig::start(Settings::default()).await;
    let send = |name, value| rig.caller.request("SendMessage", message("hi")).header(name, value).send();
    for host in ["example.com", "localhost.example.com:9900", "127.0.0.1.example.com", "example.com@localhost"] {
        assert_eq!(send("host", host).await.unwrap().status(), 403, "{host}");
    }
    for origin in ["https://example.com", "null", "http://localhost:3000"] {
        assert_eq!(send("origin", origin).await.unwrap().status(), 403, "{origin}");
    }
    let form = json!({"method": "SendMessage", "params": message("hi")}).to_string();
    let form = rig.caller.http.post(rig.caller.url.clone()).header("content-type", "text/plain").body(form);
    assert_eq!(form.send().await.unwrap().status(), 415);
    assert_eq!(rig.runs(), 0);
    for host in ["localhost:9900", "[::1]:9900"] {
        assert_eq!(send("host", host).await.unwrap().status(), 200, "{host}");
    }
}

#[tokio::test]
async fn a_token_is_stored_only_as_a_hash_and_only_the_token_itself_opens() {
    let (peer, token) = PeerToken::generate("alice");
    let stored = serde_json::to_string(&peer).unwrap();
    assert!(!stored.contains(&token.expose_secret()[4..]));
    let rig = Rig::start(Settings { peers: vec![serde_json::from_str(&stored).unwrap()], ..Settings::default() }).await;
    let with = |token| Caller { token, ..rig.caller.clone() };
    for wrong in [None, Some(String::new()), Some("wrong".into()), Some(peer.hash.into())] {
        assert_eq!(with(wrong).open("SendMessage", message("hi")).await.status(), 401);
    }
    assert_eq!(rig.runs(), 0);
    with(Some(token.expose_secret().into())).send(message("hi")).await;
    assert_eq!(rig.agent.requests.lock()[0].peer.as_deref(), Some("alice"));
}

#[tokio::test]
async fn a_removed_token_loses_its_calls_and_its_open_stream_at_once() {
    let rig = Rig::start(with_peers(&["alice"])).await;
    let stream = rig.as_peer("alice").open("SendStreamingMessage", message("wait")).await;
    rig.server.update(with_peers(&["bob"]));
    rig.release();
    assert!(!soon(stream.text()).await.unwrap().contains("echo"));
    assert_eq!(rig.as_peer("alice").call("ListTasks", json!({})).await, Err(-32050));
    assert!(rig.as_peer("bob").call("ListTasks", json!({})).await.is_ok());
}

#[tokio::test]
async fn a_task_is_invisible_to_other_peers_and_other_tenants() {
    let rig = Rig::start(with_peers(&["alice", "bob"])).await;
    let alice = rig.as_peer("alice");
    let params = message_in("shared", "wait");
    let id = alice.begin(params.clone()).await;
    let in_other_tenant = Caller { url: alice.url.join("second/").unwrap(), ..alice.clone() };
    for other in [rig.as_peer("bob"), in_other_tenant] {
        for method in [
            "GetTask",
            "CancelTask",
            "SubscribeToTask",
            "CreateTaskPushNotificationConfig",
            "GetTaskPushNotificationConfig",
            "ListTaskPushNotificationConfigs",
            "DeleteTaskPushNotificationConfig",
        ] {
            assert_eq!(other.call(method, id.clone()).await, Err(-32001), "{method}");
        }
        assert_eq!(other.call("ListTasks", json!({"contextId": "shared"})).await.unwrap()["tasks"], json!([]));
        assert_ne!(other.begin(params.clone()).await, id, "a message id is its sender's own");
    }
    assert_eq!(state(&alice.call("GetTask", id).await.unwrap()), "WORKING");
}

#[tokio::test]
async fn the_sixth_turn_is_rejected_until_an_idle_hour_has_passed() {
    let rig = Rig::start(with_peers(&["alice", "bob"])).await;
    let alice = rig.as_peer("alice");
    for _ in 0..5 {
        assert_eq!(state(&alice.send(message_in("c", "hi")).await), "COMPLETED");
    }
    let sixth = alice.send(message_in("c", "hi")).await;
    assert_eq!((state(&sixth), rig.runs()), ("REJECTED", 5));
    assert!(status_text(&sixth).starts_with("Anti-loop protection:"));
    assert_eq!(state(&alice.send(message_in("other", "hi")).await), "COMPLETED");
    assert_eq!(state(&rig.as_peer("bob").send(message_in("c", "hi")).await), "COMPLETED");
    skip(TURN_RESET).await;
    assert_eq!(state(&alice.send(message_in("c", "hi")).await), "COMPLETED");
}

#[tokio::test]
async fn a_peer_over_the_rate_limit_must_wait_and_others_need_not() {
    let rig = Rig::start(with_peers(&["alice", "bob"])).await;
    let alice = rig.as_peer("alice");
    let headers = alice.request("ListTasks", json!({})).build().unwrap().headers().clone();
    for _ in 0..CALLS_PER_MINUTE {
        rig.server.shared.access.admit(&headers).unwrap();
    }
    let refused = alice.open("SendMessage", message("hi")).await;
    assert_eq!((refused.status().as_u16(), refused.headers().contains_key("retry-after")), (429, true));
    assert!(rig.as_peer("bob").call("ListTasks", json!({})).await.is_ok());
    skip(Duration::from_secs(60)).await;
    assert!(alice.call("ListTasks", json!({})).await.is_ok());
}

#[tokio::test]
async fn a_request_over_the_size_limit_is_refused() {
    let rig = Rig::start(Settings::default()).await;
    let request = rig.caller.request("SendMessage", json!({})).body(vec![b' '; REQUEST_BYTES + 1]);
    assert_eq!(request.send().await.unwrap().status(), 413);
}

#[tokio::test]
async fn a_peer_has_only_so_many_unfinished_tasks_and_open_streams_and_can_still_cancel() {
    let rig = Rig::start(Settings::default()).await;
    let mut streams = Vec::new();
    for _ in 0..UNFINISHED_PER_PEER.max(WAITS_PER_PEER) {
        streams.push(rig.caller.open("SendStreamingMessage", message("wait")).await);
    }
    assert_eq!(rig.caller.open("SendStreamingMessage", message("hi")).await.status(), 429);
    let one_more = rig.caller.begin(message("hi")).await;
    assert_eq!(state(&rig.caller.call("GetTask", one_more).await.unwrap()), "REJECTED");
    let first = json!({"id": rig.agent.requests.lock()[0].task_id});
    assert_eq!(state(&rig.caller.call("CancelTask", first).await.unwrap()), "CANCELED");
}

/// Lets time run until the server closes the connection, and gives what it wrote.
async fn read_until_closed(mut socket: TcpStream) -> String {
    let mut reply = String::new();
    tokio::time::pause();
    tokio::time::timeout(BODY_TIMEOUT * 10, async {
        let mut reading = std::pin::pin!(socket.read_to_string(&mut reply));
        while tokio::time::timeout(Duration::from_millis(100), &mut reading).await.is_err() {}
    })
    .await
    .expect("the connection stayed open");
    tokio::time::resume();
    reply
}

#[tokio::test]
async fn a_caller_that_stalls_in_its_head_or_its_body_is_cut_off() {
    let rig = Rig::start(Settings::default()).await;
    let head = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n";
    for (sent, reply) in [(head.to_owned(), None), (format!("{head}\r\n{{"), Some("HTTP/1.1 408 Request Timeout"))] {
        let mut socket = TcpStream::connect(rig.server.address()).await.unwrap();
        socket.write_all(sent.as_bytes()).await.unwrap();
        assert_eq!(read_until_closed(socket).await.lines().next(), reply);
    }
}

#[tokio::test]
async fn a_caller_that_stops_reading_is_cut_off() {
    let rig = Rig::start(Settings::default()).await;
    let id = rig.caller.begin(message("hang")).await;
    let _unread = rig.caller.open("SubscribeToTask", id.clone()).await;
    let shared = &rig.server.shared;
    let caller = shared.access.admit(&HeaderMap::new()).unwrap();
    let _other_waits: Vec<_> = (1..WAITS_PER_PEER).map(|_| shared.access.reserve_wait(&caller).unwrap()).collect();
    assert!(shared.access.reserve_wait(&caller).is_err());

    let progress = "字".repeat(STATUS_CHARS);
    for _ in 0..5_000 {
        shared.registry.report(id["id"].as_str().unwrap(), crate::model::State::Working, Some(&progress));
        skip(Duration::from_secs(1)).await;
        if shared.access.reserve_wait(&caller).is_ok() {
            return;
        }
    }
    panic!("the stream was never closed");
}
