mod answers;
mod hermes;
mod scripted;

use url::Url;

use super::{Error, Peer, discover};

#[test]
fn another_machine_needs_https_or_an_explicit_choice() {
    let check = |url: &str, allow_plain_http| Peer { allow_plain_http, ..Peer::new(url.parse().unwrap()) }.check();
    for url in ["http://127.0.0.1:9900", "http://localhost", "http://[::1]", "https://example.com"] {
        assert_eq!(check(url, false), Ok(()), "{url}");
    }
    for url in ["http://example.com", "http://192.168.1.2", "http://localhost.example.com"] {
        assert_eq!(check(url, false), Err(Error::PlainHttp), "{url}");
        assert_eq!(check(url, true), Ok(()), "{url}");
    }
    for url in ["ftp://localhost", "https://me:secret@example.com"] {
        assert_eq!(check(url, true), Err(Error::BadAddress), "{url}");
    }
}

#[test]
fn a_card_chooses_the_path_and_never_the_origin() {
    for (configured, named, expected) in [
        ("https://a.test", "https://a.test/rpc", "https://a.test/rpc"),
        ("https://a.test", "/rpc", "https://a.test/rpc"),
        ("https://a.test", "http://a.test/", "https://a.test/"),
        ("https://a.test", "http://0.0.0.0:8000/rpc", "https://a.test/rpc"),
        ("https://a.test", "https://b.test//b.test/", "https://a.test//b.test/"),
        ("https://a.test/proxy/", "http://localhost:9900/", "https://a.test/proxy/"),
        ("https://a.test/proxy/.well-known/agent.json", "http://localhost/", "https://a.test/proxy/"),
    ] {
        assert_eq!(discover::endpoint(&Url::parse(configured).unwrap(), named).as_str(), expected);
    }
}
