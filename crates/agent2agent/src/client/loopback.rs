use url::{Host, Url};

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_loopback_hosts_are_loopback() {
        let loopback = |url: &str| is_loopback(&url.parse().unwrap());
        for url in ["http://LOCALHOST:1", "http://127.0.0.1", "http://127.8.9.1", "http://[::1]:3"] {
            assert!(loopback(url), "{url}");
        }
        for url in
            ["http://localhost.example", "http://127.0.0.1.example", "http://localhost@example.com", "http://0.0.0.0"]
        {
            assert!(!loopback(url), "{url}");
        }
    }
}
