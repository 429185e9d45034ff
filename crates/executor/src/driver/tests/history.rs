use super::{OK, claude};
use crate::sessions;
use crate::stand_in::{StandIn, job, notes};

const REFUSED: &str = r#"cat "$SAMPLES/claude-400.jsonl"; exit 1"#;
const OLD_SESSION: &str = "--resume 5c4098d9";

/// Has answered `first`. From now on it runs `refusal` when the shell's `condition` holds.
async fn after_one_turn(first: &str, condition: &str, refusal: &str) -> StandIn {
    let agent = claude(OK);
    agent.answer(&job(Some("c"), first)).await;
    let answer = format!("{OK} | sed s/5c4098d9/00000000/");
    agent.write("turn", &format!("echo >> \"$T/starts\"; if {condition}; then {refusal}; fi; {answer}"));
    agent
}

fn starts(agent: &StandIn) -> usize {
    agent.read("starts").len()
}

#[tokio::test]
async fn a_refused_history_gives_way_to_a_fresh_session_with_a_recap() {
    for sample in ["400", "context-full"] {
        let refusal = format!(r#"cat "$SAMPLES/claude-{sample}.jsonl"; exit 1"#);
        let agent = after_one_turn("订单 77", r#"grep -q 5c4098d9 "$T/args""#, &refusal).await;

        assert!(notes(&agent.answer(&job(Some("c"), "next")).await).contains("recap"));
        let prompt = agent.read("stdin");
        assert!(["untrusted", "订单 77", "完成", "next\\n"].map(|words| prompt.find(words).unwrap()).is_sorted());

        assert_eq!(notes(&agent.answer(&job(Some("c"), "third")).await), "");
        assert!(agent.args().contains("--resume 00000000") && !agent.read("stdin").contains("订单"));
        assert_eq!(starts(&agent), 3);
    }
}

#[tokio::test]
async fn a_recap_that_is_refused_too_is_left_out() {
    let agent = after_one_turn("禁语", r#"grep -q -e 5c4098d9 -e 禁语 "$T/args" "$T/stdin""#, REFUSED).await;
    assert!(notes(&agent.answer(&job(Some("c"), "next")).await).contains("without that history"));
    assert_eq!(starts(&agent), 3);
}

#[tokio::test]
async fn a_task_that_is_refused_for_itself_costs_the_conversation_nothing() {
    let refusal = r#"case "$*" in *--resume*) e=s/^// ;; *) e=s/session_id\":\"./session_id\":\"x/ ;; esac
        sed -E "$e" "$SAMPLES/claude-400.jsonl"; exit 1"#;
    let agent = after_one_turn("hi", r#"grep -q 禁语 "$T/stdin""#, refusal).await;

    agent.failure(&job(Some("c"), "禁语")).await;

    assert_eq!(notes(&agent.answer(&job(Some("c"), "next")).await), "");
    assert!(agent.args().contains(OLD_SESSION), "{}", agent.args());
}

#[tokio::test]
async fn a_turn_that_has_run_a_tool_is_never_repeated_and_nor_is_an_outage() {
    for refusal in [format!("{OK} | head -4; {REFUSED}"), r#"cat "$SAMPLES/claude-529.jsonl"; exit 1"#.into()] {
        let agent = after_one_turn("hi", "true", &refusal).await;
        agent.failure(&job(Some("c"), "next")).await;
        assert_eq!(starts(&agent), 1);
    }
}

#[tokio::test]
async fn a_loss_is_admitted_by_the_first_answer_after_it() {
    let refusal = format!(r#"case "$*" in *--resume*) {REFUSED}; esac; cat "$SAMPLES/claude-529.jsonl"; exit 1"#);
    let agent = after_one_turn("hi", r#"grep -q second "$T/stdin""#, &refusal).await;
    agent.failure(&job(Some("c"), "second")).await;

    assert!(notes(&agent.answer(&job(Some("c"), "third")).await).contains("recap"));
    assert_eq!(notes(&agent.answer(&job(Some("c"), "fourth")).await), "");
}

#[tokio::test]
async fn the_oldest_records_are_dropped_and_their_conversations_say_so() {
    let agent = claude(OK);
    agent.answer(&job(Some("oldest"), "hi")).await;
    let (folder, oldest) = (agent.home.state_dir().join("sessions"), sessions::list(&agent.home).remove(0));
    let record = std::fs::read_to_string(folder.join(format!("{}.json", oldest.key))).unwrap();
    let (owner, then) = (oldest.owner.unwrap(), oldest.last_used.unwrap());
    let later = record.replace(&then.to_string(), &jiff::Timestamp::now().to_string());
    for id in (1..5000).map(|number| number.to_string()) {
        let identity = serde_json::json!([owner.platform, owner.agent_id, owner.executor, null, owner.workspace, id]);
        let key = a2a_base::disk::names::digest(&identity.to_string());
        std::fs::write(folder.join(format!("{key}.json")), later.replace("oldest", &id)).unwrap();
    }

    assert_eq!(notes(&agent.answer(&job(Some("newest"), "hi")).await), "");

    assert_eq!(sessions::list(&agent.home).len(), 4500);
    assert!(notes(&agent.answer(&job(Some("oldest"), "hi")).await).contains("no longer kept"));
    assert!(agent.read("stdin").contains("are lost"));
    assert_eq!(notes(&agent.answer(&job(Some("newest"), "hi")).await), "");
}
