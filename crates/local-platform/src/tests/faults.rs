use super::*;
use crate::fault::FaultPlan;
use crate::{Fault, Route, TaskState};

#[tokio::test]
async fn injected_faults_come_in_order_on_their_route_alone() {
    let (platform, runtime) = paired().await;
    platform.inject(Route::Heartbeat, Fault::Status(503), 2);
    platform.inject(Route::Heartbeat, Fault::Status(500), usize::MAX);
    assert_eq!(runtime.status().await.0, 200);
    for status in [503, 503, 500, 500] {
        assert_eq!(runtime.heartbeat().await, status);
    }
    platform.clear_faults();
    assert_eq!((runtime.heartbeat().await, platform.heartbeats(AGENT)), (200, 1));
}

#[tokio::test]
async fn each_fault_looks_like_the_real_thing() {
    let (platform, runtime) = paired().await;
    let elsewhere = format!("{}/elsewhere", platform.api_base());
    for (fault, status, header, value) in [
        (Fault::RateLimited { retry_after_secs: 7 }, 429, "retry-after", "7"),
        (Fault::Portal(200), 200, "content-type", "text/html; charset=utf-8"),
        (Fault::Redirect(elsewhere.clone()), 307, "location", &elsewhere),
        (Fault::Status(502), 502, "content-type", "application/json"),
    ] {
        platform.inject(Route::Pull, fault, 1);
        let reply = runtime.try_pull().await.unwrap();
        assert_eq!((reply.status().as_u16(), reply.headers()[header].to_str().unwrap()), (status, value));
    }
    platform.inject(Route::Pull, Fault::Json(201, json!({"odd": true})), 1);
    assert_eq!(read(runtime.try_pull().await).await, (201, json!({"odd": true})));
}

#[tokio::test]
async fn a_dropped_pull_claims_its_task_only_when_the_platform_acted() {
    let (platform, runtime) = paired().await;
    let id = platform.enqueue(AGENT, NewTask::new("hello"));
    for (fault, expected) in
        [(Fault::DropBefore, (TaskState::Queued, false)), (Fault::DropAfter, (TaskState::Running, true))]
    {
        platform.inject(Route::Pull, fault, 1);
        assert!(runtime.try_pull().await.is_err());
        let record = platform.task(&id).unwrap();
        assert_eq!((record.state, record.pull_reply_lost), expected);
    }
}

#[test]
fn random_faults_follow_their_seed_and_rate_and_spare_pairing() {
    let draw = |seed, route| {
        let mut plan = FaultPlan::default();
        plan.randomize(seed, 0.25);
        (0..1000).filter_map(|_| plan.next(route)).collect::<Vec<_>>()
    };
    assert_eq!(draw(1, Route::Pull), draw(1, Route::Pull));
    assert_ne!(draw(1, Route::Pull), draw(2, Route::Pull));
    assert!((200..300).contains(&draw(1, Route::Pull).len()));
    assert_eq!(draw(1, Route::Attach), []);
}
