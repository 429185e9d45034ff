use std::os::fd::OwnedFd;

use a2a_tests::{Keyring, Sandbox, within};
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::scene::{AGENT, Scene};

/// Stands in for logind, whose locks last until their file descriptor is closed.
struct Logind(UnboundedSender<(String, std::os::unix::net::UnixStream)>);

#[zbus::interface(name = "org.freedesktop.login1.Manager")]
impl Logind {
    fn inhibit(&self, what: String, _who: &str, _why: &str, _mode: &str) -> zbus::zvariant::OwnedFd {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
        ours.set_nonblocking(true).unwrap();
        self.0.send((what, ours)).unwrap();
        OwnedFd::from(theirs).into()
    }
}

#[tokio::test]
async fn a_long_task_prevents_idle_sleep_until_it_ends() {
    let sandbox = Sandbox::new();
    let (_bus, address) = (Keyring::start(&sandbox).await, sandbox.bus_address());
    let (sender, mut locks) = unbounded_channel();
    let logind = zbus::connection::Builder::address(&*address).unwrap().name("org.freedesktop.login1").unwrap();
    let _logind = logind.serve_at("/org/freedesktop/login1", Logind(sender)).unwrap().build().await.unwrap();
    let scene = Scene::within(sandbox.env("DBUS_SYSTEM_BUS_ADDRESS", &address)).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    scene.use_adapter(&[]).await;
    let _runtime = scene.start();

    scene.send_held().await;

    let (what, lock) = within("a lock on sleep", locks.recv()).await.unwrap();
    let mut lock = UnixStream::from_std(lock).unwrap();
    scene.more(a2a_local_platform::Route::Heartbeat, 3).await;
    assert_eq!(what, "idle");
    assert_eq!(lock.try_read(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    scene.release();
    assert_eq!(within("the lock's release", lock.read(&mut [0])).await.unwrap(), 0);
}
