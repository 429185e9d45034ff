//! Reading a long ledger.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::Stdio;
use std::time::Instant;

use a2a_engine::Home;
use a2a_engine::history::{self, Query};
use a2a_tests::{Sandbox, built_program};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::contender::{AGENT, Contender, Who};
use super::process::peak_rss_mib;
use super::table::{Measure, milliseconds_since};

pub async fn logs() {
    let [ours, baseline] = Contender::both().await;
    let short = Contender::paired(Who::Ours, Sandbox::new()).await;
    for (contender, lines) in [(&ours, 500_000), (&baseline, 500_000), (&short, 1000)] {
        write_ledger(&contender.sandbox, lines);
    }
    let time = async |contender: &Contender| {
        let began = Instant::now();
        contender.spawn(&["logs"]).wait().await.ok().says("task_completed");
        milliseconds_since(began)
    };
    let measure = Measure { name: "`logs` on 500,000 lines", unit: "ms", goal: 0.05 };
    measure.compare(7, async || time(&ours).await, async || time(&baseline).await).await;
    let measure = Measure { name: "`logs` on 500,000 lines, against on 1,000", unit: "ms", goal: 1.2 };
    measure.compare(51, async || time(&ours).await, async || time(&short).await).await;
}

/// The peak is read while the program is held up by a full pipe, just before its last lines.
pub async fn long_tail() {
    const LINES: usize = 100_000;
    const LEFT_UNREAD: usize = 5000;
    let ours = Contender::paired(Who::Ours, Sandbox::new()).await;
    write_ledger(&ours.sandbox, 500_000);
    let mut peak: f64 = 0.0;
    for format in [None, Some("--json")] {
        let mut command = ours.sandbox.command(built_program("a2a-runtime"));
        command.args(["logs", "--tail", &LINES.to_string()]).args(format).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut logs = command.as_std_mut().spawn().unwrap();
        let lines = BufReader::new(logs.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut records = lines
            .filter(|line| ["task_completed", "task_started", "task_pulled"].iter().any(|event| line.contains(event)));
        records.nth(LINES - LEFT_UNREAD - 1).unwrap();
        peak = peak.max(peak_rss_mib(logs.id()));
        assert_eq!(records.count(), LEFT_UNREAD);
        assert!(logs.wait().unwrap().success());
    }
    Measure { name: "Peak RSS of `logs --tail 100000`", unit: "MiB", goal: 64.0 }.print_alone(peak);
}

pub async fn history() {
    let sandboxes = [Sandbox::new(), Sandbox::new()];
    let (long, short) = (write_ledger(&sandboxes[0], 1_000_000), write_ledger(&sandboxes[1], 1000));
    let query = Query { agent_ids: vec![AGENT.into()], ..Query::default() };
    let time = |home: &Home| {
        let began = Instant::now();
        assert_eq!(history::page(home, &query, None, 50).unwrap().rows.len(), 50);
        milliseconds_since(began)
    };
    let measure =
        Measure { name: "History's first page at a million lines, against a thousand", unit: "ms", goal: 1.5 };
    measure.compare(101, async || time(&long), async || time(&short)).await;
}

/// Lines like those that the runtime writes, three to a task, a minute apart and ending now.
fn write_ledger(sandbox: &Sandbox, lines: i64) -> Home {
    let home = Home::at(sandbox.a2a_home());
    let path = home.ledger_file(AGENT);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let (mut file, now) = (BufWriter::new(File::create(path).unwrap()), Timestamp::now());
    for left in (0..lines).rev() {
        let event = ["task_completed", "task_started", "task_pulled"][left as usize % 3];
        let mut record = json!({
            "ts": now - SignedDuration::from_mins(left), "event": event, "agent_id": AGENT, "runtime_id": "rt_1",
            "profile_key": "ag_0/rt_1", "api_base": "https://api.example", "local_executor": {"type": "http"},
            "task_run_id": format!("{:036}", left / 3), "conversation_id": "c1", "task_type": "message",
        });
        if event == "task_completed" {
            record["summary"] = json!("一句普通的回答。An ordinary answer.");
        }
        writeln!(file, "{record}").unwrap();
    }
    file.into_inner().unwrap().sync_all().unwrap();
    home
}
