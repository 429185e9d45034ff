use a2a_local_platform::NewTask;
use a2a_tests::{Relay, Running, Sandbox, eventually};
use agent2agent::stand_in::{Options, Variant};
use serde_json::json;

use crate::caller::{COMPLETED, Caller, answer, gated_adapter, reason, state};
use crate::{at_work, hermes};

async fn survives(options: Options, stop: fn(&mut Running) -> &mut Running) {
    let (hermes, url) = hermes(options).await;
    let (relay, mut runtime) = Relay::started(&url).await;
    let id = relay.enqueue(NewTask::new("wait").conversation("c"));
    at_work(&hermes).await;

    stop(&mut runtime).wait().await;
    hermes.release();
    hermes.set_down(true);
    let _runtime = relay.start();
    eventually("a try during the outage", || hermes.turned_away() > 0).await;
    hermes.set_down(false);

    assert_eq!(relay.ended(&id).await.text(), "echo: wait");
    relay.ask_in("c", "next").await;
    let runs = hermes.runs();
    assert_eq!((runs.len(), &runs[0].context_id), (2, &runs[1].context_id));
    assert!(!hermes.calls().contains(&"CancelTask".into()));
}

#[tokio::test]
async fn a_remote_result_is_picked_up_after_a_crash() {
    survives(Options { variant: Variant::Later, ..Options::default() }, Running::kill).await;
}

#[tokio::test]
async fn a_remote_task_whose_id_never_arrived_is_found_after_a_crash() {
    survives(Options { streaming: false, ..Options::default() }, Running::kill).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_clean_stop_leaves_a_remote_task_running_for_the_next_start() {
    survives(Options { variant: Variant::Later, ..Options::default() }, Running::terminate).await;
}

#[tokio::test]
async fn a_task_whose_agent_is_no_longer_mapped_fails_and_is_not_sent_to_the_new_one() {
    let ((_old, old_url), (new, new_url)) = (hermes(Options::default()).await, hermes(Options::default()).await);
    let (relay, mut runtime) = Relay::started(&old_url).await;
    let id = relay.enqueue(NewTask::new("wait"));
    relay.remote_task_journalled().await;
    runtime.kill().wait().await;

    relay.map(&["--url", &new_url], "").await.ok();
    let _runtime = relay.start();

    assert!(relay.ended(&id).await.reason.unwrap().contains("interrupted"));
    assert!(new.runs().is_empty());
}

#[tokio::test]
async fn a_served_result_outlives_a_crash_and_work_that_was_cut_short_is_not_run_again() {
    let (adapter, gate) = gated_adapter().await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    let (mut server, url) = sandbox.serve().await;
    let (caller, first) = (Caller::new(&url), json!({"messageId": "m1", "parts": [{"text": "one"}]}));
    gate.add_permits(1);
    let finished = caller.send(first.clone()).await;
    let running = caller.start("two").await;
    adapter.wait_for_payloads(2).await;
    let queued = caller.start("three").await;

    server.kill().wait().await;
    let (_server, url) = sandbox.serve().await;

    let caller = Caller::new(&url);
    let again = caller.send(first).await;
    assert_eq!((&again["id"], state(&again), answer(&again)), (&finished["id"], COMPLETED, "done"));
    for id in [&running, &queued] {
        assert!(reason(&caller.task(id).await).starts_with("Interrupted"));
    }
    assert_eq!(adapter.payloads().len(), 2);
    assert_eq!(sandbox.run(["status", "--json"]).await.json()["awaiting_delivery"], 0);
}

#[tokio::test]
async fn after_a_crash_a_peers_task_that_was_handed_on_is_cancelled_there() {
    let ((hermes, hermes_url), sandbox) =
        (hermes(Options { variant: Variant::Later, ..Options::default() }).await, Sandbox::new());
    sandbox.run(["profiles", "add-local", "desk"]).await.ok();
    sandbox.run(["executor", "set", "a2a", "--url", &hermes_url]).await.ok();
    let (mut server, url) = sandbox.serve().await;
    Caller::new(&url).start("wait").await;
    at_work(&hermes).await;

    server.kill().wait().await;
    let _server = sandbox.serve().await;

    crate::called(&hermes, "CancelTask").await;
    assert_eq!(hermes.runs().len(), 1);
}

#[cfg(unix)]
#[tokio::test]
async fn a_clean_stop_lets_a_peers_task_finish_and_takes_no_new_one() {
    let (adapter, gate) = gated_adapter().await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    let (mut server, url) = sandbox.serve().await;
    let caller = Caller::new(&url);
    let stopping = async {
        adapter.wait_for_payloads(1).await;
        server.terminate().wait_for_output("Stopping").await;
        assert!(reason(&caller.send(crate::caller::message("late")).await).contains("shutting down"));
        gate.add_permits(1);
        server.wait().await.ok();
    };

    let (task, ()) = tokio::join!(caller.send(crate::caller::message("work")), stopping);

    assert_eq!(answer(&task), "done");
}
