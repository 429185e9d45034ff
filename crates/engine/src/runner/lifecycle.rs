//! Starts a runner's loops, and stops them in stages.

use std::sync::Arc;
use std::time::Duration;

use a2a_executor::supervisor::TIME_TO_FINISH;
use tokio::time::{sleep, timeout};

use super::{Process, Runner, heartbeat, intake, publish, pull, share, status, trial};
use crate::config::profile::Profile;
use crate::control::lock::Lock;
use crate::store::{ledger, runs};

const LONGEST_STOP: Duration = Duration::from_secs(27);
const TIME_TO_FINISH_IN_A_HURRY: Duration = Duration::from_secs(1);

pub fn start(process: &Arc<Process>, profile: &Profile, lock: Lock) -> Arc<Runner> {
    let runner = Arc::new(Runner::new(process, profile, lock));
    runner.record(&ledger::Event::RuntimeStarted);
    intake::recover(&runner);
    publish::write(&runner, &status::snapshot(&runner));
    if !profile.is_local() {
        runner.spawn_loop(heartbeat::run(runner.clone()));
    }
    runner.spawn_loop(publish::run(runner.clone()));
    runner.spawn_work(pull::run(runner.clone()));
    runner.spawn_work(trial::run(runner.clone()));
    runner.spawn_work(share::run(runner.clone()));
    runner
}

/// Stops pulling, gives running tasks a moment, ends them, and reports. What is left is in the journal.
pub async fn stop(runner: &Runner) {
    runner.stop.pulling.cancel();
    runner.work.close();
    runs::all(&runner.dir).for_each(|folder| folder.announce_shutdown());
    let hurried = async {
        runner.process.hurry.cancelled().await;
        sleep(TIME_TO_FINISH_IN_A_HURRY).await;
    };
    let has_finished = tokio::select! {
        finished = timeout(TIME_TO_FINISH, runner.work.wait()) => finished.is_ok(),
        () = hurried => false,
    };
    if !has_finished {
        runner.stop.tasks.cancel();
        timeout(LONGEST_STOP - TIME_TO_FINISH, runner.work.wait()).await.ok();
    }
    close(runner).await;
}

/// Stops pulling, and leaves every run that the next process can take up. It waits for the others, however long.
pub async fn hand_over(runner: &Runner) {
    runner.stop.handing_over.cancel();
    runner.stop.pulling.cancel();
    runner.work.close();
    runner.slots.idle().await;
    timeout(TIME_TO_FINISH, runner.work.wait()).await.ok();
    close(runner).await;
}

async fn close(runner: &Runner) {
    runner.stop.everything.cancel();
    runner.work.wait().await;
    runner.journal.close().await;
    runner.lock.lock().take();
}
