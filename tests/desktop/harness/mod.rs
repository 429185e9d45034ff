//! A desktop of one's own, with a local platform to pair with.

mod panel;
mod processes;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_local_platform::{LocalPlatform, NewTask, TaskRecord};
use a2a_tests::{
    Keyring, Output, Running, Sandbox, Screen, ScriptedModel, TestAdapter, built_program, eventually_async, within,
};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

pub use a2a_tests::{CONTROL, ENTER, ESCAPE, Window};
pub use panel::Panel;

pub const AGENT: &str = "ag_1";
const GATE: &str = "gate";
pub const TITLE: &str = Screen::WINDOW_TITLE;

/// The executor form asks every agent that it finds for its version, and must not find the developer's own.
const STAND_INS: [(&str, &str); 3] = [
    ("hermes", "echo 0.19.0"),
    ("codex", "echo 0.177.3; echo shell_tool"),
    ("openclaw", r#"[ "$1" = --version ] && echo 2026.9.6 || echo '[{"id":"main"},{"id":"writer"}]'"#),
];

pub struct Desktop {
    pub platform: LocalPlatform,
    pub adapter: TestAdapter,
    pub model: ScriptedModel,
    pub keyring: Keyring,
    pub screen: Screen,
    pub sandbox: Sandbox,
}

impl Desktop {
    pub async fn start() -> Self {
        let model = ScriptedModel::start().await;
        let sandbox = Sandbox::new().with_claude(&model);
        let stand_ins = sandbox.root().join("bin");
        for (name, body) in STAND_INS {
            sandbox.script(stand_ins.join(name), body).await;
        }
        sandbox.script(stand_ins.join("xdg-open"), r#"echo "$1" >> ~/opened"#).await;

        // With no GPU, compositing costs several times the CPU.
        let screen = Screen::start(sandbox.with_path(stand_ins).env("WEBKIT_DISABLE_COMPOSITING_MODE", "1")).await;
        let sandbox = screen.sandbox.clone();
        let desktop = Self {
            platform: LocalPlatform::start().await.expect("a local platform"),
            adapter: scripted_adapter(sandbox.root().join(GATE)).await,
            keyring: Keyring::start(&sandbox).await,
            screen,
            model,
            sandbox,
        };
        desktop.cli(["config", "set", "pull_idle_seconds", "0.2"]).await;
        // An installation under test may know the address of real releases.
        desktop.cli(["config", "set", "update_check_hours", "0"]).await;
        desktop
    }

    pub async fn paired() -> Self {
        let desktop = Self::start().await;
        desktop.pair(AGENT, "Writer").await;
        desktop
    }

    /// By the CLI, with the token in the keychain. The executor is our adapter, so the default one is never called.
    pub async fn pair(&self, agent: &str, name: &str) {
        let (code, api_base) = (self.platform.issue_code(agent), self.platform.api_base());
        self.cli(["pair", &code, "--api-base", &api_base, "--agent-name", name]).await;
        self.cli(["executor", "set", "http", "--url", &self.adapter.url()]).await;
    }

    /// Fills in the pairing form. It never leaves the environment at production.
    pub async fn pair_in(&self, window: &Window, code: &str) {
        window.click("Custom").await;
        window.fill("#address", &self.platform.api_base()).await;
        window.fill("#code", code).await;
        window.sees_value("[name=environment]:checked", "custom").await;
        window.click("Pair").await;
    }

    /// Runs `a2a-runtime`, and asserts that it succeeds.
    pub async fn cli<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Output {
        self.sandbox.run(arguments).await.ok()
    }

    /// Starts the app with no WebDriver.
    pub fn launch(&self, arguments: &[&str]) -> Running {
        Running::start(self.sandbox.command(built_program("a2a-tray")).args(arguments))
    }

    pub async fn run_task(&self, input: &str) -> TaskRecord {
        let id = self.platform.enqueue(AGENT, NewTask::new(input));
        within("the end of a task", self.platform.ended(&id)).await
    }

    /// Lets the tasks that say "wait" go on.
    pub fn open_gate(&self) {
        fs::write(self.sandbox.root().join(GATE), "").expect("the gate's file");
    }

    /// The only profile in `runtime.json`.
    pub fn profile(&self) -> Value {
        let file = fs::read(self.sandbox.a2a_home().join("runtime.json")).expect("runtime.json");
        let file: Value = serde_json::from_slice(&file).expect("runtime.json is JSON");
        let profiles: Vec<_> = file["profiles"].as_object().expect("profiles").values().collect();
        assert_eq!(profiles.len(), 1, "{file}");
        profiles[0].clone()
    }

    pub async fn assert_token_only_in_keychain(&self) {
        let token = self.platform.token(AGENT).expect("a token");
        assert_eq!(self.keyring.secrets().await, [token.as_str()]);
        assert_eq!(self.sandbox.files_containing(&token), [] as [PathBuf; 0]);
    }

    /// Answers the native file dialog, once it is open.
    pub async fn pick(&self, path: &Path) {
        let find = async || self.tool("xdotool", ["search", "--onlyvisible", "--name", "^(Choose a|Save as)"]).await;
        eventually_async("a file dialog", async || find().await.code == 0).await;
        let dialog = find().await.ok().stdout;
        self.tool("xdotool", ["windowactivate", "--sync", dialog.trim(), "key", "ctrl+l", "ctrl+a"]).await.ok();
        self.tool("xdotool", ["type", &path.to_string_lossy()]).await.ok();
        // The dialog ignores Return until it has looked at the path.
        eventually_async("the file dialog's end", async || {
            self.tool("xdotool", ["key", "Return"]).await.ok();
            let closing = eventually_async("it to close", async || find().await.code != 0);
            timeout(Duration::from_secs(10), closing).await.is_ok()
        })
        .await;
    }

    pub async fn tool(&self, name: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Output {
        self.sandbox.tool(name, arguments).await
    }
}

impl AsRef<Sandbox> for Desktop {
    fn as_ref(&self) -> &Sandbox {
        &self.sandbox
    }
}

/// Fails a task that starts with "fail:" with the rest as its reason, never ends "hang", holds "wait" until `gate`
/// exists, and answers others with a file.
async fn scripted_adapter(gate: PathBuf) -> TestAdapter {
    TestAdapter::start(move |task| answer(task, gate.clone())).await
}

async fn answer(task: Value, gate: PathBuf) -> (u16, Value) {
    let input = task["input"].as_str().unwrap_or_default();
    while input == "hang" || (input == "wait" && !gate.exists()) {
        sleep(Duration::from_millis(100)).await;
    }
    let file = json!({"artifact_type": "report", "filename": "报告.md", "content_text": "# 报告"});
    let answer = json!({"success": true, "output": {"text": format!("Done: {input}"), "artifacts": [file]}});
    (200, input.strip_prefix("fail:").map_or(answer, |reason| json!({"success": false, "error": reason})))
}
