//! Whether a task could be done now: the executor, the day's caps, the disk.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Problem, text};
use tokio::time::{Instant, timeout_at};

use super::health::Source;
use super::{Runner, daily};
use crate::config::profile::{self, ExecutorOrigin};

const FIRST_REST: Duration = Duration::from_secs(60);
const LONGEST_REST: Duration = Duration::from_secs(30 * 60);

pub async fn refresh(runner: &Arc<Runner>) {
    rested(runner).await;
    check_executor(runner).await;
    runner.report(Source::DailyCap, daily::check(runner).await.err());
    let is_doubtful = runner.state.borrow().health.has(Source::Disk);
    runner.report(Source::Disk, runner.journal.check_room(is_doubtful).err());
}

async fn check_executor(runner: &Runner) {
    let (mapping, is_default, was_ready) = {
        let state = runner.state.borrow();
        (
            state.mapping.clone(),
            state.shown.executor.origin == Some(ExecutorOrigin::Default),
            state.shown.executor.ready,
        )
    };
    runner.report(Source::DefaultAdapter, is_default.then(profile::default_adapter_note));

    let checked = async { runner.executor()?.check().await }.await;
    if runner.state.borrow().mapping != mapping {
        return;
    }
    let ready = Some(checked.is_ok());
    runner.report(Source::Executor, checked.err());
    if ready != was_ready {
        runner.state.send_modify(|state| state.shown.executor.ready = ready);
    }
    // An executor that went away and came back has been seen to by someone.
    if (was_ready, ready) == (Some(false), Some(true)) {
        runner.report(Source::Unstarted, None);
    }
}

fn rest_after(failures_in_a_row: u32) -> Duration {
    FIRST_REST.saturating_mul(2u32.saturating_pow(failures_in_a_row)).min(LONGEST_REST)
}

/// After a login or quota failure, so that one bad key does not fail the whole queue.
pub fn rest(runner: &Runner, cause: Problem) {
    let length = rest_after(runner.state.borrow().failures_in_a_row);
    runner.state.send_modify(|state| {
        (state.failures_in_a_row, state.resting_until) = (state.failures_in_a_row + 1, Some(Instant::now() + length))
    });
    let next = text!("resting_next", next = cause.next, length = length);
    runner.report(Source::Resting, Some(Problem { next, ..cause }));
}

pub async fn rested(runner: &Runner) {
    let mut states = runner.state.subscribe();
    loop {
        let Some(until) = states.borrow().resting_until else { return };
        if timeout_at(until, states.wait_for(|state| state.resting_until != Some(until))).await.is_err() {
            runner.state.send_modify(|state| state.resting_until = None);
            runner.report(Source::Resting, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rests_double_from_a_minute_to_half_an_hour() {
        assert_eq!(
            [0, 1, 4, 5, 400].map(|failures_in_a_row| rest_after(failures_in_a_row).as_secs() / 60),
            [1, 2, 16, 30, 30]
        );
    }
}
