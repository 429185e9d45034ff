//! Private keys in PEM, OpenPGP and PuTTY form, whole or cut short, and however they are quoted or indented.

use memchr::memmem;

use crate::randomness::looks_random;
use crate::scan::{Span, head, is_base64, run, run_back};

const DASHES: &[u8] = b"-----";
const MAX_LABEL_BYTES: usize = 48;
/// Room for the headers of an encrypted key.
const MAX_BYTES_BEFORE_BODY: usize = 200;
/// Room for quotes, indentation, a line number or a log prefix.
const MAX_BYTES_BETWEEN_LINES: usize = 80;
const MIN_FIRST_LINE_BYTES: usize = 16;
const MIN_FULL_LINE_BYTES: usize = 60;

pub fn find(text: &[u8], found: &mut Vec<Span>) {
    let mut done = 0;
    for start in positions(text, "-----BEGIN ") {
        if start < done {
            continue;
        }
        let Some(body) = marker_end(text, start, "BEGIN") else { continue };
        let Some(end) = terminated_end(text, body).or_else(|| unterminated_end(text, body)) else { continue };
        found.push(start..end);
        done = end;
    }
    done = 0;
    for start in positions(text, "Private-Lines: ") {
        if start < done {
            continue;
        }
        let Some(end) = unterminated_end(text, start) else { continue };
        found.push(start..end);
        done = end;
    }
}

fn positions<'a>(text: &'a [u8], needle: &'static str) -> impl Iterator<Item = usize> + 'a {
    memchr::memchr_iter(needle.as_bytes()[0], text).filter(move |&at| text[at..].starts_with(needle.as_bytes()))
}

/// The end of a marker such as `-----BEGIN RSA PRIVATE KEY-----` that starts at `start`.
fn marker_end(text: &[u8], start: usize, verb: &str) -> Option<usize> {
    let rest = &text[start + DASHES.len()..];
    let is_label = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ';
    let (label, after) = rest.split_at(run(head(rest, MAX_LABEL_BYTES), is_label));
    let is_private = label.ends_with(b" PRIVATE KEY") || label.ends_with(b" PRIVATE KEY BLOCK");
    (label.starts_with(verb.as_bytes()) && is_private && after.starts_with(DASHES))
        .then_some(start + label.len() + 2 * DASHES.len())
}

/// Code and prose name both markers too, but with no key between them.
fn terminated_end(text: &[u8], body: usize) -> Option<usize> {
    let length = memmem::find(&text[body..], DASHES)?;
    // In a diff, one more dash stands in front of the marker.
    let length = length + run(head(&text[body + length + DASHES.len()..], 1), |byte| byte == b'-');
    let end = marker_end(text, body + length, "END")?;
    let between = &text[body..body + length];
    let is_only_base64 = between.iter().all(|&byte| is_base64(byte) || b"=\r\n\\".contains(&byte));
    let is_short_key =
        is_only_base64 && between.iter().any(|&byte| byte.is_ascii_alphanumeric() && !b"nr".contains(&byte));
    (is_short_key || next_line(between, 0, MAX_BYTES_BEFORE_BODY, MIN_FIRST_LINE_BYTES).is_some()).then_some(end)
}

/// As far as the base64 goes, so that the text after a key that was cut short is kept.
fn unterminated_end(text: &[u8], body: usize) -> Option<usize> {
    let is_encrypted = head(&text[body..], MAX_BYTES_BETWEEN_LINES).contains(&b':');
    let reach = if is_encrypted { MAX_BYTES_BEFORE_BODY } else { MAX_BYTES_BETWEEN_LINES };
    let mut line = next_line(text, body, reach, MIN_FIRST_LINE_BYTES)?;
    // A full line may be some way off, but a part of one must follow at once.
    if line.len() < MIN_FULL_LINE_BYTES && !is_encrypted && line.start != body + break_length(&text[body..]) {
        return None;
    }
    while let Some(next) = next_line(text, line.end, MAX_BYTES_BETWEEN_LINES, MIN_FULL_LINE_BYTES) {
        line = next;
    }
    let start = line.end + break_length(&text[line.end..]);
    let end = start + base64_length(&text[start..]);
    let fills_its_line = matches!(text[end..], [] | [b'\r' | b'\n' | b'\\' | b'"' | b'\'' | b'.' | 0x80.., ..]);
    let is_last_line = line.len() >= MIN_FULL_LINE_BYTES && text[line.end - 1] != b'=' && end > start && fills_its_line;
    Some(if is_last_line { end } else { line.end })
}

/// The first stretch of random base64 that starts within `reach` of `from`.
fn next_line(text: &[u8], from: usize, reach: usize, min_length: usize) -> Option<Span> {
    let mut at = from;
    while at < text.len().min(from + reach) {
        let judged = head(&text[at..], MIN_FULL_LINE_BYTES);
        let length = base64_length(judged);
        let is_hex =
            judged[..length].iter().all(u8::is_ascii_hexdigit) && judged[..length].iter().any(u8::is_ascii_digit);
        // DER starts with `MII` in base64.
        if length >= min_length
            && !is_hex
            && (length == MIN_FULL_LINE_BYTES || judged.starts_with(b"MII") || looks_random(&judged[..length]))
        {
            return Some(at..at + base64_length(&text[at..]));
        }
        if judged.starts_with(DASHES) {
            return None;
        }
        at += length.max(break_length(judged)).max(1);
    }
    None
}

fn base64_length(bytes: &[u8]) -> usize {
    run(bytes, |byte| is_base64(byte) || byte == b'=')
}

/// A line break, real or escaped, and the indentation after it.
fn break_length(bytes: &[u8]) -> usize {
    let bytes = head(bytes, MAX_BYTES_BETWEEN_LINES);
    let length = bytes
        .iter()
        .enumerate()
        .take_while(|&(at, byte)| {
            byte.is_ascii_whitespace() || matches!(bytes[..=at], [.., b'\\'] | [.., b'\\', b'n' | b'r'])
        })
        .count();
    let gap = &bytes[..length];
    let is_paragraph = gap.iter().filter(|&&byte| byte == b'\n').count() > 1;
    if is_paragraph { 0 } else { length - run_back(gap, |byte| byte == b'\\') }
}
