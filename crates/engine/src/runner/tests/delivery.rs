use std::fs;

use serde_json::json;

use super::platform::Fault;
use super::rig::{Rig, problem_of};
use crate::control::Request;
use crate::platform::Call;
use crate::store::ledger;

#[tokio::test(start_paused = true)]
async fn pulling_stops_at_twenty_waiting_results_and_goes_on_when_they_pass() {
    let rig = Rig::plain();
    rig.platform.inject(Call::Artifact, Fault::Status(500), usize::MAX);
    rig.send_many(30, &json!({"file": true}));

    let status = rig.until(100).await;
    assert_eq!((problem_of(&status), status.awaiting_delivery, rig.platform.queued()), ("delivery_backlog", 20, 10));
    rig.platform.clear_faults();
    assert_eq!((problem_of(&rig.until(140).await), rig.platform.completed().len()), ("", 30));
}

#[tokio::test(start_paused = true)]
async fn a_retry_after_binds_every_call_of_its_kind_even_through_a_resume() {
    let rig = Rig::plain();
    rig.platform.inject(Call::Complete, Fault::RetryAfter(40), 1);
    rig.send_many(3, &json!({"seconds": 1}));
    rig.send("bad", json!({"fail": true}));
    rig.until(10).await;
    rig.runner.handle(&Request::Retry);
    rig.until(50).await;

    assert_eq!(
        (rig.platform.times_of(Call::Complete), rig.platform.times_of(Call::Fail)),
        (vec![1, 41, 41, 41], vec![3])
    );
}

#[tokio::test(start_paused = true)]
async fn a_conversations_answers_arrive_in_order_also_across_a_restart() {
    for restarts in [false, true] {
        let mut rig = Rig::plain();
        rig.platform.inject(Call::Artifact, Fault::RetryAfter(30), 1);
        rig.platform.inject(Call::Artifact, Fault::Status(500), 2);
        let tasks = [("first", "c", true), ("second", "c", false), ("other", "d", false)];
        let tasks =
            tasks.map(|(id, chat, file)| json!({"task_run_id": id, "conversation_id": chat, "input": {"file": file}}));
        rig.platform.script.lock().queue.extend(tasks);
        rig.until(5).await;
        if restarts {
            rig.restart().await;
        }
        rig.until(60).await;

        assert_eq!(rig.platform.completed(), ["other", "first", "second"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancel_ends_a_delivery_that_cannot_pass_and_keeps_the_result() {
    for fault in [Fault::Status(500), Fault::Slow(9000), Fault::RetryAfter(3000)] {
        let rig = Rig::plain();
        rig.platform.inject(Call::Artifact, fault, usize::MAX);
        rig.send("t", json!({"file": true, "say": "答案"}));
        rig.until(5).await;
        rig.runner.handle(&Request::Cancel("t".into()));

        let status = rig.until(6).await;
        assert!(status.awaiting_delivery == 0 && rig.platform.failed()[0].1.contains("cancelled"));
        assert_eq!(fs::read_to_string(status.undelivered[0].path.join("answer.md")).unwrap(), "答案");
    }
}

#[tokio::test(start_paused = true)]
async fn only_a_second_cancel_gives_up_on_telling_the_platform() {
    let rig = Rig::plain();
    [Call::Complete, Call::Fail].into_iter().for_each(|call| rig.platform.inject(call, Fault::Status(500), usize::MAX));
    rig.send("t", json!({}));
    rig.until(5).await;
    rig.runner.handle(&Request::Cancel("t".into()));
    let status = rig.until(600).await;
    assert!(status.waiting_results[0].is_failure && status.undelivered[0].reason.contains("may have arrived"));

    rig.runner.handle(&Request::Cancel("t".into()));
    let status = rig.until(601).await;
    assert!(status.awaiting_delivery == 0 && status.undelivered[0].reason.contains("may still be open"));
}

#[tokio::test(start_paused = true)]
async fn a_result_in_doubt_is_kept_and_shown_until_the_platform_takes_it() {
    let rig = Rig::plain();
    [503, 409].into_iter().for_each(|status| rig.platform.inject(Call::Complete, Fault::Status(status), 1));
    rig.send("t", json!({"say": "答案"}));

    let kept = rig.until(5).await.unconfirmed.remove(0).path.join("answer.md");
    assert_eq!(fs::read_to_string(&kept).unwrap(), "答案");
    assert_eq!(ledger::tail(&rig.process.home, "ag", 1).unwrap().unwrap()[0]["unconfirmed"], true);
    rig.send("t", json!({}));
    assert!(rig.until(10).await.unconfirmed.is_empty() && !kept.exists());
    assert_eq!((rig.platform.completed().len(), rig.executor.times_of("t").len()), (1, 1));
}

#[tokio::test(start_paused = true)]
async fn a_platform_that_refuses_every_result_does_not_cost_the_queue_either() {
    let rig = Rig::plain();
    rig.platform.inject(Call::Artifact, Fault::Status(415), usize::MAX);
    rig.send_many(10, &json!({"file": true, "seconds": 1}));

    assert_eq!((problem_of(&rig.until(50).await), rig.platform.queued()), ("results_refused", 6));
    assert_eq!((problem_of(&rig.until(150).await), rig.platform.queued()), ("results_refused", 5));
    rig.platform.clear_faults();
    assert_eq!((problem_of(&rig.until(200).await), rig.platform.completed().len()), ("", 5));
}
