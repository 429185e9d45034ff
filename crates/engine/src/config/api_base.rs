use std::fmt;

use a2a_base::{Problem, net, problem};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use url::Url;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The root of one platform's API.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApiBase(Url);

impl ApiBase {
    pub const PRODUCTION: &str = "https://api.ysee.tech";
    pub const DEVELOPMENT: &str = "http://127.0.0.1:3000";

    /// Forgives quotes, spaces, a trailing slash and a missing scheme.
    pub fn parse(address: &str) -> Result<Self, Problem> {
        let address = address.trim_matches(|c: char| c.is_whitespace() || "\"'`“”‘’<>".contains(c));
        let local = net::parse_url(address, "http").filter(net::is_loopback);
        let plain = |url: &Url| url.username().is_empty() && url.query().is_none() && url.fragment().is_none();
        let url = local.or_else(|| net::parse_url(address, "https")).filter(plain);
        let mut url = url.ok_or_else(|| problem!(Input, "api_base_invalid", example = Self::PRODUCTION))?;
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(&path);
        Ok(Self(url))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    /// Scheme, host and port: the part that decides who receives the token.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// Whether the token would cross a network unencrypted.
    pub fn is_insecure(&self) -> bool {
        self.0.scheme() == "http" && !net::is_loopback(&self.0)
    }

    pub(crate) fn check_transport(&self, allow_http: bool) -> Result<(), Problem> {
        if self.is_insecure() && !allow_http {
            return Err(problem!(Profile, "plain_http", api_base = self.as_str()));
        }
        Ok(())
    }

    /// What executors are told of this platform: its public site, never its API.
    pub(crate) fn public_site(&self) -> String {
        match self.0.domain().and_then(|domain| domain.strip_prefix("api.")) {
            Some(domain) => format!("{}://{domain}", self.0.scheme()),
            None => format!("{}://{}", self.0.scheme(), self.0.host_str().unwrap_or_default()),
        }
    }

    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    pub(crate) fn route(&self, segments: &[&str]) -> String {
        segments.iter().fold(self.as_str().to_owned(), |url, segment| match *segment {
            // URL parsers resolve these two even when they are percent-encoded.
            "." | ".." => format!("{url}/{}", segment.replace('.', "%252E")),
            _ => format!("{url}/{}", utf8_percent_encode(segment, RESERVED)),
        })
    }
}

impl fmt::Display for ApiBase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for ApiBase {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn base(address: &str) -> ApiBase {
        ApiBase::parse(address).unwrap()
    }

    #[test]
    fn an_address_is_read_as_people_paste_it() {
        for address in ["https://api.example/", "\u{3000}“https://API.example:443//”\r\n", "api.example"] {
            assert_eq!(base(address).as_str(), "https://api.example");
        }
        assert_eq!(base("localhost:3000/api/").as_str(), "http://localhost:3000/api");
        for address in ["", "ftp://api.example", "https://user:pw@api.example", "https://api.example/?a=1"] {
            assert!(ApiBase::parse(address).unwrap_err().is("api_base_invalid"), "{address}");
        }
    }

    #[test]
    fn plain_http_is_for_loopback_unless_allowed() {
        assert!(base("http://127.0.0.1:3000").check_transport(false).is_ok());
        assert!(base("http://api.example").check_transport(false).unwrap_err().is("plain_http"));
        assert!(base("http://api.example").check_transport(true).is_ok());
    }

    #[test]
    fn no_id_can_leave_its_place_in_a_route() {
        for id in ["../../x", "..", "a?b#c", "a\\b", "任务 1", "%2e%2e"] {
            let url: Url = base("https://api.example/v1").route(&["task-runs", id, "fail"]).parse().unwrap();
            let segments: Vec<_> = url.path_segments().unwrap().collect();
            assert!(matches!(segments[..], ["v1", "task-runs", _, "fail"]), "{url}");
        }
    }

    #[test]
    fn executors_hear_of_the_public_site_and_not_the_api() {
        assert_eq!(base(ApiBase::PRODUCTION).public_site(), "https://ysee.tech");
        assert_eq!(base(ApiBase::DEVELOPMENT).public_site(), "http://127.0.0.1");
    }
}
