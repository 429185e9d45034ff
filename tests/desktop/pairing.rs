use a2a_local_platform::{Route, TaskState};
use a2a_tests::eventually_async;

use crate::harness::{AGENT, CONTROL, Desktop, Panel, Window};

#[tokio::test]
async fn a_wrong_code_and_a_locked_keychain_each_say_what_to_do_next() {
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop).await;
    desktop.pair_in(&window, "WRONG-1234").await;
    window.sees("It may be used, expired, or from another environment.").await;
    window.sees_value("[aria-invalid=true]", "WRONG-1234").await;
    window.screenshot("pair-wrong-code").await;

    desktop.keyring.lock().await;
    desktop.pair_in(&window, &desktop.platform.issue_code(AGENT)).await;
    window.sees("the code has not been used").await;
    window.screenshot("pair-no-keychain").await;
    assert_eq!(desktop.platform.count(Route::Attach), 1);

    window.click("Keep the token in a file").await;
    window.sees("Choose the executor").await;
    let holders = desktop.sandbox.files_containing(desktop.platform.token(AGENT).unwrap());
    assert!(
        matches!(&holders[..], [file] if file.starts_with(desktop.sandbox.a2a_home().join("tokens"))),
        "{holders:?}"
    );
}

#[tokio::test]
async fn after_a_revoked_token_pairing_again_keeps_the_executor_and_the_history() {
    let desktop = Desktop::paired().await;
    let panel = Panel::start(&desktop).await;
    let window = Window::open(&desktop).await;
    desktop.run_task("before").await;

    desktop.platform.revoke(AGENT);
    window.sees("no longer accepts the token").await;
    panel.shows("attention").await;
    panel.offers("Pair again…").await;
    window.screenshot("agents-dead-token").await;
    window.click("Details").await;
    window.click("Run diagnostics").await;
    window.sees("Start with the first problem").await;
    window.screenshot("diagnostics").await;
    window.click("Copy report").await;
    window.click("Done").await;

    window.click("Pair again").await;
    window.sees("for this same agent").await;
    window.sees_value("#address", &desktop.platform.api_base()).await;
    window.screenshot("pair-again").await;
    window.keys(&format!("{CONTROL}v")).await;
    let pasted = async || window.script("return document.querySelector('#code').value").await.to_string();
    eventually_async("the report", async || pasted().await.contains("[token_invalid]")).await;
    assert!(!pasted().await.contains(&desktop.platform.token(AGENT).unwrap()));
    desktop.pair_in(&window, &desktop.platform.issue_code(AGENT)).await;
    window.sees("Add an agent").await;
    panel.shows("online").await;

    assert_eq!(desktop.run_task("after").await.state, TaskState::Completed);
    window.click("History").await;
    window.sees("Done: before").await;
    window.sees("Done: after").await;
    desktop.assert_token_only_in_keychain().await;
}
