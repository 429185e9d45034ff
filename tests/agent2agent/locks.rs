use std::fs;

use a2a_local_platform::LoopbackServer;
use a2a_tests::{Sandbox, TestAdapter, eventually_async, within};
use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::caller::{COMPLETED, Caller, REJECTED, message, message_in, reason, state};

async fn agent() -> (Sandbox, TestAdapter) {
    let adapter = TestAdapter::answering("好").await;
    (Sandbox::with_local_profile(&adapter).await, adapter)
}

#[tokio::test]
async fn sharing_is_off_and_on_loopback_by_default_and_goes_no_wider_without_a_peer() {
    let defaults = Sandbox::new().run(["config", "list", "--json"]).await.json();
    let shown = ["share_agent", "share_host", "share_port", "share_max_turns", "share_reply_timeout_seconds"];
    assert_eq!(json!(shown.map(|key| &defaults[key])), json!(["", "127.0.0.1", 9900, 5, 300]));

    let (sandbox, _adapter) = agent().await;
    sandbox.run(["serve", "--host", "0.0.0.0"]).await.fails().says("peers add");
    sandbox.run(["config", "set", "share_public_url", "https://agent.example"]).await.ok();
    sandbox.run(["serve"]).await.fails().says("peers add");
}

#[tokio::test]
async fn without_tokens_a_web_page_cannot_start_a_task() {
    let (sandbox, adapter) = agent().await;
    let (_server, url) = sandbox.serve().await;
    let send = || Caller::new(&url).request("SendMessage", json!({"message": message("hi")}));

    for (header, value) in [("Origin", "https://page.example"), ("Origin", "null"), ("Host", "rebound.example")] {
        assert_eq!(send().header(header, value).send().await.unwrap().status(), 403, "{header}: {value}");
    }
    assert!(adapter.payloads().is_empty());
    assert_eq!(send().send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn tokens_are_stored_hashed_and_count_from_the_moment_they_are_added_or_removed() {
    let (sandbox, _adapter) = agent().await;
    let (_server, url) = sandbox.serve().await;
    let (alice, bob) = (sandbox.add_peer("alice").await, sandbox.add_peer("鲍勃").await);
    sandbox.run(["peers", "add", "alice"]).await.fails().says("already");
    assert_eq!(sandbox.run(["peers", "list"]).await.ok().stdout, "alice\n鲍勃\n");
    let becomes = async |caller: Caller, status| {
        eventually_async("the new list of peers", async || caller.knock().await == status).await;
    };

    becomes(Caller::new(&url), Some(401)).await;
    becomes(Caller::with_token(&url, &bob), Some(200)).await;
    assert_eq!(Caller::with_token(&url, &alice[..alice.len() - 1]).knock().await, Some(401));
    assert!(sandbox.files_containing(&alice).is_empty());

    sandbox.run(["peers", "remove", "alice"]).await.ok();
    becomes(Caller::with_token(&url, &alice), Some(401)).await;
    assert_eq!(Caller::with_token(&url, &bob).knock().await, Some(200));

    let profiles = sandbox.a2a_home().join("runtime.json");
    fs::write(&profiles, fs::read_to_string(&profiles).unwrap().replace("\"hash\"", "\"hush\"")).unwrap();
    becomes(Caller::new(&url), None).await;
    sandbox.run(["peers", "list"]).await.fails().says("share_peers");
}

#[tokio::test]
async fn a_peer_has_its_own_tasks_and_conversations() {
    let (sandbox, adapter) = agent().await;
    let (alice, bob) = (sandbox.add_peer("alice").await, sandbox.add_peer("bob").await);
    let (_server, url) = sandbox.serve().await;
    let (alice, bob) = (Caller::with_token(&url, &alice), Caller::with_token(&url, &bob));

    let task = alice.send(message_in("ctx/exact", "secret plan")).await;
    for method in ["GetTask", "CancelTask", "SubscribeToTask"] {
        assert_eq!(bob.call(method, json!({"id": task["id"]})).await["error"]["code"], -32001, "{method}");
    }
    assert_eq!(bob.call("ListTasks", json!({})).await["result"]["tasks"], json!([]));

    for (caller, context) in [(&alice, "ctx/exact"), (&bob, "ctx/exact"), (&alice, "ctx-exact")] {
        caller.send(message_in(context, "more")).await;
    }
    let conversations: Vec<Value> = adapter.payloads().iter().map(|task| task["conversation_id"].clone()).collect();
    assert_eq!(conversations.iter().map(|id| *id == conversations[0]).collect::<Vec<_>>(), [true, true, false, false]);
}

#[tokio::test]
async fn a_context_has_five_turns_unless_the_setting_says_otherwise() {
    let (sandbox, adapter) = agent().await;
    let (_server, url) = sandbox.serve().await;
    let caller = Caller::new(&url);
    for _ in 0..5 {
        assert_eq!(state(&caller.send(message_in("c", "ping")).await), COMPLETED);
    }

    let sixth = caller.send(message_in("c", "ping")).await;
    assert!(state(&sixth) == REJECTED && reason(&sixth).starts_with("Anti-loop protection:"));
    assert_eq!(adapter.payloads().len(), 5);

    sandbox.run(["config", "set", "share_max_turns", "0"]).await.fails();
    sandbox.run(["config", "set", "share_max_turns", "999"]).await.ok();
    eventually_async("the new cap", async || state(&caller.send(message_in("c", "ping")).await) == COMPLETED).await;
}

#[tokio::test]
async fn too_large_a_request_and_too_many_are_refused() {
    let (sandbox, adapter) = agent().await;
    let (_server, url) = sandbox.serve().await;
    let caller = Caller::new(&url);

    let large = caller.request("SendMessage", json!({"message": message(&"x".repeat(8 << 20))}));
    assert_eq!(large.send().await.unwrap().status(), 413);
    assert!(adapter.payloads().is_empty());

    let mut allowed = 0;
    while caller.knock().await == Some(200) {
        allowed += 1;
        assert!(allowed < 2000, "there is no rate limit");
    }
    assert!(allowed >= 119, "{allowed}");
    assert_eq!(caller.knock().await, Some(429));
}

/// Answers each request with the next status, and passes on its path, headers and body.
async fn callback(statuses: &'static [u16]) -> (LoopbackServer, UnboundedReceiver<(String, HeaderMap, String)>) {
    let (seen, requests) = unbounded_channel();
    let statuses = std::sync::Arc::new(std::sync::Mutex::new(statuses.iter()));
    let router = Router::new().fallback(async move |uri: axum::http::Uri, headers: HeaderMap, body: String| {
        seen.send((uri.path().to_owned(), headers, body)).unwrap();
        let status = statuses.lock().unwrap().next().copied().unwrap_or(200);
        (StatusCode::from_u16(status).unwrap(), [("Location", "/elsewhere")])
    });
    (LoopbackServer::start(0, router).await.unwrap(), requests)
}

async fn send_with_push(url: &str, callback: &LoopbackServer) -> Value {
    let configuration = json!({"taskPushNotificationConfig": {"url": format!("{}/hook", callback.origin())}});
    Caller::new(url).call("SendMessage", json!({"message": message("hi"), "configuration": configuration})).await
}

#[tokio::test]
async fn a_push_to_this_machine_needs_permission_and_follows_no_redirect() {
    let (sandbox, adapter) = agent().await;
    let (hook, mut pushes) = callback(&[307]).await;
    let (mut server, url) = sandbox.serve().await;
    assert!(send_with_push(&url, &hook).await["error"].is_object());
    assert!(adapter.payloads().is_empty());
    server.kill().wait().await;

    sandbox.run(["config", "set", "share_private_callbacks", "true"]).await.ok();
    let (_server, url) = sandbox.serve().await;
    for _ in 0..2 {
        send_with_push(&url, &hook).await;
        let (path, headers, _) = within("a push", pushes.recv()).await.unwrap();
        assert_eq!((path.as_str(), headers.get("X-A2A-Signature")), ("/hook", None));
    }
}

/// With no platform and no adapter, the push is the first request that the process makes.
#[cfg(unix)]
#[tokio::test]
async fn a_local_profile_with_a_built_in_agent_pushes_too() {
    let (sandbox, (hook, mut pushes)) = (Sandbox::new(), callback(&[]).await);
    let answer = r#"echo '{"type":"result","subtype":"success","result":"from a program"}'"#;
    let (program, workspace) = (sandbox.script("agent", answer).await, sandbox.workspace());
    let [program, workspace] = [&program, &workspace].map(|path| path.to_str().unwrap());
    sandbox.run(["profiles", "add-local", "desk"]).await.ok();
    sandbox.run(["executor", "set", "claude_cli", "--cwd", workspace, "--program", program]).await.ok();
    sandbox.run(["config", "set", "share_private_callbacks", "true"]).await.ok();
    let (_server, url) = sandbox.serve().await;

    send_with_push(&url, &hook).await;

    assert!(within("a push", pushes.recv()).await.unwrap().2.contains("from a program"));
}

#[tokio::test]
async fn a_push_is_retried_and_signed_with_the_stored_secret_or_that_of_the_environment() {
    let (sandbox, _adapter) = agent().await;
    sandbox.run(["config", "set", "share_private_callbacks", "true"]).await.ok();
    sandbox.run_with_stdin(["peers", "push-secret", "--token-store", "file"], "stored-secret\n").await.ok();

    for (variable, secret) in [("", "stored-secret"), ("given-secret", "given-secret")] {
        let (hook, mut pushes) = callback(&[503]).await;
        let (mut server, url) = sandbox.clone().env("A2A_PUSH_SECRET", variable).serve().await;
        send_with_push(&url, &hook).await;
        within("a push", pushes.recv()).await.unwrap();
        let (_, headers, body) = within("its retry", pushes.recv()).await.unwrap();

        let signature = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap().chain_update(&body).finalize();
        assert_eq!(headers["X-A2A-Signature"], hex::encode(signature.into_bytes()));
        assert!(body.starts_with(r#"{"statusUpdate": {"contextId": "#) && body.contains('好'), "{body}");
        server.kill().wait().await;
    }
    sandbox.run(["peers", "push-secret", "--remove"]).await.ok();
    assert!(sandbox.files_containing("stored-secret").is_empty());
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_push_secret_goes_in_the_keychain_and_no_unsigned_push_is_sent_while_that_is_locked() {
    let (sandbox, _adapter) = agent().await;
    sandbox.run_with_stdin(["peers", "push-secret"], "stored-secret").await.fails().says("--token-store file");
    let keyring = a2a_tests::Keyring::start(&sandbox).await;
    sandbox.run_with_stdin(["peers", "push-secret"], "stored-secret").await.ok();
    assert_eq!(keyring.secrets().await, ["stored-secret"]);
    assert!(sandbox.files_containing("stored-secret").is_empty());

    keyring.lock().await;

    sandbox.run(["serve"]).await.fails().says("keychain");
}
