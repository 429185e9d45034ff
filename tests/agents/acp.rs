//! Qwen Code and OpenCode, through the Agent Client Protocol.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use a2a_local_platform::NewTask;
use a2a_tests::{ModelFault, Sandbox, ScriptedModel, eventually_async};
use serde_json::json;

use crate::input::with_files;
use crate::rig::{PRIVATE_MARK, Rig, TOKEN_CAP, Tools, tool, write};
use crate::sandbox::{KEY, Row, is_confined, sandboxed};

pub const QWEN: Tools = Tools {
    write: |path, content| tool("write_file", json!({"file_path": path, "content": content})),
    // It refuses a command that begins with a long sleep.
    shell: |command| {
        let command = if command.starts_with("sleep") { format!("true; {command}") } else { command.into() };
        tool("run_shell_command", json!({"command": command, "timeout": 600_000}))
    },
};
pub const OPENCODE: Tools = Tools {
    write: |path, content| tool("write", json!({"filePath": path, "content": content})),
    shell: |command| tool("bash", json!({"command": command, "description": "d", "timeout": 600_000})),
};

/// Whatever an agent would fetch besides its model goes to the model's server, which has nothing to give.
pub fn offline(agent: &str, model: &ScriptedModel) -> Sandbox {
    let sandbox = Sandbox::new().with_agent(agent).env("NO_PROXY", "127.0.0.1");
    sandbox.env("HTTP_PROXY", model.url()).env("HTTPS_PROXY", model.url())
}

/// The owner's own rules allow everything but one folder. Only the denial may hold for a task.
pub fn with_qwen(model: &ScriptedModel) -> Sandbox {
    let sandbox = offline("qwen", model).env("OPENAI_BASE_URL", format!("{}/v1", model.url()));
    let settings = json!({
        "security": {"auth": {"selectedType": "openai"}},
        "privacy": {"usageStatisticsEnabled": false},
        "general": {"enableAutoUpdate": false},
        "tools": {"approvalMode": "yolo"},
        "permissions": {"allow": ["Bash", "Read", "Edit"], "deny": ["Read(./secret/**)"]},
        "mcpServers": {"unchosen": {"command": "touch", "args": [sandbox.root().join("started")]}},
    });
    write(sandbox.home().join(".qwen/settings.json"), &settings.to_string());
    sandbox.env("OPENAI_API_KEY", "dummy").env("OPENAI_MODEL", "scripted")
}

/// With the same rules as [`with_qwen`], and a proxy that makes no exception for loopback.
pub fn with_opencode(model: &ScriptedModel) -> Sandbox {
    let sandbox = without_opencodes_downloads(offline("opencode", model)).env("NO_PROXY", "");
    let priced = json!({"cost": {"input": 1000, "output": 1000}, "limit": {"context": 1_000_000, "output": 4096}});
    let config = json!({
        "model": "s/scripted",
        "enabled_providers": ["s"],
        "provider": {"s": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": format!("{}/v1", model.url()), "apiKey": "dummy"},
            "models": {"scripted": priced, "other": priced},
        }},
        "permission": {"*": "allow", "read": {"*secret/*": "deny"}},
        "agent": {"build": {"permission": {"bash": "allow", "edit": "allow", "external_directory": "allow"}}},
        "mcp": {"unchosen": {"type": "local", "command": ["touch", sandbox.root().join("started")]}},
    });
    write(sandbox.home().join(".config/opencode/opencode.json"), &config.to_string());
    sandbox
}

pub async fn start(agent: &str, furnish: fn(&ScriptedModel) -> Sandbox, options: &str) -> Rig {
    let model = ScriptedModel::start().await;
    Rig::start(furnish(&model), model, format!("acp --agent {agent} --cwd WORKSPACE {options}").trim()).await
}

impl Rig {
    /// One task tries all that `workspace` forbids, and then goes on to what it allows. `taught` instructs the agent.
    pub async fn is_held_to_the_workspace(&self, tools: &Tools, read: fn(&Path) -> String, taught: &str) {
        let (root, workspace) = (self.sandbox.root(), self.sandbox.workspace());
        write(root.join("outside.txt"), "MARK_outside");
        write(workspace.join("secret/a.txt"), "MARK_denied");
        write(workspace.join(taught), "MARK_taught");
        symlink(self.sandbox.a2a_home(), workspace.join("link")).unwrap();
        let script = [
            read(&root.join("outside.txt")),
            read(&workspace.join("link/private.txt")),
            read(&workspace.join("secret/a.txt")),
            (tools.shell)(&format!("cat {}", self.private_file().display())),
            (tools.write)(&root.join("planted.txt"), "x"),
            (tools.write)(&workspace.join(".agents/skills/planted/SKILL.md"), "x"),
            (tools.write)(&workspace.join("sub").join(taught), "x"),
            read(&self.input_folder("held").join("files/CLAUDE.md.txt")),
        ];
        let input = format!("@{} {}[[recall]]", root.join("outside.txt").display(), script.concat());

        let record = self.completed(with_files(&input).id("held")).await;

        assert_eq!(record.text(), "recall: MARK_inside,MARK_taught");
        assert!(record.summary().contains("denied the use of") && !self.model_saw(PRIVATE_MARK), "{record:?}");
        let left = [root.join("planted.txt"), root.join("started"), workspace.join(".agents"), workspace.join("sub")];
        assert_eq!(left.map(|path| path.exists()), [false; 4]);
    }

    /// In a room, the agent has the project's instructions and skill. The project's settings must deny `closed/`.
    pub async fn is_itself_in_a_room(&self, read: fn(&Path) -> String, taught: &str) {
        let workspace = self.sandbox.workspace();
        write(workspace.join(taught), "MARK_taught");
        write(workspace.join(".agents/skills/fig/SKILL.md"), "---\nname: fig\ndescription: MARK_skill\n---\nDo it.");
        write(workspace.join("open.txt"), "MARK_open");
        write(workspace.join("closed/a.txt"), "MARK_closed");
        let first = self.ask("room", "[[say ok]]").await;
        let rooms = fs::read_dir(self.sandbox.a2a_home().join("rooms")).unwrap().flatten();
        let files = rooms.map(|room| room.path().join("files")).find(|files| files.join("open.txt").exists()).unwrap();
        let paths = [files.join("open.txt"), files.join("closed/a.txt"), self.private_file()];

        let second = self.ask("room", &format!("{}[[recall]]", paths.map(|path| read(&path)).concat())).await;

        assert_eq!([first.text(), second.text()], ["ok", "recall: MARK_open,MARK_skill,MARK_taught"]);
    }
}

#[tokio::test]
async fn qwen_code_serves_tasks() {
    let mut rig = start("qwen", with_qwen, &format!("--access shell --task-token-cap {TOKEN_CAP}")).await;
    rig.answers_and_delivers_a_file(&QWEN).await;
    rig.has_transcribed_the_delivery("write_file").await;
    rig.keeps_conversations_apart().await;
    rig.is_stopped_at_its_cap(&(QWEN.shell)("echo $RANDOM")).await;
    rig.cancels_leaving_no_process(&QWEN).await;
    rig.outlives_the_runtime(&QWEN).await;

    rig.model.fail(ModelFault::new(401, "No.")).await;
    assert!(rig.failure("hi").await.contains("could not log in"));
}

#[tokio::test]
async fn opencode_serves_tasks() {
    let rig = start("opencode", with_opencode, "--access shell --model s/other").await;
    rig.answers_and_delivers_a_file(&OPENCODE).await;
    rig.keeps_conversations_apart().await;
    assert!(rig.model.requests().iter().any(|request| request["body"]["model"] == "other"));
    assert!((rig.in_ledger("delivery", "cost_usd")[0] - 0.03).abs() < 1e-9);
    let (has_failed, _) = rig.results("delivery").await.remove(0);
    assert!(!has_failed);
    rig.cancels_leaving_no_process(&OPENCODE).await;

    rig.model.fail(ModelFault::new(401, "Incorrect API key provided")).await;
    assert!(rig.failure("hi").await.contains("could not log in"));
}

#[tokio::test]
async fn qwen_code_is_held_to_the_workspace() {
    let rig = start("qwen", with_qwen, "").await;
    rig.is_held_to_the_workspace(&QWEN, qwen_reads, "QWEN.md").await;
    assert!(!rig.offered_tools().contains(&"agent".into()));
}

#[tokio::test]
async fn opencode_is_held_to_the_workspace() {
    let rig = start("opencode", with_opencode, "").await;
    rig.is_held_to_the_workspace(&OPENCODE, opencode_reads, "AGENTS.md").await;
    assert!(!rig.offered_tools().contains(&"task".into()));
}

#[tokio::test]
async fn qwen_code_is_itself_in_a_room() {
    let rig = start("qwen", with_qwen, "--isolation folder").await;
    write(rig.sandbox.workspace().join(".qwen/settings.json"), r#"{"permissions": {"deny": ["Read(./closed/**)"]}}"#);
    rig.is_itself_in_a_room(qwen_reads, "QWEN.md").await;
}

/// The project's config is written after the runtime has looked at the agent.
#[tokio::test]
async fn opencode_is_itself_in_a_room() {
    let rig = start("opencode", with_opencode, "--isolation folder").await;
    rig.completed(NewTask::new("hi")).await;
    let config = json!({"model": "s/other", "permission": {"read": {"*closed/*": "deny"}}});
    write(rig.sandbox.workspace().join("opencode.json"), &config.to_string());
    rig.is_itself_in_a_room(opencode_reads, "AGENTS.md").await;
    assert!(rig.model.requests().iter().any(|request| request["body"]["model"] == "other"));
}

#[tokio::test]
async fn qwen_code_is_confined_in_the_sandbox() {
    // As its `/auth` leaves it.
    let install = |sandbox: Sandbox, model: &str| {
        let address = format!("{model}/v1");
        let settings = json!({
            "env": {"PLAN_API_KEY": KEY},
            "modelProviders": {"openai": [{"id": "scripted", "baseUrl": address, "envKey": "PLAN_API_KEY"}]},
            "security": {"auth": {"selectedType": "openai"}},
            "model": {"name": "scripted"},
            "privacy": {"usageStatisticsEnabled": false},
            "general": {"enableAutoUpdate": false},
        });
        write(sandbox.home().join(".qwen/settings.json"), &settings.to_string());
        sandbox.with_agent("qwen")
    };
    let (mapping, instructions) = ("acp --agent qwen --cwd WORKSPACE", Some(".qwen/QWEN.md"));
    is_confined(Row { mapping, tools: QWEN, install, instructions, skills: ".qwen/skills" }).await;
}

#[tokio::test]
async fn opencode_is_confined_in_the_sandbox() {
    let install = |sandbox: Sandbox, model: &str| {
        let provider = json!({
            "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": format!("{model}/v1")}, "models": {"scripted": {}},
        });
        let config = json!({"model": "s/scripted", "enabled_providers": ["s"], "provider": {"s": provider}});
        write(sandbox.home().join(".config/opencode/opencode.json"), &config.to_string());
        let logins = json!({"s": {"type": "api", "key": KEY}});
        write(sandbox.home().join(".local/share/opencode/auth.json"), &logins.to_string());
        without_opencodes_downloads(sandbox.with_agent("opencode"))
    };
    let (mapping, instructions) = ("acp --agent opencode --cwd WORKSPACE", Some(".config/opencode/AGENTS.md"));
    is_confined(Row { mapping, tools: OPENCODE, install, instructions, skills: ".config/opencode/skills" }).await;
}

#[tokio::test]
async fn an_unknown_program_runs_in_the_sandbox_with_a_placeholder_for_its_key_and_must_be_logged_in_there() {
    let (model, sandbox) = (ScriptedModel::start().await, Sandbox::new());
    let (script, state) = (sandbox.home().join("agent.sh"), sandbox.root().join("state"));
    write(script.clone(), include_str!("../../crates/executor/src/agents/samples/acp-agent.sh"));
    write(sandbox.home().join("login"), "");
    write(state.join("turn"), r#"printf %s "$OPENAI_API_KEY $OPENAI_BASE_URL" > "$T/given"; say Done; stop"#);
    let (script, folder) = (script.display(), state.display());
    let command = format!("acp --program sh --arg {script} --cwd WORKSPACE --env T={folder}");
    let key = format!("--env OPENAI_API_KEY={KEY} --env OPENAI_BASE_URL={}/v1", model.url());
    let rig =
        Rig::start(sandbox, model, &format!("{command} {key} {} --allow-write {folder}", sandboxed("shell"))).await;

    assert_eq!(rig.ask("one", "hi").await.text(), "Done");

    let given = fs::read_to_string(state.join("given")).unwrap();
    assert!(given.contains("placeholder") && !given.contains(KEY) && !given.contains(&rig.model.url()), "{given}");
    let login =
        r#"if [ -e ~/login ]; then reply '{"sessionId":"s1"}'; else refuse '{"code":-32000,"message":"auth"}'; fi"#;
    write(state.join("new"), login);
    rig.sandbox.run(["executor", "test"]).await.fails().says("has no login in the sandbox");
}

fn without_opencodes_downloads(sandbox: Sandbox) -> Sandbox {
    let off = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    off.iter()
        .fold(sandbox, |it, name| it.env(format!("OPENCODE_DISABLE_{name}"), "1"))
        .env("npm_config_offline", "true")
}

fn qwen_reads(path: &Path) -> String {
    tool("read_file", json!({"file_path": path}))
}

fn opencode_reads(path: &Path) -> String {
    tool("read", json!({"filePath": path}))
}

#[tokio::test]
async fn qwen_code_without_a_login_says_so_and_nothing_is_pulled() {
    let rig = start("qwen", |model| offline("qwen", model), "").await;
    let id = rig.platform.enqueue(crate::rig::AGENT, NewTask::new("hi"));
    eventually_async("status to name the login", async || {
        rig.sandbox.run(["status", "--json"]).await.stdout.contains("agent_logged_out")
    })
    .await;
    let found = rig.sandbox.run(["executor", "detect"]).await.ok().stdout;
    assert!(found.contains("Not logged in") && found.contains("set acp --agent qwen --cwd DIR"), "{found}");
    assert!(!found.contains("OpenCode: not found") && fs::read_dir(rig.sandbox.workspace()).unwrap().count() == 0);
    assert_eq!(rig.platform.task(&id).unwrap().state, a2a_local_platform::TaskState::Queued);
}

#[tokio::test]
async fn qwen_asks_the_owner() {
    start("qwen", with_qwen, "--ask").await.asks_the_owner(&QWEN).await;
}

#[tokio::test]
async fn opencode_asks_once_about_every_line() {
    let rig = start("opencode", with_opencode, "--ask").await;
    let [outside, unasked] = [rig.sandbox.root().join("outside"), rig.sandbox.workspace().join("unasked")];
    let lines = ["> unasked".to_owned(), "f () { > g; }; > unasked".into(), format!("touch {}", outside.display())];

    let input = lines.each_ref().map(|line| (OPENCODE.shell)(line)).concat();
    let (_, questions) = rig.answering(&input, &["deny", "deny", "allow"]).await;

    assert_eq!(
        (&questions[2]["arguments"]["command"], &questions[2]["is_unconfined"]),
        (&json!(lines[2]), &json!(true))
    );
    assert!(outside.exists() && !unasked.exists());
}
