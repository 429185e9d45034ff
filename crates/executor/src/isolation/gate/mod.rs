//! A sandbox's only way to the network: an HTTP proxy to the public internet, and the address of the agent's model.

mod concealed;
mod model;
mod outbound;
mod rule;
#[cfg(test)]
mod tests;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::net::root_cause;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::header::{CONNECTION, HOST, HeaderMap};
use hyper::rt::{Read, Write};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use reqwest::Body;
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use url::{Position, Url};

use self::model::CallError;
use self::outbound::{Outbound, Refusal};
use crate::discovery::Environment;

pub use model::Model;
pub use rule::Allowance;

/// For each listener. More must wait, so that a task cannot use up our memory or files.
const CONNECTIONS: usize = 96;
const BUFFER: usize = 32 << 10;
const HOP_HEADERS: [&str; 8] = [
    "connection",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];
/// Through these an agent is told of further certificate authorities.
pub const AUTHORITY_VARIABLES: [&str; 4] =
    ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CODEX_CA_CERTIFICATE"];

pub struct Gate {
    /// Where the sandbox finds it, on loopback.
    port: u16,
    models: Vec<Model>,
    outbound: Outbound,
    authorities: Vec<PathBuf>,
    logs_refusals: bool,
}

/// Where a connection leads once its `CONNECT` has been granted.
enum Tunnel {
    Out(TcpStream),
    /// Node asks for a tunnel even to a plain http address. The requests in it are for this one.
    Back(Url),
}

type Granted = (OnUpgrade, Tunnel);

impl Gate {
    /// `owner` holds the variables that the agent would have had outside the sandbox.
    pub fn new(port: u16, models: Vec<Model>, allowances: Vec<Allowance>, owner: &Environment) -> Arc<Self> {
        let authorities = AUTHORITY_VARIABLES.iter().filter_map(|name| owner.folder(name)).collect();
        Arc::new(Self { port, models, outbound: Outbound::new(allowances, owner), authorities, logs_refusals: true })
    }

    /// For the self-test, which asks to be refused.
    pub fn quiet(port: u16) -> Arc<Self> {
        let outbound = Outbound::new(Vec::new(), &Environment::default());
        Arc::new(Self { port, models: Vec::new(), outbound, authorities: Vec::new(), logs_refusals: false })
    }

    /// Serves until it is dropped. A listener on any port but the gate's stands for that port of this computer.
    pub async fn serve(self: Arc<Self>, listener: TcpListener) {
        let port = listener.local_addr().map_or(self.port, |address| address.port());
        let mut connections = JoinSet::new();
        loop {
            tokio::select! {
                Some(_) = connections.join_next() => {}
                accepted = listener.accept(), if connections.len() < CONNECTIONS => match accepted {
                    Ok((stream, _)) => drop(connections.spawn(self.clone().attend(stream, port))),
                    Err(error) => {
                        tracing::warn!(%error, "the gate could not accept a connection");
                        tokio::time::sleep(Duration::from_secs(1)).await;
                    }
                },
            }
        }
    }

    /// `text`, with a placeholder for each key.
    pub fn conceal(&self, text: &str) -> String {
        self.models.iter().fold(text.into(), |text: String, model| model.conceal(&text))
    }

    async fn attend(self: Arc<Self>, mut stream: TcpStream, port: u16) -> Option<()> {
        stream.set_nodelay(true).ok();
        if port != self.port {
            let mut outside = self.outbound.connect(&format!("http://localhost:{port}").parse().ok()?).await.ok()?;
            return copy_bidirectional(&mut stream, &mut outside).await.ok().map(drop);
        }
        let (upgrade, tunnel) = self.converse(TokioIo::new(stream), self.address()?).await?;
        let inside = upgrade.await.ok()?;
        match tunnel {
            Tunnel::Out(mut outside) => {
                copy_bidirectional(&mut TokioIo::new(inside), &mut outside).await.ok().map(drop)
            }
            Tunnel::Back(origin) => self.converse(inside, origin).await.map(drop),
        }
    }

    /// Answers requests until the connection ends or becomes a tunnel. A bare path is one at `origin`.
    async fn converse(
        self: &Arc<Self>,
        io: impl Read + Write + Unpin + Send + 'static,
        origin: Url,
    ) -> Option<Granted> {
        let granted = Arc::new(Mutex::new(None));
        let (gate, slot) = (self.clone(), granted.clone());
        let service = service_fn(move |request| gate.clone().answer(request, origin.clone(), slot.clone()).boxed());
        http1::Builder::new().max_buf_size(BUFFER).serve_connection(io, service).with_upgrades().await.ok()?;
        granted.lock().take()
    }

    /// An error closes the connection, so the agent reports that it could not connect, as it would have without us.
    async fn answer(
        self: Arc<Self>,
        mut request: Request<Incoming>,
        origin: Url,
        granted: Arc<Mutex<Option<Granted>>>,
    ) -> io::Result<Response<Body>> {
        if request.method() != Method::CONNECT {
            let answer = self.pass_on(request, &origin).await.map_err(|error| io::Error::other(root_cause(&*error)));
            return answer.inspect_err(|error| tracing::warn!(%error, "a call through the gate failed"));
        }
        let target = request.uri().to_string();
        Ok(match self.tunnel(&target).await {
            Ok(tunnel) => {
                *granted.lock() = Some((hyper::upgrade::on(&mut request), tunnel));
                Response::default()
            }
            Err(refusal) => self.refuse(&target, refusal),
        })
    }

    async fn tunnel(&self, target: &str) -> Result<Tunnel, Refusal> {
        let at = |scheme: &str| Url::parse(&format!("{scheme}://{target}")).map_err(|_| Refusal::Barred);
        let plain = at("http")?;
        if self.is_own(&plain) || self.is_a_models(&plain) {
            return Ok(Tunnel::Back(plain));
        }
        self.outbound.connect(&at("https")?).await.map(Tunnel::Out)
    }

    async fn pass_on(&self, mut request: Request<Incoming>, origin: &Url) -> Result<Response<Body>, CallError> {
        let url = origin.join(&request.uri().to_string())?;
        let (is_for_gate, named) = (self.is_own(&url), &url[Position::BeforeHost..Position::AfterPort]);
        drop_hop_headers(request.headers_mut());
        let call = self.models.iter().find_map(|model| Some((model, model.target(&url, is_for_gate)?)));
        let mut response = if let Some((model, target)) = call {
            let proxy = self.outbound.proxy_for(&target);
            model.call(target, request, proxy, &self.authorities).await?
        } else if is_for_gate || self.is_a_models(&url) || url.scheme() != "http" {
            self.refuse(named, Refusal::Barred)
        } else {
            let stream = match self.outbound.connect(&url).await {
                Ok(stream) => stream,
                Err(refusal) => return Ok(self.refuse(named, refusal)),
            };
            let mut client = hyper::client::conn::http1::Builder::new();
            let (mut sender, connection) = client.max_buf_size(BUFFER).handshake(TokioIo::new(stream)).await?;
            tokio::spawn(connection);
            request.headers_mut().insert(HOST, named.try_into()?);
            *request.uri_mut() = url[Position::BeforePath..Position::AfterQuery].parse()?;
            sender.send_request(request).await?.map(Body::wrap)
        };
        drop_hop_headers(response.headers_mut());
        Ok(response)
    }

    /// In English only, since it is the agent's model that reads it.
    fn refuse(&self, target: &str, refusal: Refusal) -> Response<Body> {
        let (status, why) = match refusal {
            Refusal::Barred => (
                StatusCode::FORBIDDEN,
                "only the public internet is open, and what the owner adds with --allow-host".into(),
            ),
            Refusal::Unreachable(error) => (StatusCode::BAD_GATEWAY, error),
        };
        if self.logs_refusals {
            tracing::info!(target, why, "the gate made no connection");
        }
        let mut response = Response::new(format!("A2A Runtime's sandbox did not connect to {target}: {why}.\n").into());
        *response.status_mut() = status;
        response
    }

    fn address(&self) -> Option<Url> {
        format!("http://127.0.0.1:{}", self.port).parse().ok()
    }

    fn is_own(&self, url: &Url) -> bool {
        self.address().is_some_and(|own| own.origin() == url.origin())
    }

    fn is_a_models(&self, url: &Url) -> bool {
        self.models.iter().filter_map(Model::plain_origin).any(|origin| origin == url.origin().ascii_serialization())
    }
}

fn drop_hop_headers(headers: &mut HeaderMap) {
    let listed = headers.get(CONNECTION).and_then(|names| names.to_str().ok()).unwrap_or_default().to_owned();
    for name in listed.split(',').map(str::trim).chain(HOP_HEADERS) {
        headers.remove(name);
    }
}
