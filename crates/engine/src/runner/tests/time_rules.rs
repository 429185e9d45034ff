use a2a_base::Area;
use a2a_executor::Outcome;
use serde_json::json;

use super::platform::Fault;
use super::rig::{Rig, problem, problem_of};
use crate::control::Request;
use crate::control::snapshot::AgentState;
use crate::platform::Call;
use crate::runner;

fn gaps(times: &[u64]) -> Vec<u64> {
    times.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[tokio::test(start_paused = true)]
async fn a_heartbeat_goes_every_15_seconds_and_the_standing_is_asked_with_every_twelfth() {
    let rig = Rig::plain();
    rig.send("long", json!({"seconds": 1000}));
    rig.until(360).await;

    assert_eq!(gaps(&rig.platform.times_of(Call::Heartbeat)), [15; 24]);
    assert_eq!(rig.platform.times_of(Call::Standing), [0, 180, 360]);
    assert_eq!(rig.platform.times_of(Call::Pull), [0]);
}

#[tokio::test(start_paused = true)]
async fn pulls_come_every_second_for_two_minutes_after_a_task_and_else_every_three() {
    let rig = Rig::plain();
    rig.until(7).await;
    rig.send("t", json!({"seconds": 4}));
    rig.until(139).await;

    let expected: Vec<u64> = [0, 3, 6, 9].into_iter().chain(13..=133).chain([136, 139]).collect();
    assert_eq!(rig.platform.times_of(Call::Pull), expected);
}

#[tokio::test(start_paused = true)]
async fn an_outage_shows_after_ten_seconds_of_failing_heartbeats_and_stops_the_pulls() {
    for fault in [Fault::Status(503), Fault::Slow(1000)] {
        let rig = Rig::plain();
        rig.until(1).await;
        rig.platform.inject(Call::Heartbeat, fault, usize::MAX);

        assert_eq!(rig.until(24).await.state, AgentState::Online);
        assert_eq!(rig.until(25).await.state, AgentState::Offline);
        rig.until(100).await;
        assert_eq!(rig.platform.times_of(Call::Pull).last(), Some(&24));
    }
}

#[tokio::test(start_paused = true)]
async fn a_dead_token_is_tried_every_three_minutes() {
    let rig = Rig::plain();
    rig.platform.inject(Call::Heartbeat, Fault::Status(401), 4);

    assert_eq!(problem_of(&rig.until(359).await), "token_invalid");
    assert!(rig.until(360).await.online);
    assert_eq!(rig.platform.times_of(Call::Heartbeat), [0, 0, 180, 180, 360]);
}

#[tokio::test(start_paused = true)]
async fn failing_pulls_stay_hidden_for_twenty_seconds() {
    let rig = Rig::plain();
    rig.platform.inject(Call::Pull, Fault::Status(503), usize::MAX);

    assert_eq!(problem_of(&rig.until(19).await), "");
    assert_eq!(problem_of(&rig.until(51).await), "pull_failing");
}

#[tokio::test(start_paused = true)]
async fn a_delivery_never_gives_up_and_waits_at_most_thirty_seconds_or_as_long_as_it_is_told() {
    let rig = Rig::plain();
    rig.platform.inject(Call::Artifact, Fault::RetryAfter(90), 1);
    rig.platform.inject(Call::Artifact, Fault::Status(500), 60);
    rig.send("t", json!({"file": true}));
    rig.until(2000).await;

    let gaps = gaps(&rig.platform.times_of(Call::Artifact));
    assert!(gaps[0] == 90 && gaps[1..].iter().all(|gap| *gap <= 31) && gaps[60] >= 14, "{gaps:?}");
    assert_eq!(rig.platform.completed(), ["t"]);
}

#[tokio::test(start_paused = true)]
async fn a_task_that_cannot_start_is_held_for_ten_minutes_and_then_costs_no_other() {
    let rig = Rig::plain();
    rig.executor.break_with(|_| Outcome::NotStarted(problem("gone", Area::Executor)));
    ["held", "next"].into_iter().for_each(|id| rig.send(id, json!({})));

    assert_eq!((problem_of(&rig.until(598).await), rig.platform.failed().len()), ("gone", 0));
    assert_eq!((problem_of(&rig.until(604).await), rig.platform.failed().len()), ("executor_stalled", 1));
    rig.executor.mend();
    rig.until(3000).await;
    assert_eq!(rig.platform.queued(), 1);

    rig.runner.handle(&Request::Retry);
    rig.until(3001).await;
    assert_eq!(rig.platform.completed(), ["next"]);
}

#[tokio::test(start_paused = true)]
async fn a_stop_gives_a_task_ten_seconds() {
    for (seconds, stop_ends_at, completed, failed) in [(9, 9, 1, 0), (11, 10, 0, 1)] {
        let rig = Rig::plain();
        ["running", "queued"].into_iter().for_each(|id| rig.send(id, json!({"seconds": seconds})));
        rig.until(0).await;
        runner::stop(&rig.runner).await;

        let ends = (rig.platform.completed().len(), rig.platform.failed().len());
        assert_eq!((rig.seconds(), ends, rig.platform.queued()), (stop_ends_at, (completed, failed), 1));
    }
}

#[tokio::test(start_paused = true)]
async fn a_stop_takes_under_thirty_seconds_whatever_the_platform_does_and_the_next_start_delivers() {
    let mut rig = Rig::plain();
    rig.platform.inject(Call::Complete, Fault::Slow(1000), 1);
    rig.send("t", json!({}));
    rig.until(0).await;
    rig.restart().await;

    assert_eq!(rig.seconds(), 27);
    rig.until(28).await;
    assert_eq!((rig.platform.completed(), rig.executor.times_of("t")), (vec!["t".into()], vec![0]));
}

#[tokio::test(start_paused = true)]
async fn the_executor_is_checked_before_each_pull_except_in_a_burst_of_quick_answers() {
    for (input, seconds, spared) in [(json!({}), 0, 2), (json!({"fail": true}), 0, 0), (json!({"seconds": 1}), 2, 0)] {
        let rig = Rig::plain();
        rig.until(1).await;
        let spared_so_far = || rig.platform.times_of(Call::Pull).len() as i64 - *rig.executor.checks.lock() as i64;
        let before = spared_so_far();
        ["a", "b"].iter().for_each(|id| rig.send(id, input.clone()));

        rig.until(3 + seconds).await;

        assert_eq!((rig.executor.runs.lock().len(), spared_so_far() - before), (2, spared), "{input}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_stop_reports_a_running_task_after_ten_seconds_or_one_second_after_it_is_hurried() {
    for (hurried_at, reported_at) in [(1000, 11), (1, 2), (5, 6)] {
        let rig = Rig::plain();
        rig.send("long", json!({"seconds": 2000}));
        rig.until(1).await;

        let hurry = async {
            rig.until(hurried_at).await;
            rig.process.hurry.cancel();
        };
        tokio::join!(runner::stop(&rig.runner), hurry);

        assert_eq!(rig.platform.times_of(Call::Fail), [reported_at]);
    }
}
