//! The byte-level steps that the rules share. Words are ASCII, so a secret that touches Chinese text is still a word.

use std::ops::Range;

/// Byte offsets into the text, always on character boundaries.
pub type Span = Range<usize>;

/// How many bytes at the start are accepted.
pub fn run(bytes: &[u8], accept: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| accept(byte)).count()
}

/// How many bytes at the end are accepted.
pub fn run_back(bytes: &[u8], accept: impl Fn(u8) -> bool) -> usize {
    bytes.iter().rev().take_while(|&&byte| accept(byte)).count()
}

/// The first `limit` bytes, or all if there are fewer.
pub fn head(bytes: &[u8], limit: usize) -> &[u8] {
    &bytes[..bytes.len().min(limit)]
}

/// The last `limit` bytes, or all if there are fewer.
pub fn tail(bytes: &[u8], limit: usize) -> &[u8] {
    &bytes[bytes.len().saturating_sub(limit)..]
}

pub fn starts_with_ignoring_case(bytes: &[u8], prefix: &str) -> bool {
    head(bytes, prefix.len()).eq_ignore_ascii_case(prefix.as_bytes())
}

pub fn ends_with_ignoring_case(bytes: &[u8], suffix: &str) -> bool {
    tail(bytes, suffix.len()).eq_ignore_ascii_case(suffix.as_bytes())
}

/// Whether a new word can start after `before`. The letters of `\n`, `\u4e2d` and `%20` belong to no word.
pub fn ends_at_word_break(before: &[u8]) -> bool {
    match before {
        [.., last] if !last.is_ascii_alphanumeric() => true,
        [] | [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', high, low] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        [.., b'\\', b'u', _, _, _, _] => tail(before, 4).iter().all(u8::is_ascii_hexdigit),
        _ => false,
    }
}

pub fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

pub fn is_base64_url(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

/// `text` with each span replaced, or `None` if there is none. The spans are in order and apart.
pub fn edited(text: &str, edits: impl IntoIterator<Item = (Span, &'static str)>) -> Option<String> {
    let mut edits = edits.into_iter().peekable();
    edits.peek()?;
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in edits {
        edited.push_str(&text[copied..span.start]);
        edited.push_str(replacement);
        copied = span.end;
    }
    edited.push_str(&text[copied..]);
    Some(edited)
}
