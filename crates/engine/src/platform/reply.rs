//! The one place that decides what a reply means and whether a retry is worth it.

use std::time::{Duration, SystemTime};

use a2a_base::{Text, json, net, text};
use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, HeaderMap, RETRY_AFTER};
use serde_json::Value;

const OUTLINE_DEPTH: usize = 16;

#[derive(Debug, PartialEq)]
pub enum CallError {
    /// Worth another try. `maybe_acted` tells whether the platform can have carried the request out.
    Passing {
        cause: Text,
        retry_after: Option<Duration>,
        maybe_acted: bool,
    },
    /// A 2xx whose body is not JSON that we can read.
    Unreadable {
        cause: Text,
        /// Its outer levels, if it is only nested too deep.
        outline: Option<Box<Value>>,
    },
    TooLarge,
    /// Any other 4xx. What it means depends on the route.
    Rejected {
        status: u16,
        words: Text,
        in_json: bool,
    },
}

impl CallError {
    pub fn cause(&self) -> Text {
        match self {
            Self::Passing { cause, .. } | Self::Unreadable { cause, .. } => cause.clone(),
            Self::TooLarge => text!("reply_status", status = 413),
            Self::Rejected { status, words, .. } => text!("reply_status_words", status = status, words = words),
        }
    }

    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Passing { retry_after, .. } = self { *retry_after } else { None }
    }

    pub fn maybe_acted(&self) -> bool {
        matches!(self, Self::Passing { maybe_acted: true, .. } | Self::Unreadable { .. })
    }

    pub fn status(&self) -> Option<u16> {
        if let Self::Rejected { status, .. } = self { Some(*status) } else { None }
    }

    /// The token may be invalid; a heartbeat has the last word.
    pub fn doubts_token(&self) -> bool {
        matches!(self.status(), Some(401 | 403))
    }

    pub fn timed_out() -> Self {
        Self::Passing { cause: text!("reply_timed_out"), retry_after: None, maybe_acted: true }
    }

    pub(super) fn of_transport(error: &reqwest::Error) -> Self {
        let cause = Text::verbatim(&net::root_cause(error));
        Self::Passing { cause, retry_after: None, maybe_acted: !error.is_connect() }
    }
}

/// An empty body reads as null.
pub fn classify(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Result<Value, CallError> {
    let body = body.trim_ascii();
    let parsed = if body.is_empty() { Some(Value::Null) } else { json::parse(body) };
    let declared_html = headers.get(CONTENT_TYPE).is_some_and(|value| value.as_bytes().starts_with(b"text/html"));
    let is_page = parsed.is_none() && (declared_html || body.starts_with(b"<"));
    let words = || parsed.as_ref().and_then(json::error_text).map(|words| Text::verbatim(&words).shortened(500));
    let passing = |cause, maybe_acted| CallError::Passing { cause, retry_after: retry_after(headers), maybe_acted };
    let code = status.as_u16();
    let described = || match words() {
        Some(words) => text!("reply_status_words", status = code, words = words),
        None => text!("reply_status", status = code),
    };
    Err(match code {
        413 => CallError::TooLarge,
        300..=399 => passing(text!("reply_redirect", status = code), false),
        // A gateway's error page can stand for a reply that was lost behind it.
        _ if is_page => passing(text!("reply_page", status = code), status.is_server_error()),
        200..=299 => {
            let outline = || json::parse_pruned(body, OUTLINE_DEPTH).map(Box::new);
            return parsed.ok_or_else(|| CallError::Unreadable { cause: text!("reply_not_json"), outline: outline() });
        }
        408 | 429 => passing(described(), false),
        // The platform speaks JSON; these come from a proxy, or from a gateway during a deployment.
        401 | 403 | 404 if parsed.is_none() => passing(described(), false),
        400..=499 => CallError::Rejected {
            status: code,
            words: words().unwrap_or_else(|| Text::verbatim(status.canonical_reason().unwrap_or("?"))),
            in_json: parsed.as_ref().is_some_and(|body| !body.is_null()),
        },
        _ => passing(described(), true),
    })
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until_date = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
    value.parse().ok().map(Duration::from_secs).or_else(until_date)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    const PAGE: &str = "\n<!doctype html><title>Wi-Fi</title>";

    fn read(status: u16, body: &str) -> Result<Value, CallError> {
        classify(StatusCode::from_u16(status).unwrap(), &HeaderMap::new(), body.as_bytes())
    }

    fn is_passing(status: u16, body: &str) -> bool {
        matches!(read(status, body), Err(CallError::Passing { .. }))
    }

    #[test]
    fn any_2xx_with_json_or_nothing_is_success() {
        assert_eq!(read(201, "\u{feff}{\"a\":1}"), Ok(json!({"a": 1})));
        assert_eq!(read(204, ""), Ok(Value::Null));
        assert!(matches!(read(200, "OK"), Err(CallError::Unreadable { .. })));
    }

    #[test]
    fn too_large_wins_over_every_kind_of_body() {
        for body in ["", "{}", PAGE] {
            assert_eq!(read(413, body), Err(CallError::TooLarge));
        }
    }

    #[test]
    fn redirects_overload_and_web_pages_pass() {
        for status in [301, 307, 408, 429, 500, 503] {
            assert!(is_passing(status, "{}"), "{status}");
        }
        for status in [200, 401, 403, 404, 409] {
            assert!(is_passing(status, PAGE), "{status}");
        }
    }

    #[test]
    fn only_the_platforms_own_401_or_403_casts_doubt_on_the_token() {
        assert!(read(401, r#"{"message":"no"}"#).unwrap_err().doubts_token());
        assert!(read(403, "{}").unwrap_err().doubts_token());
        assert!(is_passing(403, "Blocked by your administrator") && is_passing(404, "404 page not found"));
    }

    #[test]
    fn a_portal_or_a_rate_limit_cannot_have_acted_but_a_server_error_can() {
        assert!(!read(200, PAGE).unwrap_err().maybe_acted() && !read(429, "").unwrap_err().maybe_acted());
        assert!(read(500, "").unwrap_err().maybe_acted() && read(504, PAGE).unwrap_err().maybe_acted());
    }

    #[test]
    fn retry_after_is_read_as_seconds_or_as_a_date() {
        let wait = |value: &str| retry_after(&HeaderMap::from_iter([(RETRY_AFTER, value.parse().unwrap())]));
        assert_eq!(wait("7"), Some(Duration::from_secs(7)));
        let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
        assert!(wait(&tomorrow).unwrap() > Duration::from_secs(80_000));
        assert_eq!(wait("soon"), None);
    }

    #[test]
    fn an_errors_words_are_redacted() {
        a2a_redact::remember_secret("rt_reply_test_secret");
        let cause = read(400, r#"{"message":"bad rt_reply_test_secret"}"#).unwrap_err().cause().to_string();
        assert!(cause.ends_with("bad [REDACTED]"), "{cause}");
    }

    #[test]
    fn endless_nesting_is_refused() {
        assert!(matches!(read(200, &"[".repeat(1_000_000)), Err(CallError::Unreadable { .. })));
    }

    proptest! {
        #[test]
        fn only_a_2xx_is_ever_success(status in 100..600u16, body in any::<Vec<u8>>()) {
            let reading = classify(StatusCode::from_u16(status).unwrap(), &HeaderMap::new(), &body);
            prop_assert!(reading.is_err() || (200..300).contains(&status));
        }
    }
}
