//! Our files: their names, their encodings, and the problems that they cause.

pub mod left_out;
pub mod names;

use std::io;
use std::path::Path;

pub use a2a_files::*;

use crate::{Area, Problem, problem};

/// Runs file work off the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and drops the caller next.
        Err(Err(_)) => std::future::pending().await,
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> Problem {
    problem!(Storage, "file_unreadable", path = path, error = error)
}

pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    problem!(Storage, "file_unwritable", path = path, error = error)
}

pub fn not_text(area: Area, path: &Path) -> Problem {
    Problem { area, ..problem!(Storage, "file_encoding", path = path) }
}
