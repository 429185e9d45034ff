//! A shared agent that needs an answer from its caller.

use a2a_tests::{Relay, Sandbox, TestAdapter};
use agent2agent::stand_in::Options;
use serde_json::{Value, json};

use crate::caller::{COMPLETED, Caller, answer, message, message_in, reason, state};
use crate::hermes;
use crate::input::shared;

const INPUT_REQUIRED: &str = "TASK_STATE_INPUT_REQUIRED";

/// Asks with a draft and a file, until it hears "red".
async fn asking_adapter() -> TestAdapter {
    TestAdapter::start(async |task| {
        let file = json!({"filename": "draft.md", "content_text": "# 草稿"});
        let output = match task["input"].to_string().contains("red") {
            true => json!({"text": "Red it is."}),
            false => json!({"text": "A draft.", "input_required": "Which colour?", "artifacts": [file]}),
        };
        (200, json!({"success": true, "output": output}))
    })
    .await
}

fn reply_to(task: &Value, text: &str) -> Value {
    json!({"taskId": task["id"], "parts": [{"text": text}]})
}

#[tokio::test]
async fn an_adapters_question_waits_through_a_crash_and_the_reply_continues_the_task() {
    let adapter = asking_adapter().await;
    let (sandbox, mut server, caller) = shared(&adapter).await;
    let asking = caller.send(message("paint it")).await;
    assert_eq!((state(&asking), reason(&asking)), (INPUT_REQUIRED, "Which colour?"));
    assert!(["A draft.", "Which colour?", "draft.md"].iter().all(|words| answer(&asking).contains(words)), "{asking}");

    server.kill().wait().await;
    let (_server, url) = sandbox.serve().await;
    let done = Caller::new(&url).send(reply_to(&asking, "red")).await;

    assert_eq!((state(&done), answer(&done), &done["id"]), (COMPLETED, "Red it is.", &asking["id"]));
    let [first, second] = &adapter.payloads()[..] else { panic!("not two runs") };
    assert_eq!(first["conversation_id"], second["conversation_id"]);
    assert_ne!(first["task_run_id"], second["task_run_id"]);
    assert_eq!(second["context"]["answers_question_of"], asking["id"]);
}

#[tokio::test]
async fn a_remote_agents_question_is_passed_to_the_peer_and_its_reply_back() {
    let (hermes, hermes_url) = hermes(Options::default()).await;
    let sandbox = Sandbox::new();
    sandbox.run(["profiles", "add-local", "desk"]).await.ok();
    sandbox.run(["executor", "set", "a2a", "--url", &hermes_url]).await.ok();
    let (_server, url) = sandbox.serve().await;
    let caller = Caller::new(&url);

    let asking = caller.send(message_in("c", "ask")).await;
    assert_eq!((state(&asking), reason(&asking)), (INPUT_REQUIRED, "Which one?"));
    let done = caller.send(message_in("c", "the red one")).await;

    assert_eq!((state(&done), &done["id"]), (COMPLETED, &asking["id"]));
    assert!(answer(&done).contains("the red one"));
    assert_eq!(hermes.runs()[0].context_id, hermes.runs()[1].context_id);
}

#[tokio::test]
async fn the_platform_gets_a_remote_agents_question_once_with_its_draft_and_file() {
    let adapter = asking_adapter().await;
    let (_sandbox, _server, caller) = shared(&adapter).await;
    let (relay, _runtime) = Relay::started(&caller.url).await;

    let asking = relay.ask_in("c", "paint it").await;
    assert!(asking.text().starts_with("A draft.") && asking.text().matches("Which colour?").count() == 1, "{asking:?}");
    assert!(asking.summary().contains("Reply in this conversation"), "{asking:?}");
    assert_eq!(asking.artifacts[0].request["content_text"], "# 草稿");

    assert_eq!(relay.ask_in("c", "red").await.text(), "Red it is.");
    assert_eq!(caller.call("ListTasks", json!({})).await["result"]["totalSize"], 1);
}
