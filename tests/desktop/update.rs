use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::{GATED_AGENT, Releases, eventually, within};

use crate::harness::{AGENT, Desktop, Panel, Window};

#[tokio::test]
async fn a_new_version_is_offered_refused_if_forged_and_installed_under_a_running_task() {
    let (mut desktop, releases) = (Desktop::paired().await, Releases::start().await);
    desktop.sandbox = releases.trusted_by(desktop.sandbox.clone());
    let tray = Releases::install(&desktop.sandbox, "a2a-tray", "programs").await;
    let cli = Releases::install(&desktop.sandbox, "a2a-runtime", "programs").await;
    let next = ["a2a-tray", "a2a-runtime"].map(Releases::next_release_of);
    let publish = || releases.publish("99.0.0", &[("a2a-tray", &next[0]), ("a2a-runtime", &next[1])]);
    releases.publish(env!("CARGO_PKG_VERSION"), &[("a2a-tray", b"")]);
    let panel = Panel::start(&desktop).await;
    let window = Window::open_from(&desktop, &tray).await;
    window.click("Settings").await;
    window.click("Check now").await;
    window.sees("This is the latest.").await;
    publish();
    window.click("Check now").await;
    window.sees("Version 99.0.0 is available.").await;
    window.screenshot("update-offer").await;
    panel.offers("Update to version 99.0.0").await;

    let mut forged = next[1].clone();
    *forged.last_mut().unwrap() ^= 1;
    fs::write(releases.file("a2a-runtime-99"), forged).unwrap();
    window.click("Agents").await;
    window.click("Update").await;
    window.sees("does not have the publisher's signature").await;
    window.screenshot("update-refused").await;
    assert!(!Releases::is_of_the_next_release(&tray));
    assert_eq!(fs::read_dir(tray.parent().unwrap()).unwrap().count(), 2);

    // An adapter's call could not go on across a restart.
    publish();
    let held = desktop.platform.enqueue(AGENT, NewTask::new("wait"));
    desktop.adapter.wait_for_payloads(1).await;
    window.click("Try again").await;
    window.sees("Installing version 99.0.0").await;
    window.screenshot("update-waits").await;
    window.click("Not now").await;
    window.sees("Version 99.0.0 is available.").await;
    desktop.open_gate();
    assert_eq!(within("the task's end", desktop.platform.ended(&held)).await.text(), "Done: wait");

    let (program, workspace) = (desktop.sandbox.script("gated", GATED_AGENT).await, desktop.sandbox.workspace());
    let [program, cwd] = [&program, &workspace].map(|path| path.to_str().unwrap());
    desktop.cli(["executor", "set", "claude_cli", "--cwd", cwd, "--program", program]).await;
    window.sees("Claude Code").await;
    let task = desktop.platform.enqueue(AGENT, NewTask::new("work"));
    eventually("the agent's start", || workspace.join("runs").exists()).await;
    let running = format!("/proc/{}/exe", desktop.sandbox.run(["status", "--json"]).await.json()["holder"]["pid"]);
    assert!(!Releases::is_of_the_next_release(&running));
    window.click("Update").await;

    eventually("the new version to run", || Releases::is_of_the_next_release(&running)).await;
    fs::write(workspace.join("go"), "").unwrap();
    assert_eq!(within("the task's end", desktop.platform.ended(&task)).await.text(), "done");
    assert!(Releases::is_of_the_next_release(&cli) && fs::read(workspace.join("runs")).unwrap().len() == 1);
    panel.choose("Quit").await;
    eventually("the app's end", || fs::metadata(&running).is_err()).await;
}

#[tokio::test]
async fn the_app_looks_by_itself_unless_that_is_off() {
    let (mut desktop, releases) = (Desktop::paired().await, Releases::start().await);
    desktop.sandbox = releases.trusted_by(desktop.sandbox.clone());
    releases.publish("99.0.0", &[("a2a-tray", b"")]);
    let window = Window::open_from(&desktop, &Releases::install(&desktop.sandbox, "a2a-tray", "programs").await).await;
    desktop.run_task("time for a check").await;
    window.click("Settings").await;
    window.sees_value("#update-check", "0").await;
    assert!(!window.text().await.contains("99.0.0"));

    window.choose("#update-check", "24").await;

    window.sees("Version 99.0.0 is available.").await;
}
