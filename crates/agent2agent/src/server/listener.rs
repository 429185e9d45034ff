//! Connections: how many, how slow, and how they end. `axum::serve` has no limit on any of these.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use super::http;
use super::limits::{CONNECTIONS, HEAD_TIMEOUT, WRITE_TIMEOUT};
use super::shared::Shared;

pub async fn serve(socket: TcpListener, shared: Arc<Shared>) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = shared.stopping.cancelled() => break,
            Some(_) = connections.join_next() => {}
            accepted = socket.accept(), if connections.len() < CONNECTIONS => match accepted {
                Ok((stream, _)) => drop(connections.spawn(serve_connection(stream, shared.clone()))),
                Err(error) => {
                    tracing::warn!(%error, "could not accept an Agent2Agent connection");
                    sleep(Duration::from_secs(1)).await;
                }
            },
        }
    }
    drop(socket);
    shared.jobs.close();
    shared.jobs.wait().await;
    if timeout(Duration::from_secs(5), connections.join_all()).await.is_err() {
        tracing::debug!("closed Agent2Agent connections that did not finish");
    }
    // A request that was under way may have started one more job.
    shared.jobs.wait().await;
    shared.registry.save_unsaved().await;
}

async fn serve_connection(stream: TcpStream, shared: Arc<Shared>) {
    // Small frames must not wait for the acknowledgement of earlier ones.
    stream.set_nodelay(true).ok();
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(WRITE_TIMEOUT));
    let service = service_fn(|request: hyper::Request<_>| {
        let shared = shared.clone();
        async move { Ok::<_, Infallible>(http::respond(shared, request.map(Body::new)).await) }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_buf_size(64 << 10);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(Box::pin(stream)), service));
    let ended = match shared.stopping.run_until_cancelled(connection.as_mut()).await {
        Some(ended) => ended,
        None => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = ended {
        tracing::debug!(%error, "an Agent2Agent connection ended early");
    }
}
