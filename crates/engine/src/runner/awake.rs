//! Keeps the machine from idle sleep while a task runs.

use std::sync::mpsc;

/// The machine may sleep again once this is dropped.
pub struct Awake {
    _release: mpsc::Sender<()>,
}

/// On a thread of its own: Windows ties the request to a thread, and Linux asks over D-Bus, which may block.
pub fn hold() -> Awake {
    let (release, released) = mpsc::channel();
    std::thread::spawn(move || {
        let mut request = keepawake::Builder::default();
        request.idle(true).reason("A task is running").app_name("A2A Runtime").app_reverse_domain("a2a.runtime");
        match request.create() {
            Ok(_held) => drop(released.recv()),
            Err(error) => tracing::debug!("cannot keep the machine awake: {error}"),
        }
    });
    Awake { _release: release }
}
