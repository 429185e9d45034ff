use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::{Running, http};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/scripted_model.py");
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A language model on loopback that obeys directives in the prompt, such as `[[say TEXT]]`.
/// `tools/scripted_model.py` lists them.
pub struct ScriptedModel {
    url: String,
    _server: Running,
    log: NamedTempFile,
}

/// An error that a [`ScriptedModel`] answers with.
#[derive(Clone)]
pub struct ModelFault {
    status: u16,
    body: String,
    headers: BTreeMap<String, String>,
    holding: String,
}

impl ModelFault {
    /// With a body in the shape that the providers use.
    pub fn new(status: u16, message: &str) -> Self {
        let kind = match status {
            400 => "invalid_request_error",
            401 => "authentication_error",
            403 => "forbidden",
            404 => "not_found_error",
            429 => "rate_limit_error",
            529 => "overloaded_error",
            _ => "api_error",
        };
        Self::with_body(status, json!({"type": "error", "error": {"type": kind, "message": message}}).to_string())
    }

    pub fn with_body(status: u16, body: impl Into<String>) -> Self {
        Self { status, body: body.into(), headers: BTreeMap::new(), holding: String::new() }
    }

    pub fn header(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.insert(name.into(), value.to_string());
        self
    }

    /// Only for requests that hold `text`, as with a provider's moderation.
    pub fn for_requests_holding(self, text: &str) -> Self {
        Self { holding: text.into(), ..self }
    }
}

impl ScriptedModel {
    pub async fn start() -> Self {
        let log = NamedTempFile::new().expect("a temporary file");
        let mut server = Running::start(Command::new(PYTHON).args([SCRIPT, "--log"]).arg(log.path()));
        server.wait_for_output("listening ").await;
        server.wait_for_output("\n").await;
        let port = server.stdout().replace("listening ", "");
        Self { url: format!("http://127.0.0.1:{}", port.trim()), _server: server, log }
    }

    /// With no path: clients of the OpenAI formats add `/v1`.
    pub fn url(&self) -> String {
        self.url.clone()
    }

    /// Answers with `fault` from now on, whatever the script says.
    pub async fn fail(&self, fault: ModelFault) {
        let ModelFault { status, body, headers, holding } = fault;
        self.set_fault(json!({"status": status, "body": body, "headers": headers, "holding": holding})).await;
    }

    pub async fn recover(&self) {
        self.set_fault(Value::Null).await;
    }

    async fn set_fault(&self, fault: Value) {
        let reply = http().post(format!("{}/fault", self.url)).body(fault.to_string()).send().await;
        reply.and_then(reqwest::Response::error_for_status).expect("the model takes the fault");
    }

    /// `{time, method, path, body, key}` for each request so far.
    pub fn requests(&self) -> Vec<Value> {
        let log = fs::read_to_string(self.log.path()).expect("the model's log is readable");
        let whole_lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole_lines.map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Sandbox, agents};

    #[tokio::test]
    async fn a_fault_lasts_until_the_model_recovers() {
        let model = ScriptedModel::start().await;
        let ask = async |text: &str| {
            let body = json!({"messages": [{"role": "user", "content": text}]}).to_string();
            http().post(format!("{}/v1/messages", model.url())).body(body).send().await.unwrap()
        };

        model.fail(ModelFault::with_body(529, "busy").header("retry-after", 7)).await;
        let reply = ask("hi").await;
        assert_eq!((reply.status().as_u16(), reply.headers()["retry-after"].to_str().unwrap()), (529, "7"));
        assert_eq!(reply.text().await.unwrap(), "busy");

        model.fail(ModelFault::new(400, "no").for_requests_holding("禁语")).await;
        assert_eq!([ask("hi").await.status(), ask("一句禁语").await.status()], [200, 400]);

        model.recover().await;
        assert_eq!(ask("一句禁语").await.status(), 200);
    }

    #[tokio::test]
    async fn the_pinned_claude_code_says_what_the_script_says() {
        let model = ScriptedModel::start().await;
        let sandbox = Sandbox::new().with_claude(&model);
        let mut claude = sandbox.command(agents::program("claude"));
        let output = Running::start_with_stdin(claude.arg("-p"), "Task: [[say 你好]]").wait().await.ok();

        assert_eq!(output.stdout.trim(), "你好");
        assert!(model.requests().iter().any(|request| request["body"].to_string().contains("[[say 你好]]")));
    }
}
