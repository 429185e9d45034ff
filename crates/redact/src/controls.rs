//! Terminal control codes, as ECMA-48 lays them out.

use std::borrow::Cow;

use crate::scan::{Span, run};

const BELL: u8 = 0x07;
const ESCAPE: u8 = 0x1b;
/// The first byte of U+0080 to U+009F in UTF-8.
const C1_LEAD: u8 = 0xc2;

/// Drops NUL, the other control characters and whole terminal sequences (CSI, OSC, DCS and their C1 forms).
/// Keeps `\n`, `\t` and CRLF.
pub fn strip_controls(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut kept = String::new();
    let mut copied = 0;
    let mut at = 0;
    while at < bytes.len() {
        let Some(length) = control_length(&bytes[at..]) else {
            at += 1;
            continue;
        };
        kept.push_str(&text[copied..at]);
        at += length;
        copied = at;
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    kept.push_str(&text[copied..]);
    Cow::Owned(kept)
}

/// What `find` sees in `text` as a terminal would show it, since colours may stand in the middle of a secret. The spans
/// are those of `text` itself. Nothing is found in a text without escape sequences.
pub fn find_between_sequences(text: &str, find: impl Fn(&str) -> Vec<Span>) -> Vec<Span> {
    // For each sequence: where it stood in `shown`, and how much has been left out once it has.
    let (mut shown, mut gaps, mut copied) = (String::new(), Vec::new(), 0);
    for at in memchr::memchr_iter(ESCAPE, text.as_bytes()) {
        if at >= copied {
            shown.push_str(&text[copied..at]);
            copied = at + control_length(&text.as_bytes()[at..]).unwrap_or(1);
            gaps.push((shown.len(), copied - shown.len()));
        }
    }
    if gaps.is_empty() {
        return Vec::new();
    }
    shown.push_str(&text[copied..]);
    let in_text = |at: usize| at + gaps[..gaps.partition_point(|gap| gap.0 <= at)].last().map_or(0, |gap| gap.1);
    find(&shown).into_iter().map(|span| in_text(span.start)..in_text(span.end - 1) + 1).collect()
}

fn control_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\n' | b'\t', ..] | [b'\r', b'\n', ..] => None,
        [ESCAPE, b'[', rest @ ..] | [C1_LEAD, 0x9b, rest @ ..] => Some(2 + sequence_length(rest, 0x40)),
        [ESCAPE, b']' | b'P' | b'X' | b'^' | b'_', rest @ ..] | [C1_LEAD, 0x90 | 0x98 | 0x9d..=0x9f, rest @ ..] => {
            Some(2 + string_length(rest))
        }
        [ESCAPE, rest @ ..] => Some(1 + sequence_length(rest, 0x30)),
        [C1_LEAD, 0x80..=0x9f, ..] => Some(2),
        [0x00..=0x1f | 0x7f, ..] => Some(1),
        _ => None,
    }
}

/// Parameters and their final byte. A sequence that never ends is left as text.
fn sequence_length(bytes: &[u8], lowest_final: u8) -> usize {
    let parameters = run(bytes, |byte| (0x20..lowest_final).contains(&byte));
    match bytes.get(parameters) {
        Some(byte) if (lowest_final..=0x7e).contains(byte) => parameters + 1,
        _ => 0,
    }
}

/// A control string and its terminator. One that does not end on its line is left as text, so that a stray
/// introducer cannot swallow an answer.
fn string_length(bytes: &[u8]) -> usize {
    for at in 0..bytes.len() {
        match bytes[at..] {
            [BELL, ..] => return at + 1,
            [ESCAPE, b'\\', ..] | [C1_LEAD, 0x9c, ..] => return at + 2,
            [ESCAPE | b'\n', ..] | [C1_LEAD, 0x80..=0x9f, ..] => return 0,
            _ => {}
        }
    }
    0
}
