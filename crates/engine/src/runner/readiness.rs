//! Looks at what admission cannot know without I/O: the executor, the day's use and the disk.

use super::rules::health::Source;
use super::{Runner, daily};
use crate::config::profile::{self, ExecutorOrigin};

pub async fn refresh(runner: &Runner) {
    check_executor(runner).await;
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
    if ready != was_ready {
        runner.state.send_modify(|state| state.shown.executor.ready = ready);
    }
    // An executor that went away and came back has been seen to by someone.
    if (was_ready, ready) == (Some(false), Some(true)) {
        runner.state.send_modify(|state| state.retry_executor(runner.now()));
    }
}
