//! The HTTP clients that every part shares, and the rules they keep: no redirects, no proxy for loopback.

pub mod proxy;

use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

pub use agent2agent::client::is_loopback;
use parking_lot::Mutex;
use reqwest::{Client, ClientBuilder, Proxy, Response};
use url::Url;

use self::proxy::Proxies;
use crate::{Problem, problem};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Notices a peer that vanished, as after a sleep, during a call that has no deadline.
const TCP_KEEPALIVE: Duration = Duration::from_secs(30);

/// Reads an http or https address as people type it. One without a scheme gets `default_scheme`.
pub fn parse_url(address: &str, default_scheme: &str) -> Option<Url> {
    let address = address.trim();
    let whole = if address.contains("://") { address.to_owned() } else { format!("{default_scheme}://{address}") };
    Url::parse(&whole).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.has_host())
}

/// Ask for it at each call: one that is kept goes on using its open connections to a proxy that is no longer in force.
pub fn client_for(url: &Url) -> Result<Client, Problem> {
    static CLIENTS: Clients = Clients::new();
    CLIENTS.get(url, |builder| builder)
}

/// A client that opens a connection for each request, so that a failure to connect is the only way not to be heard.
pub fn unpooled_client_for(url: &Url) -> Result<Client, Problem> {
    static CLIENTS: Clients = Clients::new();
    CLIENTS.get(url, |builder| builder.pool_max_idle_per_host(0))
}

#[derive(Debug)]
pub enum BodyError {
    TooLarge,
    Stalled,
    Interrupted(reqwest::Error),
}

/// Reads a body, and gives up as soon as it is known to exceed `limit` bytes or pauses longer than `patience`.
pub async fn read_body(mut response: Response, limit: usize, patience: Option<Duration>) -> Result<Vec<u8>, BodyError> {
    if response.content_length().is_some_and(|length| length > limit as u64) {
        return Err(BodyError::TooLarge);
    }
    let mut body = Vec::with_capacity(response.content_length().unwrap_or_default() as usize);
    loop {
        let next = tokio::time::timeout(patience.unwrap_or(Duration::MAX), response.chunk()).await;
        let Some(chunk) = next.map_err(|_| BodyError::Stalled)?.map_err(BodyError::Interrupted)? else {
            return Ok(body);
        };
        if body.len() + chunk.len() > limit {
            return Err(BodyError::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
}

/// The innermost error: the outer ones only say that a request failed.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error).to_string()
}

/// By whether the address is loopback, and whether it is https.
struct Clients(Mutex<[[Option<Shared>; 2]; 2]>);

struct Shared {
    client: Client,
    built_for: Option<Proxies>,
}

impl Clients {
    const fn new() -> Self {
        Self(Mutex::new([const { [const { None }; 2] }; 2]))
    }

    fn get(&self, url: &Url, adjust: fn(ClientBuilder) -> ClientBuilder) -> Result<Client, Problem> {
        let (proxies, mut clients) = ((!is_loopback(url)).then(Proxies::in_force), self.0.lock());
        let shared = &mut clients[usize::from(is_loopback(url))][usize::from(url.scheme() == "https")];
        if let Some(shared) = shared.as_ref().filter(|shared| shared.built_for == proxies) {
            return Ok(shared.client.clone());
        }
        let built = adjust(builder_for(url)).build();
        let client = built.map_err(|error| problem!(Network, "http_setup_failed", error = root_cause(&error)))?;
        Ok(shared.insert(Shared { client, built_for: proxies }).client.clone())
    }
}

/// For a client that needs settings of its own.
pub fn builder_for(url: &Url) -> ClientBuilder {
    prepare_tls();
    let builder = with_tls(Client::builder())
        .user_agent(concat!("a2a-runtime/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .tcp_keepalive(TCP_KEEPALIVE);
    if !is_loopback(url) {
        return builder.proxy(Proxy::custom(|url| Proxies::in_force().route(url)));
    }
    // A server may listen on either family, whatever the hosts file says of `localhost`.
    let localhost = [SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), SocketAddr::from((Ipv6Addr::LOCALHOST, 0))];
    let builder = builder.no_proxy().resolve_to_addrs("localhost", &localhost);
    // With no proxy and no TLS, the system's certificates need not be read.
    if url.scheme() == "https" { builder } else { builder.tls_certs_only([]) }
}

/// Must come before any client is built, the Agent2Agent server's own too.
pub fn prepare_tls() {
    #[cfg(target_os = "linux")]
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, but builds in seconds and starts at once")]
    rustls::crypto::ring::default_provider().install_default().ok();
}

/// OpenSSL would take longer to parse the system's certificates than all the rest of the start.
#[cfg(target_os = "linux")]
fn with_tls(builder: ClientBuilder) -> ClientBuilder {
    builder.tls_backend_rustls()
}

/// The OS's own TLS, which also spares these targets any C code that could not be checked from Linux.
#[cfg(not(target_os = "linux"))]
fn with_tls(builder: ClientBuilder) -> ClientBuilder {
    builder.tls_backend_native()
}
