use a2a_executor::{Answer, Outcome, Usage};
use serde_json::json;

use super::platform::Fault;
use super::rig::{Rig, problem_of};
use crate::control::snapshot::AgentState;
use crate::platform::Call;

#[tokio::test(start_paused = true)]
async fn outside_its_hours_an_agent_finishes_its_task_claims_no_other_and_is_calm() {
    let rig = Rig::new(json!({"type": "codex", "hours": "12:20-12:05"}));
    rig.send_many(2, &json!({"seconds": 400}));

    let status = rig.until(1199).await;
    assert_eq!((status.state, problem_of(&status), rig.platform.completed().len()), (AgentState::Online, "", 1));
    assert!(status.admission.unwrap().message.unwrap().to_string().ends_with("again at 12:20."));
    rig.until(1200).await;
    assert_eq!(rig.executor.times_of("t"), [0, 1200]);
}

#[tokio::test(start_paused = true)]
async fn after_a_wake_a_heartbeat_goes_at_once_and_a_pull_only_after_thirty_seconds_awake() {
    let rig = Rig::plain();
    rig.send("before", json!({}));
    rig.until(3).await;
    rig.sleep_for(3600);
    rig.send("after", json!({}));
    rig.until(20).await;
    rig.sleep_for(3600);
    rig.until(60).await;

    assert_eq!(rig.platform.times_of(Call::Heartbeat)[..3], [0, 6, 21]);
    assert_eq!(rig.executor.times_of("after"), [51]);
}

#[tokio::test(start_paused = true)]
async fn the_daily_token_cap_holds_until_midnight() {
    let rig = Rig::new(json!({"type": "codex", "daily_token_cap": 1000}));
    let usage = Usage { input_tokens: Some(400), output_tokens: Some(100), cost_usd: None };
    rig.executor.break_with(move |_| Outcome::Answered(Answer { text: "done".into(), usage, ..Answer::default() }));
    rig.send_many(3, &json!({}));

    let status = rig.until(60).await;
    assert_eq!((problem_of(&status), rig.platform.queued()), ("daily_token_cap", 1));
    assert_eq!(status.admission.unwrap().until, "2026-03-03T00:00+08:00".parse().ok());
}

#[tokio::test(start_paused = true)]
async fn a_platform_whose_heartbeat_takes_twelve_seconds_gets_pulls_and_never_looks_offline() {
    let rig = Rig::plain();
    rig.platform.inject(Call::Heartbeat, Fault::Slow(12), usize::MAX);
    rig.send("t", json!({}));
    for second in 0..120 {
        assert_ne!(rig.until(second).await.state, AgentState::Offline, "at {second}");
    }
    assert_eq!(rig.executor.times_of("t"), [12]);
}
