//! What kind of file something is: its MIME type, its artifact type, and whether it travels as text.

use std::borrow::Cow;

use a2a_base::disk::encoding;

const ARTIFACT_TYPES: [&str; 5] = ["report", "dataset", "evidence", "media", "other"];

/// The file's text, if it is text. The content decides, since `.ts` is video to a table of extensions.
pub fn as_text<'a>(name: &str, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    if is_pdf(bytes) {
        return None;
    }
    let text = encoding::decode(bytes)?;
    let binary_codes = count_binary_codes(text.as_bytes());
    let guess = mime_guess::from_path(name).first();
    let is_named_text = guess.as_ref().is_some_and(|mime| is_textual(mime.essence_str()));
    // A short run of any bytes may happen to be valid GBK.
    let is_trusted = is_named_text || guess.is_none() || std::str::from_utf8(bytes).is_ok();
    (is_trusted && (binary_codes == 0 || (is_named_text && binary_codes * 10 < text.len()))).then_some(text)
}

/// Whether bytes that did not pass for text are text all the same: Latin-1, say, or a log cut inside a character.
pub fn resembles_text(bytes: &[u8]) -> bool {
    !is_pdf(bytes) && count_binary_codes(bytes) * 50 < bytes.len()
}

pub fn mime_type(name: &str, is_text: bool) -> &'static str {
    match mime_guess::from_path(name).first_raw() {
        Some(mime) if !is_text || is_textual(mime) || mime.starts_with("application/x-") => mime,
        _ if is_text => "text/plain",
        _ => "application/octet-stream",
    }
}

/// The type that the executor `claimed`, if the platform knows it; else the one that fits the file.
pub fn artifact_type(claimed: Option<&str>, name: &str, mime: &str) -> &'static str {
    if let Some(known) = ARTIFACT_TYPES.iter().find(|known| claimed.is_some_and(|own| known.eq_ignore_ascii_case(own)))
    {
        return known;
    }
    match name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).as_deref() {
        Some("md" | "markdown" | "txt" | "pdf" | "doc" | "docx" | "odt" | "rtf" | "html" | "htm" | "ppt" | "pptx") => {
            "report"
        }
        Some("csv" | "tsv" | "json" | "jsonl" | "ndjson" | "xls" | "xlsx" | "ods" | "xml" | "parquet" | "sqlite") => {
            "dataset"
        }
        Some("log" | "har" | "diff" | "patch") => "evidence",
        _ if ["image/", "audio/", "video/"].iter().any(|family| mime.starts_with(family)) => "media",
        _ => "other",
    }
}

/// A PDF can be all ASCII, and any change to it breaks its offsets.
fn is_pdf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"%PDF-")
}

fn count_binary_codes(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| matches!(byte, 0..=6 | 0x0e..=0x1a | 0x1c..=0x1f)).count()
}

fn is_textual(mime: &str) -> bool {
    mime.starts_with("text/")
        || ["json", "xml", "javascript", "rtf", "yaml"].iter().any(|ending| mime.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(name: &str, bytes: &[u8]) -> (bool, &'static str, &'static str) {
        let is_text = as_text(name, bytes).is_some();
        let mime = mime_type(name, is_text);
        (is_text, mime, artifact_type(None, name, mime))
    }

    #[test]
    fn each_file_gets_its_types() {
        assert_eq!(kind("报告/结果.MD", b"# a"), (true, "text/markdown", "report"));
        assert_eq!(kind("a.csv", b"\xc3\xfb\xb3\xc6,1"), (true, "text/csv", "dataset"));
        assert_eq!(kind("run.log", b"\x1b[31mred\x1b[0m and one \0 byte"), (true, "text/plain", "evidence"));
        assert_eq!(kind("a.svg", b"<svg/>"), (true, "image/svg+xml", "media"));
        assert_eq!(kind("a.ts", b"let a = 1;"), (true, "text/plain", "other"));
        assert_eq!(kind("a.png", b"\x89PNG\r\n\x1a\n\0\0"), (false, "image/png", "media"));
        assert_eq!(kind("a.pdf", b"%PDF-1.4 plain"), (false, "application/pdf", "report"));
        assert_eq!(kind("a.bin", b"\xc3\xfb\xb3\xc6"), (false, "application/octet-stream", "other"));
        assert_eq!(kind("blob", b"a\0b"), (false, "application/octet-stream", "other"));
    }

    #[test]
    fn a_claimed_type_counts_only_if_the_platform_knows_it() {
        assert_eq!(artifact_type(Some("Evidence"), "a.md", "text/markdown"), "evidence");
        assert_eq!(artifact_type(Some("essay"), "a.md", "text/markdown"), "report");
    }
}
