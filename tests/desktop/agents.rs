use std::fs;

use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::{eventually, eventually_async, within};

use crate::harness::{AGENT, Desktop, ENTER, Window};

#[tokio::test]
async fn an_agent_run_by_the_cli_is_shown_steered_taken_over_and_removed() {
    let desktop = Desktop::paired().await;
    let mut headless = desktop.sandbox.spawn(["start"]);
    let task = desktop.platform.enqueue(AGENT, NewTask::new("hang"));
    desktop.adapter.wait_for_payloads(1).await;

    let window = Window::open(&desktop).await;
    window.sees(&format!("a2a-runtime (process {}) is running this agent.", headless.pid())).await;
    window.sees("hang").await;
    window.screenshot("agents-held").await;
    window.click("Cancel").await;
    window.click("Cancel task").await;
    assert_eq!(within("the cancelling", desktop.platform.ended(&task)).await.state, TaskState::Failed);

    headless.terminate().wait().await.ok();
    window.no_longer_sees("is running this agent").await;
    desktop.platform.inject(Route::Artifact, Fault::Status(422), 1);
    desktop.run_task("refused").await;
    window.sees("The platform did not take a result.").await;
    window.screenshot("agents-undelivered").await;
    window.click("Show files").await;
    let opened = || fs::read_to_string(desktop.sandbox.home().join("opened")).unwrap_or_default();
    eventually("a folder to be opened", || opened().ends_with('\n')).await;
    assert_eq!(fs::read_to_string(format!("{}/files/报告.md", opened().trim())).unwrap(), "# 报告");

    window.click("Details").await;
    window.click("Remove…").await;
    window.sees("Remove Writer?").await;
    window.screenshot("agents-remove").await;
    window.click("Remove").await;
    window.sees("Pair this computer").await;
    eventually_async("the token's end", async || desktop.keyring.secrets().await.is_empty()).await;
}

#[tokio::test]
async fn the_card_is_named_and_says_what_goes_on_and_what_the_day_has_used() {
    let desktop = Desktop::start().await;
    let (agent, api_base) = ("3f2a9c1e-7b4d-4e0a-9c55-0d1e2f3a4b5c", desktop.platform.api_base());
    desktop.cli(["pair", &desktop.platform.issue_code(agent), "--api-base", &api_base, "--agent-name", agent]).await;
    desktop.cli(["executor", "set", "http", "--url", &desktop.adapter.url(), "--daily-task-cap", "2"]).await;
    let window = Window::open(&desktop).await;
    window.sees("Unnamed agent (4b5c)").await;
    window.sees("Waiting for a task.").await;
    assert!(!window.text().await.contains(agent));

    window.click_on("[aria-label=Rename]").await;
    window.fill("#agent-name", &format!("<b>写作</b>助手{ENTER}")).await;
    window.sees("<b>写作</b>助手").await;
    desktop.cli(["profiles", "list"]).await.says("<b>写作</b>助手");

    desktop.platform.enqueue(agent, NewTask::new("wait"));
    window.sees("Working on 1 task").await;
    window.click("Pause").await;
    window.sees("Paused; 1 task is still finishing.").await;
    window.sees("1 / 2").await;
    window.screenshot("card-paused").await;
    desktop.open_gate();
    window.sees("Paused; no task is taken until you resume.").await;

    window.click("Resume").await;
    desktop.platform.enqueue(agent, NewTask::new("the second"));
    window.sees("Resting until midnight: today's cap is reached.").await;
    window.sees("2 / 2").await;
    window.screenshot("card-capped").await;
}

#[tokio::test]
async fn the_page_can_reach_no_server_and_no_plugin_and_never_polls() {
    let desktop = Desktop::paired().await;
    let window = Window::open(&desktop).await;
    window.click("History").await;
    window.sees("No tasks yet").await;

    let ours = format!("{}/agent-runtimes/runtime/attach-via-pairing", desktop.platform.api_base());
    let send =
        format!("return fetch('{ours}', {{method: 'POST', mode: 'no-cors'}}).then(() => 'sent', () => 'blocked')");
    assert_eq!(window.script(&send).await, "blocked");
    assert_eq!(desktop.platform.count(Route::Attach), 1);
    // A plugin that is not loaded is refused whatever the page may do, so only loaded ones tell anything.
    for command in ["dialog|open", "dialog|save", "dialog|message", "event|emit", "window|title", "path|join"] {
        let answer =
            window.script(&format!("return __TAURI_INTERNALS__.invoke('plugin:{command}').catch(String)")).await;
        let answer = answer.to_string();
        assert!(answer.contains("not allowed") && !answer.contains("not found"), "{command}: {answer}");
    }

    // Commands travel by `fetch`.
    window.script("const real = fetch; window.calls = 0; window.fetch = (...all) => (calls++, real(...all))").await;
    desktop.cli(["config", "set", "heartbeat_seconds", "1"]).await;
    let enough = desktop.platform.heartbeats(AGENT) + 5;
    within("heartbeats", desktop.platform.wait_until(|platform| platform.heartbeats(AGENT) >= enough)).await;
    assert_eq!(window.script("return calls").await, 0);
    window.click("Settings").await;
    window.screenshot("settings").await;
    window.click_on("#keep-awake").await;
    assert_eq!(window.script("return calls").await, 1);
}
