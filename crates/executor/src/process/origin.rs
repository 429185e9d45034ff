//! Tells a task's processes from the owner's.

use std::fs::File;
use std::io;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::tree::MARKER_VARIABLE;

/// Makes our program a supervisor. Its argument is the run's folder, and its input an order.
pub const SUPERVISE_COMMAND: &str = "__supervise";

/// Whether the process, or one that it descends from, is a supervisor or bears a run's mark. One that cannot be found
/// may have been.
pub fn is_part_of_a_task(pid: u32) -> bool {
    let details = ProcessRefreshKind::nothing().without_tasks();
    let details = details.with_environ(UpdateKind::Always).with_cmd(UpdateKind::Always);
    let (mut system, mark) = (System::new(), format!("{MARKER_VARIABLE}="));
    let (mut next, mut child_started) = (Some(Pid::from_u32(pid)), None);
    // Parents' ids can form a circle on Windows, where an orphan keeps that of its dead parent.
    while let Some(pid) = next.filter(|pid| system.process(*pid).is_none()) {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
        let Some(process) = system.process(pid) else { return child_started.is_none() };
        if cfg!(windows) && child_started.is_some_and(|started| started < process.start_time()) {
            return false;
        }
        if process.cmd().get(1).is_some_and(|argument| argument == SUPERVISE_COMMAND)
            || process.environ().iter().any(|variable| variable.as_encoded_bytes().starts_with(mark.as_bytes()))
        {
            return true;
        }
        (next, child_started) = (process.parent(), Some(process.start_time()));
    }
    false
}

/// From now on a descendant that loses its parent becomes our child, and so stays a descendant. Only Linux can.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid())).ok();
}

/// Locks the file in this process's name, until it is closed.
#[cfg(unix)]
pub fn sign(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fcntl_lock(file, rustix::fs::FlockOperation::NonBlockingLockExclusive)?)
}

#[cfg(unix)]
pub fn is_signed_outside_tasks(file: &File) -> bool {
    let lock = rustix::process::fcntl_getlk(file, &rustix::process::FlockType::WriteLock.into());
    let holder = lock.ok().flatten().and_then(|lock| u32::try_from(lock.pid?.as_raw_nonzero().get()).ok());
    holder.is_some_and(|pid| !is_part_of_a_task(pid))
}

/// Windows does not name a lock's holder.
#[cfg(windows)]
pub fn sign(_file: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(windows)]
pub fn is_signed_outside_tasks(_file: &File) -> bool {
    true
}
