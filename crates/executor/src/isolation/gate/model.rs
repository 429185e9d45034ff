//! Calls to the model, which get the real key here.

use std::path::PathBuf;

use a2a_base::net;
use hyper::body::Incoming;
use hyper::header::{ACCEPT_ENCODING, CONTENT_LENGTH, HOST, HeaderMap, HeaderName, HeaderValue};
use hyper::{Request, Response};
use hyper_util::client::proxy::matcher::Intercept;
use reqwest::{Body, Certificate, Client, Proxy};
use tokio::sync::OnceCell;
use url::Url;

use super::concealed::{Concealed, Key};

/// A key goes in no other header, since a provider may quote those back in an error.
const KEY_HEADERS: [&str; 4] = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];

pub type CallError = Box<dyn std::error::Error + Send + Sync>;

/// A model's address, with what a call to it needs and the agent must not have.
pub struct Model {
    address: Url,
    /// The first step of the path under which the gate offers it. On macOS other programs can reach the gate too.
    door: String,
    keys: Vec<Key>,
    headers: HeaderMap,
    client: OnceCell<Client>,
}

impl Model {
    pub fn at(address: Url) -> Self {
        Self { address, door: random(), keys: Vec::new(), headers: HeaderMap::new(), client: OnceCell::new() }
    }

    /// Gives the placeholder. Agents choose how to send a key by its start, such as `sk-ant-oat01-`, so that stays.
    pub fn key(&mut self, real: &str) -> String {
        let is_label = |part: &&str| {
            let word = part.trim_end_matches('-');
            part.ends_with('-') && word.len() <= 5 && word.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
        };
        let labels = real.trim().split_inclusive('-').take(3).take_while(is_label).filter(|_| real.starts_with("sk-"));
        self.key_as(real, &String::from_iter(labels))
    }

    /// The same, with a start of the caller's choice.
    pub fn key_as(&mut self, real: &str, start: &str) -> String {
        let placeholder = format!("{start}placeholder-{}", random());
        self.keys.push(Key { real: real.trim().into(), placeholder: placeholder.clone() });
        placeholder
    }

    /// The same model at another of its provider's addresses.
    pub fn also_at(&self, address: Url) -> Self {
        Self { keys: self.keys.clone(), headers: self.headers.clone(), ..Self::at(address) }
    }

    /// Has the gate add a header to each call, if it is a valid one.
    pub fn header(&mut self, name: &str, value: &str) {
        let header = HeaderName::try_from(name.trim()).ok().zip(HeaderValue::try_from(value.trim()).ok());
        self.headers.extend(header);
    }

    /// The address that the agent is given, where the gate listens on `port`.
    pub fn at_gate(&self, port: u16) -> String {
        format!("http://127.0.0.1:{port}/{}{}", self.door, self.base())
    }

    /// For an agent that treats providers differently by their host: an https address as plain http, which the agent
    /// sends to its proxy, the gate.
    pub fn by_name(&self) -> Option<String> {
        self.plain_origin().map(|origin| format!("{origin}{}", self.base()))
    }

    /// `text`, with a placeholder for each key.
    pub fn conceal(&self, text: &str) -> String {
        // A word such as `ollama` stands for no key at all.
        let keys = self.keys.iter().filter(|key| key.real == text || a2a_redact::could_be_a_secret(&key.real));
        keys.fold(text.into(), |text: String, key| text.replace(&key.real, &key.placeholder))
    }

    pub(super) fn plain_origin(&self) -> Option<String> {
        let name =
            self.address.domain().filter(|_| self.address.scheme() == "https" && !net::is_loopback(&self.address))?;
        let port = self.address.port().filter(|port| *port != 80).map(|port| format!(":{port}"));
        Some(format!("http://{name}{}", port.unwrap_or_default()))
    }

    /// Where a request goes, if it is for something under the model's address.
    pub(super) fn target(&self, asked: &Url, is_for_gate: bool) -> Option<Url> {
        let path = match is_for_gate {
            true => asked.path().strip_prefix('/')?.strip_prefix(&self.door)?,
            false if self.plain_origin()? == asked.origin().ascii_serialization() => asked.path(),
            false => return None,
        };
        let rest = path.strip_prefix(self.base()).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        // Dots have been resolved, but a server may decode or split a path differently.
        if percent_encoding::percent_decode_str(rest).decode_utf8_lossy().contains("..") {
            return None;
        }
        let (mut target, query) = (self.address.clone(), [self.address.query(), asked.query()]);
        let query = Vec::from_iter(query.into_iter().flatten()).join("&");
        target.set_path(path);
        target.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        Some(target)
    }

    /// Streams both ways. A redirect goes back to the agent, which has only the placeholder to follow it with.
    pub(super) async fn call(
        &self,
        target: Url,
        request: Request<Incoming>,
        proxy: Option<Intercept>,
        authorities: &[PathBuf],
    ) -> Result<Response<Body>, CallError> {
        let client = self.client.get_or_try_init(async || self.client(proxy, authorities)).await?;
        let (mut head, body) = request.into_parts();
        head.headers.remove(HOST);
        // A reply must be readable, to be searched for the key.
        head.headers.remove(ACCEPT_ENCODING);
        for (_, value) in head.headers.iter_mut().filter(|(name, _)| KEY_HEADERS.contains(&name.as_str())) {
            if let Some(real) = value.to_str().ok().and_then(|value| self.reveal(value)) {
                *value = real.try_into()?;
            }
        }
        head.headers.extend(self.headers.clone());
        let sent = client.request(head.method, target).headers(head.headers).body(Body::wrap(body)).send().await;
        let reply = sent.map_err(reqwest::Error::without_url)?;
        let mut response = Response::new(Body::default());
        (*response.status_mut(), *response.headers_mut()) = (reply.status(), reply.headers().clone());
        for value in response.headers_mut().values_mut() {
            *value = self.conceal(&String::from_utf8_lossy(value.as_bytes())).try_into()?;
        }
        response.headers_mut().remove(CONTENT_LENGTH);
        let keys = self.keys.iter().filter(|key| a2a_redact::could_be_a_secret(&key.real));
        *response.body_mut() = Body::wrap(Concealed::new(reply.into(), keys.cloned().collect()));
        Ok(response)
    }

    fn reveal(&self, value: &str) -> Option<String> {
        self.keys.iter().find_map(|key| {
            let scheme = value.strip_suffix(&key.placeholder)?;
            (scheme.is_empty() || scheme.eq_ignore_ascii_case("bearer ")).then(|| format!("{scheme}{}", key.real))
        })
    }

    fn client(&self, proxy: Option<Intercept>, authorities: &[PathBuf]) -> reqwest::Result<Client> {
        let mut builder = net::builder_for(&self.address).no_proxy();
        if let Some(proxy) = proxy {
            let mut chosen = Proxy::all(proxy.uri().to_string())?;
            chosen = proxy.basic_auth().into_iter().cloned().fold(chosen, Proxy::custom_http_auth);
            chosen = proxy.raw_auth().into_iter().fold(chosen, |proxy, (user, word)| proxy.basic_auth(user, word));
            builder = builder.proxy(chosen);
        }
        for bundle in authorities.iter().filter(|_| self.address.scheme() == "https").flat_map(std::fs::read) {
            builder = builder.tls_certs_merge(Certificate::from_pem_bundle(&bundle)?);
        }
        builder.build()
    }

    fn base(&self) -> &str {
        self.address.path().trim_end_matches('/')
    }
}

fn random() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}
