use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicU16, Ordering};

use tokio::net::TcpSocket;

/// A loopback port that refuses connections, and that no other test can take meanwhile.
pub struct ReservedPort {
    port: u16,
    /// Not held on macOS, where a call to a socket that is bound but not listening hangs.
    _socket: Option<TcpSocket>,
}

impl ReservedPort {
    pub fn new() -> Self {
        let socket = TcpSocket::new_v4().expect("a socket");
        // A child that another test is forking just then holds the socket for a moment after its release.
        socket.set_reuseaddr(cfg!(target_os = "linux")).expect("a socket option");
        socket.bind((Ipv4Addr::LOCALHOST, 0).into()).expect("a free port");
        let port = socket.local_addr().expect("the socket is bound").port();
        Self { port, _socket: (!cfg!(target_os = "macos")).then_some(socket) }
    }

    /// A free port for a program that binds it much later. It lies below those that the system hands out meanwhile, and
    /// above the default ports of the programs under test.
    pub fn for_another_program() -> u16 {
        static TAKEN: AtomicU16 = AtomicU16::new(0);
        let first = 21_000 + (std::process::id() % 100) as u16 * 100;
        // OpenClaw also uses a few ports after its own.
        let mut ports = std::iter::repeat_with(|| first + TAKEN.fetch_add(5, Ordering::Relaxed));
        ports.find(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok()).expect("a free port")
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The address that an adapter on this port will have.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/run-task", self.port)
    }

    /// Frees the port, for [`TestAdapter::start_on`](crate::TestAdapter::start_on).
    pub fn release(self) -> u16 {
        self.port
    }
}

impl Default for ReservedPort {
    fn default() -> Self {
        Self::new()
    }
}
