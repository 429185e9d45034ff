//! HTTP: the one place that adds the token, and that bounds what is read.

use reqwest::header::{AUTHORIZATION, HeaderValue};
use reqwest::{RequestBuilder, Response};
use secrecy::ExposeSecret;
use serde_json::Value;
use tokio::time::timeout;
use url::{Origin, Url};

use super::{Error, Limits, Peer};
use crate::rpc;

#[derive(Clone, Debug)]
pub struct Transport {
    http: reqwest::Client,
    origin: Origin,
    authorization: Option<HeaderValue>,
    pub limits: Limits,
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

    pub fn request(&self, method: reqwest::Method, url: Url) -> Result<RequestBuilder, Error> {
        if url.origin() != self.origin {
            return Err(Error::BadAddress);
        }
        let request = self.http.request(method, url);
        Ok(match &self.authorization {
            Some(header) => request.header(AUTHORIZATION, header),
            None => request,
        })
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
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
    pub async fn read(&self, mut response: Response, limit: usize) -> Result<Vec<u8>, Error> {
        let mut body = Vec::new();
        while let Some(chunk) = self.in_time(async { Ok(response.chunk().await?) }).await? {
            if body.len() + chunk.len() > limit {
                return Err(Error::TooLarge { limit });
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    pub async fn in_time<T>(&self, step: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        timeout(self.limits.call_timeout, step).await.map_err(|_| Error::TimedOut)?
    }
}
