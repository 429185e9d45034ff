use std::sync::Arc;

use a2a_local_platform::LoopbackServer;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::within;

/// A local HTTP adapter that answers as its script says. Dropping it closes the port and every open connection.
pub struct TestAdapter {
    server: LoopbackServer,
    payloads: watch::Sender<Vec<Value>>,
    health: watch::Sender<u16>,
}

impl TestAdapter {
    /// `script` turns the payload of each `/run-task` into a status and a JSON body.
    pub async fn start<Answer>(script: impl Fn(Value) -> Answer + Send + Sync + 'static) -> Self
    where
        Answer: Future<Output = (u16, Value)> + Send + 'static,
    {
        Self::start_on(0, script).await
    }

    /// Every task succeeds with this text.
    pub async fn answering(text: &str) -> Self {
        let answer = json!({"success": true, "output": {"text": text}});
        Self::start(move |_| std::future::ready((200, answer.clone()))).await
    }

    /// For an adapter that comes up late: see [`ReservedPort`].
    pub async fn start_on<Answer>(port: u16, script: impl Fn(Value) -> Answer + Send + Sync + 'static) -> Self
    where
        Answer: Future<Output = (u16, Value)> + Send + 'static,
    {
        let (payloads, health) = (watch::Sender::new(Vec::new()), watch::Sender::new(200));
        let (script, seen, health_now) = (Arc::new(script), payloads.clone(), health.subscribe());
        let run_task = async move |Json(payload): Json<Value>| {
            seen.send_modify(|seen| seen.push(payload.clone()));
            reply(script(payload).await)
        };
        let report_health = async move || {
            let status = *health_now.borrow();
            reply((status, json!({"ok": status == 200})))
        };
        let router = Router::new().route("/run-task", post(run_task)).route("/health", get(report_health));
        Self {
            server: LoopbackServer::start(port, router).await.expect("the adapter's port is free"),
            payloads,
            health,
        }
    }

    /// `/health` answers 404.
    pub fn without_health(self) -> Self {
        self.set_health(404);
        self
    }

    /// The status of `/health` from now on.
    pub fn set_health(&self, status: u16) {
        self.health.send_replace(status);
    }

    /// The address of `/run-task`.
    pub fn url(&self) -> String {
        format!("{}/run-task", self.server.origin())
    }

    /// Oldest first, those not yet answered included.
    pub fn payloads(&self) -> Vec<Value> {
        self.payloads.borrow().clone()
    }

    pub async fn wait_for_payloads(&self, count: usize) -> Vec<Value> {
        let mut payloads = self.payloads.subscribe();
        let enough = payloads.wait_for(|seen| seen.len() >= count);
        within(&format!("{count} task(s) at the adapter"), enough).await.expect("the adapter is alive").clone()
    }
}

fn reply((status, body): (u16, Value)) -> (StatusCode, Json<Value>) {
    (StatusCode::from_u16(status).expect("an HTTP status"), Json(body))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ReservedPort;

    #[tokio::test]
    async fn an_adapter_comes_up_late_on_a_reserved_port_and_follows_its_script() {
        let http = crate::http();
        let reserved = ReservedPort::new();
        let url = reserved.url();
        assert!(http.post(&url).send().await.unwrap_err().is_connect());

        let adapter = TestAdapter::start_on(reserved.release(), async |task| (418, task["input"].clone())).await;
        let answer = http.post(&url).json(&json!({"input": 7})).send().await.unwrap();
        assert_eq!((answer.status().as_u16(), answer.text().await.unwrap().as_str()), (418, "7"));
        assert_eq!(adapter.wait_for_payloads(1).await, [json!({"input": 7})]);

        let health = async || http.get(url.replace("run-task", "health")).send().await.unwrap().status();
        assert_eq!(health().await, 200);
        let _adapter = adapter.without_health();
        assert_eq!(health().await, 404);
    }
}
