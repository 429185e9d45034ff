use serde_json::{Value, json};

use crate::contract::{Access, CauseKind, Mapping, Usage};
use crate::stand_in::{StandIn, job, notes, script};
use crate::{Login, inspect, unenforced_caps};

const OK: &str = "say 完; say 成; stop";
const HUGE: &str = r"head -c 70000000 /dev/zero | tr '\0' x";

/// `samples/acp-agent.sh` has the words that `turn` can use.
pub(super) fn agent(kind: &str, turn: &str) -> StandIn {
    let mut agent = StandIn::new(kind, turn);
    script(&agent.root, "agent", r#". "$SAMPLES/acp-agent.sh""#);
    agent.mapping.access = (kind != "qwen").then_some(Access::Full);
    agent
}

fn any(turn: &str) -> StandIn {
    agent("acp", turn)
}

pub(super) fn heard(agent: &StandIn, method: &str) -> Vec<Value> {
    let messages = agent.read("heard").lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    messages.into_iter().filter(|message| message["method"] == method).map(|it| it["params"].clone()).collect()
}

pub(super) fn last_prompt(agent: &StandIn) -> String {
    heard(agent, "session/prompt").last().unwrap()["prompt"][0]["text"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn the_answer_is_what_the_agent_itself_says_after_its_last_step() {
    let agent = any(r#"say 'I will look.'; update tool_call '"toolCallId":"1","kind":"read"'
        update agent_message_chunk '"content":{"text":"Of a subagent."},"_meta":{"parentToolCallId":"1"}'
        update agent_thought_chunk '"content":{"text":"Hm."}'; say 完
        update tool_call_update '"toolCallId":"1","status":"completed"'
        update tool_call_update '"toolCallId":"1","status":"completed"'; say 成; stop; say ' Too late.'"#);

    assert_eq!(agent.answer(&job(None, "/clear 你好")).await.text, "完成");

    assert!(last_prompt(&agent).starts_with("Task ") && last_prompt(&agent).contains("/clear 你好"));
    assert_eq!(heard(&agent, "initialize")[0]["clientCapabilities"], json!({}));
    assert_eq!(heard(&agent, "session/new")[1]["cwd"], agent.root.join("ws").to_str().unwrap());
}

#[tokio::test]
async fn noise_and_unknown_messages_do_not_hide_the_answer() {
    let huge_update = format!(r#"printf '{{"method":"session/update","params":{{"x":"'; {HUGE}; echo '"}}}}'"#);
    for noise in [
        r#"echo 'Update available!'; printf '\377\376{broken\n[1]\n42\n{"id":3,"level":"info"}\n'"#,
        r#"update of_next_year '"content":{"text":"x"}'; send '"method":"_vendor/news"'; update tool_call '"kind":7'"#,
        r#"send '"id":99,"result":{"stopReason":"refusal"}'; send '"id":null,"error":{"code":-32700}'"#,
        r#"send '"method":"session/update","params":{"sessionId":"s2","update":{"sessionUpdate":"agent_message_chunk","content":{"text":"x"}}}'"#,
        &format!("{HUGE}; echo"),
        &huge_update,
    ] {
        let agent = any(&format!("{noise}\n{OK}"));
        agent.write("new", r#"echo 'Loading…'; reply '{"sessionId":"s1"}'"#);
        assert_eq!(agent.answer(&job(None, "hi")).await.text, "完成", "{noise}");
    }
}

#[tokio::test]
async fn a_request_that_we_do_not_offer_is_refused_under_its_own_id() {
    let agent = any(&format!(r#"send '"id":"a","method":"fs/read_text_file","params":{{}}'; hear; {OK}"#));
    assert_eq!(agent.answer(&job(None, "hi")).await.text, "完成");
    assert!(agent.read("heard").contains(r#"{"id":"a","error":{"code":-32601"#));
}

#[tokio::test]
async fn a_huge_answer_arrives_and_one_too_long_to_read_fails_the_task() {
    let long = any(r#"say "$(head -c 5000000 /dev/zero | tr '\0' x)"; stop"#);
    assert_eq!(long.answer(&job(None, "hi")).await.text.len(), 5_000_000);

    let chunk = r#"{"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","x":""#;
    let request = r#"{"id":1,"method":"session/request_permission","params":{"x":""#;
    for (start, then) in [(chunk, OK), (request, "hear; hear")] {
        let (reason, _) = any(&format!("printf '{start}'; {HUGE}; echo; {then}")).failure(&job(None, "hi")).await;
        assert!(reason.contains("64 MiB"), "{reason}");
    }
}

#[tokio::test]
async fn a_death_in_mid_turn_fails_the_task_and_one_after_it_does_not() {
    for death in ["echo 'out of memory' >&2; kill -KILL $$", "echo 'out of memory' >&2; exit 0"] {
        let (reason, blocker) = any(&format!("say Half; {death}")).failure(&job(None, "hi")).await;
        assert!(reason.contains("out of memory") && !reason.contains("Half") && blocker.is_none(), "{reason}");
    }
    for end in ["exit 1", r#"echo $$ > "$T/pid"; exec sleep 600"#] {
        let agent = any(OK);
        agent.write("exit", end);
        let answer = agent.answer(&job(None, "hi")).await;
        assert_eq!((answer.text.as_str(), notes(&answer).as_str()), ("完成", ""));
        assert!(end == "exit 1" || !agent.is_running("pid"));
    }
}

#[tokio::test]
async fn only_a_turn_that_ends_with_an_answer_succeeds() {
    for (turn, reason, cause) in [
        ("stop", "empty answer", None),
        (r#"say 'Step 1.'; update tool_call '"toolCallId":"1"'; stop"#, "empty answer", None),
        ("say 'HTTP 401: bad key'; stop", "HTTP 401: bad key", None),
        ("say 'Let me'; say 'API Error: 529 overloaded'; stop", "529 overloaded", None),
        ("echo 'Error: 429 slow down' >&2; stop", "usage limit", Some(CauseKind::Quota)),
        ("say Half; stop max_tokens", "limit of tokens", Some(CauseKind::TurnLimit)),
        ("say Half; stop max_turn_requests", "limit of steps", Some(CauseKind::TurnLimit)),
        ("stop refusal", "refused this request", Some(CauseKind::RequestRejected)),
        ("say Half; stop cancelled", "“cancelled”", None),
        ("say Half; reply '{}'", "stopped before it finished", None),
        (r#"refuse '{"code":-32603,"message":"Internal error: boom"}'"#, "failed: boom", None),
        (
            r#"say Half; refuse '{"code":-32603,"message":"Internal error","data":{"details":"401 no"}}'"#,
            "(“401 no”)",
            Some(CauseKind::Login),
        ),
        (r#"refuse '{"code":-32000,"message":"Authentication required"}'"#, "log in", Some(CauseKind::Login)),
        (r#"refuse '{"code":429,"message":"{\"error\":{\"message\":\"no\"}}"}'"#, "(“no”)", Some(CauseKind::Quota)),
    ] {
        let agent = any(turn);
        let (said, _) = agent.failure(&job(None, "hi")).await;
        assert!(said.contains(reason), "{turn}: {said}");
        let rests = matches!(cause, Some(CauseKind::Login | CauseKind::Quota));
        assert_eq!(agent.cause_kind(&job(None, "hi")).await, (cause, rests), "{turn}");
    }
}

#[tokio::test]
async fn an_answer_about_an_error_is_an_answer() {
    let words = "say 'HTTP 404: Not Found'";
    any(&format!("{words}; stop")).answer(&job(None, "What is status 404?")).await;
    any(&format!(r#"{words}; reply '{{"stopReason":"end_turn","usage":{{"outputTokens":5}}}}'"#))
        .answer(&job(None, "Why is the page gone?"))
        .await;
}

#[tokio::test]
async fn kimis_own_record_tells_a_failed_turn_from_an_answer() {
    let agent = agent("kimi", "say Half; stop");
    let failed = r#"{"type":"turn.ended","reason":"failed","error":{"message":"busy","details":{"statusCode":503}}}"#;
    let record = ".kimi-code/sessions/wd_1/s1/agents/main/wire.jsonl";
    agent.write(record, failed);
    assert_eq!(agent.cause_kind(&job(None, "hi")).await, (Some(CauseKind::Overloaded), false));
    agent.write(record, &format!("{failed}\n{}", r#"{"type":"turn.ended","reason":"completed"}"#));
    assert_eq!(agent.answer(&job(None, "hi")).await.text, "Half");
}

#[tokio::test]
async fn a_replayed_history_is_no_part_of_the_answer_whether_it_comes_before_or_after_the_reply() {
    let replay = r#"say Old.; update tool_call '"toolCallId":"0","kind":"execute","status":"completed"'; say Older."#;
    for load in [format!("{replay}; reply '{{}}'"), format!("reply '{{}}'; {replay}")] {
        let agent = agent("qwen", OK);
        agent.write("load", &load);
        agent.answer(&job(Some("c"), "one")).await;

        let answer = agent.answer(&job(Some("c"), "two")).await;

        assert_eq!((answer.text.as_str(), notes(&answer).as_str()), ("完成", ""));
        assert_eq!(heard(&agent, "session/load")[0]["sessionId"], "s1");
        agent.answer(&job(Some("other"), "three")).await;
        assert_eq!(heard(&agent, "session/load").len(), 1);
    }
}

#[tokio::test]
async fn an_agent_that_cannot_load_a_session_gets_a_recap_of_its_own_conversation() {
    let odd_id = ("new", r#"reply '{"sessionId":"--a/b"}'"#);
    for (name, script) in [("initialize", r#"reply '{"protocolVersion":1}'"#), odd_id] {
        let agent = any(
            r#"send '"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"Noted."}}}'; stop"#,
        );
        agent.write(name, script);
        assert_eq!(notes(&agent.answer(&job(Some("c"), "Remember the fig.")).await), "");

        let second = agent.answer(&job(Some("c"), "Which fruit?")).await;

        assert!(last_prompt(&agent).contains("Request: Remember the fig.\nReply: Noted."));
        assert!(notes(&second).contains("short recap") && heard(&agent, "session/load").is_empty());
        agent.answer(&job(Some("other"), "Which fruit?")).await;
        assert!(!last_prompt(&agent).contains("the fig"));
    }
}

#[tokio::test]
async fn a_session_that_is_gone_is_admitted_but_a_lost_login_is_not_taken_for_one() {
    for load in [r#"refuse '{"code":-32002,"message":"Not found"}'"#, r#"lost=yes; reply '{}'"#] {
        let agent = any(&format!(r#"if [ "$lost" ]; then stop refusal; else {OK}; fi"#));
        agent.answer(&job(Some("c"), "one")).await;
        agent.write("load", load);
        assert!(notes(&agent.answer(&job(Some("c"), "two")).await).contains("started a new one"), "{load}");

        agent.write("load", r#"refuse '{"code":-32000,"message":"Authentication required"}'"#);
        assert_eq!(agent.cause_kind(&job(Some("c"), "three")).await, (Some(CauseKind::Login), true));
    }
}

#[tokio::test]
async fn what_keeps_an_agent_from_working_is_found_before_any_task() {
    for (name, script, code) in [
        ("new", r#"refuse '{"code":-32000,"message":"Authentication required"}'"#, "agent_logged_out"),
        ("new", r#"refuse '{"code":-32603,"message":"Broken config"}'"#, "acp_no_session"),
        ("initialize", r#"reply '{"protocolVersion":2}'"#, "acp_other_version"),
        ("initialize", "echo 'unknown option'; exit 2", "acp_not_spoken"),
        ("version", "0.9.0", "agent_too_old"),
    ] {
        let agent = agent("qwen", OK);
        agent.write(name, script);
        let problem = agent.executor().check().await.unwrap_err();
        assert!(problem.is(code) && heard(&agent, "session/prompt").is_empty(), "{problem}");
        let is_logged_out = inspect(&agent.mapping).await.unwrap().login == Login::LoggedOut;
        assert_eq!(is_logged_out, code == "agent_logged_out");
    }
    let mut agent = any(OK);
    agent.mapping.program = None;
    assert!(crate::stand_in::build(&agent.home, &agent.mapping).err().unwrap().is("program_not_chosen"));
}

#[tokio::test]
async fn the_model_is_chosen_by_a_flag_or_in_either_way_that_the_protocol_has() {
    let with_model = |kind| {
        let mut agent = agent(kind, OK);
        agent.mapping.model = Some("large".into());
        agent
    };
    let (qwen, older, newer) = (with_model("qwen"), with_model("acp"), with_model("acp"));
    newer.write("new", r#"reply '{"sessionId":"s1","configOptions":[{"id":"m","category":"model"}]}'"#);
    for agent in [&qwen, &older, &newer] {
        agent.answer(&job(None, "hi")).await;
    }
    assert!(qwen.args().contains("--model large") && heard(&qwen, "session/set_model").is_empty());
    assert_eq!(heard(&older, "session/set_model"), [json!({"sessionId": "s1", "modelId": "large"})]);
    assert_eq!(
        heard(&newer, "session/set_config_option"),
        [json!({"sessionId": "s1", "configId": "m", "value": "large"})]
    );

    older.write("set_model", r#"refuse '{"code":-32602,"message":"No such one"}'"#);
    assert_eq!(older.cause_kind(&job(None, "hi")).await, (Some(CauseKind::ModelUnavailable), true));
}

#[tokio::test]
async fn a_stop_is_sent_as_a_cancel_and_what_was_used_by_then_counts() {
    let call = r#"update agent_message_chunk '"_meta":{"usage":{"inputTokens":10,"outputTokens":5}}'"#;
    let agent = agent("qwen", &format!("{call}; {call}"));
    agent.write(
        "cancel",
        &format!(r#"request '"toolCallId":"1","kind":"think"'; answer > "$T/late"; {call}; stop cancelled"#),
    );

    let usage = agent.stopped_at(&job(None, "hi"), 10).await;

    assert_eq!(heard(&agent, "session/cancel"), [json!({"sessionId": "s1"})]);
    assert_eq!((usage.tokens(), agent.read("late").trim()), (45, "cancelled"));
}

#[tokio::test]
async fn a_task_is_charged_its_own_share_of_the_sessions_cost() {
    let turn = |cost: f64| {
        let usage = r#""usage":{"inputTokens":10,"outputTokens":5,"thoughtTokens":2,"totalTokens":117}"#;
        let cost = format!(r#"update usage_update '"used":9,"cost":{{"amount":{cost},"currency":"USD"}}'"#);
        format!(r#"say Yes; {cost}; reply '{{"stopReason":"end_turn",{usage}}}'"#)
    };
    let agent = any(&turn(0.5));
    agent.answer(&job(Some("c"), "one")).await;
    agent.write("turn", &turn(0.75));
    let expected = Usage { input_tokens: Some(110), output_tokens: Some(7), cost_usd: Some(0.25) };
    assert_eq!(agent.answer(&job(Some("c"), "two")).await.usage, expected);
}

#[test]
fn a_cap_is_warned_of_unless_the_agent_tells_enough_for_it() {
    let (cost, tokens) = (Some(1.0), Some(1));
    let capped = Mapping {
        task_cost_cap: cost,
        daily_cost_cap: cost,
        task_token_cap: tokens,
        daily_token_cap: tokens,
        ..Mapping::default()
    };
    let warnings = |kind: &str| unenforced_caps(&Mapping { kind: kind.into(), ..capped.clone() }).len();
    assert_eq!(["qwen", "gemini", "opencode", "kimi", "cursor", "acp"].map(warnings), [2, 2, 3, 4, 4, 4]);
}
