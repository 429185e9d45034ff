//! The ways in which programs spell a string inside a URL or inside JSON.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// What encoders leave alone: the strictest, RFC 3986, Python's `quote`, `encodeURIComponent` and HTML forms.
const ENCODERS: [&AsciiSet; 5] = [
    NON_ALPHANUMERIC,
    UNRESERVED,
    &UNRESERVED.remove(b'/'),
    &UNRESERVED.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')'),
    &UNRESERVED.add(b'~').remove(b'*'),
];

/// `text` itself and each distinct escaped spelling of it.
pub fn spellings(text: &str) -> Vec<String> {
    let mut all = vec![text.to_owned()];
    for encoder in ENCODERS {
        let encoded = utf8_percent_encode(text, encoder).to_string();
        all.extend([encoded.replace("%20", "+"), with_lower_case_hex(&encoded), encoded]);
    }
    let json = json_escaped(text);
    all.extend([json.replace('/', "\\/"), json_escaped(&json)]);
    all.extend([with_unicode_escapes(&json, ""), with_unicode_escapes(&json, "<>&"), json]);
    all.sort_unstable();
    all.dedup();
    all
}

fn with_lower_case_hex(encoded: &str) -> String {
    let mut lowered = encoded.to_owned();
    for (at, _) in encoded.match_indices('%') {
        lowered[at..at + 3].make_ascii_lowercase();
    }
    lowered
}

fn json_escaped(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// Python escapes all but ASCII; Go escapes `<`, `>` and `&`.
fn with_unicode_escapes(json: &str, also: &str) -> String {
    json.encode_utf16()
        .map(|unit| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() && !also.as_bytes().contains(&byte) => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        })
        .collect()
}
