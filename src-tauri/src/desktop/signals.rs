use std::io;
use std::sync::Arc;

use crate::controller::Controller;

/// The handlers are in place when this returns.
pub fn quit_on_request(controller: Arc<Controller>) -> impl Future<Output = ()> {
    let request = listen();
    async move {
        match request {
            Ok(request) => request.await,
            Err(error) => return tracing::warn!("cannot listen for signals: {error}"),
        }
        controller.quit_unasked().await;
    }
}

#[cfg(unix)]
fn listen() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = hang_up.recv() => {}
        }
    })
}

#[cfg(windows)]
fn listen() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
