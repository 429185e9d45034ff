use a2a_engine::tasks::OpenTask;
use jiff::Timestamp;
use serde::Deserialize;
use tokio_util::task::AbortOnDropHandle;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct TaskChoice {
    pub agent: String,
    pub task: String,
    /// Chooses the attempt of that time. `None` is the latest.
    pub at: Option<Timestamp>,
}

/// The task whose page is shown.
pub struct Followed {
    pub which: TaskChoice,
    pub open: OpenTask,
    pub _looking: AbortOnDropHandle<()>,
}
