//! Lists, reads and forgets tasks. It needs no running process. All of it reads files, so call it off the async threads.

mod find;
mod forget;
mod list;
mod read;

pub use find::{Task, agent_ids, find};
pub use forget::{Forgotten, forget, transcripts_of};
pub use list::{Listed, Page, Query, page};
pub use read::{State, Transcript};
