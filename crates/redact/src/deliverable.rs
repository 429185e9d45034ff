//! What may leave of a file that an agent made: the file itself, the file less its secrets, or nothing.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::caution::Caution;
use crate::{PLACEHOLDER, controls, is_secret_file, scan, secrets};

#[derive(Debug, PartialEq)]
pub enum Screened {
    Unchanged,
    /// In the file's own encoding, with every byte outside its secrets as it was.
    Rewritten(Vec<u8>),
    /// It exists to hold secrets, or holds one that cannot be taken out safely.
    Withheld,
}

/// `name` is a relative path with `/`. Only a file that `is_meant_as_text` is rewritten although it holds binary codes:
/// in any other they may be lengths and offsets, as in a tar.
pub fn screen_file(name: &str, bytes: &[u8], is_meant_as_text: bool) -> Screened {
    let encoding = a2a_files::encoding::detect(bytes);
    let is_binary = ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding) && count_binary_codes(bytes) * 50 > bytes.len();
    if is_binary && !is_meant_as_text {
        let is_secret = is_secret_file(name, bytes) || secrets::are_in_binary(bytes);
        return if is_secret { Screened::Withheld } else { Screened::Unchanged };
    }
    let text = encoding.decode_without_bom_handling(bytes).0;
    if is_secret_file(name, bytes) || is_secret_file(name, text.as_bytes()) {
        return Screened::Withheld;
    }
    let rewritten = match without_secrets(&text) {
        None => None,
        Some(clean) => {
            // A PDF can be all ASCII, and any change to it breaks its offsets.
            let is_plain = !text.starts_with("%PDF-") && (is_meant_as_text || count_binary_codes(text.as_bytes()) == 0);
            if !is_plain || encode(&text, encoding) != bytes {
                return Screened::Withheld;
            }
            Some(if encoding == UTF_8 { clean.into_bytes() } else { encode(&clean, encoding).into_owned() })
        }
    };
    // A file may mix encodings, and a wrong guess may have hidden a secret.
    let leaving = rewritten.as_deref().unwrap_or(bytes);
    let was_guessed = encoding != UTF_8;
    if secrets::are_in_utf16(leaving) || (was_guessed && !secrets::find(leaving, Caution::Deliverable).is_empty()) {
        return Screened::Withheld;
    }
    rewritten.map_or(Screened::Unchanged, Screened::Rewritten)
}

/// `None` if there are none.
fn without_secrets(text: &str) -> Option<String> {
    let mut clean: Option<String> = None;
    for _ in 0..secrets::MAX_ROUNDS {
        let text = clean.as_deref().unwrap_or(text);
        let find = |text: &str| secrets::find(text.as_bytes(), Caution::Deliverable);
        let found = secrets::merged([find(text), controls::find_between_sequences(text, find)].concat());
        let Some(edited) = scan::edited(text, found.into_iter().map(|span| (span, PLACEHOLDER))) else { break };
        clean = Some(edited);
    }
    clean
}

fn encode<'a>(text: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    // encoding_rs reads UTF-16 but does not write it.
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0,
    }
}

fn count_binary_codes(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| matches!(byte, 0..=6 | 0x0e..=0x1a | 0x1c..=0x1f)).count()
}
