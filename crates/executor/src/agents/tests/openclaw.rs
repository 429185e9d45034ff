use tokio::net::TcpSocket;

use crate::contract::{Access, Outcome};
use crate::stand_in::{StandIn, job, notes};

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
