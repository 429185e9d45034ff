use std::net::TcpListener;

use a2a_local_platform::NewTask;
use a2a_tests::{Relay, Sandbox, TestAdapter, eventually_async};
use agent2agent::stand_in::Options;

use crate::caller::{Caller, answer, message, status_at};
use crate::hermes;

#[tokio::test]
async fn start_on_a_local_profile_points_to_serve_unless_the_settings_share_it() {
    let adapter = TestAdapter::answering("ok").await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    sandbox.run(["start"]).await.fails().says("a2a-runtime serve");
    sandbox.run(["config", "set", "share_agent", "nobody"]).await.fails().says("profiles list");

    sandbox.run(["config", "set", "share_agent", "desk"]).await.ok();
    let _runtime = sandbox.spawn(["start"]);

    let url = status_at(&sandbox, "/sharing/url").await;
    assert_eq!(answer(&Caller::new(url.as_str().unwrap()).send(message("hi")).await), "ok");
    sandbox.run(["status"]).await.ok().says(url.as_str().unwrap());
    sandbox.run(["serve"]).await.fails().says("config set share_agent desk");
}

#[tokio::test]
async fn a_running_agent_is_shared_and_unshared_by_a_setting_and_works_for_the_platform_throughout() {
    let (_hermes, hermes_url) = hermes(Options::default()).await;
    let (relay, _runtime) = Relay::started(&hermes_url).await;
    let (sandbox, squatter) = (&relay.sandbox, TcpListener::bind("127.0.0.1:0").unwrap());
    let set = async |key: &str, value: &str| drop(sandbox.run(["config", "set", key, value]).await.ok());
    assert_eq!(relay.ask("one").await.text(), "echo: one");
    assert!(sandbox.run(["status", "--json"]).await.json()["sharing"].is_null());

    set("share_port", &squatter.local_addr().unwrap().port().to_string()).await;
    set("share_agent", "ag_relay").await;
    assert_eq!(status_at(sandbox, "/sharing/problem/code").await, "share_port_taken");
    assert_eq!(relay.ask("two").await.text(), "echo: two");

    drop(squatter);
    let caller = Caller::new(status_at(sandbox, "/sharing/url").await.as_str().unwrap());
    assert!(answer(&caller.send(message("three")).await).contains("three"));

    set("share_agent", "").await;
    eventually_async("a closed port", async || caller.knock().await.is_none()).await;
    assert_eq!(relay.ended(&relay.enqueue(NewTask::new("four"))).await.text(), "echo: four");
    assert_eq!(relay.platform.tasks().len(), 3);
}

#[tokio::test]
async fn serve_says_why_it_cannot_listen() {
    let adapter = TestAdapter::answering("ok").await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    let squatter = TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox
        .run(["serve", "--port", &squatter.local_addr().unwrap().port().to_string()])
        .await
        .fails()
        .says("another program");

    let (hermes, url) = hermes(Options::default()).await;
    sandbox.run(["executor", "set", "a2a", "--url", &url]).await.ok();
    sandbox.run(["serve", "--port", &hermes.url().port().unwrap().to_string()]).await.fails().says("call itself");
}
