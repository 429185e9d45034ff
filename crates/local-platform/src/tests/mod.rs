//! The platform as a runtime sees it, over HTTP.

mod faults;
mod pairing;
mod tasks;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{EchoAdapter, LocalPlatform, NewTask};

const AGENT: &str = "ag_1";

struct Runtime {
    http: reqwest::Client,
    api_base: String,
    agent_id: String,
    id: String,
    token: String,
}

impl Runtime {
    async fn pair(platform: &LocalPlatform, agent_id: &str) -> Self {
        let (status, reply) = attach(platform, &platform.issue_code(agent_id)).await;
        assert_eq!(status, 200);
        let [agent_id, id, token] =
            ["agent_id", "runtime_id", "runtime_token"].map(|key| reply[key].as_str().unwrap().to_owned());
        Self { http: client(), api_base: platform.api_base(), agent_id, id, token }
    }

    async fn post(&self, path: &str, body: Value) -> reqwest::Result<reqwest::Response> {
        self.http
            .post(format!("{}{path}", self.api_base))
            .header("X-Runtime-Token", &self.token)
            .json(&body)
            .send()
            .await
    }

    async fn try_heartbeat(&self) -> reqwest::Result<reqwest::Response> {
        self.post("/agent-runtimes/runtime/heartbeat", json!({"agent_id": self.agent_id})).await
    }

    async fn heartbeat(&self) -> u16 {
        self.try_heartbeat().await.unwrap().status().as_u16()
    }

    async fn status(&self) -> (u16, Value) {
        let url = format!("{}/agent-runtimes/runtime/{}/status", self.api_base, self.id);
        read(self.http.get(url).header("X-Runtime-Token", &self.token).send().await).await
    }

    async fn try_pull(&self) -> reqwest::Result<reqwest::Response> {
        let agent_id = utf8_percent_encode(&self.agent_id, NON_ALPHANUMERIC);
        self.post(&format!("/agent-accounts/{agent_id}/task-runs/pull"), json!({})).await
    }

    async fn pull(&self) -> Value {
        let (status, reply) = read(self.try_pull().await).await;
        assert_eq!(status, 200);
        reply.get("task_run").unwrap().clone()
    }

    async fn report(&self, task_id: &str, action: &str, body: Value) -> (u16, Value) {
        let task_id = utf8_percent_encode(task_id, NON_ALPHANUMERIC);
        read(self.post(&format!("/task-runs/{task_id}/{action}"), body).await).await
    }

    async fn complete(&self, task_id: &str) -> u16 {
        self.report(task_id, "complete", json!({"summary": "done", "parts": []})).await.0
    }
}

fn client() -> reqwest::Client {
    #[cfg(target_os = "linux")]
    #[expect(deprecated, reason = "it is the provider that the engine uses")]
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

async fn read(sent: reqwest::Result<reqwest::Response>) -> (u16, Value) {
    let response = sent.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

async fn attach(platform: &LocalPlatform, code: &str) -> (u16, Value) {
    let url = format!("{}/agent-runtimes/runtime/attach-via-pairing", platform.api_base());
    let body = json!({"pairing_token": code, "device_name": "laptop", "agent_name": "小助手"});
    read(client().post(url).json(&body).send().await).await
}

async fn paired() -> (LocalPlatform, Runtime) {
    let platform = LocalPlatform::start().await.unwrap();
    let runtime = Runtime::pair(&platform, AGENT).await;
    (platform, runtime)
}

async fn with_running_task() -> (LocalPlatform, Runtime, String) {
    let (platform, runtime) = paired().await;
    let id = platform.enqueue(AGENT, NewTask::new("hello"));
    assert_eq!(runtime.pull().await["task_run_id"], id);
    (platform, runtime, id)
}

#[tokio::test]
async fn open_connections_end_with_the_last_clone() {
    let (platform, runtime) = paired().await;
    let clone = platform.clone();
    drop(platform);
    assert_eq!(runtime.heartbeat().await, 200);

    clone.inject(crate::Route::Pull, crate::Fault::Stall, 1);
    let stop = async move { clone.wait_until(|platform| platform.count(crate::Route::Pull) == 1).await };
    let (stalled, ()) = tokio::join!(runtime.try_pull(), stop);
    assert!(stalled.is_err());
}

#[tokio::test]
async fn the_echo_is_labelled_and_the_platform_accepts_its_report() {
    let (_platform, runtime, id) = with_running_task().await;
    let adapter = EchoAdapter::start().await.unwrap();
    assert_eq!(read(client().get(adapter.url().replace("run-task", "health")).send().await).await.0, 200);

    for (input, words) in [(json!("你好"), "你好"), (json!({"text": "hi"}), "hi"), (json!([1]), "[1]")] {
        let (_, answer) = read(client().post(adapter.url()).json(&json!({"input": input})).send().await).await;
        let (label, echoed) = answer["output"]["text"].as_str().unwrap().split_once('\n').unwrap();
        assert!(label.contains("没有 AI") && label.contains("no AI"));
        assert_eq!(echoed, words);
        assert_eq!(runtime.report(&id, "artifacts", answer["output"]["artifacts"][0].clone()).await.0, 200);
    }
}
