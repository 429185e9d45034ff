use super::*;
use crate::{CompletionForm, TaskState};

fn write_request(content: &str) -> Value {
    json!({"artifact_type": "report", "filename": "报告.md", "content_text": content})
}

#[tokio::test]
async fn a_task_goes_from_the_queue_to_a_completion_with_an_artifact() {
    let (platform, runtime) = paired().await;
    let task = NewTask::new("写报告").id("t1").conversation("c1").context(json!({"k": 1})).task_type("research");
    platform.enqueue(AGENT, task);

    let work = async {
        let expected = json!({"task_run_id": "t1", "task_type": "research", "input": "写报告", "context": {"k": 1},
            "conversation_id": "c1"});
        assert_eq!(runtime.pull().await, expected);
        runtime.report("t1", "progress", json!({"message": "half"})).await;
        let (_, written) = runtime.report("t1", "artifacts", write_request("正文")).await;
        let parts =
            json!([{"type": "text", "text": "好了"}, {"type": "artifact_ref", "artifact_id": written["artifact_id"]}]);
        assert_eq!(runtime.report("t1", "complete", json!({"summary": "完成", "parts": parts})).await.0, 200);
    };
    let (record, ()) = tokio::join!(platform.ended("t1"), work);

    assert_eq!((record.state, record.times_pulled, record.pull_reply_lost), (TaskState::Completed, 1, false));
    assert_eq!([record.summary(), record.text()], ["完成", "好了"]);
    assert_eq!(record.progress, ["half"]);
    assert_eq!(record.artifacts[0].request, write_request("正文"));
    assert_eq!(runtime.pull().await, Value::Null);
}

#[tokio::test]
async fn a_task_ends_once() {
    let (platform, runtime, id) = with_running_task().await;
    assert_eq!(runtime.report(&id, "fail", json!({})).await.0, 400);
    assert_eq!(runtime.report(&id, "fail", json!({"reason": "no"})).await.0, 200);
    assert_eq!([runtime.complete(&id).await, runtime.complete("unknown").await], [409, 404]);
    let record = platform.ended(&id).await;
    assert_eq!((record.state, record.reason.as_deref()), (TaskState::Failed, Some("no")));
}

#[tokio::test]
async fn a_closed_task_takes_no_reports_and_leaves_the_queue() {
    let (platform, runtime, id) = with_running_task().await;
    platform.close_task(&id);
    for action in ["progress", "artifacts", "complete", "fail"] {
        assert_eq!(runtime.report(&id, action, json!({})).await.0, 409, "{action}");
    }
    platform.close_task(&platform.enqueue(AGENT, NewTask::new("never")));
    assert_eq!(runtime.pull().await, Value::Null);
}

#[tokio::test]
async fn handing_out_again_reopens_a_failed_task_but_not_a_completed_one() {
    let (platform, runtime, id) = with_running_task().await;
    runtime.report(&id, "fail", json!({"reason": "no"})).await;
    for expected in [200, 409] {
        platform.hand_out_again(&id);
        assert_eq!(runtime.pull().await["task_run_id"], id);
        assert_eq!(runtime.complete(&id).await, expected);
    }
    let record = platform.task(&id).unwrap();
    assert_eq!((record.state, record.times_pulled, record.reason), (TaskState::Completed, 3, None));
}

#[tokio::test]
async fn a_completion_may_hold_no_contents_and_no_invented_artifact() {
    let (_platform, runtime, id) = with_running_task().await;
    let invented = json!([{"type": "artifact_ref", "artifact_id": "art_1"}]);
    for body in [
        json!({"summary": "s"}),
        json!({"summary": "s", "parts": invented}),
        json!({"summary": "s", "parts": [{"content_text": "body"}]}),
        json!({"output": {"artifact_refs": invented}}),
        json!({"output": {"artifacts": []}}),
        json!({"output": {"artifact_writes": []}}),
    ] {
        assert_eq!(runtime.report(&id, "complete", body.clone()).await.0, 400, "{body}");
    }
    assert_eq!(runtime.complete(&id).await, 200);
}

#[tokio::test]
async fn a_write_request_must_be_as_documented() {
    let (platform, runtime, id) = with_running_task().await;
    for (key, value) in [
        ("artifact_type", json!("pdf")),
        ("filename", json!("")),
        ("content_text", json!(null)),
        ("artifact_id", json!("a")),
    ] {
        let mut request = write_request("text");
        request[key] = value;
        assert_eq!(runtime.report(&id, "artifacts", request).await.0, 400, "{key}");
    }
    assert_eq!(platform.task(&id).unwrap().artifacts, []);
}

#[tokio::test]
async fn only_the_chosen_completion_form_is_accepted() {
    let parts = json!({"summary": "s", "parts": [{"type": "text", "text": "t"}]});
    let output = json!({"output": {"summary": "s", "text": "t"}});
    let both = json!({"summary": "s", "parts": parts["parts"], "output": output["output"]});
    let (platform, runtime) = paired().await;
    for (form, statuses) in [
        (CompletionForm::Any, [200, 200, 200]),
        (CompletionForm::PartsOnly, [400, 200, 400]),
        (CompletionForm::OutputOnly, [422, 422, 200]),
        (CompletionForm::None, [400, 400, 400]),
    ] {
        platform.accept_completions(form);
        for (body, status) in [&both, &parts, &output].into_iter().zip(statuses) {
            let id = platform.enqueue(AGENT, NewTask::new("hello"));
            runtime.pull().await;
            assert_eq!(runtime.report(&id, "complete", body.clone()).await.0, status, "{form:?} {body}");
            let record = platform.task(&id).unwrap();
            assert_eq!(record.summary() + &record.text(), if status == 200 { "st" } else { "" });
        }
    }
}

#[tokio::test]
async fn odd_ids_work_when_percent_encoded() {
    let platform = LocalPlatform::start().await.unwrap();
    let runtime = Runtime::pair(&platform, "团队/甲").await;
    for id in ["../x", "任务 1", "a?b#c", "100%25", "CON", "con", &"x".repeat(2000)] {
        platform.enqueue("团队/甲", NewTask::new("hello").id(id));
        assert_eq!(runtime.pull().await["task_run_id"], id);
        assert_eq!(runtime.complete(id).await, 200, "{id}");
    }
}

#[tokio::test]
async fn an_artifact_may_be_larger_than_the_runtime_ever_sends() {
    let (platform, runtime, id) = with_running_task().await;
    platform.keep_requests(false);
    assert_eq!(runtime.report(&id, "artifacts", write_request(&"x".repeat(40 << 20))).await.0, 200);
}

#[tokio::test]
async fn a_long_backlog_is_handed_out_in_order() {
    let (platform, runtime) = paired().await;
    let ids: Vec<String> = (0..10_000).map(|number| platform.enqueue(AGENT, NewTask::new(number))).collect();
    for id in &ids[..100] {
        assert_eq!(runtime.pull().await["task_run_id"], *id);
    }
    assert_eq!(platform.tasks().iter().position(|task| task.state == TaskState::Queued), Some(100));
}
