use std::fmt::Write;
use std::fs;

use a2a_tests::eventually;
use jiff::{Timestamp, ToSpan};
use serde_json::json;

use crate::harness::{AGENT, Desktop, Window};

#[tokio::test]
async fn a_long_ledger_is_paged_searched_filtered_and_exported() {
    let desktop = Desktop::paired().await;
    desktop.pair("ag_2", "Reviewer").await;
    write_ledger(&desktop, AGENT, 20_000);
    write_ledger(&desktop, "ag_2", 1);
    let window = Window::open(&desktop).await;

    window.click("History").await;
    window.sees("第 1 份 ag_1").await;
    window.sees("第 1 份 ag_2").await;
    window.sees_in("#totals", "Tasks\n20,001\nSuccess rate\n90%").await;
    window.sees("task_runs are the record").await;
    window.screenshot("history-long").await;
    window.click("Older").await;
    window.sees("第 51 份").await;

    window.click("第 51 份 ag_1").await;
    window.sees("request and steps are not on this computer").await;
    window.sees_in("#answer", "第 51 份 ag_1").await;
    window.click("History").await;
    window.sees("第 52 份").await;

    window.fill("#search", "第 1999").await;
    window.sees("第 19999 份").await;
    window.choose("#outcome", "failed").await;
    window.no_longer_sees("第 19999 份").await;
    window.sees("第 19990 份").await;

    window.choose("#period", "today").await;
    window.sees("No task matches").await;
    window.choose("#period", "all").await;

    let file = desktop.sandbox.workspace().join("tasks.csv");
    window.click("Export CSV…").await;
    desktop.pick(&file).await;
    let exported = || fs::read_to_string(&file).unwrap_or_default();
    eventually("the export", || exported().contains("第 19990 份")).await;
    assert_eq!(exported().lines().count(), 2);

    window.choose("#agent", &format!("ag_2/{}", desktop.platform.runtime_id("ag_2").unwrap())).await;
    window.sees("No task matches").await;
}

/// Task 1 is the newest, and every tenth has failed.
fn write_ledger(desktop: &Desktop, agent: &str, tasks: i64) {
    let (now, mut lines) = (Timestamp::now(), String::new());
    for number in (1..=tasks).rev() {
        let (event, field) =
            if number % 10 == 0 { ("task_failed", "error_summary") } else { ("task_completed", "summary") };
        let (at, words) = (now - (number * 50).seconds(), format!("第 {number} 份 {agent}"));
        let line = json!({"ts": at, "event": event, "task_run_id": format!("t{number}"), field: words});
        writeln!(lines, "{line}").expect("a string grows");
    }
    let folder = desktop.sandbox.a2a_home().join("logs").join(agent);
    fs::create_dir_all(&folder).expect("the ledger's folder");
    fs::write(folder.join("execution-ledger.jsonl"), lines).expect("the ledger is written");
}
