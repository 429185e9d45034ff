//! Only Linux gives a sandbox a loopback of its own.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use tokio::net::TcpListener;

pub struct Relay;

impl Relay {
    pub fn open(_socket: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub async fn receive(self, _ports: usize) -> io::Result<(Option<u32>, Vec<TcpListener>)> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

pub fn enter(_arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
