//! Keeps the machine from idle sleep while a task runs.

use std::sync::mpsc;

const REASON: &str = "A task is running";

/// The machine may sleep again once this is dropped.
pub struct Awake {
    _release: mpsc::Sender<()>,
}

/// On a thread of its own: Windows ties the request to a thread, and Linux asks over D-Bus, which may block.
pub fn hold() -> Awake {
    let (release, released) = mpsc::channel();
    std::thread::spawn(move || {
        let mut request = keepawake::Builder::default();
        request.idle(true).reason(REASON).app_name("A2A Runtime").app_reverse_domain("a2a.runtime");
        let _held = request.create().inspect_err(|error| tracing::debug!("cannot keep the machine awake: {error}"));
        #[cfg(target_os = "linux")]
        let _held_on_gnome = ask_gnome().inspect_err(|error| tracing::debug!("cannot keep GNOME awake: {error}"));
        released.recv().ok();
    });
    Awake { _release: release }
}

/// GNOME suspends in spite of logind's idle lock. Its own lasts as long as the connection, and lets the screen lock.
#[cfg(target_os = "linux")]
fn ask_gnome() -> zbus::Result<zbus::blocking::Connection> {
    const MANAGER: &str = "org.gnome.SessionManager";
    const SUSPEND: u32 = 4;
    let (bus, no_window) = (zbus::blocking::Connection::session()?, 0_u32);
    let request = ("a2a-tray", no_window, REASON, SUSPEND);
    bus.call_method(Some(MANAGER), "/org/gnome/SessionManager", Some(MANAGER), "Inhibit", &request)?;
    Ok(bus)
}
