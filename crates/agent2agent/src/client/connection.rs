//! JSON-RPC calls to the endpoint that an agent's card names.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::Instant;
use url::Url;

use super::discover::Discovered;
use super::transport::Transport;
use super::{Answer, Error, Limits, Peer, discover, large_data};
use crate::model::{Card, Dialect, File, Interface, Link, Task, new_id, read};
use crate::rpc::{self, Method, VERSION_HEADER};

const MOST_FETCHED_FILES: usize = 32;

#[derive(Clone, Debug)]
pub struct Connection {
    transport: Transport,
    pub card: Arc<Card>,
    pub takes_only_text: bool,
    interface: Interface,
    endpoint: Url,
    next_poll: Arc<Mutex<Instant>>,
}

pub enum Reply {
    Whole(Value),
    Stream(Response),
}

impl Connection {
    pub async fn open(http: reqwest::Client, peer: Peer) -> Result<Self, Error> {
        peer.check()?;
        let transport = Transport::new(http, &peer)?;
        let Discovered { card, takes_only_text } = discover::fetch_card(&transport, &peer.url).await?;
        let interface = card.interfaces.first().ok_or(Error::NoUsableInterface)?.clone();
        let endpoint = discover::endpoint(&peer.url, &interface.url);
        Ok(Self {
            transport,
            card: card.into(),
            takes_only_text,
            interface,
            endpoint,
            next_poll: Arc::new(Mutex::new(Instant::now())),
        })
    }

    pub fn dialect(&self) -> Dialect {
        self.interface.dialect
    }

    pub fn limits(&self) -> &Limits {
        &self.transport.limits
    }

    pub async fn wait_to_poll(&self, at_least: Duration) {
        tokio::time::sleep(at_least).await;
        let mut next_poll = self.next_poll.lock().await;
        tokio::time::sleep_until(*next_poll).await;
        *next_poll = Instant::now() + self.limits().poll_gap;
    }

    /// A call that the peer should answer at once.
    pub async fn call(&self, method: Method, params: Value) -> Result<Value, Error> {
        let response = self.transport.in_time(self.transport.send(self.post(method, params)?)).await?;
        parse(&self.transport.read(response, self.limits().reply_bytes).await?, self.limits())
    }

    /// A call whose reply may take as long as the task.
    pub async fn long_call(&self, method: Method, params: Value) -> Result<Reply, Error> {
        let response = self.transport.send(self.post(method, params)?).await?;
        let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        if content_type.is_some_and(|value| value.to_ascii_lowercase().starts_with("text/event-stream")) {
            return Ok(Reply::Stream(response));
        }
        parse(&self.transport.read(response, self.limits().reply_bytes).await?, self.limits()).map(Reply::Whole)
    }

    pub async fn get_task(&self, id: &str) -> Result<Task, Error> {
        Ok(read::task(&self.call(Method::Get, json!({"id": id})).await?)?)
    }

    /// The context's newest tasks, or `None` if the peer does not list.
    pub async fn list_tasks(&self, context_id: &str) -> Result<Option<Vec<Task>>, Error> {
        if self.dialect() == Dialect::V0_3 {
            return Ok(None);
        }
        match self.call(Method::List, json!({"contextId": context_id, "pageSize": 100})).await {
            Ok(page) => Ok(Some(read::list(&page, "tasks").iter().map(read::task).collect::<Result<_, _>>()?)),
            Err(error @ Error::Rpc { .. }) if !error.is_transient() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Turns links to the peer's own origin into files, while there is room.
    pub async fn fetch_links(&self, answer: &mut Answer) {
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

pub fn parse(reply: &[u8], limits: &Limits) -> Result<Value, Error> {
    Ok(rpc::open(large_data::parse(reply, limits.data_bytes).map_err(|_| Error::BadReply("it is not JSON"))?)?)
}
