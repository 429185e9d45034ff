//! Why a model call failed. The agent's own verdict and the status code decide. Words come last, and never those that
//! the task brought, since providers quote the request in their errors.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;

use crate::contract::{Cause, CauseKind};

/// Providers send these under 400, 403 or 500, which say little. Each is a sentence that a quoted field name is not.
const SENTENCES: &[(CauseKind, &[&str])] = &[
    (CauseKind::Region, &["request not allowed", "location is not supported", "country, region", "in your region"]),
    (CauseKind::Quota, &["arrear", "in good standing", "balance is too low", "insufficient balance", "usage limit"]),
    (CauseKind::Quota, &["overdue balance", "insufficient_quota", "欠费", "余额不足", "额度不足", "额度已用尽"]),
    (CauseKind::ModelUnavailable, &["model not exist", "model_not_found", "not a valid model", "模型不存在"]),
    (CauseKind::Login, &["api key not valid", "incorrect api key"]),
    (CauseKind::RequestRejected, &["was flagged", "sensitive words", "context length", "context window"]),
];
/// Only for a failure that has no status.
const HINTS: &[(CauseKind, &[&str])] = &[
    (CauseKind::Quota, &["rate limit", "rate_limit", "hit your limit", "quota", "billing", "余额", "额度"]),
    (CauseKind::Login, &["not logged in", "/login", "authenticat", "unauthorized", "api key", "api_key", "令牌"]),
    (CauseKind::Login, &["credential", "missing environment variable", "hermes setup"]),
    (CauseKind::Offline, &["econnrefused", "enotfound", "connection refused", "connection error", "error sending"]),
    (CauseKind::Overloaded, &["overloaded"]),
];

static STATUS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|\bhttp |\bstatus:? |\berror(?: code)?: )([45][0-9][0-9])\b").expect("a valid pattern")
});

/// What an agent reported of a failed call to its model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelError {
    /// The agent's or the provider's, uncut. Never the model's.
    pub words: String,
    pub status: Option<u64>,
    /// Where one of the agent's events names the cause.
    pub verdict: Option<CauseKind>,
    pub lifts_at: Option<Timestamp>,
}

impl ModelError {
    pub fn saying(words: impl Into<String>) -> Self {
        Self { words: words.into(), ..Self::default() }
    }

    pub fn names_a_cause(&self) -> bool {
        self.cause("").is_some()
    }

    /// `of_task` is all the text that came from the requester.
    pub(super) fn cause(&self, of_task: &str) -> Option<Cause> {
        let (words, of_task) = (self.words.to_lowercase(), of_task.to_lowercase());
        let told = |table: &[(CauseKind, &[&str])]| {
            let tells = |phrase: &&str| words.contains(phrase) && !of_task.contains(phrase);
            table.iter().find(|(_, phrases)| phrases.iter().any(tells)).map(|(kind, _)| *kind)
        };
        let named = || STATUS.captures(&words).filter(|found| !of_task.contains(&found[0]))?[1].parse().ok();
        let kind = self.verdict.or_else(|| match self.status.or_else(named) {
            Some(401) => Some(CauseKind::Login),
            Some(402 | 429) => Some(CauseKind::Quota),
            Some(404 | 410) => Some(CauseKind::ModelUnavailable),
            Some(407) => Some(CauseKind::Offline),
            Some(403) => told(SENTENCES).or(Some(CauseKind::Login)),
            Some(400 | 413 | 421 | 422 | 451) => told(SENTENCES).or(Some(CauseKind::RequestRejected)),
            Some(500) => told(SENTENCES).or(Some(CauseKind::Overloaded)),
            Some(408 | 501..) => Some(CauseKind::Overloaded),
            Some(_) => told(SENTENCES),
            None => told(SENTENCES).or_else(|| told(HINTS)),
        })?;
        Some(Cause { kind, lifts_at: self.lifts_at.filter(|_| kind == CauseKind::Quota) })
    }

    /// Whether a request without the conversation's history might pass. A 400 may, whatever its words: they can be
    /// quoted from an earlier turn.
    pub(super) fn may_lie_in_history(&self, of_task: &str) -> bool {
        self.status == Some(400) || self.cause(of_task).is_some_and(|cause| cause.kind == CauseKind::RequestRejected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_refine_only_a_status_that_says_little() {
        for (status, words, task, kind) in [
            (Some(400), "unknown field billing at line 429", "", Some(CauseKind::RequestRejected)),
            (Some(400), "Your credit balance is too low", "", Some(CauseKind::Quota)),
            (Some(400), "Model Not Exist", "", Some(CauseKind::ModelUnavailable)),
            (Some(403), "用户额度不足", "", Some(CauseKind::Quota)),
            (Some(403), "Forbidden", "", Some(CauseKind::Login)),
            (Some(401), "usage limit", "", Some(CauseKind::Login)),
            (Some(503), "account in arrears", "", Some(CauseKind::Overloaded)),
            (None, "HTTP 400: unknown field billing, as in HTTP 429", "", Some(CauseKind::RequestRejected)),
            (None, "429 slow down", "", Some(CauseKind::Quota)),
            (None, "panic at line 429", "", None),
            (None, "cannot parse: HTTP 401", "Explain HTTP 401", None),
            (None, "no such file: quota.csv", "Read Quota.csv", None),
        ] {
            let error = ModelError { status, ..ModelError::saying(words) };
            assert_eq!(error.cause(task).map(|cause| cause.kind), kind, "{words}");
        }
    }
}
