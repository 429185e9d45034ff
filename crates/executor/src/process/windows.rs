use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;

use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A job object. Windows ends its processes when it is dropped, and when we die.
pub struct Group {
    _job: Job,
}

impl Group {
    pub fn of(child: &Child) -> Option<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close()).ok()?;
        job.assign_process(child.raw_handle()? as isize).ok()?;
        Some(Self { _job: job })
    }
}

pub fn prepare(command: &mut Command) {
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
