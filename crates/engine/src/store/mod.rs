//! An agent's folder: the journal, the ledger, reports, kept files and transcripts.

mod agent_dir;
pub mod journal;
mod json_lines;
pub mod kept;
pub mod ledger;
pub mod report;
pub mod runs;
pub mod stop_record;
pub mod transcript;

pub use agent_dir::AgentDir;
