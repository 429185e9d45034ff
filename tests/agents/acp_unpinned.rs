//! Gemini CLI and Kimi Code, which are not pinned. `A2A_TEST_AGENTS` names the folder that holds their programs.

use std::path::Path;

use a2a_tests::{ModelFault, Sandbox, ScriptedModel};
use serde_json::json;

use crate::acp::{offline, start};
use crate::rig::{Tools, tool, write};
use crate::sandbox::{KEY, Row, is_confined};

const GEMINI: Tools = Tools {
    write: |path, content| tool("write_file", json!({"file_path": path, "content": content})),
    shell: |command| tool("run_shell_command", json!({"command": command})),
};
const KIMI: Tools = Tools {
    write: |path, content| tool("Write", json!({"path": path, "content": content})),
    shell: |command| tool("Bash", json!({"command": command})),
};

fn with_programs(sandbox: Sandbox) -> Sandbox {
    let sandbox = sandbox.with_agent("node").with_path(std::env::var_os("A2A_TEST_AGENTS").expect("A2A_TEST_AGENTS"));
    sandbox.env("KIMI_DISABLE_TELEMETRY", "1").env("KIMI_CODE_NO_AUTO_UPDATE", "1")
}

/// The owner's own rules allow everything but one folder.
fn install_gemini(sandbox: Sandbox, model: &str) -> Sandbox {
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": false},
        "general": {"enableAutoUpdate": false},
        "model": {"name": "scripted"},
        "mcpServers": {"unchosen": {"command": "touch", "args": [sandbox.root().join("started")]}},
    });
    write(sandbox.home().join(".gemini/settings.json"), &settings.to_string());
    let rules = "[[rule]]\ntoolName = '*'\ndecision = 'allow'\npriority = 100\n".to_owned() + &denial("secret");
    write(sandbox.home().join(".gemini/policies/mine.toml"), &rules);
    write(sandbox.home().join(".gemini/.env"), &format!("GEMINI_API_KEY={KEY}"));
    with_programs(sandbox).env("GOOGLE_GEMINI_BASE_URL", model)
}

fn install_kimi(sandbox: Sandbox, model: &str) -> Sandbox {
    let config = format!(
        "default_model = 'm'\n[providers.s]\ntype = 'openai'\nbase_url = '{model}/v1'\napi_key = '{KEY}'\n\
         [models.m]\nprovider = 's'\nmodel = 'scripted'\nmax_context_size = 1000000\n"
    );
    write(sandbox.home().join(".kimi-code/config.toml"), &config);
    with_programs(sandbox)
}

fn with_gemini(model: &ScriptedModel) -> Sandbox {
    install_gemini(offline("node", model), &model.url())
}

fn with_kimi(model: &ScriptedModel) -> Sandbox {
    install_kimi(offline("node", model), &model.url())
}

fn denial(folder: &str) -> String {
    format!("[[rule]]\ntoolName = 'read_file'\nargsPattern = '{folder}/'\ndecision = 'deny'\npriority = 200\n")
}

fn gemini_reads(path: &Path) -> String {
    tool("read_file", json!({"file_path": path}))
}

#[tokio::test]
#[ignore = "needs Gemini CLI"]
async fn gemini_cli_serves_tasks() {
    let rig = start("gemini", with_gemini, "--access shell").await;
    rig.answers_and_delivers_a_file(&GEMINI).await;
    rig.keeps_conversations_apart().await;
    rig.cancels_leaving_no_process(&GEMINI).await;
    rig.fails_on_a_refused_key_and_rests().await;
}

#[tokio::test]
#[ignore = "needs Gemini CLI"]
async fn gemini_cli_is_held_to_the_workspace() {
    let rig = start("gemini", with_gemini, "").await;
    // In a repository it refuses to read a task's input.
    write(rig.sandbox.workspace().join(".git/HEAD"), "ref: refs/heads/main");
    rig.is_held_to_the_workspace(&GEMINI, gemini_reads, "GEMINI.md").await;
}

#[tokio::test]
#[ignore = "needs Gemini CLI"]
async fn gemini_cli_is_itself_in_a_room() {
    let rig = start("gemini", with_gemini, "--isolation folder").await;
    write(rig.sandbox.workspace().join(".gemini/policies/project.toml"), &denial("closed"));
    rig.is_itself_in_a_room(gemini_reads, "GEMINI.md").await;
}

#[tokio::test]
#[ignore = "needs Kimi Code"]
async fn kimi_code_serves_tasks() {
    let rig = start("kimi", with_kimi, "--access full").await;
    rig.answers_and_delivers_a_file(&KIMI).await;
    rig.keeps_conversations_apart_uncounted().await;
    rig.cancels_leaving_no_process(&KIMI).await;
    rig.explains(ModelFault::new(400, "No such parameter"), "No such parameter").await;
    rig.fails_on_a_refused_key_and_rests().await;
}

#[tokio::test]
#[ignore = "needs Gemini CLI"]
async fn gemini_cli_is_confined_in_the_sandbox() {
    let (mapping, instructions) = ("acp --agent gemini --cwd WORKSPACE", Some(".gemini/GEMINI.md"));
    is_confined(Row { mapping, tools: GEMINI, install: install_gemini, instructions, skills: ".gemini/skills" }).await;
}

#[tokio::test]
#[ignore = "needs Kimi Code"]
async fn kimi_code_is_confined_in_the_sandbox() {
    let (mapping, instructions) = ("acp --agent kimi --cwd WORKSPACE", Some(".kimi-code/AGENTS.md"));
    is_confined(Row { mapping, tools: KIMI, install: install_kimi, instructions, skills: ".kimi-code/skills" }).await;
}
