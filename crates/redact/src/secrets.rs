//! Runs the rules that find secrets.

use crate::caution::Caution;
use crate::labelled::{Label, looks_like_a_secret};
use crate::scan::Span;
use crate::{key_formats, labelled, private_keys, remembered, url_passwords};

/// A replacement can bring the next secret into view, so the rules run until nothing changes. Real text needs two
/// rounds; the limit keeps contrived text linear.
pub const MAX_ROUNDS: usize = 8;
/// No secret that the rules know is shorter.
const MIN_UTF16_CHARS: usize = 6;

/// In order, with those that overlap or touch made one.
pub fn find(text: &[u8], caution: Caution) -> Vec<Span> {
    let mut found = Vec::new();
    url_passwords::find(text, &mut found);
    found.retain(|span| caution == Caution::Message || looks_like_a_secret(Label::Password, &text[span.clone()]));
    labelled::find(text, caution, &mut found);
    found.extend(find_unmistakable(text));
    merged(found)
}

pub fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    // Each rule reports in order, and a stable sort merges such runs in linear time.
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}

/// Labels do not count here: in a program's table of strings, any text may follow one.
pub fn are_in_binary(bytes: &[u8]) -> bool {
    !find_unmistakable(bytes).is_empty() || are_in_utf16(bytes)
}

/// Anywhere, in either byte order and at any alignment: ASCII is then every other byte, with zeros between.
pub fn are_in_utf16(bytes: &[u8]) -> bool {
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let (mut at, mut stretch) = (0, Vec::new());
    while let Some(zero) = bytes.get(at + 1..).and_then(|rest| rest.iter().position(|&byte| byte == 0)) {
        at += zero;
        stretch.clear();
        for pair in bytes[at..].chunks(2).take_while(|pair| is_text(pair[0])) {
            stretch.push(pair[0]);
            if pair.get(1) != Some(&0) {
                break;
            }
        }
        // The first and the last byte may be those of whatever stands beside the text.
        let holds_one = |text: &[u8]| !find(text, Caution::Deliverable).is_empty();
        let last = stretch.len().saturating_sub(1);
        if stretch.len() >= MIN_UTF16_CHARS
            && [&stretch[..], &stretch[1..], &stretch[..last]].into_iter().any(holds_one)
        {
            return true;
        }
        at += 2 * last + 1;
    }
    remembered::is_in_utf16_beyond_ascii(bytes)
}

fn find_unmistakable(bytes: &[u8]) -> Vec<Span> {
    let mut found = Vec::new();
    remembered::find(bytes, &mut found);
    key_formats::find(bytes, &mut found);
    private_keys::find(bytes, &mut found);
    found
}
