use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::within;
use serde_json::json;

use crate::harness::{AGENT, Desktop, ENTER, Panel, Window};

fn command(text: &str) -> String {
    format!("[[tool Bash {}]]", json!({"command": text}))
}

#[tokio::test]
async fn the_owner_turns_asking_on_and_answers_from_the_notification_and_the_tray() {
    let desktop = Desktop::paired().await;
    let workspace = desktop.sandbox.workspace();
    desktop.cli(["executor", "set", "claude_cli", "--cwd", workspace.to_str().expect("text")]).await;
    let panel = Panel::start(&desktop).await;
    let window = Window::open(&desktop).await;
    window.click("Executor").await;
    window.unfold("Isolation and asking").await;
    window.click("Ask me before a step beyond its access").await;
    window.screenshot("ask-switch").await;
    window.click("Save").await;
    window.no_longer_sees("Ask me before").await;
    assert_eq!(desktop.profile()["local_executor"]["ask"], true);

    let long = format!("echo '<b>two</b>' >> ran # \u{202e}txt\n{}echo end >> ran", "true\n".repeat(80));
    let input = format!("请整理报告。{}{}[[say done]]", command("echo one >> ran"), command(&long));
    let task = desktop.platform.enqueue(AGENT, NewTask::new(input));
    panel.shows("asking").await;
    window.sees("Exactly what it will do").await;
    window.click("Later").await;
    window.sees("1 step is waiting").await;
    assert_eq!(panel.click_notification().await.0, "Writer is waiting for your approval");
    window.sees_in("dialog", "请整理报告。").await;
    window.screenshot("approval").await;
    assert_eq!(window.script("return document.activeElement.innerText").await, "Deny");
    window.keys(ENTER).await;

    window.sees("echo '<b>two</b>' >> ran # ⟦U+202E⟧txt").await;
    window.click("Later").await;
    panel.choose("Writer asks to use Bash").await;
    window.sees("Scroll to the end").await;
    desktop.cli(["config", "set", "language", "zh"]).await;
    window.sees("请滚动到末尾").await;
    window.screenshot("approval-long-zh").await;
    let enabled = "return new Promise((done) => setTimeout(done, 1000))
        .then(() => [...document.querySelectorAll('dialog button:enabled')].map((button) => button.innerText))";
    assert_eq!(window.script(enabled).await, json!(["稍后", "拒绝"]));
    window.script("document.querySelector('dialog .step').scrollTop = 1e6").await;
    window.click("允许一次").await;

    assert_eq!(within("the task's end", desktop.platform.ended(&task)).await.text(), "done");
    assert_eq!(fs::read_to_string(workspace.join("ran")).expect("it ran"), "<b>two</b>\nend\n");
    window.no_longer_sees("允许一次").await;
    panel.shows("online").await;
}
