//! Both directions of Agent2Agent, in both versions, with the official Python SDK as the other side.

use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::{Relay, Running, Sandbox, ScriptedModel, TestAdapter, agents, eventually};
use serde_json::{Value, json};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/a2a_peer.py");
const VERSIONS: [&str; 2] = ["1.0", "0.3"];
const COMPLETED: &str = "TASK_STATE_COMPLETED";

fn sdk(sandbox: &Sandbox, arguments: &[&str]) -> Running {
    Running::start(sandbox.command(agents::program("a2a-sdk")).arg(SCRIPT).args(arguments))
}

fn lines(stdout: &str) -> Vec<Value> {
    stdout.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(|line| line.parse().unwrap()).collect()
}

/// A runtime that is mapped to the SDK's server, and that server.
async fn mapped(version: &str, options: &[&str]) -> (Relay, Running) {
    let (relay, token) = (Relay::paired().await, "sdk-pass-41d07c");
    let mut server = sdk(&relay.sandbox, &[&["serve", "--version", version, "--token", token], options].concat());
    server.wait_for_output("}\n").await;
    let url = format!("127.0.0.1:{}", lines(&server.stdout())[0]["port"]);
    let mapped = relay.map(&["--url", &url, "--with-token", "--token-store", "file"], token).await;
    mapped.ok().says(&format!("sdk-peer, Agent2Agent {version}"));
    (relay, server)
}

fn runs(server: &Running) -> Vec<Value> {
    lines(&server.stdout()).into_iter().filter(|line| line["run"].is_string()).collect()
}

#[tokio::test]
async fn every_kind_of_answer_from_the_sdk_reaches_the_platform() {
    for version in VERSIONS {
        let (relay, server) = mapped(version, &[]).await;
        let _runtime = relay.start();

        assert_eq!(relay.ask("你好").await.text(), "echo: 你好");
        assert_eq!(relay.ask("progress").await.text(), "done");
        assert_eq!(relay.ask("message").await.text(), "just a message");
        assert_eq!(relay.ask("data").await.completion.unwrap()["parts"][0]["data"]["key"], "value");
        let files = relay.ask("files").await;
        let names: Vec<_> = files.artifacts.iter().map(|artifact| &artifact.request["filename"]).collect();
        assert_eq!(json!(names), json!(["inline.bin", "served.txt"]));
        assert_eq!(files.artifacts[1].request["content_text"], "served file");
        assert!(files.text().contains("elsewhere.txt: https://"), "{}", files.text());
        for (input, words) in [("fail", "it went wrong"), ("reject", "not for me"), ("empty", "nothing in it")] {
            assert!(relay.why(relay.ask(input).await).await.contains(words), "{version} {input}");
        }

        let chunked = relay.ask("chunks").await;
        let [file] = &chunked.artifacts[..] else { panic!("not one file: {chunked:?}") };
        assert_eq!(file.request["filename"], "chunks.bin");
        assert_eq!(file.request["content_base64"], files.artifacts[0].request["content_base64"]);

        let asking = relay.ask_in("c", "input-required").await;
        assert_eq!(asking.text(), "A draft.\n\nWhich colour?");
        assert_eq!(asking.artifacts[0].request["filename"], "draft.bin");
        assert_eq!(relay.ask_in("c", "红色").await.text(), "you chose: 红色");
        assert_eq!(runs(&server).len(), 11);
    }
}

#[tokio::test]
async fn a_task_on_the_sdk_outlives_a_dropped_stream_a_crash_and_a_clean_stop() {
    for (version, options) in [("1.0", "--cut-streams=1"), ("0.3", "--cut-streams=1"), ("0.3", "--no-streaming")] {
        let (relay, server) = mapped(version, &[options]).await;
        let (mut runtime, gate) = (relay.start(), relay.sandbox.root().join("gate"));
        let id = relay.enqueue(NewTask::new(format!("wait {}", gate.display())));
        let reports =
            || relay.platform.task(&id).unwrap().progress.iter().filter(|step| step.contains("waiting")).count();
        eventually("the SDK's status as progress", || reports() > 0).await;

        runtime.kill().wait().await;
        let (before, mut runtime) = (reports(), relay.start());
        eventually("progress after the crash", || reports() > before).await;
        runtime.terminate().wait().await.ok();
        fs::write(&gate, "").unwrap();
        let _runtime = relay.start();

        assert_eq!(relay.ended(&id).await.text(), "released", "{version} {options}");
        assert_eq!(runs(&server).len(), 1);
        assert!(!server.stdout().contains("\"cancel\""));
    }
}

struct SdkClient<'a> {
    sandbox: &'a Sandbox,
    url: &'a str,
    version: &'a str,
    token: &'a str,
}

impl SdkClient<'_> {
    fn start(&self, arguments: &[&str]) -> Running {
        sdk(
            self.sandbox,
            &[&["client", self.url, "--version", self.version, "--token", self.token], arguments].concat(),
        )
    }

    async fn task(&self, arguments: &[&str]) -> Value {
        lines(&self.start(arguments).wait().await.ok().stdout).remove(0)["task"].take()
    }
}

fn answer(task: &Value) -> &str {
    task["artifacts"][0]["parts"][0]["text"].as_str().unwrap_or_else(|| panic!("no answer: {task}"))
}

#[tokio::test]
async fn the_sdk_calls_our_server_through_a_dropped_stream_a_cancel_and_a_restart() {
    for version in VERSIONS {
        let gate = tokio::sync::watch::Sender::new(false);
        let opened = gate.subscribe();
        let adapter = TestAdapter::start(move |task| {
            let (input, mut opened) = (task["input"].to_string(), opened.clone());
            async move {
                opened.wait_for(|is_open| input.contains("quick") || (*is_open && input.contains("gated"))).await.ok();
                (200, json!({"success": true, "output": {"text": "好了"}}))
            }
        });
        let adapter = adapter.await;
        let sandbox = &Sandbox::with_local_profile(&adapter).await;
        let token = &sandbox.add_peer("sdk").await;
        let (mut server, url) = sandbox.serve().await;
        let client = SdkClient { sandbox, url: &url, version, token };

        let first = client.task(&["--message-id", "m1", "send", "quick"]).await;
        assert_eq!(answer(&first), "好了");

        let mut resubscribed = client.start(&["resubscribe", "gated"]);
        eventually("the subscription", || lines(&resubscribed.stdout()).len() > 1 || !resubscribed.is_running()).await;
        // Longer than the SDK waits for a silent server.
        tokio::time::sleep(std::time::Duration::from_secs(6)).await;
        gate.send_replace(true);
        let events = lines(&resubscribed.wait().await.ok().stdout);
        assert!(events.iter().any(|event| event["artifactUpdate"]["artifact"]["parts"][0]["text"] == "好了"));
        assert_eq!(events.last().unwrap()["statusUpdate"]["status"]["state"], COMPLETED);

        let endless = client.task(&["start", "endless"]).await;
        adapter.wait_for_payloads(3).await;
        let cancelled = client.task(&["cancel", endless["id"].as_str().unwrap()]).await;
        assert_eq!(cancelled["status"]["state"], "TASK_STATE_CANCELED");

        let cut_short = client.task(&["start", "endless"]).await;
        adapter.wait_for_payloads(4).await;
        server.kill().wait().await;
        let (_server, url) = sandbox.serve().await;
        let client = SdkClient { url: &url, ..client };
        let again = client.task(&["--message-id", "m1", "send", "quick"]).await;
        assert_eq!((&again["id"], answer(&again)), (&first["id"], "好了"));
        let cut_short = client.task(&["get", cut_short["id"].as_str().unwrap()]).await;
        assert_eq!((&cut_short["status"]["state"], adapter.payloads().len()), (&json!("TASK_STATE_FAILED"), 4));
    }
}

#[tokio::test]
async fn the_sdk_answers_our_servers_question_and_gets_data_as_data() {
    let adapter = TestAdapter::start(async |task| match task["context"]["answers_question_of"].is_string() {
        true => (200, json!({"output": {"text": "好了", "parts": [{"type": "data", "data": {"colour": "red"}}]}})),
        false => (200, json!({"output": {"input_required": "Which colour?"}})),
    });
    let adapter = adapter.await;
    let sandbox = &Sandbox::with_local_profile(&adapter).await;
    let token = &sandbox.add_peer("sdk").await;
    let (_server, url) = sandbox.serve().await;
    for version in VERSIONS {
        let client = SdkClient { sandbox, url: &url, version, token };
        let events = lines(&client.start(&["stream", "paint it"]).wait().await.ok().stdout);
        let asking = &events.last().unwrap()["statusUpdate"];
        assert_eq!(asking["status"]["state"], "TASK_STATE_INPUT_REQUIRED");

        let done = client.task(&["--task", asking["taskId"].as_str().unwrap(), "send", "red"]).await;

        assert_eq!((&done["id"], &done["contextId"], answer(&done)), (&asking["taskId"], &asking["contextId"], "好了"));
        assert_eq!(done["artifacts"][0]["parts"][1]["data"], json!({"colour": "red"}));
    }
}

#[tokio::test]
async fn a_shared_claude_code_shows_its_steps_and_keeps_a_session_for_each_peer() {
    let model = ScriptedModel::start().await;
    let sandbox = &Sandbox::new().with_claude(&model);
    sandbox.run(["profiles", "add-local", "desk"]).await.ok();
    sandbox.run(["executor", "set", "claude_cli", "--cwd", sandbox.workspace().to_str().unwrap()]).await.ok();
    let (alice, bob) = (sandbox.add_peer("alice").await, sandbox.add_peer("bob").await);
    let (_server, url) = sandbox.serve().await;
    let stream = async |token, text| {
        let client = SdkClient { sandbox, url: &url, version: "1.0", token };
        client.start(&["--context", "same", "stream", text]).wait().await.ok().stdout
    };

    let steps = stream(&alice, r#"MARK_apple [[tool Glob {"pattern": "*.md"}]] [[sleep 1]] [[say noted]]"#).await;
    let is_step = |event: &Value| event["statusUpdate"]["status"]["message"].is_object();
    assert!(lines(&steps).iter().any(is_step) && steps.contains("noted"), "{steps}");

    assert!(stream(&alice, "[[recall]]").await.contains("recall: MARK_apple"));
    assert!(stream(&bob, "[[recall]]").await.contains("recall: none"));
    assert_eq!(sandbox.run(["sessions", "list", "--json"]).await.json().as_array().unwrap().len(), 2);
}
