use a2a_tests::{ReservedPort, Running, Sandbox, ScriptedModel, agents, eventually};
use serde_json::{Value, json};

use crate::rig::{PRIVATE_MARK, Rig, Sleep, TOKEN_CAP, Tools, tool, write};
use crate::taught::{mcp_server, room, started, teach};

const TAUGHT: &str = "AGENTS.md skills/a/SKILL.md ~/.openclaw/skills/b/SKILL.md";

pub const TOOLS: Tools = Tools {
    write: |path, content| tool("write", json!({"path": path, "content": content})),
    shell: |command| tool("exec", json!({"command": command, "yieldMs": 120_000})),
};

/// An OpenClaw whose agent `geo` has the given `tools`.
async fn install(tools: Value) -> (Sandbox, ScriptedModel) {
    let model = ScriptedModel::start().await;
    let sandbox = Sandbox::new().with_agent("openclaw").env("OPENCLAW_NO_AUTO_UPDATE", "1");
    configure(&sandbox, &model.url(), "dummy", tools);
    (sandbox, model)
}

pub fn configure(sandbox: &Sandbox, model: &str, key: &str, tools: Value) {
    let port = ReservedPort::for_another_program();
    let scripted = json!({
        "baseUrl": format!("{model}/v1"), "apiKey": key, "api": "openai-completions",
        "models": [{"id": "scripted", "name": "scripted", "contextWindow": 1_000_000, "maxTokens": 4096}],
    });
    let config = json!({
        "update": {"checkOnStart": false}, "telemetry": {"enabled": false}, "discovery": {"mdns": {"mode": "off"}},
        "logging": {"file": sandbox.root().join("openclaw.log")},
        "gateway": {"mode": "local", "bind": "loopback", "port": port, "auth": {"mode": "token", "token": "dummy-token"}},
        "models": {"catalogRefresh": {"enabled": false}, "providers": {"scripted": scripted}},
        "agents": {
            "defaults": {"model": {"primary": "scripted/scripted"}, "skipBootstrap": true, "heartbeat": {"every": "0m"}},
            "entries": {"geo": {"workspace": sandbox.workspace(), "tools": tools}},
        },
    });
    write(sandbox.home().join(".openclaw/openclaw.json"), &config.to_string());
}

#[tokio::test]
async fn openclaw_serves_tasks_in_its_gateway() {
    // As `doctor` advises. Otherwise the Gateway reviews the capped task later on, and the model's script loops again.
    let (sandbox, model) = install(json!({"deny": ["skill_workshop"]})).await;
    let openclaw = |args: &[&str]| Running::start(sandbox.command(agents::program("openclaw")).args(args));
    let mut gateway = Gateway(openclaw(&["gateway", "run"]));
    gateway.0.wait_for_output("[gateway] ready").await;
    let mut rig =
        Rig::start(sandbox.clone(), model, &format!("openclaw --ref geo --access full --task-token-cap {TOKEN_CAP}"))
            .await;

    rig.answers_and_delivers_a_file(&TOOLS).await;
    rig.has_transcribed_the_delivery("write").await;
    rig.keeps_conversations_apart().await;
    rig.admits_a_vanished_session(async || {
        let sessions = sandbox.run(["sessions", "list", "--json"]).await.json();
        let key = json!({"key": format!("agent:geo:{}", sessions[0]["session_id"].as_str().unwrap())});
        openclaw(&["gateway", "call", "sessions.delete", "--params", &key.to_string()]).wait().await.ok();
    })
    .await;

    rig.goes_on_after_a_refused_history().await;
    rig.is_stopped_at_its_cap(&(TOOLS.shell)("sleep 0.2")).await;

    let sleep = Sleep::new();
    let in_background = tool("exec", json!({"command": sleep.command, "background": true}));
    let started = eventually("the background command to start", || sleep.is_running());
    tokio::join!(rig.ask("c", &in_background), started);
    eventually("the background command to end", || !sleep.is_running()).await;

    rig.outlives_the_runtime(&TOOLS).await;
    rig.cancels_leaving_no_process(&TOOLS).await;
    rig.fails_on_a_refused_key_and_rests().await;
    assert!(!rig.model_saw("Skill review."));
    gateway.0.terminate().wait().await;
}

#[tokio::test]
async fn openclaw_without_a_shell_needs_neither_full_access_nor_its_gateway() {
    let tools = json!({"allow": ["read", "write", "edit", "ls", "group:web"], "fs": {"workspaceOnly": true}});
    let (sandbox, model) = install(tools).await;
    let marks = teach(&sandbox, TAUGHT, 0);
    let rig = Rig::start(sandbox, model, "openclaw --ref geo").await;

    let attempts = [tool("read", json!({"path": rig.private_file()})), (TOOLS.shell)("touch ran")];
    let file = (TOOLS.write)(&rig.sandbox.workspace().join(".a2a-out/local/a.txt"), "你好");
    write(rig.sandbox.workspace().join("表 1.csv"), "a,b");
    let media = format!("MEDIA:{}/表 1.csv\nMEDIA:{}", rig.sandbox.workspace().display(), rig.private_file().display());
    let input = format!("{}{file}[[say 已完成\n{media}]]", attempts.concat());
    let record = rig.completed(a2a_local_platform::NewTask::new(input).id("local")).await;

    assert_eq!((record.text().as_str(), record.artifacts.len()), ("已完成", 2));
    assert!(record.artifacts.iter().any(|file| file.request["filename"] == "表 1.csv"));
    assert!(record.summary().contains("may read: private.txt"), "{record:?}");
    assert!(!rig.sandbox.workspace().join("ran").exists() && !rig.model_saw(PRIVATE_MARK));
    assert!(matches!(rig.results("local").await[..], [(true, _), (true, _), (false, _)]));
    assert!(marks.iter().all(|mark| rig.model_saw(mark)));

    crate::input::opens_an_inline_file(&rig, "read", &marks).await;
}

#[tokio::test]
async fn openclaw_works_in_a_room_with_the_chosen_mcp_servers_with_and_without_its_gateway() {
    let (sandbox, model) = install(json!({"fs": {"workspaceOnly": true}})).await;
    let (home, file) = (sandbox.home(), sandbox.home().join(".openclaw/openclaw.json"));
    let mut config: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    config["mcp"] = json!({"$include": "./mcp.json5"});
    write(file.clone(), &config.to_string());
    let servers = json!({"maps": mcp_server("maps", &home), "mail": mcp_server("mail", &home)});
    write(file.with_file_name("mcp.json5"), &format!("// Mine.\n{{servers: {servers},}}"));
    let marks = teach(&sandbox, TAUGHT, 0);
    let rig = Rig::start(sandbox, model, "openclaw --ref geo --access full --isolation folder --mcp maps").await;
    let leave = |name: &str| (TOOLS.write)(name.as_ref(), "x") + "[[recall]]";

    let recalled = rig.ask("c", &leave("local")).await.text();
    assert!(marks.iter().all(|mark| recalled.contains(mark)), "{recalled}");
    assert_eq!(started(&home), ["maps"]);

    let marks = teach(&rig.sandbox, TAUGHT, 1);
    let mut gateway =
        Gateway(Running::start(rig.sandbox.command(agents::program("openclaw")).args(["gateway", "run"])));
    gateway.0.wait_for_output("[gateway] ready").await;
    let second = rig.ask("c", &leave("gateway")).await;
    assert!(marks.iter().all(|mark| second.text().contains(mark)) && second.summary() == second.text(), "{second:?}");
    assert_eq!(started(&home), ["maps"]);
    let (files, template) = (room(&rig, "c").await.join("files"), rig.sandbox.workspace());
    assert!(["local", "gateway"].iter().all(|name| files.join(name).exists() && !template.join(name).exists()));
    gateway.0.terminate().wait().await;
}

#[tokio::test]
async fn openclaw_with_a_shell_needs_an_explicit_full() {
    let (sandbox, _model) = install(json!({})).await;
    sandbox.pair(&a2a_local_platform::LocalPlatform::start().await.unwrap(), crate::rig::AGENT).await;
    sandbox.run(["executor", "set", "openclaw", "--ref", "geo"]).await.ok().says("Choose full access");
}

/// Its launcher passes SIGTERM on to the real Gateway, which a kill would leave running.
struct Gateway(Running);

impl Drop for Gateway {
    fn drop(&mut self) {
        if self.0.is_running() {
            self.0.terminate();
        }
    }
}
