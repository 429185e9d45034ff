use std::io::Write;
use std::path::Path;

use a2a_base::{Home, disk};
use jiff::civil::date;
use jiff::{Timestamp, Zoned};
use serde_json::{Value, json};

use super::*;
use crate::actions::history::{Format, TaskOutcome};
use crate::store::transcript::{self, Place};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

/// The records of the agent `ag`.
struct Records {
    home: Home,
    folder: tempfile::TempDir,
}

impl Records {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { home: Home::at(folder.path()), folder }
    }

    fn log(&self, time: &str, event: &str, task: &str, mut more: Value) {
        (more["ts"], more["event"], more["task_run_id"]) =
            (json!(at(time)), json!(format!("task_{event}")), json!(task));
        append(&self.home.ledger_file("ag"), &more);
    }

    fn begin(&self, time: &str, task: &str, input: Value) {
        let task = a2a_base::task::Task { id: task.into(), input, ..Default::default() };
        transcript::begin(&Place::of(&self.home, "ag", &task.id), &task, at(time)).unwrap();
        self.log(time, "pulled", &task.id, json!({}));
    }

    fn add(&self, time: &str, task: &str, mut entry: Value) {
        let main = Place::of(&self.home, "ag", task).main();
        let is_step = !["report", "end"].contains(&entry["type"].as_str().unwrap());
        entry["at"] = json!(at(time));
        append(&if is_step { main.with_extension("steps.jsonl") } else { main }, &entry);
    }

    fn end(&self, time: &str, task: &str, mut report: Value) {
        let outcome = if report["failure"].is_null() { "completed" } else { "failed" };
        for (name, empty) in [("parts", json!([])), ("notes", json!([])), ("files", json!([])), ("usage", json!({}))] {
            report.as_object_mut().unwrap().entry(name).or_insert(empty);
        }
        report["type"] = json!("report");
        self.add(time, task, report.clone());
        self.add(time, task, json!({"type": "end", "outcome": outcome, "reason": report["failure"], "delivered": []}));
        self.log(time, outcome, task, json!({"summary": "In brief."}));
    }

    fn open(&self, task: &str, time: Option<&str>) -> OpenTask {
        OpenTask::open(&self.home, &Task::new("ag", task), time.map(at)).unwrap()
    }

    fn file(&self, name: &str, bytes: &[u8]) -> File {
        let path = self.folder.path().join("kept").join(name);
        disk::write_atomically(&path, bytes).unwrap();
        let listed = json!({"name": name, "media_type": "", "size": bytes.len(), "copy": "whole", "path": path});
        File::of_answer(serde_json::from_value(listed).unwrap())
    }
}

/// `MM-DD HH:MM` in 2026, by this computer's clock.
fn at(time: &str) -> Timestamp {
    now(time).timestamp()
}

fn now(time: &str) -> Zoned {
    format!("2026-{time}").parse::<jiff::civil::DateTime>().unwrap().to_zoned(jiff::tz::TimeZone::system()).unwrap()
}

fn append(path: &Path, line: &Value) {
    writeln!(disk::open_for_append(path).unwrap(), "{line}").unwrap();
}

fn query(search: &str, period: Period) -> Query {
    let mut query = Query { period, ..Query::default() };
    (query.history.agent_ids, query.history.search) = (vec!["ag".into()], search.into());
    query
}

fn march(from: i8, to: i8) -> Period {
    Period::Between { from: Some(date(2026, 3, from)), to: Some(date(2026, 3, to)) }
}

#[test]
fn periods_are_calendar_days_and_a_week_begins_on_monday() {
    let days =
        |period: Period, today| period.days(today).map(|days| format!("{} {}", days.start(), days.end())).unwrap();
    assert_eq!(days(Period::ThisWeek, date(2026, 3, 1)), "2026-02-23 2026-03-01");
    assert_eq!(days(Period::ThisWeek, date(2026, 3, 2)), "2026-03-02 2026-03-08");
    assert_eq!(days(Period::LastMonth, date(2026, 3, 31)), "2026-02-01 2026-02-28");
    assert_eq!(days(march(9, 2), date(2026, 3, 31)), "2026-03-02 2026-03-09");
}

#[test]
fn the_list_the_totals_and_the_export_agree_on_every_filter() {
    let records = Records::new();
    records.log("03-01 23:59", "completed", "swept", json!({"summary": "旧的报价", "peer": "采购部"}));
    records.begin("03-02 00:00", "asked", json!("## 核对报价单\n第二行"));
    records.end("03-02 00:01", "asked", json!({"answer": {"text": "无误"}}));
    records.log("01-01 00:00", "completed", "wrong-clock", json!({}));
    records.begin("03-03 23:58", "failed", json!("**翻译**"));
    records.end("03-03 23:59", "failed", json!({"failure": "没有报价"}));
    records.begin("03-04 00:00", "running", json!("总结"));
    let mut tally = Tally::default();
    let mut found = |query: Query| {
        let listed = page(&records.home, &query, None, 50).unwrap().tasks;
        let totals = tally.totals(&records.home, &query, &now("03-05 12:00")).unwrap();
        let exported = export(&records.home, &query, Format::Csv, &records.folder.path().join("export")).unwrap();
        assert_eq!((totals.sums.tasks as usize, exported), (listed.len(), listed.len()), "{query:?}");
        listed.into_iter().map(|task| task.title.or(task.requester).unwrap_or_default()).collect::<Vec<_>>()
    };

    assert_eq!(found(query("", march(2, 3))), ["翻译", "核对报价单"]);
    assert_eq!(found(query("报价", Period::All)), ["翻译", "核对报价单", "采购部"]);
    assert_eq!(found(query("报价", march(1, 2))), ["核对报价单", "采购部"]);
    assert_eq!(found(query("采购", Period::All)), ["采购部"]);
    for (outcome, title) in [(TaskOutcome::Failed, "翻译"), (TaskOutcome::Unfinished, "总结")] {
        let mut query = query("", Period::All);
        query.history.outcome = Some(outcome);
        assert_eq!(found(query), [title]);
    }
}

#[test]
fn totals_keep_up_with_the_ledger_and_an_unknown_cost_is_not_zero() {
    let (records, mut tally) = (Records::new(), Tally::default());
    let mut totals = || tally.totals(&records.home, &query("", Period::All), &now("03-05 12:00")).unwrap();
    records.log("03-04 10:00", "completed", "1", json!({"duration_ms": 1000}));
    records.log("03-04 23:59", "pulled", "2", json!({}));
    let Sums { tasks, cost_usd, tokens, without_cost, .. } = totals().sums;
    assert_eq!((tasks, cost_usd, tokens, without_cost), (2, None, None, 1));

    let spent = json!({"duration_ms": 500, "input_tokens": 7, "output_tokens": 3, "cost_usd": 0.25});
    records.log("03-05 00:01", "failed", "2", spent.clone());
    records.log("03-05 00:02", "pulled", "2", json!({}));
    assert_eq!(totals().sums.tasks, 3);
    records.log("03-05 00:03", "completed", "2", spent);
    records.log("03-05 00:04", "completed", "3", json!({"cost_usd": 0}));

    let Totals { sums, success_rate, days } = totals();
    assert_eq!((sums.tasks, success_rate, sums.duration_ms), (4, Some(0.75), Some(2000.0)));
    assert_eq!((sums.tokens, sums.without_tokens, sums.cost_usd, sums.without_cost), (Some(20.0), 2, Some(0.5), 1));
    let last: Vec<_> = days[12..].iter().map(|day| (day.date.day(), day.sums.tasks, day.sums.cost_usd)).collect();
    assert_eq!(last, [(4, 1, None), (5, 3, Some(0.5))]);
}

#[test]
fn calls_meet_their_results_and_a_page_holds_fifty_steps() {
    let records = Records::new();
    records.begin("03-01 10:00", "t", json!("hi"));
    let call = |kind, id: usize| json!({"type": kind, "id": id.to_string(), "tool": "Bash", "arguments": {"timeout": 5, "command": format!("cat\n{id}")}});
    (1..=120).for_each(|id| records.add("03-01 10:01", "t", call("call", id)));
    records.add("03-01 10:01", "t", call("question", 120));
    records.add("03-01 10:02", "t", json!({"type": "decision", "id": "120", "is_allowed": false, "how": "by you"}));
    records.add("03-01 10:03", "t", json!({"type": "result", "id": "120", "text": "denied", "is_error": true}));
    records.add("03-01 10:03", "t", json!({"type": "result", "id": "1", "text": "one", "is_error": false}));
    let open = records.open("t", None);

    let (first, last) = (json!(open.steps(Some(0))), json!(open.steps(None)));

    assert_eq!(json!([first["earlier"], first["later"], last["earlier"], last["later"]]), json!([null, 50, 21, null]));
    let [one, denied, asked] = [&first["steps"][0], &last["steps"][48], &last["steps"][49]];
    assert_eq!(
        json!([one["call"]["gist"], one["result"]["text"], one["duration_ms"]]),
        json!(["cat 1", "one", 120_000])
    );
    assert_eq!(json!([last["calls"], denied["number"], denied["is_error"]]), json!([120, 120, true]));
    assert_eq!(asked["decision"], json!({"is_allowed": false, "how": "by you"}));
}

#[test]
fn each_attempt_opens_by_its_time_and_an_open_task_moves_on_to_the_next() {
    let records = Records::new();
    records.begin("03-01 10:00", "t", json!("hi"));
    records.end("03-01 10:05", "t", json!({"failure": "Too dear.", "cause": "cap"}));
    let mut open = records.open("t", None);
    assert_eq!(open.catch_up().unwrap(), Changes::default());

    records.begin("03-01 10:05", "t", json!("hi"));
    records.end("03-01 10:09", "t", json!({"answer": {"text": "Hello."}}));

    assert!(open.catch_up().unwrap().overview);
    let latest = open.overview();
    assert_eq!((latest.state, &latest.answer.as_ref().unwrap().text), (State::Completed, &"Hello.".into()));
    assert_eq!(json!(latest.attempts[0]), json!({"number": 1, "at": at("03-01 10:05"), "is_open": false}));
    let first = records.open("t", Some("03-01 10:05"));
    assert_eq!(
        (first.overview().state, first.overview().failure.as_ref().unwrap().fault),
        (State::Failed, Fault::Limit)
    );
}

#[test]
fn a_task_without_a_transcript_is_told_from_the_ledger() {
    let records = Records::new();
    records.log("03-01 10:00", "failed", "t", json!({"error_summary": "No disk.", "peer": "desk"}));
    records.log("03-01 11:00", "completed", "t", json!({"summary": "Done.", "cost_usd": 0.5, "artifact_refs": ["a1"]}));
    records.log("03-01 12:00", "completed", "t2", json!({"summary": "Not t."}));

    let (first, latest) = (json!(records.open("t", Some("03-01 10:00")).overview()), records.open("t", None));

    assert_eq!(
        json!([first["state"], first["failure"]["reason"], first["requester"]]),
        json!(["failed", "No disk.", "desk"])
    );
    let told = json!(latest.overview());
    assert_eq!(
        json!([told["answer"]["text"], told["usage"], told["artifact_ids"]]),
        json!(["Done.", {"cost_usd": 0.5}, ["a1"]])
    );
    assert!(Again::of(latest.overview()).err().unwrap().is("request_not_kept"));
    assert!(OpenTask::open(&records.home, &Task::new("ag", "other"), None).err().unwrap().is("task_not_kept"));
}

#[test]
fn only_a_document_that_is_what_its_name_says_is_opened() {
    let records = Records::new();
    let opens = |(name, bytes): &(&str, &[u8])| records.file(name, bytes).to_open().is_ok();
    let documents: [(&str, &[u8]); 5] = [
        ("报告.MD", "# 报告".as_bytes()),
        ("gbk.txt", b"\xc3\xfb\xb3\xc6\xa3\xba\xb1\xa8\xbc\xdb\xb5\xa5"),
        ("a.csv", b"name,change\n@li,-5\n"),
        ("a.png", PNG),
        ("a.pdf", b"%PDF-1.4"),
    ];
    let others: [(&str, &[u8]); 11] = [
        ("a.sh", b"echo"),
        ("a.txt.bat", b"echo"),
        ("a.desktop", b"[Desktop Entry]"),
        ("a.html", b"hi"),
        ("a.svg", b"<svg/>"),
        ("run", b"echo"),
        ("script.txt", b"#!/bin/sh\necho"),
        ("page.txt", b"<html><script></script>"),
        ("launcher.pdf", b"[Desktop Entry]"),
        ("formula.csv", b"a,\"=cmd|' /c calc'!A1\""),
        ("call.csv", b"a;-1+cmd|x!A1"),
    ];
    assert_eq!(documents.iter().find(|file| !opens(file)), None);
    assert_eq!(others.iter().find(|file| opens(file)), None);
}

#[test]
fn a_folder_that_could_be_a_program_is_never_the_one_shown() {
    let records = Records::new();
    let kept = records.folder.path().join("kept");
    let shown = |name| records.file(name, b"").folder().unwrap().strip_prefix(&kept).unwrap().to_owned();
    let names = ["a.txt", "docs/a.txt", "docs/Evil.app/Contents/a.txt", "Evil.app/b.app/a.txt"];
    assert_eq!(names.map(shown), ["", "docs", "docs", ""].map(Path::new));
}

#[test]
fn text_and_images_have_a_preview_wherever_the_cut_falls() {
    let records = Records::new();
    let preview = |name, bytes: &[u8]| json!(records.file(name, bytes).preview().unwrap());
    let long = "报价单上的文字".repeat(20_000);
    for start in ["", "a", "ab"] {
        let whole = format!("{start}{long}");
        for bytes in [whole.as_bytes(), &encoding_rs::GBK.encode(&whole).0] {
            let shown = preview("long.txt", bytes);
            assert!(shown["is_cut"] == true && whole.starts_with(shown["text"].as_str().unwrap()));
        }
    }
    assert_eq!(
        preview("a.md", b"\xef\xbb\xbf# a"),
        json!({"type": "text", "text": "# a", "is_markdown": true, "is_cut": false})
    );
    assert!(preview("a.png", PNG)["address"].as_str().unwrap().starts_with("data:image/png;base64,iVBOR"));
    assert_eq!(preview("a.bin", PNG)["type"], "none");
}
