use std::io;
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;

use process_wrap::tokio::{CommandWrap, CreationFlags, JobObject};
use tokio::process::{Child, Command};
use tokio_util::sync::CancellationToken;

const CREATE_NO_WINDOW: u32 = 0x0800_0000;
const CREATE_BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;

/// Windows ends a job's processes also when we die.
pub fn set_apart(command: &mut CommandWrap) {
    command.wrap(CreationFlags(CREATE_NO_WINDOW)).wrap(JobObject);
}

/// Starts a process with a console of its own, and outside our job unless the job forbids that.
pub fn spawn_survivor(command: &mut Command) -> io::Result<Child> {
    match command.creation_flags(CREATE_NO_WINDOW | CREATE_BREAKAWAY_FROM_JOB).spawn() {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            command.creation_flags(CREATE_NO_WINDOW).spawn()
        }
        spawned => spawned,
    }
}

pub fn leave_session() {}

/// From now on, the system's requests to end this process only cancel the token.
pub fn on_stop_signal() -> CancellationToken {
    use tokio::signal::windows::{ctrl_logoff, ctrl_shutdown};

    let token = CancellationToken::new();
    if let (Ok(mut logoff), Ok(mut shutdown), signalled) = (ctrl_logoff(), ctrl_shutdown(), token.clone()) {
        tokio::spawn(async move {
            tokio::select! {
                _ = logoff.recv() => signalled.cancel(),
                _ = shutdown.recv() => signalled.cancel(),
            }
        });
    }
    token
}

/// Windows has no zombies.
pub fn reap_when_it_ends(_id: u32) {}

pub fn hide_console(command: &mut std::process::Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

/// A program without a window or a console of ours cannot be asked.
pub fn ask_to_stop(_id: u32) -> bool {
    false
}

pub fn interrupt(_id: u32) -> bool {
    false
}

pub fn kill(id: u32) {
    let windows = PathBuf::from(std::env::var_os("SystemRoot").unwrap_or_else(|| r"C:\Windows".into()));
    let mut taskkill = std::process::Command::new(windows.join(r"System32\taskkill.exe"));
    taskkill.args(["/F", "/PID", &id.to_string()]).creation_flags(CREATE_NO_WINDOW);
    taskkill.stdout(Stdio::null()).stderr(Stdio::null()).status().ok();
}

pub fn is_superuser() -> bool {
    false
}
