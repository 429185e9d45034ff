//! A line of the log: `CRC {"task_run_id":…,"is":…}<tab>ENTRY`. Each stands alone, so a torn one spoils no other.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The line holds the task's entry.
    Entry,
    /// The task's own file does.
    Filed,
    Removed,
    /// Removed and remembered, in one line, so that no power cut can keep the one without the other.
    Completed,
}

pub enum Line<'a> {
    Whole { task_id: String, kind: Kind, entry: &'a [u8] },
    Broken(&'a [u8]),
}

#[derive(Serialize, Deserialize)]
struct Head {
    task_run_id: String,
    is: Kind,
}

/// Compact JSON has none of the log's separators, so nobody's text can pass for a line.
pub fn can_hold(entry: &[u8]) -> bool {
    memchr::memchr3(b'\n', b'\t', 0, entry).is_none()
}

pub fn encode(task_id: &str, kind: Kind, entry: &[u8]) -> Vec<u8> {
    let head = serde_json::to_vec(&Head { task_run_id: task_id.into(), is: kind }).unwrap_or_default();
    let checked = [&head[..], b"\t", entry].concat();
    [format!("\n{:08x} ", crc32fast::hash(&checked)).as_bytes(), &checked].concat()
}

/// Zeros are unused or erased space. The tail of a half-erased line is no line.
pub fn decode(log: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let mut rest = log;
    let pieces = std::iter::from_fn(move || {
        rest = &rest[rest.iter().position(|byte| !matches!(byte, b'\n' | 0))?..];
        rest.split_off(..memchr::memchr2(b'\n', 0, rest).unwrap_or(rest.len()))
    });
    pieces.filter_map(|piece| {
        let has_a_head = || piece.contains(&b'\t') || piece.get(8..).is_some_and(|rest| rest.starts_with(b" {\""));
        whole(piece).or_else(|| has_a_head().then_some(Line::Broken(piece)))
    })
}

/// The id stands near the start of a line and of an entry, and so outlives most damage.
pub fn task_id_in(damaged: &[u8]) -> Option<String> {
    const KEY: &[u8] = b"\"task_run_id\":";
    let after_key = &damaged[memchr::memmem::find(damaged, KEY)? + KEY.len()..];
    serde_json::Deserializer::from_slice(after_key).into_iter().next()?.ok()
}

fn whole(piece: &[u8]) -> Option<Line<'_>> {
    let (crc, checked) = (str::from_utf8(piece.get(..8)?).ok()?, piece.get(9..)?);
    if u32::from_str_radix(crc, 16).ok()? != crc32fast::hash(checked) {
        return None;
    }
    let tab = memchr::memchr(b'\t', checked)?;
    let Head { task_run_id: task_id, is: kind } = serde_json::from_slice(&checked[..tab]).ok()?;
    Some(Line::Whole { task_id, kind, entry: &checked[tab + 1..] })
}
