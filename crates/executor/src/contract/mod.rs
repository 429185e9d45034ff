//! What every executor is given and gives back. Nothing here knows a kind.

mod approval;
mod checkpoint;
mod detail;
mod event;
mod excerpt;
mod executor;
mod hours;
mod mapping;
mod mark;
mod outcome;
mod question;
mod refusal;
mod remote_agent;
mod run;

pub(crate) use approval::{Approver, Reply};
pub use approval::{Decision, Question, Scope};
pub use checkpoint::{Checkpoint, Sent};
pub use detail::{Deed, Detail};
pub use event::{Cause, CauseKind, RunEvent};
pub use excerpt::Excerpt;
pub use executor::{Conversation, Executor, Job, Portable, Source};
pub use hours::Hours;
pub use mapping::{Access, Isolation, MAX_CONCURRENCY, Mapping};
pub use outcome::{
    Answer, Failure, FileContent, MAX_FILE_MIB, MAX_FILES, MOST_BYTES_IN_PARTS, Outcome, OutputFile, Usage,
};
pub(crate) use question::{ask, read_ask_mark};
pub use refusal::refusal;
pub use remote_agent::{FanOut, PeerTokens, RemoteAgent};
pub(crate) use run::Delivery;
pub use run::{Activity, Observer, Run};
