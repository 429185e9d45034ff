//! What the tests of client and server share.

use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use url::Url;

use crate::client::{Client, Ending, Event, Limits, Peer, SendError, Ticket};
use crate::model::Part;

const PATIENCE: Duration = Duration::from_secs(120);

pub fn http() -> reqwest::Client {
    #[cfg(target_os = "linux")]
    #[expect(deprecated, reason = "it is the provider that the engine uses")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let builder = reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0);
    builder.redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

/// A peer that is polled briskly.
pub fn peer(url: Url) -> Peer {
    let limits =
        Limits { poll_gap: Duration::from_millis(10), slowest_poll: Duration::from_millis(50), ..Limits::default() };
    Peer { limits, ..Peer::new(url) }
}

pub fn text(text: &str) -> Vec<Part> {
    vec![Part::Text(text.into())]
}

pub async fn soon<T>(future: impl Future<Output = T>) -> T {
    timeout(PATIENCE, future).await.expect("it did not happen")
}

pub async fn until(condition: impl Fn() -> bool) {
    soon(async {
        while !condition() {
            sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}

/// Moves the clock on in one step. A clock that stayed paused would run ahead whenever a socket is awaited.
pub async fn skip(time: Duration) {
    tokio::time::pause();
    tokio::time::advance(time).await;
    tokio::time::resume();
}

pub async fn serve(router: axum::Router) -> Url {
    let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", socket.local_addr().unwrap()).parse().unwrap();
    tokio::spawn(async move { axum::serve(socket, router).await });
    url
}

/// A send that runs in the background.
pub struct Flight {
    pub events: mpsc::UnboundedReceiver<Event>,
    pub task: JoinHandle<Result<Ending, SendError>>,
}

impl Flight {
    pub fn start(client: &Client, ticket: &Ticket, message: &str) -> Self {
        let (client, mut ticket, parts) = (client.clone(), ticket.clone(), text(message));
        let (sink, events) = mpsc::unbounded_channel();
        let task = tokio::spawn(async move { client.send(&mut ticket, parts, |event| drop(sink.send(event))).await });
        Self { events, task }
    }

    pub async fn accepted(&mut self) -> Ticket {
        loop {
            if let Event::Accepted(ticket) = soon(self.events.recv()).await.unwrap() {
                return ticket;
            }
        }
    }

    pub async fn sees(&mut self, wanted: Event) {
        soon(async { while self.events.recv().await.unwrap() != wanted {} }).await;
    }

    pub async fn end(self) -> Result<Ending, SendError> {
        soon(self.task).await.unwrap()
    }
}

pub async fn ask(client: &Client, message: &str) -> Result<Ending, SendError> {
    Flight::start(client, &Ticket::in_new_context(), message).end().await
}

pub fn completed(text: &str) -> Result<Ending, SendError> {
    Ok(Ending::Completed(crate::client::Answer { text: text.into(), ..Default::default() }))
}
