use serde_json::{Value, json};
use tokio::net::TcpSocket;

use crate::contract::{Access, CauseKind, Outcome};
use crate::stand_in::{StandIn, job, notes, script};

const OK: &str = r#"cat "$SAMPLES/openclaw-agent-ok.json""#;

/// With the Gateway's port, on which nothing listens yet.
fn openclaw(turn: &str) -> (StandIn, TcpSocket) {
    let (mut agent, port) = (StandIn::new("openclaw", turn), TcpSocket::new_v4().unwrap());
    port.bind(([127, 0, 0, 1], 0).into()).unwrap();
    agent.write("gateway.json", &format!("{{\"port\": {}}}", port.local_addr().unwrap().port()));
    (agent.mapping.reference, agent.mapping.access) = (Some("geo".into()), Some(Access::Full));
    (agent, port)
}

#[tokio::test]
async fn a_turn_goes_to_the_gateway_when_there_is_one_and_works_in_the_agents_own_workspace() {
    let (agent, port) = openclaw(OK);
    assert_eq!(agent.answer(&job(None, "hi")).await.text, "完成");
    assert!(agent.args().contains("--timeout 0") && agent.args().contains("--local"));
    assert_eq!(agent.checkpoint.lock().workspace, Some(agent.root.join("ws2")));
    assert!(agent.executor().advice().await[0].is("openclaw_ignores_cwd"));

    let _gateway = port.listen(8).unwrap();
    agent.answer(&job(None, "hi")).await;
    assert!(!agent.args().contains("--local"));
}

#[tokio::test]
async fn a_turn_that_the_gateway_may_have_taken_is_never_run_again() {
    let (agent, port) = openclaw(r#"sed -n '2,/^}/p' "$SAMPLES/openclaw-no-gateway.txt"; exit 1"#);
    let _gateway = port.listen(8).unwrap();
    assert!(agent.failure(&job(None, "hi")).await.0.contains("Gateway not reachable"));
    assert_eq!(agent.read("calls").matches("--session-key").count(), 1);
}

#[tokio::test]
async fn a_start_lost_to_another_process_is_repeated() {
    let busy = r#"mkdir "$T/once" && echo 'another OpenClaw process owns state-lifecycle' >&2 && exit 1"#;
    assert_eq!(openclaw(&format!("{busy}\n{OK}")).0.answer(&job(None, "hi")).await.text, "完成");
}

#[tokio::test]
async fn a_timeout_is_a_failure_although_it_has_text() {
    let (agent, _port) = openclaw(r#"cat "$SAMPLES/openclaw-agent-timeout.json""#);
    assert!(agent.failure(&job(None, "hi")).await.0.contains("Request timed out"));
}

#[tokio::test]
async fn a_session_that_restarted_under_its_key_is_admitted() {
    let (agent, _port) = openclaw(OK);
    agent.answer(&job(Some("c"), "hi")).await;
    assert_eq!(notes(&agent.answer(&job(Some("c"), "hi")).await), "");

    agent.write("turn", &format!("{OK} | sed s/bbff9622/00000000/"));
    assert!(notes(&agent.answer(&job(Some("c"), "hi")).await).contains("started a new one"));
}

#[tokio::test]
async fn a_shell_needs_an_explicit_full_from_the_moment_that_the_config_allows_it() {
    let (mut agent, _port) = openclaw(OK);
    agent.mapping.access = None;
    agent.write("agents.json", r#"{"entries": {"geo": {"tools": {"allow": ["read", "write"]}}}}"#);
    let executor = agent.executor();
    assert_eq!(executor.check().await, Ok(()));

    agent.write("agents.json", "{}");
    agent.write(".openclaw/openclaw.json", "{}");
    let outcome = executor.run(&job(None, "hi"), &agent.watched_run().0).await;
    assert!(matches!(outcome, Outcome::NotStarted(problem) if problem.is("openclaw_needs_full")));
    assert_eq!(agent.args(), "");
}

fn printing(document: &Value) -> (StandIn, TcpSocket) {
    let (agent, port) = openclaw(r#"cat "$T/stdout""#);
    agent.write("stdout", &document.to_string());
    (agent, port)
}

/// The names of the files that the last task left for delivery.
fn delivered(agent: &StandIn) -> Vec<String> {
    let output = agent.checkpoint.lock().output_dir.clone().unwrap();
    let mut names: Vec<_> =
        a2a_base::disk::entries(&output).map(|file| file.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[tokio::test]
async fn attachments_that_the_task_may_read_are_delivered_and_the_rest_are_named() {
    let media =
        ["r.csv", "sub/r.csv", "~/.openclaw/media/图 1.png", "~/out.txt", "link.txt", "gone.pdf", "https://h/a.png"];
    let said = "Here.\nMEDIA:r.csv\nMEDIA:../.a2a/runtime.json\nMEDIA:~/.openclaw/openclaw.json";
    let document =
        json!({"payloads": [{"text": "Here.", "mediaUrls": media}], "meta": {"finalAssistantVisibleText": said}});
    let (mut agent, _port) = printing(&document);
    let private = [".a2a/runtime.json", ".openclaw/openclaw.json"];
    for file in ["ws2/r.csv", "ws2/sub/r.csv", ".openclaw/media/图 1.png", "out.txt"].iter().chain(&private) {
        agent.write(file, file);
    }
    std::os::unix::fs::symlink(agent.root.join(private[0]), agent.root.join("ws2/link.txt")).unwrap();

    let answer = agent.answer(&job(None, "hi")).await;
    assert_eq!(delivered(&agent), ["out.txt", "r-2.csv", "r.csv", "图 1.png"]);
    assert_eq!(answer.text, "Here.\n\nhttps://h/a.png");
    assert!(notes(&answer).contains("runtime.json, openclaw.json, link.txt, gone.pdf"), "{}", notes(&answer));

    let confined = json!({"allow": ["read"], "fs": {"workspaceOnly": true}});
    for (access, tools) in [(Access::Workspace, json!({"allow": ["read"]})), (Access::Full, confined)] {
        agent.mapping.access = Some(access);
        agent.write("tools.json", &tools.to_string());
        assert!(notes(&agent.answer(&job(None, "hi")).await).contains("out.txt"));
        assert_eq!(delivered(&agent), ["r-2.csv", "r.csv", "图 1.png"]);
    }
}

#[tokio::test]
async fn an_attachment_alone_is_an_answer() {
    let (agent, _port) = printing(&json!({"payloads": [{"text": "", "mediaUrl": "a.png"}]}));
    agent.write("ws2/a.png", "x");
    assert_eq!(agent.answer(&job(None, "hi")).await.text, "a.png");
}

#[tokio::test]
async fn an_answer_cut_at_the_output_limit_says_so() {
    let (agent, _port) = printing(&json!({"payloads": [{"text": "Chapter"}], "meta": {"stopReason": "length"}}));
    assert!(notes(&agent.answer(&job(None, "hi")).await).contains("cut"));
}

#[tokio::test]
async fn the_models_own_words_name_no_cause() {
    let (agent, _port) = printing(&json!({"payloads": [{"text": "About your quota"}], "meta": {"aborted": true}}));
    assert_eq!(agent.cause_kind(&job(None, "hi")).await, (None, false));
}

/// Plays the transcript too: `messages` are what our script printed for a real turn.
fn with_transcript(turn: &str, messages: &[Value]) -> (StandIn, TcpSocket) {
    let (mut agent, port) = openclaw(turn);
    agent.write("messages", &messages.iter().map(|message| format!("{message}\n")).collect::<String>());
    agent.write(".openclaw/agents/geo/agent/openclaw-agent.sqlite", "");
    agent.write("bin/node", "");
    script(&agent.root.join("bin"), "node", r#"cat "$T/messages""#);
    let path = format!("{}/bin:{}", agent.root.display(), std::env::var("PATH").unwrap());
    agent.mapping.env.insert("PATH".into(), path);
    (agent, port)
}

const FAILED: &str =
    r#"echo >> "$T/starts"; echo '{"ok": false, "error": {"message": "authentication failed, HTTP 403"}}'"#;

fn tool_call() -> Value {
    json!({"usage": {"input": 10, "output": 5, "cost": {"total": 0.25}}, "tools": ["ls"]})
}

fn error(status: u16, words: &str) -> Value {
    json!({"usage": {"input": 0, "output": 0}, "tools": [], "error": format!("{status} {words}"), "status": status.to_string()})
}

#[tokio::test]
async fn the_cause_comes_from_the_providers_error_in_its_transcript() {
    for (status, words, kind, rests) in [
        (400, "Invalid value 'billing' for the field quota", CauseKind::RequestRejected, false),
        (400, "account in arrears", CauseKind::Quota, true),
        (403, "Request not allowed", CauseKind::Region, true),
        (404, "model: not found", CauseKind::ModelUnavailable, true),
        (529, "Overloaded", CauseKind::Overloaded, false),
    ] {
        let (agent, _port) = with_transcript(FAILED, &[error(status, words)]);
        assert_eq!(agent.cause_kind(&job(None, "hi")).await, (Some(kind), rests), "{words}");
    }
}

#[tokio::test]
async fn usage_is_read_from_its_transcript_while_the_task_runs() {
    let (agent, _port) = with_transcript("exec sleep 600", &[tool_call(), tool_call()]);
    let usage = agent.stopped_at(&job(None, "hi"), 10).await;
    assert_eq!((usage.input_tokens, usage.cost_usd), (Some(20), Some(0.5)));
}

#[tokio::test]
async fn a_refused_turn_is_repeated_only_if_its_transcript_shows_that_no_tool_ran() {
    let overflow = r#"echo >> "$T/starts"
        echo '{"payloads": [], "meta": {"error": {"kind": "context_overflow", "message": "Too large."}}}'"#;
    for (messages, is_readable, starts) in [(vec![], true, 3), (vec![tool_call()], true, 1), (vec![], false, 1)] {
        let (agent, _port) = with_transcript(OK, &messages);
        agent.answer(&job(Some("c"), "hi")).await;
        agent.write("turn", overflow);
        if !is_readable {
            std::fs::remove_file(agent.root.join("messages")).unwrap();
        }

        assert_eq!(agent.cause_kind(&job(Some("c"), "hi")).await.0, Some(CauseKind::RequestRejected));

        assert_eq!(agent.read("starts").len(), starts);
    }
}

#[tokio::test]
async fn a_version_that_cannot_take_a_message_file_must_be_updated() {
    let (agent, _port) = openclaw(OK);
    agent.write("version", "OpenClaw 2026.6.1 (2e08f0f)");
    let problem = agent.executor().check().await.unwrap_err();
    assert_eq!((&*problem.code, problem.command.as_deref()), ("agent_too_old", Some("openclaw update")));
}

#[tokio::test]
async fn a_transcript_that_cannot_be_read_is_admitted() {
    let (agent, _port) = with_transcript(OK, &[]);
    assert_eq!(agent.deeds(&job(None, "hi")).await, [""; 0]);

    std::fs::remove_file(agent.root.join("messages")).unwrap();
    assert!(agent.deeds(&job(None, "hi")).await.concat().contains("Steps may be missing"));
}
