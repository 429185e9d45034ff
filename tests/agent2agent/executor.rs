use std::time::Duration;

use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::{Relay, ReservedPort, eventually};
use agent2agent::stand_in::{Options, Variant};
use serde_json::json;

use crate::caller::status_at;
use crate::{at_work, called, hermes};

#[tokio::test]
async fn a_task_is_streamed_to_hermes_with_its_context_and_each_ending_is_put_in_words() {
    let (hermes, url) = hermes(Options::default()).await;
    let (relay, _runtime) = Relay::started(&url).await;

    let task = relay.ended(&relay.enqueue(NewTask::new("你好").context(json!({"shop": "北京"})))).await;
    assert!(task.text().starts_with("echo: 你好") && task.text().contains("北京"), "{task:?}");
    assert!(hermes.calls().contains(&"SendStreamingMessage".into()));

    assert!(relay.why(relay.ask("empty").await).await.contains("nothing in it"));
    assert!(relay.why(relay.ask("fail").await).await.contains("[agent processing failed]"));
    assert_eq!(hermes.runs().len(), 3);
}

#[tokio::test]
async fn an_agent_that_does_not_stream_is_reached_under_its_tenant() {
    let (hermes, url) = hermes(Options { streaming: false, tenant: Some("ops".into()), ..Options::default() }).await;
    let (relay, _runtime) = Relay::started(&url).await;

    assert_eq!(relay.ask("hello").await.text(), "echo: hello");
    assert!(hermes.calls().contains(&"SendMessage".into()));
}

#[tokio::test]
async fn the_timeout_of_hermes_names_the_setting_to_raise_and_the_conversation_leaves_that_context() {
    let (hermes, url) = hermes(Options { reply_timeout: Duration::from_secs(2), ..Options::default() }).await;
    let (relay, _runtime) = Relay::started(&url).await;

    assert!(relay.why(relay.ask_in("c", "wait").await).await.contains("A2A_REPLY_TIMEOUT"));
    relay.ask_in("c", "next").await;

    let runs = hermes.runs();
    assert_eq!(runs.len(), 2);
    assert_ne!(runs[0].context_id, runs[1].context_id);
}

#[tokio::test]
async fn keepalives_carry_a_task_past_the_limit_on_silence() {
    let (hermes, url) = hermes(Options { keepalive: Duration::from_millis(100), ..Options::default() }).await;
    let (relay, _runtime) = Relay::started(&url).await;
    relay.sandbox.run(["config", "set", "idle_timeout_seconds", "8"]).await.ok();
    let id = relay.enqueue(NewTask::new("wait"));

    // The second report of progress comes after 17 s.
    eventually("two reports", || relay.platform.task(&id).is_some_and(|t| t.progress.len() > 1 || t.state.has_ended()))
        .await;
    hermes.release();

    assert_eq!(relay.ended(&id).await.text(), "echo: wait");
}

#[tokio::test]
async fn a_broken_stream_is_followed_up_and_never_sent_again() {
    for variant in [Variant::Later, Variant::Baseline] {
        let keepalive = Duration::from_millis(100);
        let (hermes, url) = hermes(Options { variant, keepalive, ..Options::default() }).await;
        let (relay, _runtime) = Relay::started(&url).await;
        let id = relay.enqueue(NewTask::new("wait"));
        relay.remote_task_journalled().await;

        hermes.cut_connections();
        if variant == Variant::Later {
            called(&hermes, "SubscribeToTask").await;
            hermes.release();
            assert_eq!(relay.ended(&id).await.text(), "echo: wait");
        } else {
            assert!(relay.ended(&id).await.reason.unwrap().contains("not sent again"));
        }
        assert_eq!(hermes.runs().len(), 1);
    }
}

#[tokio::test]
async fn cancelling_a_task_cancels_it_on_the_remote_agent() {
    let (hermes, url) = hermes(Options::default()).await;
    let (relay, _runtime) = Relay::started(&url).await;
    let id = relay.enqueue(NewTask::new("wait"));
    at_work(&hermes).await;
    status_at(&relay.sandbox, "/running_tasks/0").await;

    relay.sandbox.run(["cancel", &id]).await.ok();

    assert_eq!(relay.ended(&id).await.state, TaskState::Failed);
    called(&hermes, "CancelTask").await;
}

#[tokio::test]
async fn nothing_is_claimed_while_the_agent_is_down() {
    let (hermes, url) = hermes(Options::default()).await;
    hermes.set_down(true);
    let (relay, _runtime) = Relay::started(&url).await;
    let id = relay.enqueue(NewTask::new("hello"));

    a2a_tests::within("heartbeat", relay.platform.wait_until(|platform| platform.heartbeats("ag_relay") > 0)).await;
    eventually("a second look", || hermes.turned_away() > 2).await;
    assert_eq!(status_at(&relay.sandbox, "/problems/0/code").await, "remote_unreachable");
    assert_eq!(relay.platform.task(&id).unwrap().state, TaskState::Queued);

    hermes.set_down(false);
    assert_eq!(relay.ended(&id).await.text(), "echo: hello");
}

#[tokio::test]
async fn setting_the_executor_shows_the_card_saves_an_absent_agent_and_refuses_bad_addresses() {
    let (_hermes, url) = hermes(Options::default()).await;
    let (relay, closed) = (Relay::paired().await, ReservedPort::new());

    relay.map(&["--url", &url], "").await.ok().says("Agent2Agent 1.0");
    relay.sandbox.run(["executor", "test", "ping"]).await.ok().says("echo: ping");
    relay.map(&["--url", &url, "--url", url.trim_end_matches('/')], "").await.fails().says("named twice");
    let with_password = relay.map(&["--url", &url.replace("//", "//me:hunter2@")], "").await.fails().says("password");
    assert!(!with_password.stderr.contains("hunter2"));

    let absent = format!("127.0.0.1:{}", closed.port());
    relay.map(&["--url", &absent], "").await.ok().says("does not answer");
    assert_eq!(relay.sandbox.run(["executor", "show", "--json"]).await.json()["agents"][0]["url"], absent);
}

/// On Unix 0.0.0.0 leads to this machine, though it is no loopback address.
#[cfg(unix)]
#[tokio::test]
async fn plain_http_beyond_loopback_needs_an_explicit_choice() {
    let (hermes, url) = hermes(Options::default()).await;
    let (relay, url) = (Relay::paired().await, url.replace("127.0.0.1", "0.0.0.0"));

    relay.map(&["--url", &url], "").await.fails().says("--allow-http");
    assert!(hermes.calls().is_empty());
    relay.map(&["--url", &url, "--allow-http"], "").await.ok().says("Agent2Agent 1.0");
}
