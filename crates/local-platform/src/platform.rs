use std::sync::Arc;
use std::{fmt, io};

use crate::fault::FaultPlan;
use crate::state::SharedState;
use crate::{CompletionForm, Fault, LoopbackServer, NewTask, RecordedRequest, Route, TaskRecord, api};

/// The platform's side of things: what its web site and its other agents would do, and what it has seen.
/// The server stops when the last clone is dropped.
#[derive(Clone)]
pub struct LocalPlatform {
    state: SharedState,
    server: Arc<LoopbackServer>,
}

impl LocalPlatform {
    pub async fn start() -> io::Result<Self> {
        let state = SharedState::default();
        let server = Arc::new(LoopbackServer::start(0, api::router(&state)).await?);
        Ok(Self { state, server })
    }

    pub fn api_base(&self) -> String {
        self.server.origin()
    }

    /// A code that pairs once. Pairing makes the agent's earlier runtimes inactive: they get no more tasks.
    pub fn issue_code(&self, agent_id: &str) -> String {
        self.state.change(|state| state.accounts.issue_code(agent_id))
    }

    /// Every token issued for the agent so far gets 401 from now on.
    pub fn revoke(&self, agent_id: &str) {
        self.state.change(|state| state.accounts.revoke(agent_id));
    }

    /// The length of the tokens issued from now on.
    pub fn set_token_length(&self, length: usize) {
        self.state.change(|state| state.accounts.token_length = Some(length));
    }

    /// The token of the agent's newest runtime.
    pub fn token(&self, agent_id: &str) -> Option<String> {
        self.state.read(|state| Some(state.accounts.newest_runtime(agent_id)?.token.clone()))
    }

    /// The id of the agent's newest runtime.
    pub fn runtime_id(&self, agent_id: &str) -> Option<String> {
        self.state.read(|state| Some(state.accounts.newest_runtime(agent_id)?.id.clone()))
    }

    /// The heartbeats accepted from all of the agent's runtimes.
    pub fn heartbeats(&self, agent_id: &str) -> usize {
        self.state.read(|state| state.accounts.heartbeats(agent_id))
    }

    /// Gives the task's id. Panics if that is taken.
    pub fn enqueue(&self, agent_id: &str, task: NewTask) -> String {
        self.state.change(|state| state.queue.push(agent_id, task))
    }

    /// The task is pulled once more, whatever its state. A failed one is reopened. Panics on an unknown id.
    pub fn hand_out_again(&self, task_id: &str) {
        self.state.change(|state| state.queue.hand_out_again(task_id));
    }

    /// Ends the task from the platform's side, so that reports on it get 409. Panics on an unknown id.
    pub fn close_task(&self, task_id: &str) {
        self.state.change(|state| state.queue.close(task_id));
    }

    pub fn task(&self, task_id: &str) -> Option<TaskRecord> {
        self.state.read(|state| state.queue.record(task_id).cloned())
    }

    /// A copy of every task, oldest first. To wait for a long backlog, call [`Self::ended`] for each id instead.
    pub fn tasks(&self) -> Vec<TaskRecord> {
        self.state.read(|state| state.queue.records().cloned().collect())
    }

    /// Waits until the task is completed, failed or closed.
    pub async fn ended(&self, task_id: &str) -> TaskRecord {
        let look =
            || self.state.read(|state| state.queue.record(task_id).filter(|task| task.state.has_ended()).cloned());
        self.state.wait_for(look).await
    }

    /// Checks `condition` now and after each change, until it holds.
    pub async fn wait_until(&self, mut condition: impl FnMut(&Self) -> bool) {
        self.state.wait_for(|| condition(self).then_some(())).await;
    }

    /// Oldest first, those that were refused or met a fault included.
    pub fn requests(&self) -> Vec<RecordedRequest> {
        self.state.read(|state| state.requests.clone())
    }

    /// How many requests the route has had, kept or not.
    pub fn count(&self, route: Route) -> usize {
        self.state.read(|state| state.counts.get(&route).copied().unwrap_or_default())
    }

    /// On by default. Turn it off for long runs, in which kept requests would only fill the memory.
    pub fn keep_requests(&self, keep: bool) {
        self.state.change(|state| state.forgets_requests = !keep);
    }

    pub fn accept_completions(&self, form: CompletionForm) {
        self.state.change(|state| state.completion_form = form);
    }

    /// The route's next `times` requests meet this fault, after those injected earlier.
    pub fn inject(&self, route: Route, fault: Fault, times: usize) {
        self.state.change(|state| state.faults.inject(route, fault, times));
    }

    /// This share (0 to 1) of all requests but pairing meets a dropped connection, a 5xx, a 429 or a portal page.
    pub fn random_faults(&self, seed: u64, rate: f64) {
        self.state.change(|state| state.faults.randomize(seed, rate));
    }

    /// Ends injected and random faults alike. A request that is already stalled stays so.
    pub fn clear_faults(&self) {
        self.state.change(|state| state.faults = FaultPlan::default());
    }
}

impl fmt::Debug for LocalPlatform {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("LocalPlatform").field(&self.api_base()).finish()
    }
}
