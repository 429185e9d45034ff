//! A program's own words on a failure: quoting them, and telling what they mean.

use a2a_base::{Problem, Text, problem, text};
use a2a_redact::Redactor;

use super::agents::Kind;

const QUOTED_CHARS: usize = 600;
const QUOTED_LINES: usize = 6;
const LOGIN_WORDS: &[&str] = &[
    "not logged in",
    "/login",
    "authenticat",
    "unauthorized",
    "api key",
    "api_key",
    "credential",
    "missing environment variable",
    "hermes setup",
    "令牌",
];
const QUOTA_WORDS: &[&str] = &[
    "rate limit",
    "rate_limit",
    "usage limit",
    "hit your limit",
    "quota",
    "credit balance",
    "insufficient balance",
    "billing",
    "余额",
    "额度",
];
const OUTAGE_WORDS: &[&str] = &["econnrefused", "enotfound", "connection refused", "connection error", "error sending"];

/// The end of a program's output, where its complaint stands. It is redacted before it is cut.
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

/// The problem that would fail the next task too, if `words` tell of one.
pub fn blocker(kind: &Kind, words: &str, quoted: &Text) -> Option<Problem> {
    let words = words.to_lowercase();
    let numbers: Vec<_> =
        words.split([' ', '(', ')', ',', '\n']).map(|word| word.trim_end_matches([':', '.'])).collect();
    let tells = |statuses: &[&str], phrases: &[&str]| {
        statuses.iter().any(|status| numbers.contains(status)) || phrases.iter().any(|phrase| words.contains(phrase))
    };
    if tells(&["402", "429"], QUOTA_WORDS) {
        Some(problem!(Executor, "agent_quota", agent = kind.name, words = quoted))
    } else if tells(&["401", "403"], LOGIN_WORDS) {
        Some(problem!(Executor, "agent_login", agent = kind.name, words = quoted).with_command(kind.login_command))
    } else {
        tells(&[], OUTAGE_WORDS).then(|| problem!(Executor, "agent_offline", agent = kind.name, words = quoted))
    }
}
