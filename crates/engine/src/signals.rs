//! The ways in which the OS asks a program to end: Ctrl-C, SIGTERM, a closed terminal, a logout.

use futures_util::{Stream, StreamExt, stream};

/// Listens from the moment that it is called, and yields once for each request.
pub fn stop_requests() -> impl Stream<Item = ()> + Unpin {
    stream::select_all(sources()).chain(stream::pending())
}

type Source = stream::BoxStream<'static, ()>;

macro_rules! source {
    ($listener:expr) => {
        $listener.ok().map(|mut listener| stream::poll_fn(move |context| listener.poll_recv(context)).boxed())
    };
}

#[cfg(unix)]
fn sources() -> Vec<Source> {
    use std::io::IsTerminal;

    use tokio::signal::unix::{SignalKind, signal};

    // Listening for a hang-up would undo `nohup`, which shows in its taking the terminal away.
    let has_terminal = std::io::stdout().is_terminal() || std::io::stderr().is_terminal();
    let kinds = [SignalKind::interrupt(), SignalKind::terminate()].into_iter();
    kinds.chain(has_terminal.then(SignalKind::hangup)).filter_map(|kind| source!(signal(kind))).collect()
}

#[cfg(windows)]
fn sources() -> Vec<Source> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_logoff, ctrl_shutdown};

    let sources = [
        source!(ctrl_c()),
        source!(ctrl_break()),
        source!(ctrl_close()),
        source!(ctrl_logoff()),
        source!(ctrl_shutdown()),
    ];
    sources.into_iter().flatten().collect()
}
