//! Joins a Linux sandbox's loopback to the gate. Our own program starts inside, opens the ports there, hands their
//! listeners out through a socket, and then becomes the agent. So no process of ours stays inside, or copies bytes.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::Ipv4Addr;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};
use tokio::io::Interest;
use tokio::net::{TcpListener, UnixListener};

/// The outer end. It takes one caller, before any task runs.
pub struct Relay {
    listener: UnixListener,
    socket: PathBuf,
}

impl Relay {
    pub fn open(socket: &Path) -> io::Result<Self> {
        let listener = by_short_path(socket, UnixListener::bind)?;
        Ok(Self { listener, socket: socket.to_owned() })
    }

    /// The id of the process inside, as seen from here, and a listener for each of the ports.
    pub async fn receive(self, ports: usize) -> io::Result<(Option<u32>, Vec<TcpListener>)> {
        let (stream, mut listeners) = (self.listener.accept().await?.0, Vec::new());
        while listeners.len() < ports {
            let receive = || {
                let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
                let mut control = RecvAncillaryBuffer::new(&mut space);
                recvmsg(&stream, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::CMSG_CLOEXEC)?;
                let sent = control.drain().find_map(|message| match message {
                    RecvAncillaryMessage::ScmRights(mut sent) => sent.next(),
                    _ => None,
                });
                sent.ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
            };
            let listener = std::net::TcpListener::from(stream.async_io(Interest::READABLE, receive).await?);
            listener.set_nonblocking(true)?;
            listeners.push(TcpListener::from_std(listener)?);
        }
        Ok((stream.peer_cred()?.pid().and_then(|pid| pid.try_into().ok()), listeners))
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        std::fs::remove_file(&self.socket).ok();
    }
}

/// The inner end, given the socket, the ports with commas between them, and the command. It returns only on failure.
pub fn enter(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let mut next = || arguments.next().ok_or(io::ErrorKind::InvalidInput);
    let (socket, ports, program) = (next()?, next()?, next()?);
    let listeners = ports
        .to_string_lossy()
        .split(',')
        .map(|port| std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port.parse().map_err(io::Error::other)?)))
        .collect::<io::Result<Vec<_>>>()?;
    let stream = by_short_path(socket.as_ref(), std::os::unix::net::UnixStream::connect)?;
    for listener in listeners {
        let (mut space, sent) = ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [listener.as_fd()]);
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&sent));
        sendmsg(&stream, &[IoSlice::new(&[0])], &mut control, SendFlags::empty())?;
    }
    let error = std::process::Command::new(&program).args(arguments).exec();
    Err(io::Error::other(format!("{}: {error}", program.display())))
}

/// A socket's path may have 107 bytes, and a room's can be longer.
fn by_short_path<T>(socket: &Path, act: impl FnOnce(PathBuf) -> io::Result<T>) -> io::Result<T> {
    let (folder, name) = socket.parent().zip(socket.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    let folder = File::open(folder)?;
    act(Path::new("/proc/self/fd").join(folder.as_raw_fd().to_string()).join(name))
}
