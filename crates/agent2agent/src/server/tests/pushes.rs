use axum::Router;
use axum::http::{HeaderMap, StatusCode};

use super::*;
use crate::model::Dialect;
use crate::server::callback::Callback;
use crate::server::limits::CALLBACKS_PER_TASK;
use crate::server::pusher::Attempt;
use crate::server::signature;
use crate::testing::serve;

struct Hook {
    url: Url,
    received: Arc<Mutex<Vec<(HeaderMap, String)>>>,
    status: Arc<Mutex<StatusCode>>,
}

impl Hook {
    async fn start(status: StatusCode) -> Self {
        let (received, status) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(status)));
        let (log, reply) = (received.clone(), status.clone());
        let receive = move |headers: HeaderMap, body: String| async move {
            log.lock().push((headers, body));
            (*reply.lock(), [("location", "/moved")])
        };
        Self { url: serve(Router::new().fallback(receive)).await, received, status }
    }

    fn by_name(&self) -> Url {
        self.url.as_str().replace("127.0.0.1", "localhost").parse().unwrap()
    }

    fn count(&self) -> usize {
        self.received.lock().len()
    }

    async fn push(&self, index: usize) -> (HeaderMap, String) {
        until(|| self.count() > index).await;
        self.received.lock()[index].clone()
    }
}

fn permitted() -> Settings {
    Settings { allow_private_callbacks: true, push_secret: Some("secret".into()), ..Settings::default() }
}

fn with_push(text: &str, config: Value) -> Value {
    let mut params = message(text);
    params["configuration"] = json!({"taskPushNotificationConfig": config});
    params
}

async fn attempt(rig: &Rig, url: Url) -> Attempt {
    let (id, dialect) = ("id".into(), Dialect::V1_0);
    let callback = Callback { id, url, token: None, scheme: None, credentials: None, dialect, settled: false };
    rig.server.shared.pusher.attempt(&callback, "{}".into()).await
}

async fn all_settled(rig: &Rig) {
    until(|| rig.server.shared.registry.select(|record| record.owes_push()).is_empty()).await;
}

#[tokio::test]
async fn a_push_is_canonical_signed_and_carries_the_callers_credentials() {
    let (rig, hook) = (Rig::start(permitted()).await, Hook::start(StatusCode::OK).await);
    let config = json!({"url": hook.url, "token": "t", "authentication": {"scheme": "Bearer", "credentials": "c"}});
    let task = rig.caller.send(with_push("你好", config)).await;
    let (headers, body) = hook.push(0).await;
    let parsed: Value = serde_json::from_str(&body).unwrap();
    assert_eq!(body, signature::canonical(&parsed));
    assert_eq!(headers["x-a2a-signature"], signature::sign(&"secret".into(), &body));
    assert!(headers["authorization"] == "Bearer c" && headers["x-a2a-notification-token"] == "t");
    let update = &parsed["statusUpdate"];
    assert_eq!((&update["taskId"], state(update), status_text(update)), (&task["id"], "COMPLETED", "echo: 你好"));
}

#[tokio::test]
async fn a_question_is_pushed_and_so_is_the_ending_after_it_once() {
    let (rig, hook) = (Rig::start(permitted()).await, Hook::start(StatusCode::OK).await);
    let asking = rig.caller.send(with_push("ask", json!({"url": hook.url}))).await;
    assert!(hook.push(0).await.1.contains("TASK_STATE_INPUT_REQUIRED"));

    let mut reply = with_push("red", json!({"url": hook.url}));
    reply["message"]["taskId"] = asking["id"].clone();
    rig.caller.send(reply).await;

    assert!(hook.push(1).await.1.contains("echo: red"));
    all_settled(&rig).await;
    assert_eq!(hook.count(), 2);
}

#[tokio::test]
async fn a_failed_push_is_retried_even_across_a_restart_and_a_delivered_one_is_not() {
    let (rig, hook) = (Rig::start(permitted()).await, Hook::start(StatusCode::SERVICE_UNAVAILABLE).await);
    rig.caller.send(with_push("hi", json!({"url": hook.url}))).await;
    assert_eq!(hook.push(0).await.1, hook.push(1).await.1);
    soon(rig.server.shutdown()).await;

    *hook.status.lock() = StatusCode::OK;
    let before = hook.count();
    let rig = Rig::start_in(rig.folder, permitted()).await;
    hook.push(before).await;
    all_settled(&rig).await;
    let rig = rig.restart(permitted()).await;
    assert!(rig.server.shared.registry.select(|record| record.owes_push()).is_empty());
}

#[tokio::test]
async fn a_callback_to_this_machine_is_refused_by_address_and_by_name() {
    let (rig, hook) = (Rig::start(Settings::default()).await, Hook::start(StatusCode::OK).await);
    for url in [hook.url.clone(), hook.by_name()] {
        assert_eq!(rig.caller.call("SendMessage", with_push("hi", json!({"url": url}))).await, Err(-32602));
    }
    assert_eq!((rig.runs(), hook.count()), (0, 0));
}

#[tokio::test]
async fn the_address_is_checked_again_as_each_connection_is_made() {
    let (rig, hook) = (Rig::start(permitted()).await, Hook::start(StatusCode::OK).await);
    assert_eq!(attempt(&rig, hook.by_name()).await, Attempt::Delivered);
    rig.server.update(Settings::default());
    for url in [hook.url.clone(), hook.by_name()] {
        assert!(format!("{:?}", attempt(&rig, url).await).contains("need the permission"));
    }
    assert_eq!(hook.count(), 1);
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let (rig, hook) = (Rig::start(permitted()).await, Hook::start(StatusCode::TEMPORARY_REDIRECT).await);
    assert_eq!(attempt(&rig, hook.url.clone()).await, Attempt::Refused("HTTP 307".into()));
    assert_eq!(hook.count(), 1);
}

#[tokio::test]
async fn a_removed_peer_gets_no_push() {
    let settings = |name| Settings { peers: with_peers(&[name]).peers, ..permitted() };
    let (rig, hook) = (Rig::start(settings("alice")).await, Hook::start(StatusCode::OK).await);
    rig.as_peer("alice").begin(with_push("wait", json!({"url": hook.url}))).await;
    rig.server.update(settings("bob"));
    rig.release();
    until(|| rig.server.shared.registry.select(|record| !record.state.is_final()).is_empty()).await;
    all_settled(&rig).await;
    assert_eq!(hook.count(), 0);
}

#[tokio::test]
async fn push_configs_are_managed_in_both_versions() {
    let (rig, hook) = (Rig::start(permitted()).await, Hook::start(StatusCode::OK).await);
    let task_id = rig.caller.begin(message("wait")).await["id"].take();
    let call = async |method, params: &Value| rig.caller.call(method, params.clone()).await;

    let flat = json!({"taskId": task_id, "id": "new", "url": hook.url});
    assert_eq!(call("CreateTaskPushNotificationConfig", &flat).await.as_ref(), Ok(&flat));
    assert_eq!(call("GetTaskPushNotificationConfig", &flat).await.as_ref(), Ok(&flat));
    assert_eq!(call("ListTaskPushNotificationConfigs", &flat).await.unwrap()["configs"], json!([flat]));
    assert_eq!(call("DeleteTaskPushNotificationConfig", &flat).await, Ok(json!({})));
    assert_eq!(call("GetTaskPushNotificationConfig", &flat).await, Err(-32001));

    let nested = json!({"taskId": task_id, "pushNotificationConfig": {"id": "old", "url": hook.url}});
    let named = json!({"id": task_id, "pushNotificationConfigId": "old"});
    assert_eq!(call("tasks/pushNotificationConfig/set", &nested).await.as_ref(), Ok(&nested));
    assert_eq!(call("tasks/pushNotificationConfig/get", &named).await.as_ref(), Ok(&nested));
    assert_eq!(call("tasks/pushNotificationConfig/list", &named).await, Ok(json!([nested])));
    rig.release();
    let pushed: Value = serde_json::from_str(&hook.push(0).await.1).unwrap();
    assert_eq!((&pushed["id"], state(&pushed)), (&task_id, "completed"));
    assert_eq!(call("tasks/pushNotificationConfig/delete", &named).await, Ok(Value::Null));
}

#[tokio::test]
async fn a_config_for_a_finished_task_is_served_at_once_and_there_can_be_only_a_few() {
    let (rig, hook) = (Rig::start(permitted()).await, Hook::start(StatusCode::OK).await);
    let config = json!({"taskId": rig.caller.send(message("hi")).await["id"], "url": hook.url});
    for index in 0..CALLBACKS_PER_TASK {
        rig.caller.call("CreateTaskPushNotificationConfig", config.clone()).await.unwrap();
        hook.push(index).await;
    }
    assert_eq!(rig.caller.call("CreateTaskPushNotificationConfig", config).await, Err(-32602));
}
