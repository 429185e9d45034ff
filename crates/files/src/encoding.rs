//! Text as Notepad, PowerShell and Chinese Windows programs save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};

/// Of what follows the leading ASCII. The detector is slow, and more would not change its mind.
const SAMPLE_BYTES: usize = 64 * 1024;

/// Decodes UTF-8, UTF-16 or GBK, and drops a byte order mark. `None` means that the bytes are none of these.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, encoding, is_damaged) = detect(bytes).decode(bytes);
    (!is_damaged && [UTF_8, UTF_16LE, UTF_16BE, GBK].contains(&encoding)).then_some(text)
}

pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes))
}

/// The encoding that `bytes` are most likely in. The only guess is the detector's, and it knows no UTF-16.
pub fn detect(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        // A `runtime.json` in UTF-16 with no mark has always opened. JSON declares that so: RFC 4627, section 3.
        (_, [1..=127, 0, 1..=127, 0, ..]) => UTF_16LE,
        (_, [0, 1..=127, 0, 1..=127, ..]) => UTF_16BE,
        // The detector sees only a sample, and takes far longer than this check of the whole.
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => guess(&bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)], bytes.len()),
    }
}

fn guess(sample: &[u8], whole_length: usize) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == whole_length);
    // Without the hint, a `runtime.json` in GBK whose only Chinese is a short name would no longer open. Given always, it
    // would read the `ül` of a Latin-1 `Müller` as a Chinese character, and the next save would keep that.
    let hint = sample.windows(2).any(|pair| pair.iter().all(|byte| !byte.is_ascii())).then_some(&b"cn"[..]);
    detector.guess(hint, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "{\"名称\": \"光标\"}\r\n";

    #[test]
    fn every_encoding_that_users_meet_reads_the_same() {
        let marked = format!("\u{feff}{TEXT}");
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
        let gbk = encoding_rs::GBK.encode(TEXT).0.into_owned();
        for bytes in [TEXT.into(), marked.clone().into(), little(&marked), big(&marked), little(TEXT), big(TEXT), gbk] {
            assert_eq!(decode(&bytes).as_deref(), Some(TEXT));
        }
    }

    #[test]
    fn bytes_in_no_known_encoding_are_not_guessed_at() {
        assert_eq!(decode(b"{\"name\": \"M\xfcller\"}"), None);
        assert_eq!(decode(b"\x89\xff\xfe\x00\xff"), None);
        assert_eq!(decode(b"{\"name\": \"Jos\xe9\"}"), None);
    }

    #[test]
    fn a_name_of_any_two_chinese_characters_opens_as_gbk() {
        for (first, second) in ('一'..='龥').step_by(7).zip(('一'..='龥').rev().step_by(5)) {
            let text = format!("{{\"agent_name\": \"{first}{second}\"}}");
            let bytes = GBK.encode(&text).0;
            let was_read = str::from_utf8(&bytes).is_err() && bytes.iter().filter(|byte| !byte.is_ascii()).count() == 4;
            assert!(!was_read || decode(&bytes).as_deref() == Some(&*text), "{text}");
        }
    }

    #[test]
    fn gbk_may_hold_characters_whose_second_byte_is_ascii() {
        let text = "這個檔案記錄了執行結果";
        assert_eq!(decode(&encoding_rs::GBK.encode(text).0).as_deref(), Some(text));
    }
}
