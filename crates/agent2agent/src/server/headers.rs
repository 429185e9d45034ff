//! The request headers that several parts read.

use axum::http::header::HOST;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};

use crate::rpc::VERSION_HEADER;

pub fn header(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub fn named_host(headers: &HeaderMap) -> Option<Authority> {
    header(headers, HOST).filter(|host| !host.contains('@'))?.parse().ok()
}

pub fn named_version(headers: &HeaderMap) -> Option<&str> {
    headers.get(VERSION_HEADER)?.to_str().ok().filter(|version| !version.is_empty())
}
