//! Whether a task could be done now: the executor, the day's caps, the disk.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Problem, text};
use a2a_executor::{Executor, Mapping};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use super::health::Source;
use super::{Agent, daily};
use crate::executors;
use crate::profile::{self, ExecutorOrigin};

const FIRST_REST: Duration = Duration::from_secs(60);
const LONGEST_REST: Duration = Duration::from_secs(30 * 60);

/// The executor for the current mapping, kept so that it can remember what it has found out.
#[derive(Default)]
pub struct Built(Mutex<Option<(Mapping, Arc<dyn Executor>)>>);

impl Built {
    pub fn forget(&self) {
        self.0.lock().take();
    }
}

impl Agent {
    pub(super) fn executor(&self) -> Result<Arc<dyn Executor>, Problem> {
        let mapping = self.state.borrow().mapping.clone()?;
        let mut built = self.executor.0.lock();
        if let Some((_, executor)) = built.as_ref().filter(|(own, _)| *own == mapping) {
            return Ok(executor.clone());
        }
        let executor = executors::build(&self.host.home, &mapping)?;
        Ok(built.insert((mapping, executor)).1.clone())
    }

    /// After a login or quota failure, so that one bad key does not fail the whole queue.
    pub(super) fn rest(&self, cause: Problem) {
        let length = rest_after(self.state.borrow().strikes);
        self.state.send_modify(|state| {
            (state.strikes, state.resting_until) = (state.strikes + 1, Some(Instant::now() + length))
        });
        let next = text!("resting_next", next = cause.next, length = length);
        self.report(Source::Resting, Some(Problem { next, ..cause }));
    }

    pub(super) async fn rested(&self) {
        let mut states = self.state.subscribe();
        loop {
            let Some(until) = states.borrow().resting_until else { return };
            if timeout_at(until, states.wait_for(|state| state.resting_until != Some(until))).await.is_err() {
                self.state.send_modify(|state| state.resting_until = None);
                self.report(Source::Resting, None);
            }
        }
    }
}

pub async fn refresh(agent: &Arc<Agent>) {
    agent.rested().await;
    check_executor(agent).await;
    agent.report(Source::DailyCap, daily::check(agent).await.err());
    let is_doubtful = agent.state.borrow().health.has(Source::Disk);
    agent.report(Source::Disk, agent.journal.check_room(is_doubtful).err());
}

async fn check_executor(agent: &Agent) {
    let (mapping, is_default, was_ready) = {
        let state = agent.state.borrow();
        (
            state.mapping.clone(),
            state.shown.executor.origin == Some(ExecutorOrigin::Default),
            state.shown.executor.ready,
        )
    };
    agent.report(Source::DefaultAdapter, is_default.then(profile::default_adapter_note));

    let checked = async { agent.executor()?.check().await }.await;
    if agent.state.borrow().mapping != mapping {
        return;
    }
    let ready = Some(checked.is_ok());
    agent.report(Source::Executor, checked.err());
    if ready != was_ready {
        agent.state.send_modify(|state| state.shown.executor.ready = ready);
    }
    // An executor that went away and came back has been seen to by someone.
    if (was_ready, ready) == (Some(false), Some(true)) {
        agent.report(Source::Unstarted, None);
    }
}

fn rest_after(strikes: u32) -> Duration {
    FIRST_REST.saturating_mul(2u32.saturating_pow(strikes)).min(LONGEST_REST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rests_double_from_a_minute_to_half_an_hour() {
        assert_eq!([0, 1, 4, 5, 400].map(|strikes| rest_after(strikes).as_secs() / 60), [1, 2, 16, 30, 30]);
    }
}
