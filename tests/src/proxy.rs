//! An HTTP and SOCKS5 proxy that leads to one server on loopback, whatever it is asked for.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

/// Dropping it closes its port and its connections.
pub struct TestProxy {
    pub address: SocketAddr,
    target: SocketAddr,
    connections: Arc<AtomicUsize>,
    _serving: JoinSet<()>,
}

impl TestProxy {
    /// `url` is the server's, on 127.0.0.1.
    pub async fn to(url: &str) -> Self {
        let port = url.rsplit(':').next().and_then(|end| end.split('/').next()?.parse().ok()).expect("a port");
        let target = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("a free port");
        let (address, connections) = (listener.local_addr().expect("an address"), Arc::new(AtomicUsize::new(0)));
        let (mut serving, counted) = (JoinSet::new(), connections.clone());
        serving.spawn(async move {
            let mut open = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                open.spawn(carry(BufReader::new(client), target, counted.clone()));
            }
        });
        Self { address, target, connections, _serving: serving }
    }

    /// The server's origin, in a spelling that does not count as loopback but leads there on Linux.
    pub fn origin_of_server(&self) -> String {
        format!("http://0.0.0.0:{}", self.target.port())
    }

    /// Those that have carried something.
    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::SeqCst)
    }
}

async fn carry(mut client: BufReader<TcpStream>, target: SocketAddr, count: Arc<AtomicUsize>) -> io::Result<u64> {
    match client.fill_buf().await? {
        [] => return Ok(0),
        [5, ..] => accept_socks(&mut client).await?,
        [b'C', ..] => accept_tunnel(&mut client).await?,
        _ => {}
    }
    count.fetch_add(1, Ordering::SeqCst);
    Ok(copy_bidirectional(&mut client, &mut TcpStream::connect(target).await?).await?.0)
}

async fn accept_socks(client: &mut BufReader<TcpStream>) -> io::Result<()> {
    let methods = client.read_u16().await? & 0xff;
    client.read_exact(&mut vec![0; methods.into()]).await?;
    client.write_all(&[5, 0]).await?;
    let host_length = match client.read_u32().await? & 0xff {
        1 => 4,
        3 => client.read_u8().await?.into(),
        _ => 16,
    };
    client.read_exact(&mut vec![0; host_length + 2]).await?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await
}

async fn accept_tunnel(client: &mut BufReader<TcpStream>) -> io::Result<()> {
    while client.read_line(&mut String::new()).await? > "\r\n".len() {}
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await
}
