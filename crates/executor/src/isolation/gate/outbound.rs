//! The gate's own connections: judged, and then made directly or through the owner's proxy.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use a2a_base::net::{is_loopback, root_cause};
use agent2agent::server::is_public;
use hyper::Uri;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::timeout;
use tower_service::Service;
use url::{Host, Url};

use super::rule::{Allowance, Found, allows_name, passable};
use crate::discovery::Environment;

const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

pub struct Outbound {
    allowances: Vec<Allowance>,
    proxies: Matcher,
}

pub enum Refusal {
    Barred,
    Unreachable(String),
}

impl Outbound {
    /// The proxy is the one that the agent would have used in `owner`.
    pub fn new(allowances: Vec<Allowance>, owner: &Environment) -> Self {
        let variable = |name: &str| {
            let value = owner.get(name).or_else(|| owner.get(&name.to_lowercase()));
            value.unwrap_or_default().to_string_lossy().into_owned()
        };
        let [all, http, https, no] = ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].map(variable);
        Self { allowances, proxies: Matcher::builder().all(all).http(http).https(https).no(no).build() }
    }

    pub fn proxy_for(&self, url: &Url) -> Option<Intercept> {
        self.proxies.intercept(&url.origin().ascii_serialization().parse().ok()?).filter(|_| !is_loopback(url))
    }

    /// Connects to the very address that was judged, so a name cannot be rebound in between.
    pub async fn connect(&self, url: &Url) -> Result<TcpStream, Refusal> {
        let (host, port) = url.host().zip(url.port_or_known_default()).ok_or(Refusal::Barred)?;
        let addresses = match host {
            Host::Domain(name) if allows_name(&self.allowances, name, port) => {
                return dial(&format!("{name}:{port}"), self.proxy_for(url)).await;
            }
            Host::Domain(name) => resolve(name).await?,
            Host::Ipv4(address) => vec![address.into()],
            Host::Ipv6(address) => vec![address.into()],
        };
        let found = Vec::from_iter(addresses.into_iter().map(|address| Found { address, own: source_for(address) }));
        let mut passed = passable(&self.allowances, &found, port);
        // Where IPv6 is broken it hangs, and a proxy may have none.
        passed.sort_by_key(IpAddr::is_ipv6);
        let mut result = Err(Refusal::Barred);
        for address in passed {
            let proxy = self.proxy_for(url).filter(|_| is_public(address) || url.domain().is_some());
            result = dial(&SocketAddr::new(address, port).to_string(), proxy.filter(|_| !address.is_loopback())).await;
            if result.is_ok() {
                break;
            }
        }
        result
    }
}

async fn resolve(name: &str) -> Result<Vec<IpAddr>, Refusal> {
    let found = lookup_host((name, 0)).await.map_err(|error| Refusal::Unreachable(error.to_string()))?;
    Ok(found.map(|address| address.ip()).collect())
}

/// Connecting a UDP socket picks a route, and sends nothing.
fn source_for(address: IpAddr) -> Option<IpAddr> {
    let address = Some(address.to_canonical()).filter(|address| is_public(*address))?;
    let any = if address.is_ipv4() { IpAddr::from(Ipv4Addr::UNSPECIFIED) } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0)).ok()?;
    socket.connect((address, 443)).and_then(|()| socket.local_addr()).ok().map(|own| own.ip())
}

async fn dial(target: &str, proxy: Option<Intercept>) -> Result<TcpStream, Refusal> {
    let connecting = async {
        match proxy {
            Some(proxy) => through(&proxy, format!("https://{target}").parse().map_err(io::Error::other)?).await,
            None => TcpStream::connect(target).await,
        }
    };
    let stream = timeout(CONNECT_PATIENCE, connecting).await.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()));
    let stream = stream.map_err(|error| Refusal::Unreachable(error.to_string()))?;
    stream.set_nodelay(true).ok();
    Ok(stream)
}

async fn through(proxy: &Intercept, target: Uri) -> io::Result<TcpStream> {
    let (address, mut connector) = (proxy.uri().clone(), HttpConnector::new());
    connector.enforce_http(false);
    let stream = match address.scheme_str() {
        Some("http") => {
            let tunnel = Tunnel::new(address, connector);
            let mut tunnel = proxy.basic_auth().into_iter().cloned().fold(tunnel, Tunnel::with_auth);
            tunnel.call(target).await.map_err(|error| root_cause(&error))
        }
        Some("socks5" | "socks5h") => {
            let mut socks = SocksV5::new(address, connector);
            if let Some((user, password)) = proxy.raw_auth() {
                socks = socks.with_auth(user.into(), password.into());
            }
            socks.call(target).await.map_err(|error| error.to_string())
        }
        _ => Err("it is neither an http nor a SOCKS5 proxy".into()),
    };
    stream.map(|stream| stream.into_inner()).map_err(|error| io::Error::other(format!("the owner's proxy: {error}")))
}
