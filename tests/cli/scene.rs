//! A paired user with a platform and an adapter, and pauses short enough for tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use a2a_local_platform::{LocalPlatform, NewTask, Route, TaskRecord};
use a2a_tests::{Output, Running, Sandbox, TestAdapter, eventually, eventually_async, within};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tokio::sync::watch;

pub const AGENT: &str = "ag_1";

pub struct Scene {
    pub sandbox: Sandbox,
    pub platform: LocalPlatform,
    /// Answers `input.reply` with `input.status`, or else `done: ID`. A task with `input.hold` waits for `release`.
    pub adapter: TestAdapter,
    released: watch::Sender<bool>,
}

impl Scene {
    pub async fn paired() -> Self {
        let scene = Self::unpaired().await;
        scene.sandbox.pair(&scene.platform, AGENT).await;
        scene.use_adapter(&[]).await;
        scene
    }

    pub async fn unpaired() -> Self {
        Self::within(Sandbox::new()).await
    }

    pub async fn within(sandbox: Sandbox) -> Self {
        let released = watch::Sender::new(false);
        let gate = released.subscribe();
        let adapter = TestAdapter::start(move |task| answer(task, gate.clone())).await;
        let scene = Self { sandbox, platform: LocalPlatform::start().await.unwrap(), adapter, released };
        scene.write(
            "settings.json",
            json!({"heartbeat_seconds": 0.2, "pull_idle_seconds": 0.1, "pull_busy_seconds": 0.1}).to_string(),
        );
        scene
    }

    pub async fn run(&self, command: &str) -> Output {
        self.sandbox.run(command.split(' ')).await
    }

    pub async fn use_adapter(&self, options: &[&str]) {
        self.sandbox.run([&["executor", "set", "http", "--url", &self.adapter.url()], options].concat()).await.ok();
    }

    /// Maps a bash script in Claude Code's place. It runs for tasks only, and answers every probe with nothing.
    /// On Windows it is a batch file.
    pub async fn use_stand_in(&self, script: &str, options: &str) {
        #[cfg(unix)]
        let program = self.sandbox.script("claude", &format!("[ -n \"$A2A_OUTPUT_DIR\" ] || exit 0\n{script}")).await;
        #[cfg(windows)]
        let program = {
            let (program, whole) = (
                self.sandbox.root().join("claude.cmd"),
                format!("@echo off\nif \"%A2A_OUTPUT_DIR%\"==\"\" exit /b 0\n{script}\n"),
            );
            fs::write(&program, whole.replace('\n', "\r\n")).unwrap();
            program
        };
        let workspace = self.sandbox.workspace();
        let set = [
            "executor",
            "set",
            "claude_cli",
            "--cwd",
            workspace.to_str().unwrap(),
            "--program",
            program.to_str().unwrap(),
        ];
        self.sandbox.run(set.into_iter().chain(options.split_whitespace())).await.ok();
    }

    /// On Windows as the service, which alone can be asked to stop from outside its console.
    pub fn start(&self) -> Running {
        match cfg!(windows) {
            true => self.sandbox.spawn(["service", "run", self.sandbox.a2a_home().to_str().unwrap()]),
            false => self.sandbox.spawn(["start"]),
        }
    }

    pub async fn stop(&self, runtime: &mut Running) -> Output {
        #[cfg(unix)]
        runtime.terminate();
        #[cfg(windows)]
        self.write("state/control/service.stop", "");
        runtime.wait().await.ok()
    }

    pub fn send(&self, input: impl Into<Value>) -> String {
        self.platform.enqueue(AGENT, NewTask::new(input))
    }

    /// Sends a task that the adapter answers with this `output`.
    pub fn send_for(&self, output: Value) -> String {
        self.send(json!({"reply": {"success": true, "output": output}}))
    }

    /// Sends a task that the adapter holds, and waits until it does.
    pub async fn send_held(&self) -> String {
        let id = self.send(json!({"hold": true}));
        eventually("the task at the adapter", || self.runs_of(&id) > 0).await;
        id
    }

    pub fn release(&self) {
        self.released.send_replace(true);
    }

    pub fn runs_of(&self, task_id: &str) -> usize {
        self.adapter.payloads().iter().filter(|task| task["task_run_id"] == task_id).count()
    }

    pub async fn ended(&self, task_id: &str) -> TaskRecord {
        within("the task's end", self.platform.ended(task_id)).await
    }

    /// Waits for `count` more requests on a route: the measure of time in which something else must not happen.
    pub async fn more(&self, route: Route, count: usize) {
        let goal = self.platform.count(route) + count;
        within(
            &format!("{count} more of {route:?}"),
            self.platform.wait_until(|platform| platform.count(route) >= goal),
        )
        .await;
    }

    pub async fn status_until(&self, what: &str, condition: impl Fn(&Value) -> bool) -> Value {
        let mut status = Value::Null;
        eventually_async(what, async || {
            status = self.run("status --json").await.json();
            condition(&status)
        })
        .await;
        status
    }

    pub async fn problem(&self, code: &str) -> Value {
        self.status_until(code, |status| status["problems"][0]["code"] == code).await
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.sandbox.a2a_home().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn profiles(&self) -> Value {
        serde_json::from_slice(&fs::read(self.path("runtime.json")).unwrap()).unwrap()
    }

    /// The one agent's folder under `state/`.
    pub fn state(&self) -> PathBuf {
        fs::read_dir(self.path("state/agents")).unwrap().next().unwrap().unwrap().path()
    }

    pub fn token(&self) -> String {
        self.platform.token(AGENT).unwrap()
    }

    /// Waits for the ledger to record the task's end, and returns all its lines about the task.
    pub async fn ledger_of(&self, task_id: &str) -> Vec<Value> {
        let mut lines = Vec::new();
        eventually_async("the task's end in the ledger", async || {
            lines = self.run("logs --json --tail 1000").await.ok().json().as_array().unwrap().clone();
            lines.retain(|line| line["task_run_id"] == task_id);
            lines.last().is_some_and(|line| line["event"] == "task_completed" || line["event"] == "task_failed")
        })
        .await;
        lines
    }

    /// A profile as the official runtime writes it, with a token that the platform accepts.
    pub async fn official_profile(&self) -> Value {
        let (code, api_base) = (self.platform.issue_code(AGENT), self.platform.api_base());
        let attach = a2a_tests::http().post(format!("{api_base}/agent-runtimes/runtime/attach-via-pairing"));
        attach.json(&json!({"pairing_token": code, "device_name": "d", "agent_name": "a"})).send().await.unwrap();
        json!({
            "agent_id": AGENT, "runtime_id": self.platform.runtime_id(AGENT), "api_base": api_base, "runtime_token": self.token(),
            "local_agent_endpoint": self.adapter.url(), "local_executor": {"type": "cursor", "ref": "光标"}, "note": [1],
        })
    }
}

pub fn file(name: &str, text: &str) -> Value {
    json!({"filename": name, "content_text": text})
}

pub fn files_of(task: &TaskRecord) -> BTreeMap<String, Vec<u8>> {
    let contents = |request: &Value| match request["content_text"].as_str() {
        Some(text) => text.into(),
        None => BASE64_STANDARD.decode(request["content_base64"].as_str().unwrap()).unwrap(),
    };
    let requests = task.artifacts.iter().map(|artifact| &artifact.request);
    requests.map(|request| (request["filename"].as_str().unwrap().into(), contents(request))).collect()
}

async fn answer(task: Value, mut gate: watch::Receiver<bool>) -> (u16, Value) {
    let input = &task["input"];
    if input["hold"] == true {
        gate.wait_for(|released| *released).await.ok();
    }
    let done = json!({"success": true, "output": {"text": format!("done: {}", task["task_run_id"].as_str().unwrap())}});
    (input["status"].as_u64().unwrap_or(200) as u16, input.get("reply").cloned().unwrap_or(done))
}
