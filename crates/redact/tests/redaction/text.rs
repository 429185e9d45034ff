use std::borrow::Cow;

use a2a_redact::{Redacted, Redactor, strip_controls};

fn redacted(text: &str) -> Redacted {
    Redactor::default().redact(text)
}

#[test]
fn control_codes_are_dropped_with_their_parameters() {
    let cases = [
        ("\x1b[1;31m红\x1b[0m\x1b[?25l", "红"),
        ("\x1b]0;标题\x07a\x1b]8;;https://example.com\x1b\\b", "ab"),
        ("\x1bPdata\x1b\\a\x1b(Bb\x1b7c", "abc"),
        ("\u{9b}31ma\u{9d}0;title\u{9c}b\u{85}", "ab"),
        ("a\0b\x08c\x7fd\re\r\r\n", "abcde\r\n"),
        ("a\x1b", "a"),
        ("\x1b]never ends\nnext\x07", "never ends\nnext"),
        ("\x1b[中文", "中文"),
    ];
    for (text, expected) in cases {
        assert_eq!(strip_controls(text), expected);
    }
}

#[test]
fn text_without_control_codes_is_not_copied() {
    assert!(matches!(strip_controls("a\tb\r\n中文\u{a0}©\n"), Cow::Borrowed(_)));
}

#[test]
fn shortening_counts_characters_and_the_ellipsis() {
    let text = redacted("一二三四");
    let shortened = [0, 1, 3, 4, usize::MAX].map(|max_chars| text.shortened(max_chars).into_string());
    assert_eq!(shortened, ["", "…", "一二…", "一二三四", "一二三四"]);
}

#[test]
fn shortening_never_splits_the_placeholder() {
    let text = redacted("API_KEY=abcdef and more");
    assert_eq!(text.shortened(18).as_str(), "API_KEY=…");
    assert_eq!(text.shortened(19).as_str(), "API_KEY=[REDACTED]…");
}

#[test]
fn redacted_text_joins_prints_and_is_stored_as_a_plain_string() {
    let joined = Redacted::join(&[redacted("a"), redacted("b")], "; ");
    assert_eq!(joined.to_string(), "a; b");
    assert_eq!(serde_json::to_string(&joined).unwrap(), "\"a; b\"");
    assert_eq!(serde_json::from_str::<Redacted>("\"a; b\"").unwrap(), joined);
}
