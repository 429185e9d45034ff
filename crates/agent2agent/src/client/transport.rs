//! HTTP: the one place that adds the token, and that bounds what is read.

use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{RequestBuilder, Response};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::time::timeout;
use url::{Origin, Url};

use super::{Answer, Client, Error, Limits, Peer};
use crate::model::{Dialect, File, Link, new_id};
use crate::rpc::{self, Method, VERSION_HEADER};

const MOST_FETCHED_FILES: usize = 32;

#[derive(Clone, Debug)]
pub struct Transport {
    http: reqwest::Client,
    origin: Origin,
    authorization: Option<HeaderValue>,
    pub limits: Limits,
}

pub enum Reply {
    Whole(Value),
    Stream(Response),
}

impl Transport {
    pub fn new(http: reqwest::Client, peer: &Peer) -> Result<Self, Error> {
        let header = peer.token.as_ref().map(|token| format!("Bearer {}", token.expose_secret().trim()));
        let mut authorization = header.map(HeaderValue::try_from).transpose().map_err(|_| Error::BadToken)?;
        if let Some(header) = &mut authorization {
            header.set_sensitive(true);
        }
        Ok(Self { http, origin: peer.url.origin(), authorization, limits: peer.limits.clone() })
    }

    pub async fn fetch(&self, url: Url, limit: usize) -> Result<Vec<u8>, Error> {
        let request = self.request(reqwest::Method::GET, url)?;
        self.read(self.in_time(self.send(request)).await?, limit).await
    }

    fn request(&self, method: reqwest::Method, url: Url) -> Result<RequestBuilder, Error> {
        if url.origin() != self.origin {
            return Err(Error::BadAddress);
        }
        let request = self.http.request(method, url);
        Ok(match &self.authorization {
            Some(header) => request.header(AUTHORIZATION, header),
            None => request,
        })
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
        let response = request.send().await?;
        match response.status().as_u16() {
            200..=299 => Ok(response),
            300..=399 => Err(Error::Redirected),
            401 => Err(Error::Unauthorized),
            403 => Err(Error::Forbidden),
            429 => Err(Error::RateLimited),
            status => {
                let body = self.read(response, 64 << 10).await.unwrap_or_default();
                let body: Value = serde_json::from_slice(&body).unwrap_or_default();
                let is_rpc = body["error"]["code"].as_i64().is_some_and(i64::is_negative) && status != 413;
                Err(rpc::open(body).err().filter(|_| is_rpc).map_or(Error::Http(status), Error::from))
            }
        }
    }

    /// The time limit is for each chunk, so that a large file gets through a slow line.
    async fn read(&self, mut response: Response, limit: usize) -> Result<Vec<u8>, Error> {
        let mut body = Vec::new();
        while let Some(chunk) = self.in_time(async { Ok(response.chunk().await?) }).await? {
            if body.len() + chunk.len() > limit {
                return Err(Error::TooLarge { limit });
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    async fn in_time<T>(&self, step: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        timeout(self.limits.call_timeout, step).await.map_err(|_| Error::TimedOut)?
    }
}

impl Client {
    /// A call that the peer should answer at once.
    pub(super) async fn call(&self, method: Method, params: Value) -> Result<Value, Error> {
        let response = self.transport.in_time(self.transport.send(self.post(method, params)?)).await?;
        parse(&self.transport.read(response, self.limits().reply_bytes).await?)
    }

    /// A call whose reply may take as long as the task.
    pub(super) async fn open(&self, method: Method, params: Value) -> Result<Reply, Error> {
        let response = self.transport.send(self.post(method, params)?).await?;
        let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        if content_type.is_some_and(|value| value.to_ascii_lowercase().starts_with("text/event-stream")) {
            return Ok(Reply::Stream(response));
        }
        parse(&self.transport.read(response, self.limits().reply_bytes).await?).map(Reply::Whole)
    }

    /// Turns links to the peer's own origin into files, while there is room.
    pub(super) async fn fetch_links(&self, answer: &mut Answer) {
        let mut room = self.limits().reply_bytes.saturating_sub(answer.files.iter().map(|file| file.bytes.len()).sum());
        for (index, link) in std::mem::take(&mut answer.links).into_iter().enumerate() {
            let file = if index < MOST_FETCHED_FILES { self.fetch_link(&link, room).await } else { None };
            match file {
                Some(file) => {
                    room -= file.bytes.len();
                    answer.files.push(file);
                }
                None => answer.links.push(link),
            }
        }
    }

    async fn fetch_link(&self, link: &Link, room: usize) -> Option<File> {
        let url = self.endpoint.join(&link.url).ok()?;
        let last_segment = url.path().rsplit('/').next().filter(|segment| !segment.is_empty());
        let name_in_url =
            last_segment.map(|name| percent_encoding::percent_decode_str(name).decode_utf8_lossy().into());
        let bytes = self.transport.fetch(url, room).await.ok()?;
        Some(File { name: link.name.clone().or(name_in_url), media_type: link.media_type.clone(), bytes })
    }

    fn post(&self, method: Method, mut params: Value) -> Result<RequestBuilder, Error> {
        let dialect = self.dialect();
        if let (Some(tenant), Dialect::V1_0) = (&self.interface.tenant, dialect) {
            params["tenant"] = tenant.as_str().into();
        }
        let mut body = json!({"jsonrpc": "2.0", "id": new_id(), "method": method.name(dialect)});
        body["params"] = params;
        let streams = matches!(method, Method::Stream | Method::Subscribe);
        let request = self.transport.request(reqwest::Method::POST, self.endpoint.clone())?;
        let request =
            request.header(ACCEPT, if streams { "text/event-stream" } else { "application/json" }).json(&body);
        // No header means 0.3, and Hermes refuses any value but 1.0.
        Ok(if dialect == Dialect::V1_0 { request.header(VERSION_HEADER, "1.0") } else { request })
    }
}

pub fn parse(reply: &[u8]) -> Result<Value, Error> {
    Ok(rpc::open(serde_json::from_slice(reply).map_err(|_| Error::BadReply("it is not JSON"))?)?)
}
