//! Where a value ends.

use super::names::is_name_byte;
use crate::scan::{head, run, run_back};

/// Each with its closing one. Escaped quotes are those of JSON inside JSON.
const QUOTES: [(&str, &str); 8] =
    [("\"", "\""), ("'", "'"), ("`", "`"), ("\\\"", "\\\""), ("“", "”"), ("‘", "’"), ("「", "」"), ("**", "**")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// Up to this closing text, or the end of the line.
    Until(&'static str),
    /// The value of a line in an environment file, which may hold any character but a space.
    Line,
    /// A value within other text, which ends at Chinese, a quote or the next field.
    Word,
}

impl Extent {
    /// The length of the opening quote that `text` starts with, and how far its string goes.
    pub fn quoted(text: &[u8]) -> Option<(usize, Extent)> {
        let (opening, closing) = QUOTES.into_iter().find(|(opening, _)| text.starts_with(opening.as_bytes()))?;
        Some((opening.len(), Extent::Until(closing)))
    }

    pub fn length(self, text: &[u8]) -> usize {
        match self {
            Extent::Until(closing) => length_until(text, closing),
            Extent::Line => line_value_length(text),
            Extent::Word => word_length(text),
        }
    }
}

fn length_until(text: &[u8], closing: &str) -> usize {
    let mut at = 0;
    while at < text.len() && !matches!(text[at], b'\n' | b'\r') && !text[at..].starts_with(closing.as_bytes()) {
        at += if matches!(text[at..], [b'\\', b'\\' | b'"' | b'\'', ..]) { 2 } else { 1 };
    }
    at
}

fn line_value_length(text: &[u8]) -> usize {
    // Mail providers print an app password as four groups of four letters.
    let is_group = |group: &[u8]| {
        run(group, |byte| byte.is_ascii_lowercase()) == 4 && group.get(4).is_none_or(u8::is_ascii_whitespace)
    };
    if text.len() >= 19 && head(text, 20).chunks(5).all(is_group) && !text[..19].contains(&b'\n') {
        return 19;
    }
    let is_chinese = text.first().is_some_and(|first| !first.is_ascii());
    let length = run(text, |byte| byte.is_ascii_graphic() || (is_chinese && !byte.is_ascii()));
    length - run_back(&text[..length], |byte| matches!(byte, b';' | b','))
}

fn word_length(text: &[u8]) -> usize {
    let starts_field = |rest: &[u8]| {
        let name = run(head(rest, 32), is_name_byte);
        name > 0 && matches!(rest.get(name), Some(b'=' | b':' | b';'))
    };
    let ends_at = |at: usize| match &text[at..] {
        [b'"' | b'\'' | b'`' | b'<', ..] | [b'\\', b'n' | b'r' | b't' | b'"' | b'\\', ..] => true,
        [b'&' | b';' | b',', rest @ ..] => starts_field(rest),
        [byte, ..] => !byte.is_ascii_graphic(),
        [] => true,
    };
    let word = &text[..(0..text.len()).find(|&at| ends_at(at)).unwrap_or(text.len())];
    let closers: &[u8] = if word.iter().any(|byte| b"[{".contains(byte)) { b",;:" } else { b",;:)]}>|\\" };
    let is_full_stop = word.ends_with(b".") && !word.ends_with(b"..");
    let word = &word[..word.len() - usize::from(is_full_stop)];
    word.len() - run_back(word, |byte| closers.contains(&byte))
}
