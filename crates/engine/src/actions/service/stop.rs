//! Task Scheduler can only kill, so there a file asks the service to end its tasks and stop.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use a2a_base::{Home, Problem, disk, problem};

use super::manager::{self, STOP_PATIENCE};
use crate::host::watcher::Files;

const LOOK_AGAIN: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_secs(2);

/// Shows that the service is running, for as long as it is kept.
pub struct Listener {
    home: Home,
    _lock: File,
}

impl Listener {
    pub fn new(home: &Home) -> Result<Self, Problem> {
        let path = lock_file(home);
        let lock = disk::open_lock(&path).and_then(|file| file.lock_shared().map(|()| file));
        let lock = lock.map_err(|error| disk::unwritable(&path, &error))?;
        // It may be left from a `service remove` that was interrupted.
        manager::delete(&request_file(home))?;
        Ok(Self { home: home.clone(), _lock: lock })
    }

    pub async fn requested(&self) {
        let mut files = Files::watch(&self.home);
        while !request_file(&self.home).exists() {
            let needs_polling = files.needs_polling();
            tokio::select! {
                () = files.changed() => {}
                () = tokio::time::sleep(POLL), if needs_polling => {}
            }
        }
    }
}

/// Returns once no service runs on this home.
pub(super) fn request(home: &Home) -> Result<(), Problem> {
    let (request, began) = (request_file(home), Instant::now());
    while File::open(lock_file(home)).is_ok_and(|file| file.try_lock().is_err()) {
        if began.elapsed() > STOP_PATIENCE {
            return Err(overdue());
        }
        if !request.exists() {
            manager::write(&request, b"")?;
        }
        std::thread::sleep(LOOK_AGAIN);
    }
    manager::delete(&request)
}

pub(super) fn overdue() -> Problem {
    problem!(Process, "service_still_running", waited = STOP_PATIENCE).with_command("a2a-runtime status")
}

fn lock_file(home: &Home) -> PathBuf {
    home.locks_dir().join("service.lock")
}

fn request_file(home: &Home) -> PathBuf {
    home.control_dir().join("service.stop")
}
