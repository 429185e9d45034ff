use a2a_local_platform::{NewTask, Route, TaskState};
use a2a_tests::within;
use serde_json::json;

use crate::harness::{AGENT, Desktop, ENTER, Panel, Window};

#[tokio::test]
async fn from_a_first_run_to_a_completed_and_a_failed_task_through_an_adapter() {
    let desktop = Desktop::start().await;
    let panel = Panel::start(&desktop).await;
    let window = Window::open(&desktop).await;
    window.sees("Pair this computer").await;
    panel.offers("Not paired").await;
    window.screenshot("pair").await;

    // The whole command line names the platform too, and the field has the focus.
    let (code, api_base) = (desktop.platform.issue_code(AGENT), desktop.platform.api_base());
    window.keys(&format!("a2a-runtime pair {code} --api-base {api_base}")).await;
    window.sees_value("#address", &api_base).await;
    window.fill("#name", &format!("写作助手{ENTER}")).await;

    window.click("HTTP adapter").await;
    window.fill("#url", &desktop.adapter.url()).await;
    window.click("Continue").await;
    window.fill("#prompt", &format!("ping{ENTER}")).await;
    window.sees("Done: ping").await;
    window.screenshot("test-passed").await;
    assert_eq!(desktop.platform.count(Route::Pull), 0);

    window.click("Go online").await;
    window.sees("You are all set").await;
    window.sees("Start at login").await;
    panel.shows("online").await;
    window.screenshot("ready").await;
    window.click("Done").await;
    window.sees("Waiting for a task.").await;
    window.click("Details").await;
    window.sees(&desktop.platform.runtime_id(AGENT).unwrap()).await;
    window.screenshot("agents").await;
    window.click("History").await;
    window.sees("No tasks yet").await;
    window.screenshot("history-empty").await;

    let completed = desktop.run_task("写一份报告").await;
    assert_eq!(
        (completed.state, &completed.artifacts[0].request["filename"]),
        (TaskState::Completed, &json!("报告.md"))
    );
    window.click("写一份报告").await;
    window.sees("Done: 写一份报告").await;
    window.click("Details").await;
    window.sees(&completed.artifacts[0].id).await;
    window.sees("Started").await;
    window.click("History").await;

    let markup = "<img src=x onerror=alert(1)> & <b>磁盘已满</b>";
    let failed = desktop.run_task(&format!("fail:{markup}")).await;
    assert!(failed.state == TaskState::Failed && failed.reason.unwrap().contains(markup));
    window.sees(markup).await;
    assert_eq!(window.script("return document.querySelectorAll('img, b').length").await, 0);
    window.screenshot("history").await;

    window.click("Settings").await;
    let (summary, body) = panel.click_notification().await;
    assert_eq!(summary, "写作助手: a task failed");
    assert!(body.contains("&lt;b&gt;磁盘已满&lt;/b&gt;") && body.contains("&amp;"), "{body}");
    window.sees_in("[role=alert]", markup).await;
    window.screenshot("task-failed").await;
    window.click("Edit the executor").await;
    window.sees_value("#url", &desktop.adapter.url()).await;
    desktop.assert_token_only_in_keychain().await;
}

#[tokio::test]
async fn from_a_first_run_to_a_completed_and_a_failed_task_through_claude_code() {
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop).await;
    desktop.pair_in(&window, &desktop.platform.issue_code(AGENT)).await;

    window.sees(a2a_pinned_tools::CLAUDE.version).await;
    window.click("Claude Code").await;
    window.click("Browse…").await;
    desktop.pick(&desktop.sandbox.workspace()).await;
    window.sees_value("#cwd", &desktop.sandbox.workspace().to_string_lossy()).await;
    window.no_longer_sees("This folder does not exist yet.").await;
    window.sees_value("[name=isolation]:checked", "sandbox").await;
    window.screenshot("executor-claude").await;
    // The script below must know the path of the task's output folder.
    window.unfold("Isolation and asking").await;
    window.click("Your folder").await;
    window.sees_value("[name=isolation]:checked", "shared").await;
    window.click("Continue").await;
    window.fill("#prompt", &format!("[[sleep 600]]{ENTER}")).await;
    window.sees("Claude Code is working").await;
    window.screenshot("test-running").await;
    window.click("Stop").await;
    window.sees("cancelled").await;
    window.fill("#prompt", &format!("[[say 我是 Claude]]{ENTER}")).await;
    window.click("Go online").await;
    window.click("Done").await;

    let file = desktop.sandbox.workspace().join(".a2a-out/t1/notes.md");
    let write = format!("[[tool Write {}]] [[say 笔记写好了]]", json!({"file_path": file, "content": "第一条"}));
    let id = desktop.platform.enqueue(AGENT, NewTask::new(write).id("t1"));
    let completed = within("the task's end", desktop.platform.ended(&id)).await;
    assert_eq!(completed.state, TaskState::Completed, "{completed:?}");
    assert_eq!(completed.artifacts[0].request["content_text"], "第一条");
    assert_eq!(desktop.run_task("[[say A2A_REFUSE: 超出范围]]").await.state, TaskState::Failed);

    window.click("History").await;
    window.sees("笔记写好了").await;
    window.sees("超出范围").await;
    desktop.assert_token_only_in_keychain().await;
    let token = desktop.platform.token(AGENT).unwrap();
    assert!(!json!(desktop.model.requests()).to_string().contains(&token));
}

#[tokio::test]
async fn on_a_chinese_system_the_demo_speaks_chinese_and_pairs_nothing() {
    let mut desktop = Desktop::start().await;
    desktop.sandbox = desktop.sandbox.clone().env("LANG", "zh_CN.UTF-8");
    desktop.keyring.lock().await;
    let window = Window::open(&desktop).await;

    window.click("没有账号？先试用一下").await;
    window.fill("#demo-prompt", &format!("今天天气怎么样？{ENTER}")).await;
    window.sees("echo-report.md").await;
    window.screenshot("demo").await;
    window.click("历史").await;
    window.sees("今天天气怎么样？").await;

    window.click("设置").await;
    window.choose("#language", "en").await;
    window.click("Agents").await;
    window.click("End demo").await;
    window.sees("Pair this computer").await;
    assert!(!desktop.sandbox.a2a_home().join("runtime.json").exists());
}
