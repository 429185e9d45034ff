use std::os::fd::OwnedFd;

use a2a_tests::{Keyring, Sandbox, eventually_async, within};
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use zbus::message::Header;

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

/// Stands in for GNOME's session manager, whose locks last until their caller leaves the bus.
struct Gnome(UnboundedSender<(String, u32)>);

#[zbus::interface(name = "org.gnome.SessionManager")]
impl Gnome {
    fn inhibit(&self, _app: &str, _window: u32, _why: &str, what: u32, #[zbus(header)] call: Header<'_>) -> u32 {
        self.0.send((call.sender().unwrap().to_string(), what)).unwrap();
        1
    }
}

#[tokio::test]
async fn on_gnome_a_long_task_prevents_suspending_until_it_ends() {
    let scene = Scene::paired().await;
    let (_bus, address) = (Keyring::start(&scene.sandbox).await, scene.sandbox.bus_address());
    let (sender, mut locks) = unbounded_channel();
    let gnome = zbus::connection::Builder::address(&*address).unwrap().name("org.gnome.SessionManager").unwrap();
    let gnome = gnome.serve_at("/org/gnome/SessionManager", Gnome(sender)).unwrap().build().await.unwrap();
    let _runtime = scene.start();

    scene.send_held().await;

    let (caller, what) = within("a lock on suspending", locks.recv()).await.unwrap();
    let bus = zbus::fdo::DBusProxy::new(&gnome).await.unwrap();
    let is_held = async || bus.name_has_owner(caller.as_str().try_into().unwrap()).await.unwrap();
    scene.more(a2a_local_platform::Route::Heartbeat, 3).await;
    assert_eq!((what, is_held().await), (4, true));
    scene.release();
    eventually_async("the lock's release", async || !is_held().await).await;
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
