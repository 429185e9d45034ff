use std::io;
use std::sync::Arc;

use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::LoopbackServer;

const LABEL: &str = "[回声演示：原样返回，没有 AI 参与 / Echo demo: your words returned, no AI involved]";

/// A local HTTP adapter that answers each task with its own input, and says so. It stops with its last clone.
#[derive(Clone, Debug)]
pub struct EchoAdapter {
    server: Arc<LoopbackServer>,
}

impl EchoAdapter {
    pub async fn start() -> io::Result<Self> {
        let router =
            Router::new().route("/health", get(async || Json(json!({"ok": true})))).route("/run-task", post(echo));
        Ok(Self { server: Arc::new(LoopbackServer::start(0, router).await?) })
    }

    /// The address of `/run-task`.
    pub fn url(&self) -> String {
        format!("{}/run-task", self.server.origin())
    }
}

async fn echo(Json(task): Json<Value>) -> Json<Value> {
    let input = &task["input"];
    let words = input.as_str().or(input["text"].as_str()).map_or_else(|| input.to_string(), str::to_owned);
    let characters = words.chars().count();
    let report = json!({
        "artifact_type": "report",
        "filename": "echo-report.md",
        "title": "回声报告 / Echo report",
        "summary": LABEL,
        "mime_type": "text/markdown",
        "content_text": format!("# 回声报告 / Echo report\n\n{LABEL}\n\n收到的字符数 / Characters received: {characters}\n"),
    });
    Json(json!({"success": true, "output": {"text": format!("{LABEL}\n{words}"), "artifacts": [report]}}))
}
