use crate::contract::Access;
use crate::stand_in::{StandIn, job};

#[tokio::test]
async fn the_last_message_is_the_answer_and_tokens_are_counted_per_task() {
    let mut agent = StandIn::new("codex", r#"cat "$SAMPLES/codex-ok.jsonl""#);
    let first = agent.answer(&job(Some("c"), "hi")).await;
    assert_eq!((first.text.as_str(), first.usage.input_tokens), ("完成", Some(20)));
    assert!(agent.args().contains("--disable shell_tool --disable memories -c"));

    agent.write("turn", r#"sed 's/"input_tokens":20/"input_tokens":27/' "$SAMPLES/codex-ok.jsonl""#);
    agent.mapping.access = Some(Access::Shell);
    assert_eq!(agent.answer(&job(Some("c"), "hi")).await.usage.input_tokens, Some(7));
    assert!(agent.args().ends_with("resume 01a2ac65-2ddd-7892-9217-dc6aab7dca77 - "));
    assert!(!agent.args().contains("shell_tool"));
}

#[tokio::test]
async fn words_before_a_tool_call_are_no_answer() {
    let agent = StandIn::new("codex", r#"grep -v item_3 "$SAMPLES/codex-ok.jsonl""#);
    assert!(agent.failure(&job(None, "hi")).await.0.contains("empty answer"));
}

#[tokio::test]
async fn a_refused_key_rests_the_executor() {
    let agent = StandIn::new("codex", r#"cat "$SAMPLES/codex-401.jsonl"; exit 1"#);
    assert_eq!(agent.failure(&job(None, "hi")).await.1.as_deref(), Some("agent_login"));
}
