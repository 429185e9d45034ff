//! A peer's task on an agent program outlives the process that serves it.

use std::fs;

use a2a_tests::{GATED_AGENT, Running, Sandbox, eventually, within};
use serde_json::json;

use crate::caller::{COMPLETED, Caller, REJECTED, answer, gated_adapter, message, reason, state, status_at};

async fn shared_program() -> (Sandbox, Running, Caller) {
    let sandbox = Sandbox::new();
    let (program, workspace) = (sandbox.script("claude", GATED_AGENT).await, sandbox.workspace());
    sandbox.run(["profiles", "add-local", "desk"]).await.ok();
    let [program, workspace] = [&program, &workspace].map(|path| path.to_str().unwrap());
    sandbox.run(["executor", "set", "claude_cli", "--cwd", workspace, "--program", program]).await.ok();
    let (server, url) = sandbox.serve().await;
    (sandbox, server, Caller::new(&url))
}

fn runs(sandbox: &Sandbox) -> usize {
    fs::read_to_string(sandbox.workspace().join("runs")).unwrap_or_default().len()
}

/// One that runs, and one that waits for its slot.
async fn two_tasks(sandbox: &Sandbox, caller: &Caller) -> [String; 2] {
    let running = caller.start("one").await;
    eventually("the agent's start", || runs(sandbox) == 1).await;
    let queued = caller.start("two").await;
    status_at(sandbox, "/running_tasks/1").await;
    [running, queued]
}

async fn both_complete_with_one_run_each(sandbox: &Sandbox, caller: &Caller, ids: [String; 2]) {
    fs::write(sandbox.workspace().join("go"), "").unwrap();
    for id in ids {
        let task = caller.ended(&id).await;
        assert_eq!((state(&task), answer(&task)), (COMPLETED, "done"));
    }
    assert_eq!(runs(sandbox), 2);
}

#[tokio::test]
async fn after_a_crash_the_caller_gets_its_results() {
    let (sandbox, mut server, caller) = shared_program().await;
    let ids = two_tasks(&sandbox, &caller).await;

    server.kill().wait().await;
    let (_server, url) = sandbox.serve().await;

    both_complete_with_one_run_each(&sandbox, &Caller::new(&url), ids).await;
}

#[tokio::test]
async fn after_a_restart_the_caller_gets_its_results_at_the_same_address() {
    let (sandbox, _server, caller) = shared_program().await;
    let ids = two_tasks(&sandbox, &caller).await;
    let stream = caller.request("SubscribeToTask", json!({"id": ids[0]})).send().await.unwrap();

    sandbox.run(["restart"]).await.ok();

    let heard = within("the end of the stream", stream.text()).await.unwrap();
    assert!(!heard.contains("FAILED") && !heard.contains("CANCELED"), "{heard}");
    both_complete_with_one_run_each(&sandbox, &caller, ids).await;
}

#[tokio::test]
async fn a_task_that_was_taken_up_is_ended_by_its_callers_cancel_or_by_a_stop() {
    let (sandbox, mut server, caller) = shared_program().await;
    let [running, queued] = two_tasks(&sandbox, &caller).await;
    sandbox.run(["restart"]).await.ok();

    let cancelled = caller.call("CancelTask", json!({"id": running})).await;
    assert_eq!(state(&cancelled["result"]), "TASK_STATE_CANCELED");

    eventually("the second task's start", || runs(&sandbox) == 2).await;
    sandbox.run(["restart"]).await.ok();
    server.terminate().wait().await.ok();
    let (_server, url) = sandbox.serve().await;
    assert_eq!(state(&Caller::new(&url).task(&queued).await), "TASK_STATE_FAILED");
}

#[tokio::test]
async fn a_restart_waits_for_a_blocking_call_and_turns_new_messages_away_meanwhile() {
    let (sandbox, _server, caller) = shared_program().await;
    let restarting = async {
        eventually("the agent's start", || runs(&sandbox) == 1).await;
        let mut restart = sandbox.spawn(["restart"]);
        restart.wait_for_output("Waiting for task").await;
        let late = caller.send(message("late")).await;
        assert!(state(&late) == REJECTED && reason(&late).contains("restarting"), "{late}");
        fs::write(sandbox.workspace().join("go"), "").unwrap();
        restart.wait().await.ok();
    };

    let (task, ()) = tokio::join!(caller.send(message("work")), restarting);

    assert_eq!(answer(&task), "done");
}

#[tokio::test]
async fn a_restart_waits_for_a_streaming_send() {
    let (sandbox, _server, caller) = shared_program().await;
    let stream = caller.request("SendStreamingMessage", json!({"message": message("work")})).send().await.unwrap();
    eventually("the agent's start", || runs(&sandbox) == 1).await;
    let mut restart = sandbox.spawn(["restart"]);
    restart.wait_for_output("Waiting for task").await;

    fs::write(sandbox.workspace().join("go"), "").unwrap();

    assert!(within("the end of the stream", stream.text()).await.unwrap().contains(COMPLETED));
    restart.wait().await.ok();
}

#[tokio::test]
async fn a_result_that_came_while_no_server_ran_reaches_the_caller() {
    let (sandbox, mut server, caller) = shared_program().await;
    let ids = two_tasks(&sandbox, &caller).await;

    server.kill().wait().await;
    fs::write(sandbox.workspace().join("go"), "").unwrap();
    eventually("the run's end", || sandbox.supervisors().is_empty()).await;
    let (_server, url) = sandbox.serve().await;

    both_complete_with_one_run_each(&sandbox, &Caller::new(&url), ids).await;
}

#[tokio::test]
async fn a_restart_waits_for_all_of_a_peers_tasks_on_an_adapter() {
    let (adapter, gate) = gated_adapter().await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    let (_server, url) = sandbox.serve().await;
    let caller = Caller::new(&url);
    let ids = [caller.start("one").await, caller.start("two").await];
    status_at(&sandbox, "/running_tasks/1").await;
    let mut restart = sandbox.spawn(["restart"]);
    restart.wait_for_output(&ids[1]).await;

    gate.add_permits(2);

    restart.wait().await.ok();
    for id in ids {
        assert_eq!(answer(&caller.task(&id).await), "done");
    }
}
