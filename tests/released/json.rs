//! What `--json` prints. Each test drives the program through states that fill the nested objects and lists.

use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;

use a2a_local_platform::{Fault, LocalPlatform, NewTask, Route};
use a2a_tests::{ReservedPort, Sandbox, ScriptedModel, TestAdapter, eventually_async, http, within};
use serde_json::{Value, json};

use crate::list;

const AGENT: &str = "ag_1";
/// Keys whose strings are fixed words. The others of that sort are in `words.rs`.
const WORD_KEYS: [&str; 9] = ["event", "status", "source", "type", "kind", "executor", "step", "copy", "scope"];

/// Stands in for Claude Code. It uses a tool, waits while the workspace holds `hold`, and fails if it holds `fail`.
const CLAUDE: &str = r#"[ -n "$A2A_OUTPUT_DIR" ] || { echo 2.1.0; exit; }
echo '{"type":"system","subtype":"init","session_id":"s1"}'
echo '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Write"}]}}'
while [ -e hold ]; do sleep 0.1; done
[ -e fail ] && exit 1
echo text > "$A2A_OUTPUT_DIR/a.md"
echo '{"type":"result","result":"done","total_cost_usd":0.5,"usage":{"input_tokens":2,"output_tokens":1},'\
'"permission_denials":[{"tool_name":"Bash"}]}'"#;

#[tokio::test]
async fn a_new_user_gets_every_released_key() {
    let mut seen = Seen::in_sandbox(Sandbox::new());
    for command in ["status", "doctor", "config list", "profiles list", "sessions list"] {
        seen.now(command).await;
    }
    seen.assert_holds("json-fresh.txt");
}

#[tokio::test]
async fn detecting_agents_gives_every_released_key() {
    let sandbox = Sandbox::new();
    sandbox.script("bin/claude", CLAUDE).await;
    sandbox.script("bin/codex", "exit 1").await;
    let agents = r#"[ "$1" = agents ] && echo '[{"id": "a", "workspace": "/w"}, {"id": "b"}]' || echo 2026.9.6"#;
    sandbox.script("bin/openclaw", agents).await;
    let mut seen = Seen::in_sandbox(sandbox.clone().with_path(sandbox.root().join("bin")));
    seen.now("executor detect").await;
    seen.assert_holds("json-detect.txt");
}

#[tokio::test]
async fn a_paired_agent_gives_every_released_key_in_good_times_and_bad() {
    let (platform, adapter) = (LocalPlatform::start().await.unwrap(), TestAdapter::answering("done").await);
    let mut seen = Seen::paired(&platform).await;
    seen.run(&format!("executor set http --url {}", adapter.url())).await;
    for command in ["status", "doctor", "executor show", "executor test", "profiles list"] {
        seen.now(command).await;
    }

    platform.inject(Route::Complete, Fault::Status(410), 1);
    platform.enqueue(AGENT, NewTask::new("refused"));
    let _runtime = seen.sandbox.spawn(["start"]);
    seen.once("status", |status| status["undelivered"][0].is_object() && status["online"] == true).await;
    seen.now("doctor").await;

    platform.inject(Route::Heartbeat, Fault::Status(503), usize::MAX);
    seen.once("status", |status| status["heartbeat"]["failing_since"].is_string()).await;
    seen.now("doctor").await;
    platform.clear_faults();

    // Both give a warning: an entry that is no profile, and settings that cannot be read.
    let (profiles, settings) =
        (seen.sandbox.a2a_home().join("runtime.json"), seen.sandbox.a2a_home().join("settings.json"));
    let mut document: Value = serde_json::from_slice(&fs::read(&profiles).unwrap()).unwrap();
    document["profiles"]["broken"] = json!(7);
    fs::write(profiles, document.to_string()).unwrap();
    fs::write(settings, "{").unwrap();
    platform.revoke(AGENT);
    seen.now("status").await;
    seen.now("doctor").await;
    seen.assert_holds("json-platform.txt");
}

#[tokio::test]
async fn an_agent_at_work_gives_every_released_key() {
    let platform = LocalPlatform::start().await.unwrap();
    let mut seen = Seen::paired(&platform).await;
    let (program, workspace) = (seen.sandbox.script("claude", CLAUDE).await, seen.sandbox.workspace());
    fs::write(workspace.join("rules.md"), "Be brief.").unwrap();
    let (program, folder) = (program.display(), workspace.display());
    seen.run(&format!("executor set hermes --workspace {folder} --program {program}")).await;
    seen.now("executor show").await;
    seen.run(&format!(
        "executor set claude_cli --cwd {folder} --program {program} --ref r --instruction-file rules.md --model m \
         --access workspace --env NAME=1 --arg --x --concurrency 2 --daily-task-cap 9 --daily-cost-cap 9.5"
    ))
    .await;
    seen.now("executor show").await;
    seen.now("executor test").await;

    fs::write(workspace.join("hold"), "").unwrap();
    let tasks = [(); 2].map(|()| platform.enqueue(AGENT, NewTask::new("hi").conversation("c")));
    let _runtime = seen.sandbox.spawn(["start"]);
    // The second task waits for the first, which is of the same conversation.
    let has = |status: &Value, test: fn(&Value) -> bool| status["running_tasks"].as_array().unwrap().iter().any(test);
    seen.once("status", |status| {
        status["online"] == true
            && has(status, |task| task["progress"].is_string())
            && has(status, |task| task["started_at"].is_null())
    })
    .await;
    fs::remove_file(workspace.join("hold")).unwrap();
    within("the second task's end", platform.ended(&tasks[1])).await;

    fs::write(workspace.join("fail"), "").unwrap();
    platform.enqueue(AGENT, NewTask::new("hi"));
    seen.once("logs", |lines| lines.as_array().unwrap().iter().any(|line| line["event"] == "task_failed")).await;
    seen.now("executor test").await;
    fs::write(seen.sandbox.a2a_home().join(format!("state/sessions/{}.json", "0".repeat(32))), "{").unwrap();
    seen.now("sessions list").await;
    seen.assert_holds("json-agent.txt");
}

#[tokio::test]
async fn a_question_its_transcript_and_its_room_give_every_released_key() {
    let (platform, model) = (LocalPlatform::start().await.unwrap(), ScriptedModel::start().await);
    let mut seen = Seen::paired(&platform).await;
    seen.sandbox = seen.sandbox.clone().with_claude(&model);
    let folder = seen.sandbox.workspace();
    fs::write(folder.join("CLAUDE.md"), "Be brief.").unwrap();
    seen.run(&format!(
        "executor set claude_cli --cwd {} --isolation folder --ask --daily-token-cap 9000 --task-cost-cap 9 --task-token-cap 9000",
        folder.display()
    ))
    .await;
    seen.now("executor show").await;
    let write = json!({"file_path": seen.sandbox.root().join("outside.md"), "content": "text"});
    let file = json!({"type": "file", "filename": "a.txt", "content_text": "text"});
    let input = json!({"text": format!("[[tool Write {write}]][[say done]]"), "parts": [file]});
    platform.enqueue(AGENT, NewTask::new(input).id("t1").conversation("c").context(json!({"requester": "lab"})));
    let _runtime = seen.sandbox.spawn(["start"]);

    let questions = seen.once("approvals list", |questions| questions[0].is_object()).await;
    seen.once("status", |status| status["approvals"][0].is_object() && status["online"] == true).await;
    seen.run(&format!("approvals allow {}", questions[0]["id"].as_str().unwrap())).await;
    seen.once("tasks show t1", |task| task["state"] == "completed").await;
    seen.once("tasks list", |tasks| tasks[0]["outcome"] == "completed").await;
    seen.now("rooms list").await;
    seen.lines.retain(|line| !line.starts_with("status ") || line.contains(".approvals"));
    seen.assert_holds("json-tasks.txt");
}

#[tokio::test]
async fn a_shared_agent_gives_every_released_key() {
    let adapter = TestAdapter::answering("done").await;
    let mut seen = Seen::in_sandbox(Sandbox::with_local_profile(&adapter).await);
    let (token, squatter) = (seen.sandbox.add_peer("lab").await, TcpListener::bind("127.0.0.1:0").unwrap());
    seen.now("peers list").await;
    seen.now("profiles list").await;

    seen.run(&format!("config set share_port {}", squatter.local_addr().unwrap().port())).await;
    seen.run("config set share_agent desk").await;
    let _runtime = seen.sandbox.spawn(["start"]);
    seen.once("status", |status| status["sharing"]["problem"].is_object()).await;
    seen.run("config set share_port 0").await;
    let status = seen.once("status", |status| status["sharing"]["url"].is_string()).await;

    let message = json!({"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "hi"}]});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}});
    http().post(status["sharing"]["url"].as_str().unwrap()).bearer_auth(token).json(&call).send().await.unwrap();
    seen.once("logs", |lines| lines.as_array().unwrap().iter().any(|line| line["event"] == "task_completed")).await;

    let nobody = ReservedPort::new();
    let set =
        format!("executor set a2a --url {} --mode all --allow-http --with-token --token-store file", nobody.url());
    seen.sandbox.run_with_stdin(set.split(' '), "a-token-for-the-peer\n").await.ok();
    seen.now("executor show").await;
    seen.assert_holds("json-sharing.txt");
}

/// The key paths that commands have printed, as lines such as `status .holder.pid: number`.
struct Seen {
    sandbox: Sandbox,
    lines: BTreeSet<String>,
}

impl Seen {
    fn in_sandbox(sandbox: Sandbox) -> Self {
        Self { sandbox, lines: BTreeSet::new() }
    }

    async fn paired(platform: &LocalPlatform) -> Self {
        let seen = Self::in_sandbox(Sandbox::new());
        seen.sandbox.pair(platform, AGENT).await;
        for pause in ["heartbeat_seconds", "pull_idle_seconds", "pull_busy_seconds"] {
            seen.run(&format!("config set {pause} 0.2")).await;
        }
        seen
    }

    async fn run(&self, command: &str) {
        self.sandbox.run(command.split(' ')).await.ok();
    }

    async fn now(&mut self, command: &str) {
        self.once(command, |_| true).await;
    }

    /// Notes only the output that meets `condition`, so that no passing state gets into a list.
    async fn once(&mut self, command: &str, condition: impl Fn(&Value) -> bool) -> Value {
        let mut printed = Value::Null;
        eventually_async(&format!("the awaited output of `{command}`"), async || {
            printed = self.sandbox.run(command.split(' ').chain(["--json"])).await.json();
            condition(&printed)
        })
        .await;
        self.note(&format!("{command} "), &printed);
        printed
    }

    fn note(&mut self, path: &str, value: &Value) {
        let kind = match value {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, field)| self.note(&format!("{path}.{key}"), field));
                "object"
            }
            Value::Array(items) => {
                items.iter().for_each(|item| self.note(&format!("{path}[]"), item));
                "list"
            }
            Value::String(_) if WORD_KEYS.iter().any(|key| path.ends_with(&format!(".{key}"))) => &value.to_string(),
            Value::String(_) => "string",
            Value::Number(_) => "number",
            Value::Bool(_) => "boolean",
            Value::Null => "null",
        };
        self.lines.insert(format!("{}: {kind}", path.trim_end()));
    }

    fn assert_holds(&self, list: &str) {
        list::assert_all_present(list, &self.lines);
    }
}
