//! Looks at what admission cannot know without I/O: the executor, the day's use and the disk.

use std::time::Duration;

use tokio::time::Instant;

use super::rules::health::Source;
use super::{Runner, daily};
use crate::config::profile::{self, ExecutorOrigin};

/// In a burst of quick tasks, their answers say more of the executor than a check before each would.
const CHECK_LASTS: Duration = Duration::from_millis(250);

/// `is_in_burst`: the last pull brought a task.
pub async fn refresh(runner: &Runner, is_in_burst: bool) {
    let is_checked = {
        let state = runner.state.borrow();
        state.shown.executor.ready == Some(true) && state.checked_at.is_some_and(|at| at.elapsed() < CHECK_LASTS)
    };
    if !(is_in_burst && is_checked) {
        check_executor(runner).await;
    }
    daily::refresh(runner).await;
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
    runner.state.send_if_modified(|state| {
        state.checked_at = Some(Instant::now());
        false
    });
    if ready != was_ready {
        runner.state.send_modify(|state| state.shown.executor.ready = ready);
    }
    // An executor that went away and came back has been seen to by someone.
    if (was_ready, ready) == (Some(false), Some(true)) {
        runner.state.send_modify(|state| state.retry_executor(runner.now()));
    }
}
