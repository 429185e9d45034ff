use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::{OK, claude};
use crate::contract::{CauseKind, Outcome};
use crate::driver::follow::LINGER;
use crate::end_leftovers;
use crate::stand_in::{job, notes, until};

const EMPTY_RESULT: &str = r#"echo '{"type":"result","subtype":"success","is_error":false,"result":""}'"#;
/// Leaves a process in a session of its own, whose parent is gone.
const DAEMON: &str = r#"(perl -MPOSIX -e 'setsid; exec "sleep", 600' & echo $! > "$T/daemon")"#;

#[tokio::test]
async fn noise_does_not_hide_the_answer() {
    for noise in [
        r#"head -c 70000000 /dev/zero | tr '\0' x; echo"#,
        "yes 'warning: something is deprecated' | head -c 8000000 >&2",
        r#"echo 'Update available!'; printf '\377\376{broken\n[1]\n42\n'"#,
        EMPTY_RESULT,
    ] {
        let agent = claude(&format!("{noise}\n{OK}\n{noise}"));
        assert_eq!(agent.answer(&job(None, "hi")).await.text, "完成", "{noise}");
    }
}

#[tokio::test]
async fn a_huge_answer_with_half_an_emoji_and_no_line_end_arrives() {
    let agent = claude(
        r#"printf '{"type":"result","result":"'; head -c 5000000 /dev/zero | tr '\0' x
        printf '%s' '\\ud83d \ud83d\ude00 \ud83d"}'"#,
    );
    let text = agent.answer(&job(None, "hi")).await.text;
    assert_eq!(&text[5_000_000..], "\\ud83d 😀 \u{fffd}");
}

#[tokio::test]
async fn exit_code_record_and_answer_must_all_agree() {
    for (turn, reason) in [
        (EMPTY_RESULT.to_owned(), "empty answer"),
        (format!("{OK}; echo 'out of memory' >&2; exit 3"), "(exit status: 3): out of memory"),
        (format!("{OK} | head -3"), "did not finish properly"),
        (format!("{OK}; cat \"$SAMPLES/claude-500.jsonl\""), "API Error: 500"),
    ] {
        let (said, blocker) = claude(&turn).failure(&job(None, "hi")).await;
        assert!(said.contains(reason) && blocker.is_none(), "{said}");
    }
}

#[tokio::test]
async fn a_mappings_key_is_not_quoted_even_in_part() {
    let mut agent = claude(r#"printf "$VENDOR_KEY%0590d" 0 >&2; exit 1"#);
    agent.mapping.env.insert("VENDOR_KEY".into(), "plum-otter-violet-canyon".into());
    let (reason, _) = agent.failure(&job(None, "hi")).await;
    assert!(reason.contains("[REDACTED]") && !reason.contains("canyon"), "{reason}");
}

#[tokio::test]
async fn a_grandchild_that_keeps_the_pipe_open_is_ended() {
    let agent = claude(&format!("{DAEMON}\nenv -i /bin/sleep 600 & echo $! > \"$T/bare\"\n{OK}"));
    assert_eq!(agent.answer(&job(None, "hi")).await.text, "完成");
    assert!(!agent.is_running("daemon"));
    until(|| !agent.is_running("bare")).await;
}

#[tokio::test]
async fn a_program_that_stays_after_its_result_is_ended_unless_it_has_background_work() {
    let tasks = |list| format!(r#"echo '{{"type":"system","subtype":"background_tasks_changed","tasks":[{list}]}}'"#);
    let (started, finished) = (tasks(r#"{"task_id":"b1"}"#), tasks(""));
    let wait = r#"until [ -e "$T/go" ]; do sleep 0.1; done"#;
    let agent = claude(&format!("echo $$ > \"$T/pid\"\n{started}\n{OK}\n{wait}\n{finished}\nexec sleep 600"));
    let ((run, observer), executor, job) = (agent.watched_run(), agent.executor(), job(None, "hi"));
    let mut running = executor.run(&job, &run);
    let mut in_tool = async |expected| {
        let activity = &observer.activity;
        let has_used_a_tool = || activity.borrow().step.as_ref().is_some_and(|step| step.to_string().contains("Write"));
        tokio::select! {
            outcome = &mut running => panic!("ended early: {outcome:?}"),
            () = until(|| has_used_a_tool() && activity.borrow().in_tool == expected) => {}
        }
        tokio::time::pause();
        let outcome = timeout(LINGER * 3, &mut running).await;
        tokio::time::resume();
        outcome
    };

    assert!(in_tool(true).await.is_err());
    agent.write("go", "");
    let began = Instant::now();
    let outcome = in_tool(false).await;

    assert!(matches!(outcome, Ok(Outcome::Answered(answer)) if answer.text == "完成"));
    assert!(began.elapsed() >= LINGER);
    assert!(!agent.is_running("pid"));
}

#[tokio::test]
async fn a_stop_leaves_nothing_even_of_a_program_that_ignores_it() {
    let hidden = r#"perl -MPOSIX -e 'setsid; %ENV = (); exec "/bin/sleep", 600' & echo $! > "$T/hidden""#;
    let agent = claude(&format!("trap '' TERM\n{DAEMON}\n{hidden}\necho $$ > \"$T/pid\"; wait"));
    let ((run, observer), executor, job) = (agent.watched_run(), agent.executor(), job(None, "hi"));
    let stop = async {
        until(|| agent.read("pid").ends_with('\n')).await;
        observer.stop.cancel();
    };

    let (outcome, ()) = tokio::join!(executor.run(&job, &run), stop);

    assert!(matches!(outcome, Outcome::Failed(_)));
    assert_eq!(["pid", "daemon", "hidden"].map(|name| agent.is_running(name)), [false; 3]);
}

#[tokio::test]
async fn a_stored_checkpoint_is_enough_to_clear_up_after_a_crash() {
    let agent =
        claude(&format!("trap 'touch \"$T/asked\"; exit' TERM\n{DAEMON}\necho $$ > \"$T/pid\"; sleep 600 & wait"));
    let ((run, _observer), executor, job) = (agent.watched_run(), agent.executor(), job(None, &"长".repeat(1 << 20)));
    let mut running = executor.run(&job, &run);
    tokio::select! {
        outcome = &mut running => panic!("ended early: {outcome:?}"),
        () = until(|| agent.read("pid").ends_with('\n')) => std::mem::forget(running),
    }
    let stored = serde_json::to_string(&*agent.checkpoint.lock()).unwrap();
    let checkpoint: crate::contract::Checkpoint = serde_json::from_str(&stored).unwrap();
    let input_dir = checkpoint.input_dir.clone().unwrap();
    assert!(input_dir.exists() && agent.is_running("pid"));

    timeout(Duration::from_secs(120), end_leftovers(&checkpoint)).await.unwrap();

    assert!(!agent.is_running("pid") && !agent.is_running("daemon"));
    assert!(agent.root.join("asked").exists() && !input_dir.exists());
}

#[tokio::test]
async fn a_signal_after_the_final_record_does_not_cost_the_answer() {
    for end in ["exit 143", "kill -KILL $$"] {
        let answer = claude(&format!("{OK}; {end}")).answer(&job(None, "hi")).await;
        assert!(answer.text == "完成" && notes(&answer).contains("after it had answered"), "{answer:?}");
    }
    let in_a_later_turn = claude(&format!("{OK}; {OK} | head -3; exit 143"));
    assert!(in_a_later_turn.failure(&job(None, "hi")).await.0.contains("143"));
}

#[tokio::test]
async fn an_answer_is_delivered_although_a_server_stays_in_the_background() {
    for is_stopped in [false, true] {
        let agent = claude(r#"cat "$SAMPLES/claude-left-running.jsonl"; sleep 600 & echo $! > "$T/server"; wait"#);
        let ((run, observer), executor, job) = (agent.watched_run(), agent.executor(), job(None, "hi"));
        let wait = async {
            until(|| agent.read("server").ends_with('\n') && observer.activity.borrow().in_tool).await;
            tokio::time::sleep(Duration::from_millis(500)).await;
            if is_stopped { observer.stop.cancel() } else { tokio::time::pause() }
        };

        let (outcome, ()) = tokio::join!(timeout(Duration::from_secs(300), executor.run(&job, &run)), wait);

        let Ok(Outcome::Answered(answer)) = outcome else { panic!("{outcome:?}") };
        assert!(answer.text == "Done." && notes(&answer).contains("background"), "{answer:?}");
        assert!(!agent.is_running("server"));
        if !is_stopped {
            tokio::time::resume();
        }
    }
}

#[tokio::test]
async fn words_that_the_task_brought_name_no_cause() {
    let refused =
        r#"echo '{"type":"result","is_error":true,"api_error_status":400,"result":"Bad: Account in arrears"}'"#;
    for (turn, of_an_echo) in
        [(refused, Some(CauseKind::RequestRejected)), ("echo 'account in arrears' >&2; exit 1", None)]
    {
        let agent = claude(turn);
        assert_eq!(agent.cause_kind(&job(None, "hi")).await, (Some(CauseKind::Quota), true));
        assert_eq!(agent.cause_kind(&job(None, "Is my account in ARREARS?")).await, (of_an_echo, false));
    }
}
