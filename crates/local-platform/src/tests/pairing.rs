use super::*;
use crate::Route;

#[tokio::test]
async fn a_code_works_once_and_only_where_it_was_issued() {
    let (platform, other) = (LocalPlatform::start().await.unwrap(), LocalPlatform::start().await.unwrap());
    let code = platform.issue_code(AGENT);
    assert_eq!(attach(&other, &code).await.1["message"], "Invalid pairing token");

    let (_, reply) = attach(&platform, &code).await;
    let (token, id) = (platform.token(AGENT).unwrap(), platform.runtime_id(AGENT).unwrap());
    assert_eq!(reply, json!({"runtime_token": token, "runtime_id": id, "agent_id": AGENT, "agent_name": "小助手"}));
    assert_eq!(attach(&platform, &code).await.1["message"], "Invalid pairing token");
}

#[tokio::test]
async fn a_runtime_is_online_after_its_first_heartbeat() {
    let (platform, runtime) = paired().await;
    assert_eq!(runtime.status().await.1["status"], "offline");
    assert_eq!(runtime.heartbeat().await, 200);
    assert_eq!(runtime.status().await.1["status"], "online");
    assert_eq!((platform.heartbeats(AGENT), platform.heartbeats("ag_2")), (1, 0));
}

#[tokio::test]
async fn pairing_again_hands_the_queue_and_running_tasks_to_the_new_runtime() {
    let (platform, old, running) = with_running_task().await;
    let new = Runtime::pair(&platform, AGENT).await;
    let queued = platform.enqueue(AGENT, NewTask::new("next"));

    assert_eq!(old.heartbeat().await, 200);
    assert_eq!(old.status().await.1["status"], "inactive");
    assert_eq!(old.pull().await, Value::Null);
    assert_eq!(new.pull().await["task_run_id"], queued);
    assert_eq!(new.complete(&running).await, 200);
}

#[tokio::test]
async fn a_revoked_token_stays_dead_after_pairing_again() {
    let (platform, old, id) = with_running_task().await;
    platform.revoke(AGENT);
    let new = Runtime::pair(&platform, AGENT).await;
    assert_eq!([old.heartbeat().await, old.status().await.0, old.complete(&id).await], [401; 3]);
    assert_eq!(new.heartbeat().await, 200);
}

#[tokio::test]
async fn a_token_reaches_nothing_of_another_agent() {
    let (platform, runtime, id) = with_running_task().await;
    let mixed = Runtime { token: Runtime::pair(&platform, "ag_2").await.token, ..runtime };
    let pull = read(mixed.try_pull().await).await.0;
    assert_eq!([mixed.heartbeat().await, mixed.status().await.0, pull, mixed.complete(&id).await], [403; 4]);
}

#[tokio::test]
async fn tokens_have_the_length_that_was_set() {
    let platform = LocalPlatform::start().await.unwrap();
    platform.set_token_length(3001);
    let runtime = Runtime::pair(&platform, AGENT).await;
    assert_eq!((runtime.token.len(), runtime.heartbeat().await), (3001, 200));
}

#[tokio::test]
async fn requests_are_counted_even_when_they_are_not_kept() {
    let (platform, runtime) = paired().await;
    runtime.heartbeat().await;
    platform.keep_requests(false);
    runtime.heartbeat().await;

    let [_attach, heartbeat] = &platform.requests()[..] else { panic!("{:?}", platform.requests()) };
    assert_eq!((heartbeat.route, heartbeat.path.as_str()), (Route::Heartbeat, "/agent-runtimes/runtime/heartbeat"));
    assert_eq!(heartbeat.headers["x-runtime-token"], runtime.token);
    assert_eq!(heartbeat.body, json!({"agent_id": AGENT}));
    assert_eq!(platform.count(Route::Heartbeat), 2);
}
