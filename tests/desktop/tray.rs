use std::fs;

use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::{GATED_AGENT, Running, built_program, eventually, eventually_async, within};

use crate::harness::{AGENT, Desktop, Panel, TITLE};

#[tokio::test]
async fn hidden_the_tray_shows_each_state_with_no_webview_until_it_is_clicked() {
    let mut desktop = Desktop::start().await;
    desktop.pair(AGENT, "R&D_1").await;
    desktop.cli(["config", "set", "heartbeat_seconds", "0.5"]).await;

    // As at login: the keychain is not unlocked yet, and the network is not up.
    desktop.keyring.lock().await;
    desktop.platform.inject(Route::Heartbeat, Fault::DropBefore, usize::MAX);
    let panel = Panel::start(&desktop).await;
    let mut app = desktop.launch(&["--hidden"]);
    panel.shows("attention").await;
    desktop.keyring.unlock().await;
    panel.offers("R&D__1 — Offline").await;
    panel.shows("offline").await;
    desktop.platform.clear_faults();
    panel.shows("online").await;

    panel.choose("Pause").await;
    panel.shows("paused").await;
    let task = desktop.platform.enqueue(AGENT, NewTask::new("hang").id("t1"));
    panel.choose("Resume").await;
    panel.shows("working").await;
    panel.offers("hang — since").await;
    assert_eq!(desktop.window_process(&app).await, None);

    for _ in 0..2 {
        panel.click_icon().await;
        let family = desktop.window_and_webkit(&app).await;
        desktop.screen.close_window().await;
        desktop.wait_for_end_of(&family).await;
    }

    panel.choose("Quit").await;
    desktop.screen.wait_for_windows(1).await;
    panel.screenshot("quit").await;
    desktop.screen.close_window().await;
    desktop.screen.wait_for_windows(0).await;
    assert_eq!(desktop.platform.task(&task).unwrap().state, TaskState::Running);

    answer_quit(&desktop, &panel, &["Return"]).await;
    panel.offers("Quitting when the tasks finish").await;
    panel.choose("Keep running").await;
    let is_running = async || !desktop.cli(["status", "--json"]).await.stdout.contains(r#""stopping""#);
    eventually_async("the quit to be called off", is_running).await;
    assert_eq!(desktop.platform.task(&task).unwrap().state, TaskState::Running);

    answer_quit(&desktop, &panel, &["Tab", "space"]).await;
    app.wait().await.ok();
    assert_reported_as_stopped(&desktop, &task);
}

#[tokio::test]
async fn a_restart_brings_the_app_back_hidden_or_shown_as_it_was_with_its_task() {
    let desktop = Desktop::paired().await;
    let (program, workspace) = (desktop.sandbox.script("gated", GATED_AGENT).await, desktop.sandbox.workspace());
    let [program, cwd] = [&program, &workspace].map(|path| path.to_str().unwrap());
    desktop.cli(["executor", "set", "claude_cli", "--cwd", cwd, "--program", program]).await;
    let panel = Panel::start(&desktop).await;
    let mut app = desktop.launch(&[]);
    let task = desktop.platform.enqueue(AGENT, NewTask::new("work"));
    eventually("the agent's start", || workspace.join("runs").exists()).await;
    let before = desktop.window_and_webkit(&app).await;
    let has_window = async || desktop.tool("wmctrl", ["-l"]).await.stdout.contains(TITLE);

    desktop.cli(["restart"]).await.says("a2a-tray").says(&app.pid().to_string());
    desktop.wait_for_end_of(&before).await;
    let after = desktop.window_and_webkit(&app).await;
    desktop.screen.close_window().await;
    desktop.wait_for_end_of(&after).await;

    desktop.cli(["restart"]).await;
    panel.shows("working").await;
    fs::write(workspace.join("go"), "").unwrap();
    assert_eq!(within("the task's end", desktop.platform.ended(&task)).await.text(), "done");
    panel.shows("online").await;
    assert_eq!(fs::read(workspace.join("runs")).unwrap().len(), 1);
    assert_eq!((has_window().await, desktop.window_process(&app).await), (false, None));
    panel.choose("Quit").await;
    app.wait().await.ok();
}

#[tokio::test]
async fn the_autostart_entry_launches_from_a_path_with_a_space() {
    let mut desktop = Desktop::paired().await;
    let config = desktop.sandbox.root().join("config");
    let program = desktop.sandbox.root().join("My Apps 100% $好/a2a-tray");
    fs::create_dir(program.parent().unwrap()).unwrap();
    // Another process copies, because a file that this one has open for writing may be inherited, and cannot be run.
    desktop.tool("cp", [&built_program("a2a-tray"), &program]).await.ok();
    desktop.sandbox = desktop.sandbox.clone().env("XDG_CONFIG_HOME", &config);
    let panel = Panel::start(&desktop).await;
    let is_checked = async || panel.offers("Start at login").await.1["toggle-state"] == 1.into();

    let mut app = Running::start(desktop.sandbox.command(&program).arg("--hidden"));
    panel.shows("online").await;
    assert!(!is_checked().await);
    panel.choose("Start at login").await;
    let entry = config.join("autostart/a2a-tray.desktop");
    eventually("the entry", || entry.exists()).await;
    panel.choose("Quit").await;
    app.wait().await.ok();

    let before = desktop.platform.heartbeats(AGENT);
    desktop.tool("gio", ["launch", &entry.to_string_lossy()]).await.ok();
    within("a heartbeat", desktop.platform.wait_until(|platform| platform.heartbeats(AGENT) > before)).await;
    panel.shows("online").await;
    assert!(is_checked().await);
    assert!(!desktop.tool("wmctrl", ["-l"]).await.stdout.contains(TITLE));

    fs::write(&entry, fs::read_to_string(&entry).unwrap() + "Hidden=true\n").unwrap();
    desktop.cli(["config", "set", "heartbeat_seconds", "0.5"]).await;
    eventually_async("the real state", async || !is_checked().await).await;
}

#[tokio::test]
async fn a_click_counts_while_the_menu_is_drawn_anew() {
    let desktop = Desktop::paired().await;
    let panel = Panel::start(&desktop).await;
    let _app = desktop.launch(&["--hidden"]);
    panel.shows("online").await;
    for (words, icon) in [("Pause", "paused"), ("Resume", "online")].repeat(15) {
        // The first click has the menu drawn anew, and the second falls into that.
        tokio::join!(biased; panel.choose("Start at login"), panel.choose(words));
        panel.shows(icon).await;
    }
}

#[tokio::test]
async fn with_no_tray_and_no_notification_daemon_the_window_stays_reachable() {
    let desktop = Desktop::paired().await;
    let mut app = desktop.launch(&["--hidden"]);
    assert_eq!(desktop.run_task("fail:no").await.state, TaskState::Failed);
    let log = desktop.sandbox.a2a_home().join("state/logs/a2a-tray.log");
    eventually("the notification", || fs::read_to_string(&log).unwrap().contains("cannot show a notification")).await;

    let on_screen = async || desktop.tool("xdotool", ["search", "--onlyvisible", "--name", TITLE]).await.code == 0;
    desktop.screen.wait_for_windows(1).await;
    eventually_async("the window to show", on_screen).await;
    desktop.screen.close_window().await;
    eventually_async("the window to be minimised", async || !on_screen().await).await;
    desktop.screen.wait_for_windows(1).await;

    desktop.launch(&[]).wait().await.ok();
    eventually_async("the window to be raised", on_screen).await;
    assert_eq!(desktop.run_task("still there").await.state, TaskState::Completed);
    assert!(app.is_running());
}

#[tokio::test]
async fn sigterm_asks_nothing_and_reports_the_running_task() {
    let desktop = Desktop::paired().await;
    let mut app = desktop.launch(&["--hidden"]);
    let task = desktop.platform.enqueue(AGENT, NewTask::new("hang"));
    desktop.adapter.wait_for_payloads(1).await;

    app.terminate().wait().await.ok();
    assert_reported_as_stopped(&desktop, &task);
}

#[tokio::test]
async fn a_logout_does_not_wait_for_an_agent_that_takes_its_time_to_stop() {
    let desktop = Desktop::paired().await;
    let lingering = format!("trap 'sleep 7; touch lingered; exit' TERM\n{GATED_AGENT}");
    let (program, workspace) = (desktop.sandbox.script("slow", &lingering).await, desktop.sandbox.workspace());
    let [program, cwd] = [&program, &workspace].map(|path| path.to_str().unwrap());
    desktop.cli(["executor", "set", "claude_cli", "--cwd", cwd, "--program", program]).await;
    let mut app = desktop.launch(&["--hidden"]);
    let task = desktop.platform.enqueue(AGENT, NewTask::new("work"));
    eventually("the agent's start", || workspace.join("runs").exists()).await;

    app.terminate().wait().await.ok();

    assert_reported_as_stopped(&desktop, &task);
    assert!(!workspace.join("lingered").exists() && desktop.sandbox.supervisors().is_empty());
}

#[track_caller]
fn assert_reported_as_stopped(desktop: &Desktop, task: &str) {
    let task = desktop.platform.task(task).expect("the task");
    assert!(task.reason.as_ref().is_some_and(|reason| reason.contains("The runtime was stopped")), "{task:?}");
}

async fn answer_quit(desktop: &Desktop, panel: &Panel, keys: &[&str]) {
    panel.choose("Quit").await;
    let press = ["search", "--sync", "--onlyvisible", "--name", TITLE, "windowactivate", "--sync"];
    desktop.screen.wait_for_windows(1).await;
    desktop.tool("xdotool", press).await.ok();
    desktop.tool("xdotool", ["key"].iter().chain(keys)).await.ok();
    desktop.screen.wait_for_windows(0).await;
}
