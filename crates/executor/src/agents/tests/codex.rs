use serde_json::json;

use crate::contract::{Access, CauseKind};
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

/// Starts a thread, and plays `$T/rollout` into its file.
const THREAD: &str = r#"day="$T/.codex/sessions/2026/12/27"; mkdir -p "$day"; head -1 "$SAMPLES/codex-ok.jsonl"
cat "$T/rollout" >> "$day/rollout-2026-12-27T10-51-42-01a2ac65-2ddd-7892-9217-dc6aab7dca77.jsonl""#;

fn failing(message: &str) -> StandIn {
    let agent = StandIn::new("codex", &format!("{THREAD}\ncat \"$T/stdout\"; exit 1"));
    agent.write("stdout", &json!({"type": "turn.failed", "error": {"message": message}}).to_string());
    agent
}

#[tokio::test]
async fn the_cause_comes_from_the_status_before_any_words() {
    for (message, kind, rests) in [
        (r#"{"error": {"message": "Invalid value 'billing', as in HTTP 429"}}"#, CauseKind::RequestRejected, false),
        (r#"{"error": {"message": "Access denied, account in arrears"}}"#, CauseKind::Quota, true),
        ("unexpected status 403 Forbidden: Request not allowed, url: http://h/v1", CauseKind::Region, true),
        ("unexpected status 404 Not Found: model: not found, url: http://h/v1", CauseKind::ModelUnavailable, true),
        ("unexpected status 503 Service Unavailable: no quota of servers", CauseKind::Overloaded, false),
        ("unexpected status 529 <unknown status code>: Overloaded", CauseKind::Overloaded, false),
    ] {
        assert_eq!(failing(message).cause_kind(&job(None, "hi")).await, (Some(kind), rests), "{message}");
    }
}

#[tokio::test]
async fn its_rollout_names_the_cause_and_the_end_of_a_limit() {
    let window = |used: f64, resets_at: i64| json!({"used_percent": used, "resets_at": resets_at});
    let limits = json!({"primary": window(100.0, 1_798_900_000), "secondary": window(40.0, 1_799_000_000)});
    let payloads = [
        json!({"type": "token_count", "rate_limits": limits}),
        json!({"type": "task_complete", "error": {"codex_error_info": "usage_limit_exceeded"}}),
    ];
    let agent = failing("Come back later.");
    agent.write("rollout", &payloads.map(|payload| format!("{}\n", json!({"payload": payload}))).concat());

    let cause = agent.cause(&job(None, "hi")).await.0.unwrap();

    assert_eq!((cause.kind, cause.lifts_at.map(|at| at.as_second())), (CauseKind::Quota, Some(1_798_900_000)));
}

#[tokio::test]
async fn tokens_are_read_from_its_rollout_while_the_task_runs_and_charged_once() {
    let agent = StandIn::new("codex", &format!("{THREAD}\nexec sleep 600"));
    let count = include_str!("../samples/codex-rollout.jsonl");
    agent.write("rollout", count);
    assert_eq!(agent.stopped_at(&job(Some("c"), "hi"), 5).await.input_tokens, Some(10));

    agent.write("rollout", &count.replace(r#""output_tokens":5"#, r#""output_tokens":8"#));
    assert_eq!(agent.stopped_at(&job(Some("c"), "hi"), 1).await.output_tokens, Some(3));
}

#[tokio::test]
async fn every_message_after_the_last_tool_is_part_of_the_answer() {
    let twice = r#"sed '1d;/item_3/{p;s/item_3/item_4/;s/完成/补充/;}' "$SAMPLES/codex-ok.jsonl""#;
    let (call, message) = (json!({"type": "function_call"}), json!({"type": "message", "role": "assistant"}));
    for (items, answer) in [([&call, &message, &message], "完成\n\n补充"), ([&message, &call, &message], "补充")]
    {
        let agent = StandIn::new("codex", &format!("{THREAD}\n{twice}"));
        let lines = items.map(|item| format!("{}\n", json!({"type": "response_item", "payload": item})));
        agent.write("rollout", &lines.concat());
        assert_eq!(agent.answer(&job(None, "hi")).await.text, answer);
    }
}

#[tokio::test]
async fn a_version_that_cannot_be_confined_runs_only_at_full_access() {
    let mut agent = StandIn::new("codex", "");
    agent.write("version", "codex-cli 0.132.0");
    assert!(agent.executor().check().await.unwrap_err().is("agent_too_old"));

    agent.mapping.access = Some(Access::Full);
    assert_eq!(agent.executor().check().await, Ok(()));
}

#[tokio::test]
async fn without_a_rollout_its_steps_are_those_that_it_prints() {
    let agent = StandIn::new("codex", r#"cat "$SAMPLES/codex-ok.jsonl""#);
    let call = r#"command_execution command="/bin/bash -lc 'echo hi > a.txt'""#;
    assert_eq!(
        agent.deeds(&job(None, "hi")).await,
        [r#""Step 1: using exec_command.""#, call, r#"-> """#, r#""完成""#]
    );
}
