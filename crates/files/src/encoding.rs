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

/// The encoding that `bytes` are most likely in.
pub fn detect(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        // How JSON without a mark declares UTF-16: RFC 4627, section 3.
        (_, [1..=127, 0, 1..=127, 0, ..]) => UTF_16LE,
        (_, [0, 1..=127, 0, 1..=127, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(sample, sample.len() == bytes.len());
            // A short Chinese name needs the hint, which would also make a Chinese character of the `ül` in `Müller`.
            let hint = sample.windows(2).any(|pair| pair.iter().all(|byte| !byte.is_ascii())).then_some(&b"cn"[..]);
            detector.guess(hint, Utf8Detection::Allow)
        }
    }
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
    fn gbk_may_hold_characters_whose_second_byte_is_ascii() {
        let text = "這個檔案記錄了執行結果";
        assert_eq!(decode(&encoding_rs::GBK.encode(text).0).as_deref(), Some(text));
    }
}
