use std::process::ExitCode;

use a2a_engine::ledger::{self, Record, Replay};
use a2a_engine::{Problem, text};
use a2a_redact::Redactor;
use clap::Args;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;

use super::context::{Context, Exit, Format};
use crate::help::help;
use crate::output::{self, Columns, JsonList};

#[derive(Args)]
pub struct Logs {
    #[arg(long, value_name = "N", default_value_t = 20, hide_default_value = true, help = help!("help_tail"))]
    tail: usize,
    #[command(flatten)]
    format: Format,
}

impl Logs {
    pub fn run(self, context: &Context) -> Exit {
        let agent_id = match (context.profile(), &context.choice.agent_id) {
            (Ok(profile), _) => profile.agent_id,
            // A removed agent's history stays, and all of an agent's runtimes share it.
            (Err(_), Some(id)) if context.home.ledger_file(id).exists() => id.clone(),
            (Err(problem), _) => return Err(problem),
        };
        let records = ledger::replay(&context.home, &agent_id, self.tail)?;
        if self.tail > 0 && records.as_ref().is_some_and(Replay::is_empty) {
            output::note(text!("ledger_without_records", path = context.home.ledger_file(&agent_id)));
        }
        match (records, self.format.json) {
            (Some(records), true) => print_json(records)?,
            (Some(records), false) => print(records)?,
            (None, true) => output::say("[]"),
            (None, false) => output::say(text!("no_ledger")),
        }
        if let Some(since) = ledger::kept_since(&context.home, &agent_id) {
            output::note(text!("ledger_kept_since", day = since.to_zoned(TimeZone::system()).date().to_string()));
        }
        output::note(text!("platform_is_the_record"));
        Ok(ExitCode::SUCCESS)
    }
}

pub fn print(mut records: Replay) -> Result<(), Problem> {
    let (zone, mut columns) = (TimeZone::system(), Columns::new());
    records.for_each(|record| columns.fit(&row(&record, &zone)))?;
    records.for_each(|record| columns.print(&row(&record, &zone)))
}

fn print_json(mut records: Replay) -> Result<(), Problem> {
    let mut list = JsonList::default();
    // Another runtime may have written these lines.
    records.for_each(|record| list.push(&Redactor::default().redact_json(record.into())))?;
    list.end();
    Ok(())
}

fn row(record: &Record, zone: &TimeZone) -> [String; 4] {
    let field = |name: &str| record.get(name).map(words_of).unwrap_or_default();
    let local = |time: Timestamp| time.to_zoned(zone.clone()).strftime("%Y-%m-%d %H:%M:%S").to_string();
    let time = field("ts").parse().map_or_else(|_| field("ts"), local);
    let details = [field("summary"), field("error_summary"), field("artifact_refs")].join(" ");
    [time, field("event"), field("task_run_id"), details].map(|cell| Redactor::default().redact(&cell).into_string())
}

fn words_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            items.iter().map(|item| format!("[{}]", words_of(item.get("artifact_id").unwrap_or(item)))).collect()
        }
        other => other.to_string(),
    }
}
