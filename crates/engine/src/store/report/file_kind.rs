//! What kind of file something is: its MIME type, its artifact type, and whether it travels as text.

const ARTIFACT_TYPES: [&str; 5] = ["report", "dataset", "evidence", "media", "other"];

/// The content decides, since `.ts` is video to a table of extensions. A NUL marks an archive such as a tar, and
/// databases refuse it in text. A PDF can be all ASCII, and is no text either.
pub fn is_text(bytes: &[u8]) -> bool {
    !bytes.starts_with(b"%PDF-") && !bytes.contains(&0) && str::from_utf8(bytes).is_ok()
}

pub fn is_named_as_text(name: &str) -> bool {
    mime_guess::from_path(name).first_raw().is_some_and(is_textual)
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

fn is_textual(mime: &str) -> bool {
    mime.starts_with("text/")
        || ["json", "xml", "javascript", "rtf", "yaml"].iter().any(|ending| mime.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(name: &str, bytes: &[u8]) -> (bool, &'static str, &'static str) {
        let is_text = is_text(bytes);
        let mime = mime_type(name, is_text);
        (is_text, mime, artifact_type(None, name, mime))
    }

    #[test]
    fn each_file_gets_its_types() {
        assert_eq!(kind("报告/结果.MD", b"# a"), (true, "text/markdown", "report"));
        assert_eq!(kind("a.csv", b"\xc3\xfb\xb3\xc6,1"), (false, "text/csv", "dataset"));
        assert_eq!(kind("run.log", b"\x1b[31mred\x1b[0m \x01"), (true, "text/plain", "evidence"));
        assert_eq!(kind("run.log", b"one \0 byte"), (false, "text/plain", "evidence"));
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
