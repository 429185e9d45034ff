//! The ways in which the OS asks a program to end: Ctrl-C, SIGTERM, a closed terminal, a logout.

use std::time::{Duration, Instant};

use futures_util::{Stream, StreamExt, stream};

/// The exit code after a second request, as a shell reports a program that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;
/// A logout sends a hang-up along with its SIGTERM, in either order.
const SAME_LOGOUT: Duration = Duration::from_secs(1);

/// Listens from the moment that it is called, and yields once for each request.
pub fn stop_requests() -> impl Stream<Item = ()> + Unpin {
    let (mut is_first, mut hung_up_at) = (true, None::<Instant>);
    let signals = stream::select_all(sources()).map(|()| false);
    let hang_ups = stream::select_all(hang_up()).map(|()| true);
    let requests = stream::select(signals, hang_ups).filter_map(move |is_hang_up| {
        hung_up_at = is_hang_up.then(Instant::now).or(hung_up_at);
        let is_repeat = hung_up_at.is_some_and(|at| at.elapsed() < SAME_LOGOUT);
        std::future::ready((std::mem::take(&mut is_first) || !is_repeat).then_some(()))
    });
    requests.chain(stream::pending())
}

type Source = stream::BoxStream<'static, ()>;

macro_rules! source {
    ($listener:expr) => {
        $listener.ok().map(|mut listener| stream::poll_fn(move |context| listener.poll_recv(context)).boxed())
    };
}

#[cfg(unix)]
fn sources() -> Vec<Source> {
    use tokio::signal::unix::{SignalKind, signal};

    [SignalKind::interrupt(), SignalKind::terminate()].into_iter().filter_map(|kind| source!(signal(kind))).collect()
}

/// Listening would undo `nohup`. Linux tells whether that is in force; elsewhere it shows in the missing terminal.
#[cfg(unix)]
fn hang_up() -> Option<Source> {
    use std::io::IsTerminal;

    use tokio::signal::unix::{SignalKind, signal};

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|peer_link| u64::from_str_radix(peer_link.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let has_terminal = || std::io::stdout().is_terminal() || std::io::stderr().is_terminal();
    if ignored.map_or_else(has_terminal, |ignored| ignored & 1 == 0) {
        source!(signal(SignalKind::hangup()))
    } else {
        None
    }
}

#[cfg(windows)]
fn hang_up() -> Option<Source> {
    None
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
