use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;

use process_wrap::tokio::{CommandWrap, CreationFlags, JobObject};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Windows ends a job's processes also when we die.
pub fn set_apart(command: &mut CommandWrap) {
    command.wrap(CreationFlags(CREATE_NO_WINDOW)).wrap(JobObject);
}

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
