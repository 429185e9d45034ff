use process_wrap::tokio::{CommandWrap, ProcessGroup};
use rustix::process::{Pid, Signal, geteuid, kill_process};

/// A group of its own also keeps the terminal's Ctrl-C away from the child.
pub fn set_apart(command: &mut CommandWrap) {
    command.wrap(ProcessGroup::leader());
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
