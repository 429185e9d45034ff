//! Keys that are known by their shape alone.

mod table;

use self::table::{FORMATS, Format, Prefix};
use crate::randomness::{looks_like_a_sample, looks_random, words};
use crate::scan::{
    Span, ends_at_word_break, ends_with_ignoring_case, head, is_base64, is_base64_url, run, run_back, tail,
};

/// A key is judged by this much of it, and read further only to be removed.
const JUDGED_BYTES: usize = 96;
const MAX_JWT_HEADER_BYTES: usize = 16 * 1024;
/// This much base64 in front of a prefix means that the prefix is there by chance.
const BLOB_BYTES: usize = 48;

/// For each first byte, a bit for each second byte that some prefix has after it.
static OPENINGS: [u128; 128] = {
    let mut openings = [0; 128];
    let mut index = 0;
    while index < FORMATS.len() {
        let prefix = FORMATS[index].prefix.as_bytes();
        openings[prefix[0] as usize] |= 1 << prefix[1];
        index += 1;
    }
    openings
};

pub fn find(text: &[u8], found: &mut Vec<Span>) {
    let mut done = 0;
    let mut next_jwt = 0;
    for (at, pair) in text.windows(2).enumerate() {
        let key = match *pair {
            _ if at < done => None,
            [b'e', b'y'] if at >= next_jwt => jwt(text, at, &mut next_jwt),
            [b'.', _] => zhipu_key(text, at),
            [b':', b'A'] => telegram_token(text, at),
            [first @ 0..128, second @ 0..128] if OPENINGS[usize::from(first)] >> second & 1 == 1 => {
                prefixed_key(&text[done..], at - done).map(|span| span.start + done..span.end + done)
            }
            _ => None,
        };
        if let Some(span) = key {
            done = span.end;
            found.push(span);
        }
    }
}

fn prefixed_key(text: &[u8], at: usize) -> Option<Span> {
    let (before, rest) = text.split_at(at);
    if !ends_at_word_break(before) {
        return None;
    }
    let format = FORMATS.iter().find(|format| rest.starts_with(format.prefix.as_bytes()))?;
    let body = &rest[format.prefix.len()..];
    if !is_key(format, body) || ends_inside_base64(before, format.prefix) || ends_in_signed_link(before) {
        return None;
    }
    let body_start = at + format.prefix.len();
    let start = if format.prefix_is == Prefix::Address { body_start } else { at };
    Some(start..body_start + key_length(format, body))
}

fn is_key(format: &Format, body: &[u8]) -> bool {
    let judged = &body[..key_length(format, head(body, JUDGED_BYTES))];
    let is_whole = judged.len() == JUDGED_BYTES || !body.get(judged.len()).is_some_and(u8::is_ascii_alphanumeric);
    let is_made_up = || {
        let has_digits = judged.iter().any(u8::is_ascii_digit);
        let has_long_stretch = judged.split(|byte| !byte.is_ascii_alphanumeric()).any(|stretch| stretch.len() >= 12);
        looks_random(judged) || (has_digits && has_long_stretch) || words(judged).count() * 3 > judged.len()
    };
    format.length.contains(&judged.len())
        && is_whole
        && !looks_like_a_sample(judged)
        && (format.prefix_is == Prefix::Unique || is_made_up())
}

/// Without the full stop of a sentence.
fn key_length(format: &Format, body: &[u8]) -> usize {
    let length = run(body, format.alphabet);
    length - run_back(&body[..length], |byte| byte == b'.')
}

fn ends_inside_base64(before: &[u8], prefix: &str) -> bool {
    let before = tail(before, BLOB_BYTES);
    let is_wrapped_base64 = |byte| is_base64(byte) || matches!(byte, b'\n' | b'\r');
    let is_blob = |is_digit: &dyn Fn(u8) -> bool| before.iter().copied().chain(prefix.bytes()).all(is_digit);
    let has_both_cases = || before.iter().any(u8::is_ascii_uppercase) && before.iter().any(u8::is_ascii_lowercase);
    before.len() == BLOB_BYTES
        && (is_blob(&is_wrapped_base64) || is_blob(&is_base64_url))
        && has_both_cases()
        && looks_random(before)
}

/// A signed download link names the key that signed it, holds no secret, and breaks if it is altered.
fn ends_in_signed_link(before: &[u8]) -> bool {
    let parameters = ["AWSAccessKeyId=", "OSSAccessKeyId=", "-Credential=", "q-ak="];
    parameters.into_iter().any(|parameter| ends_with_ignoring_case(before, parameter))
}

/// Three parts for a signed token, five for an encrypted one, two if it was cut short.
fn jwt(text: &[u8], at: usize, next_try: &mut usize) -> Option<Span> {
    if !text[at..].starts_with(b"eyJ") {
        return None;
    }
    let header = run(&text[at..], is_base64_url);
    *next_try = at + header;
    let is_part = |byte| is_base64_url(byte) || byte == b'.';
    if !(10..MAX_JWT_HEADER_BYTES).contains(&header)
        || !matches!(text[at + header..], [b'.', next, ..] if is_part(next))
    {
        return None;
    }
    let token = &text[at..at + run(&text[at..], is_part)];
    let token = &token[..token.len() - run_back(token, |byte| byte == b'.')];
    *next_try = at + token.len();
    let is_signed =
        token[header..].starts_with(b".eyJ") || token[header..].iter().filter(|&&byte| byte == b'.').count() > 1;
    is_signed.then_some(at..at + token.len())
}

/// 32 hex digits, a dot, and 16 letters and digits.
fn zhipu_key(text: &[u8], dot: usize) -> Option<Span> {
    let start = dot.checked_sub(32)?;
    if !text[start..dot].iter().rev().all(u8::is_ascii_hexdigit) || !ends_at_word_break(&text[..start]) {
        return None;
    }
    let after = head(&text[dot + 1..], 17);
    let secret = &after[..run(after, |byte| byte.is_ascii_alphanumeric())];
    // Two hashes, or a hash and a word, also meet at a dot.
    let is_secret = secret.len() == 16 && secret[1..].iter().any(|byte| matches!(byte, b'G'..=b'Z'));
    is_secret.then_some(start..dot + 17)
}

/// The bot's number, a colon, and 35 characters that start with `AA`.
fn telegram_token(text: &[u8], colon: usize) -> Option<Span> {
    let digits = run_back(tail(&text[..colon], 12), |byte| byte.is_ascii_digit());
    let secret = head(&text[colon + 1..], 36);
    let is_token = (8..=11).contains(&digits) && secret.starts_with(b"AA") && run(secret, is_base64_url) == 35;
    is_token.then_some(colon - digits..colon + 36)
}
