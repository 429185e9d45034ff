//! Text as Notepad, PowerShell and Chinese Windows programs save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

/// Decodes UTF-8, UTF-16 or GBK, without a byte order mark. `None` means that the bytes are none of these.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        return strictly(encoding, &bytes[mark..]);
    }
    if let Some(encoding) = unmarked_utf16(bytes) {
        return strictly(encoding, bytes);
    }
    strictly(UTF_8, bytes).or_else(|| strictly(GB18030, bytes).filter(|_| resembles_chinese(bytes)))
}

pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes))
}

/// Western text is often valid GBK too, but there a high byte mostly stands alone among ASCII letters.
fn resembles_chinese(bytes: &[u8]) -> bool {
    let runs = bytes.split(u8::is_ascii).map(<[u8]>::len);
    let (alone, all) = runs.fold((0, 0), |(alone, all), run| (alone + usize::from(run == 1), all + run));
    alone * 2 < all
}

fn strictly<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes)
}

/// ASCII characters give UTF-16 away: their zero bytes nearly all fall on one side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    if !bytes.len().is_multiple_of(2) {
        return None;
    }
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = |side| sample.iter().skip(side).step_by(2).filter(|byte| **byte == 0).count();
    let dominates = |many: usize, few: usize| many >= 2 && many * 10 >= sample.len() && many > few * 4;
    match (zeros(0), zeros(1)) {
        (even, odd) if dominates(odd, even) => Some(UTF_16LE),
        (even, odd) if dominates(even, odd) => Some(UTF_16BE),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "名称,数量\r\nalpha,3\r\n";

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
        assert_eq!(decode(b"\x89\xff\xfe\x00\xff"), None);
        assert_eq!(decode(b"M\xfcller,Jos\xe9e,na\xe7\xe3o\n"), None);
    }

    #[test]
    fn gbk_may_hold_characters_whose_second_byte_is_ascii() {
        let text = "這個檔案記錄了執行結果";
        assert_eq!(decode(&encoding_rs::GBK.encode(text).0).as_deref(), Some(text));
    }
}
