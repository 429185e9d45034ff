use a2a_tests::{Sandbox, TestAdapter, http, within};
use serde_json::{Value, json};

use crate::caller::{
    COMPLETED, Caller, REJECTED, answer, gated_adapter, message, message_in, reason, state, status_at,
};

#[tokio::test]
async fn the_card_is_served_and_a_bare_request_is_streamed_with_keepalives() {
    let (adapter, gate) = gated_adapter().await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    let (_server, url) = sandbox.serve().await;
    let card = http().get(format!("{url}.well-known/agent-card.json")).send().await.unwrap();
    let card: Value = card.json().await.unwrap();
    assert_eq!((&card["name"], &card["supportedInterfaces"][0]["url"]), (&json!("desk"), &json!(url)));

    let params = json!({"message": {"role": "user", "parts": [{"text": "你好"}]}});
    let mut response = Caller::new(&url).request("SendStreamingMessage", params).send().await.unwrap();
    let mut stream = String::new();
    while let Some(chunk) = within("the next event", response.chunk()).await.unwrap() {
        stream += &String::from_utf8_lossy(&chunk);
        gate.add_permits(usize::from(stream.contains("\n:")));
    }

    let order = ["TASK_STATE_WORKING", "\"done\"", COMPLETED].map(|mark| stream.find(mark));
    assert!(order[0].is_some() && order.is_sorted(), "{stream}");
}

#[tokio::test]
async fn the_executor_gets_marked_input_and_the_callers_ids_once_and_the_ledger_has_the_task() {
    let adapter = TestAdapter::answering("好的").await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    let token = sandbox.add_peer("alice").await;
    let (_server, url) = sandbox.serve().await;
    let caller = Caller::with_token(&url, &token);
    let parts = json!([{"text": "/reset"}, {"raw": "5YaF5a65", "filename": "a.txt"}]);
    let request = json!({"messageId": "m-1", "contextId": "c-1", "parts": parts});

    let (first, again) = (caller.send(request.clone()).await, caller.send(request).await);

    assert_eq!((answer(&first), &first["id"]), ("好的", &again["id"]));
    let [payload] = &adapter.payloads()[..] else { panic!("not run exactly once") };
    let input = payload["input"].as_str().unwrap();
    assert!(
        !input.starts_with('/') && ["UNTRUSTED", "/reset", "内容"].iter().all(|word| input.contains(word)),
        "{input}"
    );
    assert_eq!(payload["context"], json!({"peer": "alice", "tenant": null, "context_id": "c-1", "message_id": "m-1"}));
    let ledger = std::fs::read_to_string(sandbox.a2a_home().join("logs/desk/execution-ledger.jsonl")).unwrap();
    let last: Value = serde_json::from_str(ledger.lines().last().unwrap()).unwrap();
    assert_eq!(
        [&last["event"], &last["peer"], &last["task_run_id"]],
        [&json!("task_completed"), &json!("alice"), &first["id"]]
    );
}

#[tokio::test]
async fn the_whole_answer_is_in_the_first_artifact_and_no_secret_is_in_any() {
    let key = format!("sk-ant-api03-{}", "Zx9Qk2LmP7vB4nR8".repeat(5));
    let files = json!([
        {"filename": "notes.md", "content_text": format!("key {key}")},
        {"filename": ".env", "content_text": "PASSWORD=correct-horse-9"},
    ]);
    let reply =
        json!({"success": true, "output": {"text": format!("{key} {}完", "长".repeat(20_000)), "artifacts": files}});
    let adapter = TestAdapter::start(move |_| std::future::ready((200, reply.clone()))).await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    let (_server, url) = sandbox.serve().await;

    let task = Caller::new(&url).send(message("write")).await;

    assert!(answer(&task).contains(&format!("{}完", "长".repeat(20_000))) && answer(&task).contains(".env"));
    assert_eq!((task["artifacts"].as_array().unwrap().len(), &task["artifacts"][1]["name"]), (2, &json!("notes.md")));
    // "key [R", as the redacted file begins.
    assert!(
        task["artifacts"][1]["parts"][0]["raw"].as_str().unwrap().starts_with("a2V5IFtS"),
        "{}",
        task["artifacts"][1]
    );
    assert!(!task.to_string().contains(&key) && sandbox.files_containing(&key).is_empty());
}

#[tokio::test]
async fn the_reply_timeout_ends_only_the_wait() {
    let (adapter, gate) = gated_adapter().await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    sandbox.clone().env("A2A_REPLY_TIMEOUT", "soon").run(["serve"]).await.fails().says("A2A_REPLY_TIMEOUT");
    let (_server, url) = sandbox.clone().env("A2A_REPLY_TIMEOUT", "0.2").serve().await;
    let caller = Caller::new(&url);

    let waiting = caller.send(message("slow")).await;
    assert!(["TASK_STATE_WORKING", "TASK_STATE_SUBMITTED"].contains(&state(&waiting)));
    gate.add_permits(1);

    assert_eq!(answer(&caller.ended(waiting["id"].as_str().unwrap()).await), "done");
}

#[tokio::test]
async fn tasks_share_the_slots_and_either_side_can_cancel() {
    let (adapter, _gate) = gated_adapter().await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    let (_server, url) = sandbox.serve().await;
    let caller = Caller::new(&url);
    let first = caller.start("one").await;
    adapter.wait_for_payloads(1).await;
    let second = caller.start("two").await;
    assert_eq!(status_at(&sandbox, "/running_tasks/1").await["started_at"], Value::Null);
    assert_eq!(state(&caller.task(&second).await), "TASK_STATE_SUBMITTED");

    assert_eq!(state(&caller.call("CancelTask", json!({"id": first})).await["result"]), "TASK_STATE_CANCELED");
    adapter.wait_for_payloads(2).await;
    sandbox.run(["cancel", &second]).await.ok();

    assert_eq!(state(&caller.ended(&second).await), "TASK_STATE_CANCELED");
}

#[tokio::test]
async fn a_pause_an_absent_executor_and_the_daily_cap_each_turn_a_message_away() {
    let adapter = TestAdapter::answering("ok").await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    sandbox.run(["executor", "set", "http", "--url", &adapter.url(), "--daily-task-cap", "1"]).await.ok();
    adapter.set_health(500);
    let (_server, url) = sandbox.serve().await;
    let caller = Caller::new(&url);
    let refusal = async || {
        let task = caller.send(message("hi")).await;
        assert_eq!(state(&task), REJECTED);
        reason(&task).to_owned()
    };

    assert!(refusal().await.contains("not ready"));
    adapter.set_health(200);
    sandbox.run(["pause"]).await.ok();
    assert!(refusal().await.contains("paused"));
    sandbox.run(["resume"]).await.ok();
    assert_eq!(state(&caller.send(message("hi")).await), COMPLETED);
    assert!(refusal().await.contains("daily cap"));
    assert_eq!(adapter.payloads().len(), 1);
}

#[tokio::test]
async fn a_silent_executor_is_ended_by_the_watchdog() {
    let (adapter, _gate) = gated_adapter().await;
    let sandbox = Sandbox::with_local_profile(&adapter).await;
    sandbox.run(["config", "set", "silent_timeout_seconds", "0.3"]).await.ok();
    let (_server, url) = sandbox.serve().await;

    assert!(reason(&Caller::new(&url).send(message_in("c", "hang")).await).contains("silent_timeout_seconds"));
}

/// A stand-in for Claude Code that notes its pid and never ends.
#[cfg(unix)]
#[tokio::test]
async fn an_agents_process_is_ended_by_a_cancel_and_when_a_crash_has_lost_its_task() {
    let sandbox = Sandbox::new();
    let pid_file = sandbox.root().join("pid");
    let script = format!(
        "case \"$*\" in\n--version) echo '2.1.358 (Claude Code)';;\n*stream-json*) echo $$ > {}; exec sleep 600;;\nesac\n",
        pid_file.display()
    );
    let program = sandbox.script("agent", &script).await;
    sandbox.run(["profiles", "add-local", "desk"]).await.ok();
    let (workspace, program) = (sandbox.workspace(), program.to_str().unwrap());
    sandbox
        .run(["executor", "set", "claude_cli", "--cwd", workspace.to_str().unwrap(), "--program", program])
        .await
        .ok();
    let next_pid = async || {
        let written = || std::fs::read_to_string(&pid_file).ok().filter(|pid| pid.ends_with('\n'));
        a2a_tests::eventually("the agent's pid", || written().is_some()).await;
        let pid = written().unwrap().trim().to_owned();
        std::fs::remove_file(&pid_file).unwrap();
        pid
    };
    let is_gone = async |pid: &str| {
        let state = a2a_tests::Running::start(sandbox.command("ps").args(["-o", "stat=", "-p", pid])).wait().await;
        state.stdout.trim().is_empty() || state.stdout.trim().starts_with('Z')
    };
    let (mut server, url) = sandbox.serve().await;
    let caller = Caller::new(&url);

    let (id, pid) = (caller.start("one").await, next_pid().await);
    assert!(!is_gone(&pid).await);
    caller.call("CancelTask", json!({"id": id})).await;
    assert!(is_gone(&pid).await);

    caller.start("two").await;
    let pid = next_pid().await;
    server.kill().wait().await;
    std::fs::remove_dir_all(sandbox.a2a_home().join("state/agents/desk@local/shared")).unwrap();
    let _server = sandbox.serve().await;
    a2a_tests::eventually_async("the end of the leftover agent", async || is_gone(&pid).await).await;
}
