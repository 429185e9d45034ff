//! Where a sandboxed task may connect. Nothing here touches the network.

use std::net::IpAddr;

use agent2agent::server::is_public;
use ipnet::IpNet;
use url::Host;

/// One `--allow-host`: a name, `*.` and a domain, an address or a range, with or without a port.
#[derive(Clone, Debug, PartialEq)]
pub struct Allowance {
    hosts: Hosts,
    port: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
enum Hosts {
    Name(String),
    /// The ending, with its dot.
    Under(String),
    Range(IpNet),
}

/// An address that a name has, and the one from which this computer would call it.
#[derive(Clone, Copy)]
pub struct Found {
    pub address: IpAddr,
    pub own: Option<IpAddr>,
}

impl Allowance {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(hosts) = Hosts::parse(text) {
            return Some(Self { hosts, port: None });
        }
        let (hosts, port) = text.rsplit_once(':')?;
        Some(Self { hosts: Hosts::parse(hosts)?, port: Some(port.parse().ok().filter(|port| *port != 0)?) })
    }

    /// For an allowance of this computer's loopback: its port, if it names one.
    pub fn on_loopback(&self) -> Option<Option<u16>> {
        let is_loopback = match &self.hosts {
            Hosts::Name(name) => name == "localhost",
            Hosts::Under(_) => false,
            Hosts::Range(range) => range.addr().is_loopback(),
        };
        is_loopback.then_some(self.port)
    }

    fn has_port(&self, port: u16) -> bool {
        self.port.is_none_or(|own| own == port)
    }
}

impl Hosts {
    fn parse(text: &str) -> Option<Self> {
        if let Ok(range) = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)) {
            return Some(Self::Range(range));
        }
        let domain = text.strip_prefix("*.");
        Some(match (Host::parse(domain.unwrap_or(text)).ok()?, domain) {
            (Host::Domain(name), _) if name.contains(['*', ',']) => return None,
            (Host::Domain(name), Some(_)) => Self::Under(format!(".{}", name.trim_end_matches('.'))),
            (Host::Domain(name), None) => Self::Name(name.trim_end_matches('.').into()),
            (Host::Ipv4(address), None) => Self::Range(IpAddr::from(address).into()),
            (Host::Ipv6(address), None) => Self::Range(IpAddr::from(address).into()),
            _ => return None,
        })
    }
}

/// Whether the owner has allowed this name, wherever it leads.
pub fn allows_name(allowances: &[Allowance], name: &str, port: u16) -> bool {
    let name = name.trim_end_matches('.');
    allowances.iter().filter(|allowance| allowance.has_port(port)).any(|allowance| match &allowance.hosts {
        Hosts::Name(own) => own == name,
        Hosts::Under(ending) => name.ends_with(ending),
        Hosts::Range(_) => false,
    })
}

/// The addresses that may be called. A name with one barred address keeps only those that the owner has allowed.
pub fn passable(allowances: &[Allowance], found: &[Found], port: u16) -> Vec<IpAddr> {
    let is_all_public = found.iter().all(|found| is_public(found.address) && !found.is_on_our_network());
    let is_allowed = |address: IpAddr| {
        allowances.iter().filter(|allowance| allowance.has_port(port)).any(|allowance| match &allowance.hosts {
            Hosts::Range(range) => range.contains(&address.to_canonical()),
            Hosts::Name(name) => name == "localhost" && address.to_canonical().is_loopback(),
            Hosts::Under(_) => false,
        })
    };
    found.iter().map(|found| found.address).filter(|address| is_all_public || is_allowed(*address)).collect()
}

impl Found {
    /// A server's own address is public, and so is that of each neighbour on an IPv6 LAN.
    fn is_on_our_network(&self) -> bool {
        match (self.address.to_canonical(), self.own.map(|own| own.to_canonical())) {
            (IpAddr::V6(address), Some(IpAddr::V6(own))) => address.segments()[..4] == own.segments()[..4],
            (address, own) => Some(address) == own,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowances(list: &str) -> Vec<Allowance> {
        list.split_whitespace().map(|text| Allowance::parse(text).expect(text)).collect()
    }

    #[test]
    fn only_the_public_internet_and_what_the_owner_has_allowed_may_be_called() {
        for (allowed, addresses, expected) in [
            ("", "8.8.8.8 2606:4700::1", "8.8.8.8 2606:4700::1"),
            ("", "127.0.0.1", ""),
            ("", "::1", ""),
            ("", "::ffff:127.0.0.1", ""),
            ("", "0.0.0.0", ""),
            ("", "192.168.1.1", ""),
            ("", "169.254.1.1", ""),
            ("", "fe80::1", ""),
            ("", "100.64.0.1", ""),
            ("", "8.8.8.8 10.0.0.1", ""),
            ("", "9.9.9.9", ""),
            ("", "2620:fe:0:1::77", ""),
            ("", "2620:fe:0:2::77", "2620:fe:0:2::77"),
            ("192.168.1.1", "192.168.1.1", "192.168.1.1"),
            ("192.168.1.1", "192.168.1.2", ""),
            ("192.168.1.1:443", "192.168.1.1", "192.168.1.1"),
            ("192.168.1.1:80", "192.168.1.1", ""),
            ("127.0.0.1:443", "::1 127.0.0.1", "127.0.0.1"),
            ("localhost:443", "::1 127.0.0.1", "::1 127.0.0.1"),
            ("[fd00::1]:443", "fd00::1", "fd00::1"),
            ("198.18.0.0/15", "198.19.0.7", "198.19.0.7"),
            ("198.18.0.0/15 nas.lan", "10.0.0.1", ""),
        ] {
            let found = addresses.split(' ').map(|address| {
                let own = if address.contains(':') { "2620:fe:0:1::9" } else { "9.9.9.9" };
                Found { address: address.parse().unwrap(), own: own.parse().ok() }
            });
            let passed = passable(&allowances(allowed), &Vec::from_iter(found), 443);
            let passed = Vec::from_iter(passed.iter().map(IpAddr::to_string)).join(" ");
            assert_eq!(passed, expected, "{addresses} with “{allowed}”");
        }
    }

    #[test]
    fn a_name_is_allowed_whole_and_on_its_port() {
        let allowed = allowances("NAS.lan:8080 *.corp.example");
        for (name, port, expected) in [
            ("nas.lan", 8080, true),
            ("nas.lan.", 8080, true),
            ("nas.lan", 22, false),
            ("my-nas.lan", 8080, false),
            ("wiki.corp.example", 443, true),
            ("evilcorp.example", 443, false),
            ("corp.example.evil.example", 443, false),
        ] {
            assert_eq!(allows_name(&allowed, name, port), expected, "{name}:{port}");
        }
    }

    #[test]
    fn what_is_no_host_is_not_an_allowance() {
        for text in ["", "*", "http://nas.lan", "nas.lan/x", "nas.lan:0", "nas.lan:99999", "a b", "a,b", "*.10.0.0.1"] {
            assert_eq!(Allowance::parse(text), None, "{text}");
        }
    }
}
