//! Results go to stdout and notes to stderr. Neither ever carries a control code.

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::sync::LazyLock;

use a2a_engine::{Language, Problem, Text, logging, text};
use a2a_redact::strip_controls;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

/// A reader that has gone away, as `head` does, is no error.
pub fn say(line: impl Display) {
    writeln!(io::stdout().lock(), "{}", strip_controls(&line.to_string())).ok();
}

pub fn note(line: impl Display) {
    logging::to_terminal(&strip_controls(&line.to_string()));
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
    say(pretty(value));
}

/// Prints JSON that holds no messages of ours, and in which a task's data must not be taken for one.
pub fn data(value: &impl Serialize) {
    say(escaped(&serde_json::to_string_pretty(value).unwrap_or_default()));
}

/// [`data`] on one line.
pub fn data_line(value: &impl Serialize) {
    say(escaped(&serde_json::to_string(value).unwrap_or_default()));
}

/// Prints a list as [`json`] would, an item at a time.
#[derive(Default)]
pub struct JsonList {
    /// Only the next item tells whether a comma follows it.
    last: Option<String>,
}

impl JsonList {
    pub fn push(&mut self, item: &impl Serialize) {
        let indented = format!("  {}", pretty(item).replace('\n', "\n  "));
        say(self.last.replace(indented).map_or_else(|| "[".into(), |last| last + ","));
    }

    pub fn end(self) {
        say(self.last.map_or_else(|| "[]".into(), |last| last + "\n]"));
    }
}

/// Prints rows with their columns aligned.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) {
    let (rows, mut columns) = (Vec::from_iter(rows), Columns::new());
    rows.iter().for_each(|row| columns.fit(row));
    rows.iter().for_each(|row| columns.print(row));
}

/// The widths of a table's columns, counting a Chinese character as two.
pub struct Columns<const N: usize>([usize; N]);

impl<const N: usize> Columns<N> {
    pub fn new() -> Self {
        Self([0; N])
    }

    pub fn fit(&mut self, row: &[String; N]) {
        self.0.iter_mut().zip(row).for_each(|(width, cell)| *width = one_line(cell).width().max(*width));
    }

    pub fn print(&self, row: &[String; N]) {
        let pad = |(cell, width): (String, usize)| format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width())));
        say(row.iter().map(|cell| one_line(cell)).zip(self.0).map(pad).collect::<Vec<_>>().join("  ").trim_end());
    }
}

pub fn time_since(moment: Timestamp) -> Text {
    Text::of_duration(Timestamp::now().duration_since(moment).try_into().unwrap_or_default())
}

pub fn local_time(moment: Timestamp, format: &str) -> String {
    moment.to_zoned(TimeZone::system()).strftime(format).to_string()
}

/// A string without its quotes, and anything else as JSON.
pub fn plain(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

pub fn exit_code(all_is_well: bool) -> ExitCode {
    if all_is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

pub fn one_line(cell: &str) -> String {
    strip_controls(cell).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn pretty(value: &impl Serialize) -> String {
    escaped(&format!("{:#}", in_one_language(serde_json::json!(value))))
}

/// Spells these characters as `\uXXXX`.
pub fn escape(text: &str, characters: RangeInclusive<char>) -> String {
    let (mut escaped, mut copied) = (String::with_capacity(text.len()), 0);
    for (at, code) in text.char_indices().filter(|(_, c)| characters.contains(c)) {
        escaped.push_str(&text[copied..at]);
        escaped.extend(code.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        copied = at + code.len_utf8();
    }
    escaped + &text[copied..]
}

/// JSON allows the codes after ASCII raw, and some terminals obey them. PowerShell decodes a pipe in the console's code
/// page, where only ASCII is safe.
fn escaped(json: &str) -> String {
    static MAY_BE_MISREAD: LazyLock<bool> =
        LazyLock::new(|| !io::stdout().is_terminal() && (cfg!(windows) || env::var_os("PSModulePath").is_some()));
    escape(json, '\u{7f}'..=if *MAY_BE_MISREAD { char::MAX } else { '\u{9f}' })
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
