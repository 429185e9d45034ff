use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::{eventually, within};
use serde_json::json;

use crate::harness::{AGENT, Desktop, Window};

#[tokio::test]
async fn a_new_mapping_is_sandboxed_with_what_is_ticked_and_its_rooms_can_be_opened() {
    let desktop = Desktop::paired().await;
    let (folder, home) = (desktop.sandbox.workspace(), desktop.sandbox.home());
    fs::create_dir_all(folder.join(".claude/skills/报价")).unwrap();
    fs::write(folder.join(".claude/skills/报价/SKILL.md"), "Quote a price.").unwrap();
    fs::write(folder.join("CLAUDE.md"), "Be brief.").unwrap();
    let servers = json!({"maps": {"command": "true"}, "<b>mail</b>": {"command": "true"}});
    fs::write(folder.join(".mcp.json"), json!({"mcpServers": servers}).to_string()).unwrap();
    let window = Window::open(&desktop).await;

    window.click("Executor").await;
    window.click("Claude Code").await;
    window.fill("#cwd", folder.to_str().unwrap()).await;
    window.sees_value("[name=isolation]:checked", "sandbox").await;
    window.unfold("Isolation and asking").await;
    window.sees("a task can read the whole folder and call the model").await;
    window.unfold("Instructions, skills and MCP").await;
    window.sees("<b>mail</b>").await;
    window.click_on("[name=mcp][value=maps]").await;
    window.click("What the agent will have").await;
    window.sees("报价").await;
    window.sees("CLAUDE.md").await;
    window.screenshot("executor-isolation").await;
    window.click("Add a host").await;
    window.fill("[aria-labelledby=allow_host] input", "no host").await;
    window.sees_value("[aria-invalid=true]", "no host").await;
    window.screenshot("executor-allowances").await;
    window.fill("[aria-labelledby=allow_host] input", "wiki.test:8080").await;
    window.click("Save").await;
    window.sees("Add an agent").await;
    let stored = json!({"type": "claude_cli", "cwd": folder, "isolation": "sandbox", "allow_host": ["wiki.test:8080"], "mcp": ["maps"]});
    assert_eq!(desktop.profile()["local_executor"], stored);

    let id = desktop.platform.enqueue(AGENT, NewTask::new("[[say ok]]").conversation("对话 1"));
    assert_eq!(within("the task's end", desktop.platform.ended(&id)).await.text(), "ok");
    window.click("Details").await;
    window.sees("Conversations' rooms (1)").await;
    // The card shrinks when its task goes, which would move a button from under the pointer.
    window.sees("Waiting for a task.").await;
    window.click("Conversations' rooms (1)").await;
    window.screenshot("rooms").await;
    window.click("Open room").await;
    let room = desktop.cli(["rooms", "open", "对话 1", "--print"]).await.stdout;
    eventually("the room to be shown", || fs::read_to_string(home.join("opened")).is_ok_and(|opened| opened == room))
        .await;

    desktop.sandbox.script("bin/bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1").await;
    desktop.cli(["config", "set", "language", "zh"]).await;
    window.click("执行器").await;
    window.sees("No permissions to create new namespace").await;
    window.screenshot("executor-no-sandbox-zh").await;
    window.click("改为各用一份副本").await;
    window.sees_value("[name=isolation]:checked", "folder").await;
    window.click("Codex").await;
    window.sees_value("[name=isolation]:checked", "folder").await;
}
