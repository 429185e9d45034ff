//! Whatever happens to the window, the tasks go on.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::{Running, built_program, eventually, eventually_async, within};

use crate::harness::{AGENT, Desktop, Panel};

#[tokio::test]
async fn a_task_outlives_a_crashed_webview_and_a_killed_window_and_no_port_is_open() {
    let desktop = Desktop::paired().await;
    let _panel = Panel::start(&desktop).await;
    let program = desktop.sandbox.root().join("a2a-tray");
    desktop.tool("cp", [&built_program("a2a-tray"), &program]).await.ok();
    let mut app = Running::start(&mut desktop.sandbox.command(&program));
    let task = desktop.platform.enqueue(AGENT, NewTask::new("wait"));
    desktop.adapter.wait_for_payloads(1).await;
    let family = desktop.window_and_webkit(&app).await;
    desktop.screen.wait_until_drawn().await;
    for pid in family.iter().chain([&app.pid().to_string()]) {
        assert_eq!(listening_ports(pid), [""; 0], "of {pid}");
    }

    let page = desktop.children(&family[0], "WebKitWebProcess").await;
    desktop.tool("kill", ["-KILL", &page[0]]).await.ok();
    eventually_async("a new page", async || {
        desktop.children(&family[0], "WebKitWebProcess").await.iter().any(|new| *new != page[0])
    })
    .await;
    desktop.screen.wait_until_drawn().await;

    desktop.tool("kill", ["-KILL", &family[0]]).await.ok();
    desktop.wait_for_end_of(&family).await;

    // An upgrade has replaced the file. The window is still the running app's own.
    fs::remove_file(&program).unwrap();
    fs::write(&program, "#!/bin/sh\nexit 3\n").unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    desktop.launch(&[]).wait().await.ok();
    let family = desktop.window_and_webkit(&app).await;
    desktop.screen.wait_until_drawn().await;

    desktop.open_gate();
    assert_eq!(within("the task's end", desktop.platform.ended(&task)).await.state, TaskState::Completed);
    assert_eq!(desktop.adapter.payloads().len(), 1);

    app.kill().wait().await;
    desktop.screen.wait_for_windows(0).await;
    let has_ended = |pid| fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default().is_empty();
    eventually("the window to follow the app", || family.iter().all(has_ended)).await;
}

#[tokio::test]
async fn when_the_display_is_lost_the_running_task_finishes_and_no_other_is_taken() {
    let mut desktop = Desktop::paired().await;
    let mut app = desktop.launch(&[]);
    let [running, next] = ["wait", "next"].map(|input| desktop.platform.enqueue(AGENT, NewTask::new(input)));
    desktop.adapter.wait_for_payloads(1).await;
    let family = desktop.window_and_webkit(&app).await;

    desktop.screen.server.kill();
    desktop.wait_for_end_of(&family).await;
    let is_stopping = async || desktop.cli(["status", "--json"]).await.stdout.contains(r#""stopping""#);
    eventually_async("the app to notice", is_stopping).await;
    let names = ["call", "-e", "-d", "org.freedesktop.DBus", "-o", "/", "-m", "org.freedesktop.DBus.ListNames"];
    eventually_async("the app to leave the bus", async || {
        let names = desktop.tool("gdbus", names).await.ok().stdout;
        !names.contains("SingleInstance") && !names.contains("StatusNotifierItem")
    })
    .await;
    // Longer than a quit gives a task.
    desktop.cli(["config", "set", "heartbeat_seconds", "1"]).await;
    let enough = desktop.platform.heartbeats(AGENT) + 13;
    within("heartbeats", desktop.platform.wait_until(|platform| platform.heartbeats(AGENT) >= enough)).await;

    desktop.open_gate();
    app.wait().await;
    let states = [running, next].map(|task| desktop.platform.task(&task).unwrap().state);
    assert_eq!(states, [TaskState::Completed, TaskState::Queued]);
}

/// Of TCP, as the kernel lists them.
fn listening_ports(pid: &str) -> Vec<String> {
    let files = fs::read_dir(format!("/proc/{pid}/fd")).expect("its files").flatten();
    let open: Vec<_> = files.filter_map(|file| fs::read_link(file.path()).ok()).collect();
    let tables =
        ["tcp", "tcp6"].map(|table| fs::read_to_string(format!("/proc/{pid}/net/{table}")).unwrap_or_default());
    let rows = tables.iter().flat_map(|table| table.lines()).map(|row| row.split_whitespace().collect::<Vec<_>>());
    let is_own = |inode: &str| open.contains(&format!("socket:[{inode}]").into());
    rows.filter(|row| row[3] == "0A" && is_own(row[9])).map(|row| row[1].to_owned()).collect()
}
