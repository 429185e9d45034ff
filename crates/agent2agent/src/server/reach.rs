//! Where a callback may go. A peer must not be able to aim this machine at its own network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::net::lookup_host;
use tokio::time::timeout;
use url::{Host, Url};

use super::config::LiveSettings;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadCallback {
    #[error("A callback must be an http or https address.")]
    NotHttp,
    #[error("Callbacks to loopback, private or link-local addresses need the permission of this agent's owner.")]
    Private,
}

/// Checks all that the address itself shows. Names are left to [`Resolver`].
pub fn check_url(url: &Url, allow_private: bool) -> Result<(), BadCallback> {
    match url.host().filter(|_| matches!(url.scheme(), "http" | "https")).ok_or(BadCallback::NotHttp)? {
        Host::Ipv4(address) => check_addresses([address.into()], allow_private),
        Host::Ipv6(address) => check_addresses([address.into()], allow_private),
        Host::Domain(_) => Ok(()),
    }
}

/// Tells the caller at once about a callback that would be refused later. A name that does not resolve now may then.
pub async fn check_early(url: &Url, allow_private: bool) -> Result<(), BadCallback> {
    check_url(url, allow_private)?;
    let Some(name) = url.domain().filter(|_| !allow_private) else { return Ok(()) };
    match timeout(Duration::from_secs(3), lookup_host((name, 0))).await {
        Ok(Ok(found)) => check_addresses(found.map(|address| address.ip()), allow_private),
        _ => Ok(()),
    }
}

/// The connection uses the very addresses that were checked, so a name cannot be rebound in between.
pub struct Resolver(pub LiveSettings);

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let allow_private = self.0.read().allow_private_callbacks;
        Box::pin(async move {
            let found: Vec<_> = lookup_host((name.as_str(), 0)).await?.collect();
            check_addresses(found.iter().map(SocketAddr::ip), allow_private)?;
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

fn check_addresses(addresses: impl IntoIterator<Item = IpAddr>, allow_private: bool) -> Result<(), BadCallback> {
    if allow_private || addresses.into_iter().all(is_public) { Ok(()) } else { Err(BadCallback::Private) }
}

/// Whether an address is on the public internet, and not loopback, private, link-local or reserved.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    // "This network", carrier NAT (also Tailscale), protocol use, benchmarking, multicast and above.
    let is_reserved = matches!(
        address.octets(),
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [224..=255, ..]
    );
    !(is_reserved
        || address.is_loopback()
        || address.is_private()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)))
        }
        // Teredo and documentation.
        [0x2001, 0 | 0xdb8, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(host: &str, allow_private: bool) -> Result<(), BadCallback> {
        check_url(&format!("http://{host}/hook").parse().unwrap(), allow_private)
    }

    #[test]
    fn inner_addresses_need_permission_however_they_are_spelt() {
        let hosts = "127.0.0.1 127.9 2130706433 0x7f.1 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 \
                     169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 [::] [::1] [fe80::1] [fd00::1] \
                     [ff02::1] [::ffff:10.0.0.1] [::127.0.0.1] [64:ff9b::a00:1] [2002:7f00:1::] [2001::1]";
        for host in hosts.split_whitespace() {
            assert_eq!(check(host, false), Err(BadCallback::Private), "{host}");
            assert_eq!(check(host, true), Ok(()), "{host}");
        }
    }

    #[test]
    fn public_addresses_need_none() {
        for host in ["8.8.8.8", "172.32.0.1", "100.128.0.1", "[2606:4700::1]", "[::ffff:8.8.8.8]", "example.com"] {
            assert_eq!(check(host, false), Ok(()), "{host}");
        }
    }

    #[test]
    fn one_inner_address_among_public_ones_bars_a_name() {
        let found = ["8.8.8.8", "10.0.0.1"].map(|address| address.parse().unwrap());
        assert_eq!(check_addresses(found, false), Err(BadCallback::Private));
    }

    #[test]
    fn other_schemes_are_barred_even_with_permission() {
        for url in ["file:///hook", "ftp://example.com/hook"] {
            assert_eq!(check_url(&url.parse().unwrap(), true), Err(BadCallback::NotHttp));
        }
    }
}
