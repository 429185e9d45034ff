//! The request headers that several parts read.

use axum::http::header::HOST;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};
use url::form_urlencoded;

use crate::rpc::VERSION_HEADER;

pub fn header(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub fn named_host(headers: &HeaderMap) -> Option<Authority> {
    header(headers, HOST).filter(|host| !host.contains('@'))?.parse().ok()
}

/// A caller may name it in the address instead.
pub fn named_version(head: &Parts) -> Option<String> {
    let in_header = head.headers.get(VERSION_HEADER).and_then(|version| version.to_str().ok()).map(Into::into);
    let mut query = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
    let in_query = query.find(|(name, _)| name.eq_ignore_ascii_case(VERSION_HEADER)).map(|(_, version)| version.into());
    [in_header, in_query].into_iter().flatten().find(|version: &String| !version.is_empty())
}
