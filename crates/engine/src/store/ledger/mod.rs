//! The execution ledger that the platform's connect guide describes: summaries, never bodies or secrets.

mod backwards;
mod lines;
mod parts;
mod replay;
mod write;

use std::io::{self, BufRead};
use std::sync::LazyLock;

use a2a_base::{Home, Problem, disk};
use memchr::memmem::Finder;
use serde_json::{Map, Value};

pub(crate) use lines::Lines;
pub use replay::Replay;
pub(crate) use write::{Ending, Event, TASK_COMPLETED, TASK_FAILED, TASK_PULLED, append};

/// A line as it is stored. Other runtimes write this file too, so no field is taken for granted.
pub type Record = Map<String, Value>;

/// The last `count` records, oldest first. `None` means that there is no ledger.
pub fn tail(home: &Home, agent_id: &str, count: usize) -> Result<Option<Vec<Record>>, Problem> {
    let Some(mut replay) = replay(home, agent_id, count)? else { return Ok(None) };
    let mut records = Vec::new();
    replay.for_each(|record| records.push(record))?;
    Ok(Some(records))
}

/// [`tail`] for any number of records.
pub fn replay(home: &Home, agent_id: &str, count: usize) -> Result<Option<Replay>, Problem> {
    let unreadable = |error| disk::unreadable(&home.ledger_file(agent_id), &error);
    let records = match newest_first(home, agent_id) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        records => records.map_err(unreadable)?,
    };
    let mut replay = Replay::new();
    records.take(count).try_for_each(|record| replay.add_older(record.map_err(unreadable)?))?;
    Ok(Some(replay))
}

pub(crate) fn newest_first(home: &Home, agent_id: &str) -> io::Result<impl Iterator<Item = io::Result<Record>>> {
    let lines = Lines::before(&home.ledger_file(agent_id), u64::MAX)?;
    Ok(lines.filter_map(move |line| line.map(|line| parse(&line.bytes, agent_id)).transpose()))
}

/// The time of the oldest record, if earlier ones have been deleted to keep the ledger within its bound.
pub fn kept_since(home: &Home, agent_id: &str) -> Option<jiff::Timestamp> {
    let current = home.ledger_file(agent_id);
    let oldest = *parts::older(&current).first().filter(|number| **number > 1)?;
    let file = io::BufReader::new(std::fs::File::open(parts::path_of(&current, oldest)).ok()?);
    file.split(b'\n').map_while(Result::ok).find_map(|line| time_of(&parse(&line, agent_id)?))
}

pub(crate) fn time_of(record: &Record) -> Option<jiff::Timestamp> {
    record.get("ts")?.as_str()?.parse().ok()
}

/// The task that a line is about, at a fraction of the cost of parsing it.
pub(crate) fn task_id_in(line: &[u8]) -> Option<String> {
    static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""task_run_id""#));
    let value = line[KEY.find(line)? + KEY.needle().len()..].trim_ascii_start().strip_prefix(b":")?;
    serde_json::Deserializer::from_slice(value).into_iter().next()?.ok()
}

/// `None` for a torn line, and for the agent that shares this folder where names ignore case.
pub(crate) fn parse(line: &[u8], agent_id: &str) -> Option<Record> {
    let Value::Object(record) = a2a_base::json::parse(line)? else { return None };
    let owner = record.get("agent_id").and_then(Value::as_str);
    let is_namesake = owner.is_some_and(|owner| owner != agent_id && owner.eq_ignore_ascii_case(agent_id));
    (!is_namesake).then_some(record)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn tail_of(content: &[u8], count: usize) -> Vec<Value> {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        disk::write_atomically(&home.ledger_file("ag"), content).unwrap();
        tail(&home, "ag", count).unwrap().unwrap().into_iter().map(Value::from).collect()
    }

    #[test]
    fn a_bom_crlf_and_a_namesakes_lines_do_no_harm() {
        let content = "\u{feff}{\"n\":1}\r\n\r\n{\"agent_id\":\"AG\"}\r\n{\"agent_id\":\"ag\"}\r\n{\"n\":";
        assert_eq!(tail_of(content.as_bytes(), 20), [json!({"n": 1}), json!({"agent_id": "ag"})]);
    }

    #[test]
    fn an_endless_line_is_skipped() {
        let content = format!("{{\"n\":1}}\n{{\"n\":\"{}\"}}\n{{\"n\":3}}\n", "x".repeat(3 << 20));
        assert_eq!(tail_of(content.as_bytes(), 20), [json!({"n": 1}), json!({"n": 3})]);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(48))]

        #[test]
        fn the_tail_is_the_last_whole_records_whatever_lies_between(
            lines in prop::collection::vec((".{0,9}", 0..3000usize, prop::option::weighted(0.3, any::<prop::sample::Index>())), 0..30),
            count in 0..35usize,
        ) {
            let (mut content, mut whole) = (Vec::new(), Vec::new());
            for (text, repeats, torn_at) in lines {
                let record = json!({"summary": text.repeat(repeats)});
                let line = record.to_string().into_bytes();
                content.extend(&line[..torn_at.map_or(line.len(), |at| at.index(line.len()))]);
                content.push(b'\n');
                whole.extend(torn_at.is_none().then_some(record));
            }
            prop_assert_eq!(tail_of(&content, count), &whole[whole.len().saturating_sub(count)..]);
        }
    }
}
