//! A program's own words on a failure, and what they mean.

use a2a_base::{Problem, Text, problem};

use crate::discovery::Kind;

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
