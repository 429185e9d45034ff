//! What was asked, done and answered in each task, redacted, for the owner alone. Nothing here is synced, and nothing
//! that fails here may cost a task.

mod entry;
mod place;
mod read;
mod report;
mod request;
mod search;
mod steps;
mod sweep;
#[cfg(test)]
mod tests;
mod write;

pub use entry::{Call, Content, End, Entry, FileCopy, ListedFile, Piece, Reported, Request, Verdict};
pub(crate) use place::{Place, folder_of, root};
pub(crate) use read::{Outline, Reading};
pub(crate) use report::{end, has_report, report};
pub(crate) use request::begin;
pub(crate) use search::{ids_beginning_with, search};
pub(crate) use steps::Steps;
pub(crate) use sweep::{is_in_flight, sweep};
pub(crate) use write::{has_grown_by, started};
