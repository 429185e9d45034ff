//! Lists, adds up, reads and forgets tasks. It needs no running process. All of it reads files, so call it off the async
//! threads.

mod again;
mod files;
mod find;
mod forget;
mod list;
mod open;
mod overview;
mod period;
mod read;
mod steps;
#[cfg(test)]
mod tests;
mod titles;
mod totals;

pub use again::Again;
pub use files::{File, Preview};
pub use find::{Task, agent_ids, find};
pub use forget::{Forgotten, forget, transcripts_of};
pub use list::{Listed, Page, Query, export, page};
pub use open::{Changes, OpenTask};
pub use overview::{Asked, Attempt, Failure, Fault, Overview};
pub use period::Period;
pub use read::{State, Transcript};
pub use steps::{Argument, Decision, Step, Steps, ToolCall};
pub use titles::Titles;
pub use totals::{DayTotals, Sums, Tally, Totals};
