//! Quotes what a program said of a failure.

use a2a_base::{Text, text};
use a2a_redact::Redactor;

const QUOTED_CHARS: usize = 600;
const QUOTED_LINES: usize = 6;

/// The end of a program's output, where its error stands. It is redacted before it is cut.
pub fn last_words(output: &str) -> Text {
    let redacted = Redactor::default().redact(output);
    let lines: Vec<_> = redacted.as_str().lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let last: Vec<char> = lines[lines.len().saturating_sub(QUOTED_LINES)..].join(" ").chars().collect();
    first_words(&String::from_iter(&last[last.len().saturating_sub(QUOTED_CHARS)..]))
}

pub fn first_words(words: &str) -> Text {
    let redacted = Redactor::default().redact(words).shortened(QUOTED_CHARS);
    match redacted.as_str().split_whitespace().collect::<Vec<_>>().join(" ").as_str() {
        "" => text!("agent_said_nothing"),
        words => Text::verbatim(words),
    }
}
