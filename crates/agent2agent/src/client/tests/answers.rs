//! What the client makes of a peer's last words and artifacts.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use super::scripted::{scripted, status, stream, task, whole};
use crate::client::{Answer, Ending};
use crate::testing::{ask, completed};

async fn ending_of(events: Vec<Value>) -> Ending {
    let (client, _) = scripted("1.0", true, vec![stream(events)]).await;
    ask(&client, "hi").await.unwrap()
}

async fn answer_of(events: Vec<Value>) -> Answer {
    match ending_of(events).await {
        Ending::Completed(answer) => answer,
        other => panic!("{other:?}"),
    }
}

fn saying(text: &str) -> Vec<Value> {
    vec![task("completed", json!([{"text": text}]))]
}

fn raw(bytes: &str, name: Option<&str>) -> Value {
    json!({"raw": BASE64_STANDARD.encode(bytes), "filename": name})
}

fn update(id: &str, part: Value, append: bool) -> Value {
    json!({"taskId": "t", "append": append, "artifact": {"artifactId": id, "parts": [part]}})
}

fn holding(artifacts: Value) -> Vec<Value> {
    vec![json!({"id": "t", "status": {"state": "completed"}, "artifacts": artifacts})]
}

fn files(answer: &Answer) -> Vec<(&str, &str)> {
    let files = answer.files.iter();
    files.map(|file| (file.name.as_deref().unwrap_or("?"), str::from_utf8(&file.bytes).unwrap())).collect()
}

#[tokio::test]
async fn a_completed_task_that_holds_only_a_failure_banner_of_hermes_has_failed() {
    let reset = "Try again or use /reset to start a fresh session.";
    for banner in [
        "⚠️ Provider authentication failed. Check the configured credentials",
        "⚠️ Provider authentication failed: no key",
        "⚠️ The model provider failed after retries.",
        "⚠️ The model provider rejected the request.",
        "⏱️ The model provider is rate-limiting requests.",
        "⚠️ No reply: the model returned empty content after retries",
        "⚠ Session too large for the model's context window.\nUse /compact",
        "⚠️  The model declined to respond to this request (safety refusal).\n\nNo explanation.",
        "⚠️ **Thinking Budget Exhausted**\n\nThe model used all its output tokens",
        "⏱️ Agent inactive for 30 min — no tool calls",
        "⏳ Gateway is restarting and is not accepting new work right now.",
        "Response truncated due to output length limit",
        "Context length exceeded (201,000 tokens). Cannot compress further.",
        &format!("The request failed: boom\n{reset}"),
        &format!("Sorry, I encountered an error (KeyError).\n'x'\n{reset}"),
    ] {
        assert_eq!(ending_of(saying(banner)).await, Ending::Failed { reason: banner.into() });
    }
}

#[tokio::test]
async fn a_banner_is_found_after_a_broken_off_reply_after_reasoning_and_in_a_lone_message() {
    let cut = "⚠️ No reply: streaming stopped early. Send `continue` to resume.";
    let failed = Ending::Failed { reason: cut.into() };
    assert_eq!(ending_of(saying(&format!("Chapter one\n\nIt was\n\n{cut}"))).await, failed);
    assert_eq!(ending_of(vec![json!({"role": "agent", "parts": [{"text": cut}]})]).await, failed);
    let stopped = "⚠️ Processing stopped: boom. Try again.";
    let after_reasoning = saying(&format!("💭 **Reasoning:**\n```\nhm\n```\n\n{stopped}"));
    assert_eq!(ending_of(after_reasoning).await, Ending::Failed { reason: stopped.into() });
}

#[tokio::test]
async fn a_real_answer_that_looks_like_a_warning_completes() {
    for text in [
        "⚠️ 注意：这份合同第 3 条有风险。",
        "⚠️ The model provider you chose is the dearer one.",
        "⏱️ The run takes 4 minutes.",
        "Your log says:\n\n⚠️ Provider authentication failed.\n\nSo renew the key.",
        "✅ Replied: Li\n\n⚠️ No reply: Wang, Zhao",
        "Context length exceeded is the error that a model gives when a prompt is too long.",
        "Response truncated due to output length limit means that max_tokens is too low.",
        &format!("⚠️ Provider authentication failed in your logs 3 times. {}", "Here is why. ".repeat(150)),
    ] {
        assert_eq!(Ok(ending_of(saying(text)).await), completed(text));
    }
}

#[tokio::test]
async fn only_a_banner_about_the_history_ends_the_context() {
    assert!(ending_of(saying("⚠️ Session too large for the model's context window.")).await.needs_new_context());
    assert!(!ending_of(saying("⏱️ The model provider is rate-limiting requests.")).await.needs_new_context());
}

#[tokio::test]
async fn appended_chunks_are_one_file_whichever_of_them_bear_its_name() {
    let answer = answer_of(vec![
        update("a", raw("1", Some("a.bin")), false),
        update("b", raw("x", None), false),
        update("a", raw("2", Some("a.bin")), true),
        update("b", raw("y", None), true),
        update("a", raw("3", None), true),
        update("a", raw("4", Some("other.bin")), true),
        update("c", json!({"text": "m", "filename": "c.csv"}), false),
        update("c", json!({"text": "n"}), true),
        status("completed", ""),
    ])
    .await;
    assert_eq!(files(&answer), [("a.bin", "123"), ("other.bin", "4"), ("?", "xy"), ("c.csv", "mn")]);
    assert_eq!(answer.text, "");
}

#[tokio::test]
async fn a_polled_task_has_its_chunks_joined_and_its_unnamed_files_kept_apart() {
    let answer = answer_of(holding(json!([
        {"parts": [raw("1", Some("a.bin")), raw("2", None)]},
        {"name": "b.bin", "parts": [raw("3", None), raw("4", None)]},
        {"name": "photos", "parts": [raw("5", None), raw("6", None)]},
    ])))
    .await;
    assert_eq!(files(&answer), [("a.bin", "12"), ("b.bin", "34"), ("photos", "5"), ("photos", "6")]);
}

#[tokio::test]
async fn an_artifacts_name_names_its_file() {
    let answer = answer_of(holding(json!([
        {"name": "result", "parts": [{"text": "Done"}]},
        {"name": "图.png", "parts": [raw("1", None)]},
        {"name": "ignored.png", "parts": [raw("2", Some("own.png"))]},
        {"name": "main.py", "parts": [{"text": "print("}, {"text": "1)"}]},
        {"name": "report.pdf", "parts": [{"url": "/files/7"}]},
    ])))
    .await;
    assert_eq!(answer.text, "Done");
    let expected = [("图.png", "1"), ("own.png", "2"), ("main.py", "print(1)"), ("report.pdf", "Bearer key")];
    assert_eq!(files(&answer), expected);

    let only = answer_of(holding(json!([{"name": "reply.md", "parts": [{"text": "All of it"}]}]))).await;
    assert_eq!((only.text.as_str(), files(&only)), ("All of it", vec![("reply.md", "All of it")]));
}

#[tokio::test]
async fn a_question_keeps_the_draft_and_files_that_came_with_it_streamed_or_not() {
    let mut asking = task("input-required", json!([{"text": "Draft"}, raw("1", Some("a.bin")), {"url": "/files/b"}]));
    asking["status"] = status("input-required", "Send it?")["status"].take();
    let only_the_state = stream([status("input-required", "Send it?")]);
    for replies in [vec![stream([asking.clone()])], vec![only_the_state, whole(asking)]] {
        let (client, _) = scripted("1.0", true, replies).await;
        let mut ticket = crate::client::Ticket::in_new_context();
        let end = client.send_turn(&mut ticket, crate::testing::text("hi"), drop).await.unwrap();

        assert_eq!(end.ending, Ending::InputRequired { question: "Send it?".into(), task_id: "t".into() });
        assert_eq!((end.draft.text.as_str(), &end.draft.remark), ("Draft", &None));
        assert_eq!(files(&end.draft), [("a.bin", "1"), ("b", "Bearer key")]);
    }
}
