use std::io::Write;

use serde_json::{Value, json};

use super::*;

struct Ledgers {
    home: Home,
    folder: tempfile::TempDir,
    seconds: i64,
}

impl Ledgers {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let seconds = "2026-03-01T00:00:00Z".parse::<Timestamp>().unwrap().as_second();
        Self { home: Home::at(folder.path()), folder, seconds }
    }

    /// Each event is `NAME TASK [SUMMARY]`, a second after the one before.
    fn write(&mut self, agent: &str, events: &[&str]) {
        let mut file = disk::open_for_append(&self.home.ledger_file(agent)).unwrap();
        for event in events {
            self.seconds += 1;
            let words: Vec<&str> = event.splitn(3, ' ').collect();
            let (ts, name) = (Timestamp::from_second(self.seconds).unwrap(), format!("task_{}", words[0]));
            writeln!(file, "{}", json!({"ts": ts, "event": name, "task_run_id": words[1], "summary": words.get(2)}))
                .unwrap();
        }
    }

    /// As when the current file is full.
    fn turn_over(&self, agent: &str, number: u32) {
        let current = self.home.ledger_file(agent);
        std::fs::rename(&current, current.with_extension(format!("{number}.jsonl"))).unwrap();
    }

    fn all_pages(&self, query: &Query, length: usize) -> Vec<Row> {
        let (mut rows, mut cursor) = (Vec::new(), None);
        loop {
            let page = page(&self.home, query, cursor.as_ref(), length).unwrap();
            rows.extend(page.rows);
            let Some(next) = page.next else { return rows };
            cursor = Some(serde_json::from_value(json!(next)).unwrap());
        }
    }
}

fn everything() -> Query {
    Query { agent_ids: ["a", "b", "without-ledger"].map(Into::into).into(), ..Query::default() }
}

fn brief(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| format!("{} {:?}", row.task_run_id, row.outcome)).collect()
}

fn interleaved() -> Ledgers {
    let mut ledgers = Ledgers::new();
    ledgers.write("a", &["pulled 1", "started 1", "pulled 2", "started 2", "failed 2 No \"Disk\""]);
    ledgers.write("b", &["pulled 9", "completed 9 完成了"]);
    ledgers.write("a", &["pulled 2", "completed 1 first", "started 2", "pulled 3"]);
    ledgers
}

#[test]
fn each_attempt_is_one_row_however_the_pages_fall() {
    let ledgers = interleaved();
    for length in 1..=6 {
        let rows = ledgers.all_pages(&everything(), length);
        assert_eq!(brief(&rows), ["3 Unfinished", "2 Unfinished", "1 Completed", "9 Completed", "2 Failed"]);
    }
}

#[test]
fn search_and_outcome_narrow_the_rows() {
    let ledgers = interleaved();
    let mut escaped = disk::open_for_append(&ledgers.home.ledger_file("b")).unwrap();
    escaped.write_all(br#"{"event": "task_completed", "task_run_id": 7, "summary": "\u5b8c\u6210"}"#).unwrap();
    let found =
        |search: &str, outcome| brief(&ledgers.all_pages(&Query { search: search.into(), outcome, ..everything() }, 1));

    assert_eq!(found("no \"disk", None), ["2 Failed"]);
    assert_eq!(found(" 完成 ", None), ["7 Completed", "9 Completed"]);
    assert_eq!(found("1", None), ["1 Completed"]);
    assert_eq!(found("task_pulled", None), [""; 0]);
    assert_eq!(found("", Some(TaskOutcome::Failed)), ["2 Failed"]);
    assert_eq!(found("", Some(TaskOutcome::Unfinished)), ["3 Unfinished", "2 Unfinished"]);
}

#[test]
fn a_timeline_holds_one_attempt() {
    let ledgers = interleaved();
    let rows = ledgers.all_pages(&everything(), 9);
    let events = |row: &Row| {
        let events = timeline(&ledgers.home, &row.agent_id, &row.task_run_id, row.position).unwrap();
        events.into_iter().map(|event| event.event).collect::<Vec<_>>()
    };
    assert_eq!(events(&rows[1]), ["task_pulled", "task_started"]);
    assert_eq!(events(&rows[4]), ["task_pulled", "task_started", "task_failed"]);
}

#[test]
fn the_chart_counts_local_days_and_keeps_up_with_a_growing_ledger() {
    let (mut ledgers, mut counter) = (Ledgers::new(), DayCounter::default());
    let now = "2026-03-15T09:00+08:00[+08:00]".parse().unwrap();
    ledgers.write("a", &["completed old"]);
    ledgers.seconds += 16 * 3600;
    ledgers.write("a", &["completed 1", "failed 2 not task_completed"]);
    counter.count(&ledgers.home, &everything().agent_ids, &now);
    ledgers.write("a", &["completed 3"]);

    let days = counter.count(&ledgers.home, &everything().agent_ids, &now);

    assert_eq!(days[0], Day { date: jiff::civil::date(2026, 3, 2), completed: 2, failed: 1 });
    assert_eq!((days.len(), days.iter().map(|day| day.completed).sum::<u32>()), (14, 2));
}

#[test]
fn rows_cursors_timelines_the_chart_and_exports_go_on_across_the_ledgers_files() {
    let (mut ledgers, mut counter) = (Ledgers::new(), DayCounter::default());
    let (home, now) = (ledgers.home.clone(), "2026-03-01T09:00+00:00[UTC]".parse().unwrap());
    let mut completed = || counter.count(&home, &everything().agent_ids, &now)[13].completed;
    ledgers.write("a", &["pulled 1", "completed 1", "pulled 2", "completed 2", "pulled 3"]);
    let first = page(&home, &everything(), None, 1).unwrap();
    assert_eq!(completed(), 2);

    ledgers.turn_over("a", 1);
    assert_eq!(ledgers.all_pages(&everything(), 1).len(), 3);
    ledgers.write("a", &["started 3"]);
    ledgers.turn_over("a", 2);
    ledgers.write("a", &["completed 3", "pulled 4", "started 4", "completed 4", "pulled 5", "started 5"]);

    let rest = page(&home, &everything(), first.next.as_ref(), 9).unwrap();
    assert_eq!(brief(&rest.rows), ["2 Completed", "1 Completed"]);
    for length in 1..=5 {
        let rows = ledgers.all_pages(&everything(), length);
        assert_eq!(brief(&rows), ["5 Unfinished", "4 Completed", "3 Completed", "2 Completed", "1 Completed"]);
        assert_eq!(timeline(&home, "a", "3", rows[2].position).unwrap().len(), 3);
    }
    assert_eq!(timeline(&home, "a", "2", rest.rows[0].position).unwrap().len(), 2);
    assert_eq!(completed(), 4);
    assert_eq!(export(&home, &everything(), Format::Json, &ledgers.folder.path().join("export")).unwrap(), 5);
}

#[test]
fn exported_cells_stay_text_and_chinese_opens_in_excel() {
    let mut ledgers = Ledgers::new();
    ledgers.write("a", &["completed 12345678901234567890 =1+1", "failed t2 中文, \"引号\"\n第二行"]);
    let path = ledgers.folder.path().join("export");

    assert_eq!(export(&ledgers.home, &everything(), Format::Csv, &path).unwrap(), 2);
    let bytes = std::fs::read(&path).unwrap();
    let records: Vec<_> =
        csv::Reader::from_reader(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap()).into_records().flatten().collect();
    assert_eq!((&records[0][2], &records[0][5]), ("t2", "中文, \"引号\"\n第二行"));
    assert_eq!((&records[1][2], &records[1][5]), ("'12345678901234567890", "'=1+1"));

    export(&ledgers.home, &everything(), Format::Json, &path).unwrap();
    let rows: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!((&rows[1]["summary"], &rows[1]["outcome"]), (&json!("=1+1"), &json!("completed")));
}
