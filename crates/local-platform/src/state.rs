use std::collections::HashMap;

use serde_json::{Value, json};

use crate::accounts::Accounts;
use crate::fault::FaultPlan;
use crate::queue::Queue;
use crate::refusal::Refusal;
use crate::{CompletionForm, Fault, RecordedRequest, Route};

#[derive(Default)]
pub(crate) struct State {
    pub accounts: Accounts,
    pub queue: Queue,
    pub faults: FaultPlan,
    pub completion_form: CompletionForm,
    pub counts: HashMap<Route, usize>,
    pub requests: Vec<RecordedRequest>,
    pub forgets_requests: bool,
}

pub(crate) enum Verdict {
    Answer(Result<Value, Refusal>),
    Misbehave(Fault),
}

impl State {
    /// `id` is the runtime, agent or task in the request's path, decoded.
    pub fn receive(&mut self, request: RecordedRequest, id: &str) -> Verdict {
        *self.counts.entry(request.route).or_default() += 1;
        if !self.forgets_requests {
            self.requests.push(request.clone());
        }
        let Some(fault) = self.faults.next(request.route) else {
            return Verdict::Answer(self.act(request, id, false));
        };
        if fault == Fault::DropAfter {
            drop(self.act(request, id, true));
        }
        Verdict::Misbehave(fault)
    }

    fn act(&mut self, request: RecordedRequest, id: &str, reply_lost: bool) -> Result<Value, Refusal> {
        let RecordedRequest { route, headers, body, .. } = request;
        let Self { accounts, queue, .. } = self;
        let token = headers.get("x-runtime-token");
        match route {
            Route::Attach => accounts.attach(&body),
            Route::Heartbeat => accounts.authenticate(token)?.heartbeat(&body),
            Route::Status => accounts.authenticate(token)?.status(id),
            Route::Pull => {
                let runtime = accounts.authenticate(token)?;
                runtime.must_serve(id)?;
                Ok(json!({"task_run": queue.pull(runtime, reply_lost)}))
            }
            Route::Progress => queue.running(id, accounts.authenticate(token)?)?.add_progress(&body),
            Route::Artifact => queue.running(id, accounts.authenticate(token)?)?.add_artifact(body),
            Route::Complete => queue.running(id, accounts.authenticate(token)?)?.complete(body, self.completion_form),
            Route::Fail => queue.running(id, accounts.authenticate(token)?)?.fail(&body),
        }
    }
}

/// The state behind a lock that wakes waiters at each change.
#[derive(Clone, Default)]
pub(crate) struct SharedState(tokio::sync::watch::Sender<State>);

impl SharedState {
    pub fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.0.borrow())
    }

    pub fn change<T>(&self, apply: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.0.send_modify(|state| result = Some(apply(state)));
        result.expect("send_modify always calls its closure")
    }

    /// Calls `look`, which may read the state, now and after each change until it finds something.
    pub async fn wait_for<T>(&self, mut look: impl FnMut() -> Option<T>) -> T {
        let mut changes = self.0.subscribe();
        loop {
            if let Some(found) = look() {
                return found;
            }
            changes.changed().await.expect("the sender is borrowed for as long as this waits");
        }
    }
}
