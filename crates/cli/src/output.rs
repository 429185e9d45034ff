//! Results go to stdout and notes to stderr. Neither ever carries a control code.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use a2a_engine::{Language, Problem, Text, text};
use a2a_redact::strip_controls;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

pub fn say(line: impl Display) {
    write_line(io::stdout().lock(), line);
}

pub fn note(line: impl Display) {
    write_line(io::stderr().lock(), line);
}

pub fn error(problem: &Problem) {
    note(describe(&text!("label_error", cause = problem.cause), problem));
}

pub fn warn(problem: &Problem) {
    note(describe(&text!("label_note", cause = problem.cause), problem));
}

/// A headline, then the problem's next step and its command.
pub fn describe(headline: &Text, problem: &Problem) -> String {
    let command = problem.command.as_ref().map(|command| format!("\n    {command}")).unwrap_or_default();
    format!("{headline}\n  {}{command}", problem.next)
}

/// Prints JSON in which each message is a string in the user's language.
pub fn json(value: &impl Serialize) {
    let pretty = format!("{:#}", in_one_language(serde_json::json!(value)));
    // JSON allows these raw, and some terminals obey them.
    let escaped = |c: char| if ('\u{7f}'..='\u{9f}').contains(&c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    say(pretty.chars().map(escaped).collect::<String>());
}

/// Prints rows with their columns aligned, counting a Chinese character as two.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) {
    let one_line = |cell: String| strip_controls(&cell).split_whitespace().collect::<Vec<_>>().join(" ");
    let rows: Vec<[String; N]> = rows.into_iter().map(|row| row.map(one_line)).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    for row in &rows {
        let padded = row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width())));
        say(padded.collect::<Vec<_>>().join("  ").trim_end());
    }
}

pub fn time_since(moment: Timestamp) -> Text {
    Text::of_duration(Timestamp::now().duration_since(moment).try_into().unwrap_or_default())
}

/// A string without its quotes, and anything else as JSON.
pub fn plain(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

pub fn exit_code(all_is_well: bool) -> ExitCode {
    if all_is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// A reader that has gone away, as `head` does, is no error.
fn write_line(mut stream: impl Write, line: impl Display) {
    writeln!(stream, "{}", strip_controls(&line.to_string())).ok();
}

fn in_one_language(value: Value) -> Value {
    match value {
        Value::Object(mut fields) if fields.len() == 2 && ["en", "zh"].iter().all(|key| fields.contains_key(*key)) => {
            fields[if Language::current() == Language::Zh { "zh" } else { "en" }].take()
        }
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, in_one_language(value))).collect(),
        Value::Array(items) => items.into_iter().map(in_one_language).collect(),
        other => other,
    }
}
