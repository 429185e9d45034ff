use rustix::process::{Pid, Signal, geteuid, kill_process, kill_process_group};
use tokio::process::{Child, Command};

/// The child's process group, which is killed when this is dropped.
pub struct Group(Pid);

impl Group {
    pub fn of(child: &Child) -> Option<Self> {
        pid(child.id()?).map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        kill_process_group(self.0, Signal::KILL).ok();
    }
}

/// A group of its own also keeps the terminal's Ctrl-C away from the child.
pub fn prepare(command: &mut Command) {
    command.process_group(0);
}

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
