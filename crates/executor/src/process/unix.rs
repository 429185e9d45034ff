use std::io;

use process_wrap::tokio::{CommandWrap, ProcessGroup};
use rustix::process::{Pid, Signal, WaitOptions, geteuid, kill_process, setsid, waitpid};
use tokio::process::{Child, Command};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// A group of its own also keeps the terminal's Ctrl-C away from the child.
pub fn set_apart(command: &mut CommandWrap) {
    command.wrap(ProcessGroup::leader());
}

/// Starts a process that is to outlive us. It calls [`leave_session`] itself, which a group's leader could not.
pub fn spawn_survivor(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// No signal to the parent's group or terminal reaches this process any more.
pub fn leave_session() {
    setsid().ok();
}

/// From now on, the system's requests to end this process only cancel the token.
pub fn on_stop_signal() -> CancellationToken {
    let token = CancellationToken::new();
    for mut signals in
        [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()].into_iter().flat_map(signal)
    {
        let token = token.clone();
        tokio::spawn(async move { signals.recv().await.map(|()| token.cancel()) });
    }
    token
}

pub fn reap_when_it_ends(id: u32) {
    if let Some(child) = pid(id) {
        std::thread::spawn(move || rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty())));
    }
}

pub fn hide_console(_command: &mut std::process::Command) {}

/// Returns whether the process could be asked.
pub fn ask_to_stop(id: u32) -> bool {
    pid(id).is_some_and(|pid| kill_process(pid, Signal::TERM).is_ok())
}

/// As Ctrl-C would. Returns whether the process could be interrupted.
pub fn interrupt(id: u32) -> bool {
    pid(id).is_some_and(|pid| kill_process(pid, Signal::INT).is_ok())
}

pub fn kill(id: u32) {
    pid(id).map(|pid| kill_process(pid, Signal::KILL));
}

pub fn is_superuser() -> bool {
    geteuid().is_root()
}

fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.try_into().ok()?)
}
