//! Keys that their issuers mark with a prefix.

use crate::scan::{Span, ends_at_word_break, is_base64_url, run};

const PREFIXES: [&str; 6] = ["sk-", "ghp_", "github_pat_", "AKIA", "LTAI", "AKID"];

pub fn find(text: &[u8], found: &mut Vec<Span>) {
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        if !PREFIXES.iter().any(|prefix| rest.starts_with(prefix.as_bytes())) || !ends_at_word_break(&text[..at]) {
            at += 1;
            continue;
        }
        let length = run(rest, is_base64_url);
        if length >= 20 && rest[..length].iter().any(u8::is_ascii_digit) {
            found.push(at..at + length);
        }
        at += length;
    }
}
