//! Writes all the rows of a query to a file, without holding them in memory.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use a2a_base::{Home, Problem, disk};
use jiff::tz::TimeZone;
use serde::Deserialize;
use ts_rs::TS;

use super::scan::{Beyond, Filter, Merged};
use super::{Query, Row};

const COLUMNS: [&str; 12] = [
    "time",
    "agent_id",
    "task_run_id",
    "outcome",
    "duration_ms",
    "summary",
    "artifact_ids",
    "conversation_id",
    "task_type",
    "input_tokens",
    "output_tokens",
    "cost_usd",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ExportFormat")]
pub enum Format {
    Json,
    Csv,
}

/// Returns the number of rows.
pub fn export(home: &Home, query: &Query, format: Format, path: &Path) -> Result<usize, Problem> {
    export_within(home, query, Beyond::default(), format, path)
}

pub(crate) fn export_within(
    home: &Home,
    query: &Query,
    beyond: Beyond,
    format: Format,
    path: &Path,
) -> Result<usize, Problem> {
    let filter = Filter::new(query).with(beyond);
    let (mut count, mut unreadable) = (0, None);
    let rows = Merged::open(home, query, &filter, None)?
        .map_while(|row| row.map_err(|problem| unreadable = Some(problem)).ok());
    let rows = rows.inspect(|_| count += 1);
    let written = disk::private_file().write(true).truncate(true).open(path).and_then(|file| {
        let mut file = BufWriter::new(file);
        match format {
            Format::Json => write_json(&mut file, rows)?,
            Format::Csv => write_csv(&mut file, rows)?,
        }
        file.flush()
    });
    written.map_err(|error| disk::unwritable(path, &error))?;
    unreadable.map_or(Ok(count), Err)
}

fn write_json(file: &mut impl Write, rows: impl Iterator<Item = Row>) -> io::Result<()> {
    file.write_all(b"[")?;
    for (index, row) in rows.enumerate() {
        let mut row = serde_json::json!(row);
        row.as_object_mut().map(|fields| fields.shift_remove("position"));
        write!(file, "{}\n{row}", if index == 0 { "" } else { "," })?;
    }
    file.write_all(b"\n]\n")
}

fn write_csv(file: &mut impl Write, rows: impl Iterator<Item = Row>) -> io::Result<()> {
    // Without the mark, Excel reads the file in the system's code page and garbles Chinese.
    file.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(file);
    csv.write_record(COLUMNS)?;
    let zone = TimeZone::system();
    let number = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
    for row in rows {
        csv.write_record([
            row.at.map(|at| zone.to_datetime(at).strftime("%Y-%m-%d %H:%M:%S").to_string()).unwrap_or_default(),
            as_text(&row.agent_id),
            as_text(&row.task_run_id),
            serde_json::json!(row.outcome).as_str().unwrap_or_default().into(),
            number(row.duration_ms),
            as_text(&row.summary),
            as_text(&row.artifact_ids.join(" ")),
            as_text(&row.conversation_id.unwrap_or_default()),
            as_text(&row.task_type.unwrap_or_default()),
            number(row.input_tokens),
            number(row.output_tokens),
            number(row.cost_usd),
        ])?;
    }
    csv.flush()
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula, or rounding a long id as a number.
fn as_text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number_or_date = cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || " .,:/-+%eE".contains(c));
    if is_formula || is_number_or_date { format!("'{cell}") } else { cell.to_owned() }
}
