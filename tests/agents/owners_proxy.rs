//! The owner's proxy. It leads to `https://model.test`, which is a server on loopback, and to nothing else.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use a2a_tests::{Sandbox, ScriptedModel, TlsFront};
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};

pub const REMOTE_MODEL: &str = "https://model.test";

pub struct OwnersProxy {
    tunnels: Arc<AtomicUsize>,
    _front: TlsFront,
}

impl OwnersProxy {
    /// Gives the sandbox back with the variables that choose it.
    pub async fn start(sandbox: Sandbox, model: &ScriptedModel) -> (Self, Sandbox) {
        let (front, listener) =
            (TlsFront::start(&sandbox, &model.url()).await, TcpListener::bind("127.0.0.1:0").await.unwrap());
        let sandbox = sandbox
            .env("HTTPS_PROXY", format!("http://{}", listener.local_addr().unwrap()))
            .env("NO_PROXY", "127.0.0.1")
            .env("SSL_CERT_FILE", &front.authority);
        let (target, tunnels) = (front.origin.replace("https://", ""), Arc::new(AtomicUsize::new(0)));
        let counted = tunnels.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(tunnel(stream, target.clone(), counted.clone()));
            }
        });
        (Self { tunnels, _front: front }, sandbox)
    }

    pub fn was_used(&self) -> bool {
        self.tunnels.load(Ordering::Relaxed) > 0
    }
}

async fn tunnel(mut stream: TcpStream, target: String, tunnels: Arc<AtomicUsize>) -> std::io::Result<()> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.push(stream.read_u8().await?);
    }
    if !head.starts_with(b"CONNECT model.test:443 ") {
        return stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n").await;
    }
    tunnels.fetch_add(1, Ordering::Relaxed);
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
    copy_bidirectional(&mut stream, &mut TcpStream::connect(target).await?).await.map(drop)
}
