use std::collections::HashSet;
use std::sync::Arc;

use a2a_engine::Text;
use a2a_engine::demo::Demo;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::view::{DemoView, Destination, TaskChanges, UpdateView};

#[derive(Default)]
pub struct State {
    pub destination: Option<Destination>,
    pub demo: Option<DemoSession>,
    pub test_step: Option<Text>,
    pub task_changes: TaskChanges,
    pub stop_test: CancellationToken,
    /// Profile and id of tasks that the user has cancelled, and so need not hear of.
    pub cancelled: HashSet<(String, String)>,
    pub lacks_tray: bool,
    pub has_had_tray: bool,
    pub update: UpdateView,
    pub call_off_update: CancellationToken,
    pub asking_to_quit: bool,
    /// Waits for the running tasks, and then quits.
    pub finishing: Option<AbortOnDropHandle<()>>,
    pub quitting: bool,
}

pub struct DemoSession {
    pub demo: Arc<Demo>,
    pub view: DemoView,
    pub _redrawing: AbortOnDropHandle<()>,
    pub awaiting: Option<AbortOnDropHandle<()>>,
}
