use serde_json::{Value, json};

use crate::contract::{Access, CauseKind};
use crate::stand_in::{StandIn, job, notes};

fn playing(sample: &str, exit_code: u8) -> StandIn {
    StandIn::new("claude_cli", &format!("cat \"$SAMPLES/claude-{sample}.jsonl\"; exit {exit_code}"))
}

#[tokio::test]
async fn each_kind_of_error_is_a_failure_whatever_the_exit_code() {
    for (sample, words, blocker) in [
        ("401", "scripted error 401", Some("agent_login")),
        ("not-logged-in", "Not logged in", Some("agent_login")),
        ("429", "scripted error 429", Some("agent_quota")),
        ("500", "scripted error 500", None),
        ("max-turns", "limit of turns", None),
    ] {
        for exit_code in [0, 1] {
            let (reason, found) = playing(sample, exit_code).failure(&job(None, "hi")).await;
            assert!(reason.contains(words) && found.as_deref() == blocker, "{sample}: {reason}");
        }
    }
}

#[tokio::test]
async fn denied_tools_are_named_and_their_input_is_not() {
    let answer = playing("denied-exit0", 0).answer(&job(None, "hi")).await;
    assert_eq!(notes(&answer), "The agent was denied the use of: Bash, Read, Write.");
    assert_eq!((answer.usage.input_tokens, answer.usage.output_tokens), (Some(70), Some(35)));
}

#[tokio::test]
async fn a_version_is_given_only_the_flags_that_it_knows() {
    let agent = playing("stream-ok", 0);
    agent.answer(&job(None, "hi")).await;
    assert!(agent.args().contains("--permission-prompts none"));

    agent.write("help", "--print");
    agent.answer(&job(None, "hi")).await;
    assert!(!agent.args().contains("--permission-prompts"));
    assert!(agent.args().contains(&format!("Read(/{}/.a2a/**)", agent.root.display())));
}

#[tokio::test]
async fn a_key_is_remarked_on_only_beside_a_subscription() {
    let mut agent = playing("stream-ok", 0);
    agent
        .mapping
        .env
        .extend([("ANTHROPIC_API_KEY".into(), "dummy".into()), ("CLAUDE_CODE_OAUTH_TOKEN".into(), "".into())]);
    assert_eq!(agent.executor().advice().await, []);

    agent.write(".claude.json", r#"{"oauthAccount": {}}"#);
    assert!(agent.executor().advice().await[0].is("key_overrides_subscription"));
}

fn saying(records: &[Value]) -> StandIn {
    let agent = StandIn::new("claude_cli", r#"cat "$T/stdout""#);
    agent.write("stdout", &records.iter().map(|record| format!("{record}\n")).collect::<String>());
    agent
}

fn message(id: &str, text: &str, tool: Option<&str>) -> Value {
    let call = tool.map(|name| json!({"type": "tool_use", "id": id, "name": name}));
    let content: Vec<_> = [json!({"type": "text", "text": text})].into_iter().chain(call).collect();
    json!({"type": "assistant", "message": {"id": id, "content": content}})
}

fn result(text: &str) -> Value {
    json!({"type": "result", "subtype": "success", "result": text})
}

#[tokio::test]
async fn the_cause_comes_from_the_status_and_events_before_any_words() {
    for (sample, kind, rests) in [
        ("400", CauseKind::RequestRejected, false),
        ("context-full", CauseKind::RequestRejected, false),
        ("401", CauseKind::Login, true),
        ("not-logged-in", CauseKind::Login, true),
        ("403", CauseKind::Region, true),
        ("404", CauseKind::ModelUnavailable, true),
        ("429", CauseKind::Quota, true),
        ("529", CauseKind::Overloaded, false),
        ("max-turns", CauseKind::TurnLimit, false),
        ("budget", CauseKind::Cap, false),
    ] {
        assert_eq!(playing(sample, 1).cause_kind(&job(None, "hi")).await, (Some(kind), rests), "{sample}");
    }
    assert!(playing("403", 1).failure(&job(None, "hi")).await.0.contains("proxy"));
}

#[tokio::test]
async fn a_limit_says_when_it_lifts() {
    let (cause, _) = playing("weekly-limit", 1).cause(&job(None, "hi")).await;
    assert_eq!(cause.unwrap().lifts_at.map(|at| at.as_second()), Some(1_798_900_000));

    let warned = r#"sed 's/"status":"rejected"/"status":"allowed_warning"/' "$SAMPLES/claude-weekly-limit.jsonl""#;
    assert_eq!(StandIn::new("claude_cli", warned).cause(&job(None, "hi")).await.0.unwrap().lifts_at, None);
}

#[tokio::test]
async fn each_message_is_counted_once_while_the_task_runs() {
    let agent = StandIn::new("claude_cli", r#"sed '$d' "$SAMPLES/claude-cut.jsonl"; exec sleep 600"#);
    let usage = agent.stopped_at(&job(None, "hi"), 10).await;
    assert_eq!((usage.input_tokens, usage.output_tokens), (Some(20), Some(10)));
}

#[tokio::test]
async fn the_cost_cap_is_passed_on_as_its_own_budget() {
    let mut agent = playing("stream-ok", 0);
    agent.write("help", "--max-budget-usd");
    agent.mapping.task_cost_cap = Some(0.25);
    agent.answer(&job(None, "hi")).await;
    assert!(agent.args().contains("--max-budget-usd 0.25 "));
}

#[tokio::test]
async fn the_answer_is_all_that_was_said_once_the_work_was_done() {
    for (sample, whole) in [
        ("cut", "Chapter one, cut in the middle. Chapter two."),
        ("late-turn", "The total is 41.\n\nThe job has finished."),
    ] {
        assert_eq!(playing(sample, 0).answer(&job(None, "hi")).await.text, whole);
    }
}

#[tokio::test]
async fn narration_and_what_was_said_to_others_are_no_part_of_the_answer() {
    let mut of_a_subagent = message("s", "For my caller.", None);
    of_a_subagent["parent_tool_use_id"] = "a".into();
    let broken_off = json!({"type": "stream_event", "event": {"type": "message_start", "message": {"id": "b"}}});
    let abandoned = json!({"type": "stream_event", "event": {"type": "message_delta", "delta": {"stop_reason": null}}});
    for (before, whole) in [
        (vec![message("a", "Asking.", Some("Task")), of_a_subagent], "Done."),
        (vec![broken_off, message("b", "Do", None), abandoned], "Done."),
        (vec![message("a", "Planning.", Some("TodoWrite")), message("b", "Writing.", Some("Write"))], "Done."),
        (vec![message("a", "It is 41.", Some("TaskStop"))], "It is 41.\n\nDone."),
        (vec![message("a", "It is 41.", None), message("b", "A hook wants more.", Some("Edit"))], "It is 41.\n\nDone."),
    ] {
        let agent = saying(&[before, vec![message("z", "Done.", None), result("Done.")]].concat());
        assert_eq!(agent.answer(&job(None, "hi")).await.text, whole);
    }
}

#[tokio::test]
async fn a_version_that_is_too_old_for_the_access_level_must_be_updated() {
    let mut agent = playing("stream-ok", 0);
    for (version, access, works) in [
        ("2.0.3", Access::Workspace, false),
        ("2.0.76", Access::Workspace, true),
        ("2.0.76", Access::Shell, false),
        ("2.0.76", Access::Full, true),
        ("2.0.32", Access::Full, false),
        ("10.0.0", Access::Workspace, true),
    ] {
        agent.write("version", &format!("{version} (Claude Code)"));
        agent.mapping.access = Some(access);
        let problem = agent.executor().check().await.err();
        assert_eq!(problem.is_none(), works, "{version} {access:?}");
        if let Some(problem) = problem {
            assert!(problem.is("agent_too_old") && problem.to_string().contains(version), "{problem}");
            assert_eq!(problem.command.as_deref(), Some("claude update"));
        }
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_package_whose_sandbox_cannot_start_must_be_updated() {
    let mut agent = playing("stream-ok", 0);
    agent.mapping.access = Some(Access::Shell);
    agent.write("version", "2.1.112 (Claude Code)");
    let is_too_old = async || agent.executor().check().await.is_err_and(|problem| problem.is("agent_too_old"));
    assert!(!is_too_old().await);

    agent.write("vendor/seccomp/x64/apply-seccomp", "");
    assert!(is_too_old().await);
}
