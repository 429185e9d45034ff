//! A bare JSON-RPC caller, and an agent for it to call.

use std::sync::Arc;

use a2a_tests::{Sandbox, TestAdapter, eventually_async, http, within};
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

pub const COMPLETED: &str = "TASK_STATE_COMPLETED";
pub const REJECTED: &str = "TASK_STATE_REJECTED";

pub struct Caller {
    pub url: String,
    token: Option<String>,
}

impl Caller {
    pub fn new(url: &str) -> Self {
        Self { url: url.into(), token: None }
    }

    pub fn with_token(url: &str, token: &str) -> Self {
        Self { url: url.into(), token: Some(token.into()) }
    }

    pub fn request(&self, method: &str, params: Value) -> RequestBuilder {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let request = http().post(&self.url).json(&body);
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub async fn call(&self, method: &str, params: Value) -> Value {
        within(method, self.request(method, params).send()).await.unwrap().json().await.unwrap()
    }

    /// The HTTP status of a harmless call, or `None` if nothing listens.
    pub async fn knock(&self) -> Option<u16> {
        self.request("ListTasks", json!({})).send().await.ok().map(|response| response.status().as_u16())
    }

    /// A blocking send. Gives the task.
    pub async fn send(&self, message: Value) -> Value {
        self.call("SendMessage", json!({"message": message})).await["result"]["task"].take()
    }

    /// Gives the task's id at once.
    pub async fn start(&self, text: &str) -> String {
        let params = json!({"message": message(text), "configuration": {"returnImmediately": true}});
        self.call("SendMessage", params).await["result"]["task"]["id"].as_str().unwrap().to_owned()
    }

    pub async fn task(&self, id: &str) -> Value {
        self.call("GetTask", json!({"id": id})).await["result"].take()
    }

    /// Waits on a subscription, since polls would use up the rate limit.
    pub async fn ended(&self, id: &str) -> Value {
        let subscription = self.request("SubscribeToTask", json!({"id": id})).send().await.unwrap();
        within("the end of the task", subscription.text()).await.unwrap();
        self.task(id).await
    }
}

pub fn message(text: &str) -> Value {
    json!({"role": "ROLE_USER", "parts": [{"text": text}]})
}

pub fn message_in(context: &str, text: &str) -> Value {
    json!({"role": "ROLE_USER", "contextId": context, "parts": [{"text": text}]})
}

pub fn state(task: &Value) -> &str {
    task["status"]["state"].as_str().unwrap_or_else(|| panic!("no task: {task}"))
}

pub fn reason(task: &Value) -> &str {
    task["status"]["message"]["parts"][0]["text"].as_str().unwrap_or_default()
}

pub fn answer(task: &Value) -> &str {
    task["artifacts"][0]["parts"][0]["text"].as_str().unwrap_or_else(|| panic!("no answer: {task}"))
}

/// An adapter that answers "done" to one task for each permit.
pub async fn gated_adapter() -> (TestAdapter, Arc<Semaphore>) {
    let gate = Arc::new(Semaphore::new(0));
    let permits = gate.clone();
    let adapter = TestAdapter::start(move |_| {
        let permits = permits.clone();
        async move {
            permits.acquire().await.unwrap().forget();
            (200, json!({"success": true, "output": {"text": "done"}}))
        }
    });
    (adapter.await, gate)
}

/// Waits until `status --json` has something at `pointer`, and gives it.
pub async fn status_at(sandbox: &Sandbox, pointer: &str) -> Value {
    let mut found = Value::Null;
    eventually_async(pointer, async || {
        found = sandbox.run(["status", "--json"]).await.json().pointer(pointer).cloned().unwrap_or_default();
        !found.is_null()
    })
    .await;
    found
}
