//! An agent's folder: the journal, the ledger, reports and kept files.

mod agent_dir;
pub mod journal;
pub mod kept;
pub mod ledger;
pub mod report;
pub mod runs;
pub mod stop_record;

pub use agent_dir::AgentDir;
