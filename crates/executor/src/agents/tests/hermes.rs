use crate::contract::CauseKind;
use crate::inspect;
use crate::stand_in::{StandIn, job, notes};

/// Plays a turn in the log, with our prompt's opening, after another session's turn.
const LOG: &str = r#"
opening=$(sed -n 's/^--query=\(Task [0-9a-f]*\.\).*/\1/p' "$T/args"); mkdir -p "$T/.hermes/logs"
{ sed s/f74459/other/g "$SAMPLES/hermes-agent-log.txt"
  sed -e "s/msg='/msg='$opening/" -e "$EDIT" "$SAMPLES/hermes-agent-log.txt"; } >> "$T/.hermes/logs/agent.log""#;

fn quiet(log_edit: &str, stdout: &str) -> StandIn {
    let agent = StandIn::new("hermes", &format!("EDIT='{log_edit}'{LOG}\ncat \"$T/stdout\""));
    agent.write("stdout", stdout);
    agent
}

fn streaming(events: &str, exit_code: u8) -> StandIn {
    let agent = StandIn::new("hermes", &format!("cat \"$T/stdout\"; exit {exit_code}"));
    agent.write("help", "--query-file PATH --format {text,stream-json} --ignore-rules");
    agent.write("stdout", &format!("{{\"type\":\"system\",\"subtype\":\"init\",\"session_id\":\"s1\"}}\n{events}\n"));
    agent
}

#[tokio::test]
async fn the_older_generation_is_read_from_its_two_pipes_and_its_log() {
    let pipes = r#"sed -n '2,/^--- stderr/p' "$S" | sed '$d'; sed '1,/^--- stderr/d' "$S" >&2"#;
    let agent = StandIn::new("hermes", &format!("EDIT=s/len=1/len=2/{LOG}\nS=$SAMPLES/hermes-chat-quiet.txt; {pipes}"));

    let answer = agent.answer(&job(Some("c"), "hi")).await;
    assert_eq!((answer.text.as_str(), answer.usage.input_tokens), ("完成", Some(20)));
    assert!(agent.args().starts_with("-p default chat -Q") && agent.args().contains("-t file,web,todo,skills "));

    agent.answer(&job(Some("c"), "hi")).await;
    assert!(agent.args().contains("--resume 20261225_084810_9837a2"));
}

#[tokio::test]
async fn an_answer_that_looks_like_a_diff_survives_the_diff_before_it() {
    let footer = "\n\n⚠️ File-mutation verifier: 1 file(s) were NOT modified";
    // Without a final line end in the file, Hermes prints two lines of a diff as one.
    for (diff, log_edit) in [("-old\n+new", "/Turn ended/d"), ("-old+new", "s/len=1/len=7/")] {
        for footer in ["", footer] {
            let agent =
                quiet(log_edit, &format!("  ┊ review diff\na/a → b/a\n@@ -1 +1 @@\n{diff}\n+ 一\n- 二{footer}\n"));
            assert_eq!(agent.answer(&job(None, "hi")).await.text, format!("+ 一\n- 二{footer}"));
        }
    }
}

#[tokio::test]
async fn failures_that_exit_with_zero_are_failures() {
    for (log_edit, stdout, words) in [
        ("s/text_response/max_iterations_reached/", "A summary.", "limit of turns"),
        ("d", "⚠️  Reached maximum iterations (3). Requesting summary...\nA summary.", "limit of turns"),
        ("s/text_response(finish_reason=stop)/empty_response_exhausted/", "Sorry.", "empty answer"),
        ("d", "⚠️ No reply: the model returned empty content", "No reply"),
        ("s/text_response/guardrail_halt/", "Stopped.", "guardrail_halt"),
    ] {
        let (reason, _) = quiet(log_edit, stdout).failure(&job(None, "hi")).await;
        assert!(reason.contains(words), "{reason}");
    }
}

#[tokio::test]
async fn the_newer_generation_takes_its_prompt_on_stdin_and_streams_json() {
    let events = r#"{"type":"tool_use","name":"write_file"}
        {"type":"tool_result","name":"write_file","output":"{\"error\": \"Write denied: outside\"}","is_error":true}
        {"type":"result","session_id":"s2","exit_code":0,"text":"完成","tokens":{"input":7,"output":3}}"#;
    let agent = streaming(events, 0);

    let answer = agent.answer(&job(Some("c"), "私密的任务")).await;
    assert_eq!((answer.text.as_str(), answer.usage.output_tokens), ("完成", Some(3)));
    assert!(notes(&answer).contains("write_file"));
    assert!(agent.read("stdin").contains("私密的任务") && !agent.args().contains("私密"));

    agent.answer(&job(Some("c"), "hi")).await;
    assert!(agent.args().contains("--resume s2"));
}

#[tokio::test]
async fn the_newer_generation_reports_its_errors() {
    let agent = streaming(r#"{"type":"result","exit_code":1,"text":"","error":"HTTP 429: slow down"}"#, 1);
    assert_eq!(agent.failure(&job(None, "hi")).await.1.as_deref(), Some("agent_quota"));
}

#[tokio::test]
async fn profiles_are_listed_and_one_is_noticed_when_it_is_made() {
    let mut agent = quiet("", "");
    agent.mapping.reference = Some("geo".into());
    let executor = agent.executor();
    assert!(executor.check().await.unwrap_err().is("ref_unknown"));

    agent.write(".hermes/profiles/geo/SOUL.md", "");
    assert_eq!(executor.check().await, Ok(()));
    let refs = inspect(&agent.mapping).await.unwrap().refs;
    assert_eq!(refs.iter().map(|found| found.name.as_str()).collect::<Vec<_>>(), ["default", "geo"]);
}

const REASONING: &str = "\r\n┌─ Reasoning ──────────┐\r\nI should refuse.\r\n\r\nNo └─┘ closes this box.\r\n";

fn failing(summary: &str, stdout: &str) -> StandIn {
    let log = LOG.replace("log.txt", "log-failed.txt");
    let agent =
        StandIn::new("hermes", &format!("EDIT='s/summary=.*/summary={summary}/'{log}\ncat \"$T/stdout\"; exit 1"));
    agent.write("stdout", stdout);
    agent
}

#[tokio::test]
async fn reasoning_is_no_part_of_the_answer() {
    for answer in ["A2A_REFUSE: 缺少数据", "┌─ Reasoning ─┐\n└─┘\n\n  好", "a,b\r\n1,2\r\n3,4\r\n5,6"]
    {
        for diff in ["", "  ┊ review diff\na/a → b/a\n@@ -0,0 +1 @@\n+hi\n"] {
            let length = format!("s/len=1/len={}/", answer.chars().count());
            let agent = quiet(&length, &format!("{diff}{REASONING}{diff}{answer}\n"));
            assert_eq!(agent.answer(&job(None, "hi")).await.text, answer.replace('\r', ""));
        }
    }
}

#[tokio::test]
async fn reasoning_that_cannot_be_told_from_the_answer_is_not_sent() {
    let (reason, _) = quiet("d", &format!("{REASONING}完成\n")).failure(&job(None, "hi")).await;
    assert!(reason.contains("show_reasoning") && !reason.contains("should refuse"), "{reason}");
}

#[tokio::test]
async fn the_cause_comes_from_the_status_in_its_log_and_never_from_the_models_words() {
    for (summary, kind, rests) in [
        ("HTTP 400: Invalid value billing", CauseKind::RequestRejected, false),
        ("HTTP 400: account in arrears", CauseKind::Quota, true),
        ("HTTP 403: Request not allowed", CauseKind::Region, true),
        ("HTTP 404: model: not found", CauseKind::ModelUnavailable, true),
        ("HTTP 529: Overloaded", CauseKind::Overloaded, false),
        ("Connection error.", CauseKind::Offline, true),
    ] {
        let agent = failing(summary, &format!("{REASONING}HTTP 401 means a bad API key.\nIt failed.\n"));
        assert_eq!(agent.cause_kind(&job(None, "hi")).await, (Some(kind), rests), "{summary}");
    }
    let halted = quiet("s/text_response/guardrail_halt/", "Your billing quota is fine.");
    assert_eq!(halted.cause_kind(&job(None, "hi")).await, (None, false));
}

#[tokio::test]
async fn tokens_are_read_from_its_log_while_the_task_runs() {
    let agent = StandIn::new("hermes", &format!("EDIT='/Turn ended/d'{LOG}\nexec sleep 600"));
    assert_eq!(agent.stopped_at(&job(None, "hi"), 10).await.input_tokens, Some(20));
}

#[tokio::test]
async fn a_refused_turn_is_repeated_only_if_its_log_shows_that_no_tool_ran() {
    for (log_edit, starts) in [("", 3), ("d", 1)] {
        let agent = quiet("", "a");
        agent.answer(&job(Some("c"), "hi")).await;
        let log = LOG.replace("log.txt", "log-failed.txt");
        agent.write(
            "turn",
            &format!("EDIT='{log_edit}'{log}\necho 'HTTP 400: too long'; echo >> \"$T/starts\"; exit 1"),
        );

        agent.failure(&job(Some("c"), "hi")).await;

        assert_eq!(agent.read("starts").len(), starts);
    }
}

#[tokio::test]
async fn without_its_python_the_transcript_gets_the_tools_names_and_says_so() {
    let deeds = quiet("", "x").deeds(&job(None, "hi")).await;
    assert!(matches!(&deeds[..], [note, tool] if note.contains("Only the names") && tool == "terminal"), "{deeds:?}");
}

#[tokio::test]
async fn streamed_pieces_reach_the_transcript_as_whole_messages() {
    let events = r#"{"type":"text","text":"one "}
{"type":"text","text":"two"}
{"type":"tool_use","name":"terminal","input":{"command":"ls"}}
{"type":"tool_result","name":"terminal","output":"a.txt"}"#;
    let deeds = streaming(events, 0).deeds(&job(None, "hi")).await;
    assert_eq!(deeds, [r#""one two""#, r#"terminal command="ls""#, r#"-> "a.txt""#]);
}
