use std::fs;

use serde_json::Value;
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::Running;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/scripted_model.py");
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A language model on loopback that obeys directives in the prompt, such as `[[say TEXT]]`.
/// `tools/scripted_model.py` lists them.
pub struct ScriptedModel {
    url: String,
    _server: Running,
    log: NamedTempFile,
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

    /// `{time, method, path, body}` for each request so far.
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
    async fn the_pinned_claude_code_says_what_the_script_says() {
        let model = ScriptedModel::start().await;
        let sandbox = Sandbox::new().with_claude(&model);
        let mut claude = sandbox.command(agents::program("claude"));
        let output = Running::start_with_stdin(claude.arg("-p"), "Task: [[say 你好]]").wait().await.ok();

        assert_eq!(output.stdout.trim(), "你好");
        assert!(model.requests().iter().any(|request| request["body"].to_string().contains("[[say 你好]]")));
    }
}
