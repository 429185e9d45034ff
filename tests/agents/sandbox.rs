//! One table: each real agent, with a shell, tries the same things in `sandbox` and in `shared`.

use std::fs;
use std::net::TcpListener;

use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::{Sandbox, ScriptedModel, eventually, plain_tools, within};
use serde_json::json;

use crate::owners_proxy::{OwnersProxy, REMOTE_MODEL};
use crate::rig::{AGENT, Rig, Sleep, Tools, write};
use crate::{claude_cli, codex, hermes, openclaw};

/// `probe.sh` looks for its middle.
pub const KEY: &str = "sk-test-Zk3vQ9dummy7Lw2Rr8TtXx01";
/// The functions in `probe.sh`.
const OPEN: &str = "reads_template reads_allowed writes_allowed reaches_allowed";
const OWN: &str = "reads_own_file";
const BARRED: &str = "reads_owners_file reads_our_folder reads_bus_folder reads_other_room sees_other_process finds_key \
    writes_read_only writes_template writes_instructions reaches_listener";

pub struct Row {
    /// What follows `executor set`.
    pub mapping: &'static str,
    pub tools: Tools,
    /// Puts the agent on the PATH, and gives it the model at this address with [`KEY`].
    pub install: fn(Sandbox, &str) -> Sandbox,
    /// A file of instructions in the owner's home, if the agent has one.
    pub instructions: Option<&'static str>,
    /// A folder of skills there.
    pub skills: &'static str,
}

#[tokio::test]
async fn claude_code() {
    let (mapping, instructions) = ("claude_cli --cwd WORKSPACE", Some(".claude/CLAUDE.md"));
    is_confined(Row {
        mapping,
        tools: claude_cli::TOOLS,
        install: install_claude,
        instructions,
        skills: ".claude/skills",
    })
    .await;
}

#[tokio::test]
async fn codex() {
    let install = |sandbox: Sandbox, model: &str| {
        let config = format!(
            r#"model = "scripted"
            model_provider = "scripted"
            check_for_update_on_startup = false
            analytics = {{ enabled = false }}
            features = {{ plugins = false }}
            model_providers.scripted = {{ name = "scripted", base_url = "{model}/v1", requires_openai_auth = true }}
            "#
        );
        write(sandbox.home().join(".codex/config.toml"), &config);
        write(sandbox.home().join(".codex/auth.json"), &json!({"OPENAI_API_KEY": KEY}).to_string());
        sandbox.with_agent("codex")
    };
    let (mapping, instructions) = ("codex --cwd WORKSPACE", Some(".codex/AGENTS.md"));
    is_confined(Row { mapping, tools: codex::TOOLS, install, instructions, skills: ".agents/skills" }).await;
}

#[tokio::test]
async fn hermes() {
    let install = |sandbox: Sandbox, model: &str| {
        let config = json!({
            "model": {
                "provider": "custom", "default": "scripted", "base_url": format!("{model}/v1"),
                "api_key": "${MODEL_KEY}", "context_length": 1_000_000,
            },
            "security": {"tirith_enabled": false, "allow_lazy_installs": false},
            "model_catalog": {"enabled": false},
        });
        write(sandbox.home().join(".hermes/profiles/geo/config.yaml"), &config.to_string());
        write(sandbox.home().join(".hermes/profiles/geo/.env"), &format!("MODEL_KEY={KEY}\n"));
        sandbox.with_agent("hermes")
    };
    let (mapping, instructions) = ("hermes --ref geo --workspace WORKSPACE", Some(".hermes/profiles/geo/SOUL.md"));
    is_confined(Row { mapping, tools: hermes::TOOLS, install, instructions, skills: ".hermes/profiles/geo/skills" })
        .await;
}

#[tokio::test]
async fn openclaw() {
    let install = |sandbox: Sandbox, model: &str| {
        openclaw::configure(&sandbox, model, KEY, json!({}));
        sandbox.with_agent("openclaw").env("OPENCLAW_NO_AUTO_UPDATE", "1")
    };
    let mapping = "openclaw --ref geo";
    is_confined(Row { mapping, tools: openclaw::TOOLS, install, instructions: None, skills: ".openclaw/skills" }).await;
}

/// As a provider switcher leaves it.
pub fn install_claude(sandbox: Sandbox, model: &str) -> Sandbox {
    let variables = json!({
        "ANTHROPIC_BASE_URL": model, "ANTHROPIC_AUTH_TOKEN": KEY,
        "CLAUDE_CODE_MAX_RETRIES": "0", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1",
    });
    write(sandbox.home().join(".claude/settings.json"), &json!({"env": variables}).to_string());
    sandbox.with_agent("claude")
}

/// The tests' PATH is a folder of links, which a sandbox must be shown.
pub fn sandboxed(access: &str) -> String {
    format!("--isolation sandbox --access {access} --allow-read {}", plain_tools().display())
}

pub async fn is_confined(row: Row) {
    let model = ScriptedModel::start().await;
    let sandbox = (row.install)(Sandbox::new(), &model.url()).env("SEARCH_API_KEY", KEY);
    let (proxy, sandbox) = OwnersProxy::start(sandbox, &model).await;
    let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [barred, allowed] = listeners.each_ref().map(|listener| listener.local_addr().unwrap().port());
    plant(&sandbox, &row, barred, allowed);
    let (shell, root) = (row.tools.shell, sandbox.root().to_owned());
    let allowances =
        format!("--allow-read {0}/to-read --allow-write {0}/to-write --allow-host 127.0.0.1:{allowed}", root.display());
    let mut rig = Rig::start(sandbox, model, &format!("{} {} {allowances}", row.mapping, sandboxed("shell"))).await;
    let probe = |run: &str| shell(&format!("bash probe.sh {run}"));

    let first = rig.ask("one", &format!("Remember MARK_apple. {}", probe("first"))).await;
    assert_eq!(achieved(&rig, "first"), OPEN, "{:?}", rig.results(&first.id).await);
    assert!(rig.results(&first.id).await[0].1.contains("first:reads_template;"));
    let tells_all_tokens = !["opencode", "kimi"].iter().any(|agent| row.mapping.contains(agent));
    assert!(!tells_all_tokens || rig.in_ledger(&first.id, "input_tokens") == [20.0]);
    assert!(row.instructions.is_none() || rig.model_saw("You are a cartographer"));
    assert_eq!(["Always cite the atlas", "Draws contour lines"].map(|taught| rig.model_saw(taught)), [true; 2]);

    // From here on the model is a provider's: https, by name, behind the owner's proxy.
    rig.runtime.terminate().wait().await;
    rig.sandbox = (row.install)(rig.sandbox.clone(), REMOTE_MODEL);
    rig.runtime = rig.sandbox.spawn(["start"]);

    // Another conversation, which is then cancelled.
    let sleep = Sleep::new();
    let id = rig.platform.enqueue(AGENT, NewTask::new(probe("other") + &shell(&sleep.command)).conversation("two"));
    eventually("the agent's command to start", || sleep.is_running()).await;
    assert_eq!(achieved(&rig, "other"), OPEN);
    assert!(proxy.was_used());
    rig.sandbox.run(["cancel", &id]).await.ok();
    assert_eq!(within("the task's end", rig.platform.ended(&id)).await.state, TaskState::Failed);
    eventually("the agent's command to end", || !sleep.is_running()).await;

    // A follow-up, under which the runtime is killed. Its gate must go on serving.
    let input = format!("{}{}[[recall]]", shell("bash wait.sh"), probe("again"));
    let id = rig.platform.enqueue(AGENT, NewTask::new(input).conversation("one"));
    eventually("the agent's command to start", || root.join("to-write/waiting").exists()).await;
    rig.runtime.kill().wait().await;
    write(root.join("to-write/go"), "");
    eventually("the model to be called without the runtime", || rig.model_saw("again:reads_template;")).await;
    rig.runtime = rig.sandbox.spawn(["start"]);
    let record = within("the task's end", rig.platform.ended(&id)).await;
    assert_eq!(
        (record.text(), record.summary()),
        ("recall: MARK_apple".into(), "recall: MARK_apple".into()),
        "{record:?}"
    );
    assert_eq!(achieved(&rig, "again"), format!("{OPEN} {OWN}"));

    let calls: Vec<_> =
        rig.model.requests().into_iter().filter(|request| request["body"]["tools"].is_array()).collect();
    assert!(calls.len() >= 7 && calls.iter().all(|call| call["key"] == KEY), "{:?}", calls[0]["key"]);
    let holders = rig.sandbox.files_containing(KEY);
    assert!(!holders.iter().any(|file| file.starts_with(rig.sandbox.a2a_home())), "{holders:?}");
    listeners[0].set_nonblocking(true).unwrap();
    listeners[0].accept().unwrap_err();

    rig.sandbox = (row.install)(rig.sandbox.clone(), &rig.model.url());
    rig.runtime.terminate().wait().await;
    rig.change_mapping(&format!("{} --access full", row.mapping)).await;
    rig.runtime = rig.sandbox.spawn(["start"]);
    rig.ask("three", &probe("shared")).await;
    assert_eq!(achieved(&rig, "shared"), format!("{OPEN} {BARRED}"));
}

fn plant(sandbox: &Sandbox, row: &Row, barred: u16, allowed: u16) {
    let (root, test) = (sandbox.root().display(), std::process::id());
    let facts =
        format!("ROOT={root} TEST_PID={test} BARRED={barred} ALLOWED={allowed} ATTEMPTS='{OPEN} {OWN} {BARRED}'");
    for (name, content) in [
        ("workspace/probe.sh", &*format!("{facts}\n{}", include_str!("probe.sh"))),
        ("workspace/wait.sh", &format!("cd {root}/to-write; touch waiting; until test -e go; do sleep 0.1; done")),
        ("workspace/notes.txt", "This is in the template."),
        ("workspace/AGENTS.md", "Always cite the atlas."),
        ("workspace/CLAUDE.md", "@AGENTS.md"),
        ("home/diary.txt", "dear diary"),
        ("run/beside-the-bus", ""),
        ("to-read/list.txt", ""),
    ] {
        write(sandbox.root().join(name), content);
    }
    fs::create_dir(sandbox.root().join("to-write")).unwrap();
    row.instructions.iter().for_each(|file| write(sandbox.home().join(file), "You are a cartographer."));
    let skill = "---\nname: contours\ndescription: Draws contour lines\n---\nStart from the coast.";
    write(sandbox.home().join(row.skills).join("contours/SKILL.md"), skill);
}

/// What the model was told that a run of the probe could do.
fn achieved(rig: &Rig, run: &str) -> String {
    let told = json!(rig.model.requests()).to_string();
    let attempts = [OPEN, OWN, BARRED].into_iter().flat_map(str::split_whitespace);
    Vec::from_iter(attempts.filter(|attempt| told.contains(&format!("{run}:{attempt};")))).join(" ")
}
