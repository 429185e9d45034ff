use serde_json::json;

use crate::harness::{Desktop, Window};

const AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/executor/src/agents/samples/acp-agent.sh");

#[tokio::test]
async fn an_acp_agent_has_a_card_where_it_is_installed_and_any_other_is_given_by_its_command() {
    let desktop = Desktop::paired().await;
    let (root, folder) = (desktop.sandbox.root(), desktop.sandbox.workspace().display().to_string());
    std::fs::write(root.join("version"), "0.24.4").unwrap();
    let program = desktop.sandbox.script(root.join("bin/qwen"), &format!("T='{}'; . '{AGENT}'", root.display())).await;
    let window = Window::open(&desktop).await;

    window.click("Executor").await;
    window.sees("0.24.4").await;
    window.click("Qwen Code").await;
    window.fill("#cwd", &folder).await;
    window.screenshot("executor-qwen").await;
    window.click("Save").await;
    window.sees("Add an agent").await;
    let stored = || desktop.profile()["local_executor"].clone();
    assert_eq!([&stored()["type"], &stored()["cwd"]], ["qwen", &folder]);

    window.click("Executor").await;
    window.click("Other agent").await;
    window.click("Kimi Code").await;
    window.sees("npm install -g @moonshot-ai/kimi-code").await;
    window.click("Other agent").await;
    window.fill("#cwd", &folder).await;
    window.click("Save").await;
    window.sees("This is required.").await;
    window.fill("#program", program.to_str().unwrap()).await;
    window.click("Add an argument").await;
    window.fill("[aria-labelledby=args] input", "--acp").await;
    window.screenshot("executor-acp").await;
    window.click("Save").await;
    window.sees("Add an agent").await;
    assert_eq!(
        ["type", "program", "args"].map(|field| stored()[field].clone()),
        [json!("acp"), json!(program), json!(["--acp"])]
    );
}
