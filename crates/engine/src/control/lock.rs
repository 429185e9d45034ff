//! The kernel lock that lets one process run an agent. It goes with its process, so a crash leaves nothing stale.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use a2a_base::{Problem, disk};

use crate::store::AgentDir;

pub struct Lock {
    _file: File,
}

/// `None` means that another process has it.
pub fn acquire(dir: &AgentDir) -> Result<Option<Lock>, Problem> {
    acquire_at(&dir.lock_file())
}

pub fn is_held(dir: &AgentDir) -> bool {
    is_held_at(&dir.lock_file())
}

pub fn acquire_at(path: &Path) -> Result<Option<Lock>, Problem> {
    let file = disk::open_lock(path).map_err(|error| disk::unwritable(path, &error))?;
    for _ in 0..200 {
        match file.try_lock() {
            Ok(()) => return Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) if is_held_at(path) => break,
            // Someone is only looking, as `is_held` does.
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            Err(TryLockError::Error(error)) => return Err(disk::unwritable(path, &error)),
        }
    }
    Ok(None)
}

pub fn is_held_at(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
