//! Cancels a task, and finds out what really became of it.

use std::path::PathBuf;
use std::time::Duration;

use a2a_base::{Home, Problem, disk, json, problem, text};
use a2a_executor::supervisor::RunFolder;
use tokio::time::timeout;

use crate::config::profile::Profile;
use crate::control;
use crate::control::snapshot::AgentSnapshot;
use crate::store::{AgentDir, ledger, runs};

/// An executor has 13 s to stop.
const TIME_TO_STOP: Duration = Duration::from_secs(30);
/// A delivery that can pass does so well within this.
const TIME_TO_DELIVER: Duration = Duration::from_secs(5);
/// More lines than can have been written since the task's end.
const RECENT_RECORDS: usize = 2000;

#[derive(Debug)]
#[non_exhaustive]
pub enum Fate {
    /// It had finished, and the platform has its answer.
    Completed,
    /// It had finished, and its answer is still on its way.
    Delivering,
    Failed {
        /// `None` while the platform has not been told.
        reason: Option<String>,
        kept: Option<PathBuf>,
    },
    /// It has ended with no runtime, and the next start reports how.
    Unreported,
    /// It has ended, and the ledger does not say how.
    Unknown,
}

/// Whether a cancel could reach the task.
pub fn is_in_flight(agent: &AgentSnapshot, task_id: &str) -> bool {
    is_running(agent, task_id) || agent.waiting_results.iter().any(|result| result.task_run_id == task_id)
}

/// Whether the task works on with no runtime, and so can be cancelled though no snapshot lists it.
pub fn is_unattended(home: &Home, profile: &Profile, task_id: &str) -> bool {
    unattended_run(home, profile, task_id).is_some()
}

pub async fn cancel(home: &Home, profile: &Profile, task_id: &str) -> Result<Fate, Problem> {
    if let Some(run) = unattended_run(home, profile, task_id) {
        run.ask_to_stop(&text!("task_cancelled"));
        let ending = timeout(TIME_TO_STOP, run.supervisor_gone()).await;
        ending.map_err(|_| problem!(Process, "holder_silent", waited = TIME_TO_STOP))?;
        return Ok(Fate::Unreported);
    }
    control::cancel(home, profile, task_id)?;
    control::wait_until(home, profile, TIME_TO_STOP, |agent| !is_running(agent, task_id)).await?;
    control::wait_until(home, profile, TIME_TO_DELIVER, |agent| !is_in_flight(agent, task_id)).await.ok();

    let agent = AgentSnapshot::read(home, profile);
    let kept = agent.undelivered.iter().rfind(|result| result.task_run_id == task_id).map(|result| result.path.clone());
    if let Some(waiting) = agent.waiting_results.iter().find(|result| result.task_run_id == task_id) {
        return Ok(if waiting.is_failure { Fate::Failed { reason: None, kept } } else { Fate::Delivering });
    }
    let (home, agent_id, task_id) = (home.clone(), profile.agent_id.clone(), task_id.to_owned());
    let latest = disk::blocking(move || {
        let mut records = ledger::newest_first(&home, &agent_id).ok()?.take(RECENT_RECORDS).flatten();
        records.find(|record| json::string(record, "task_run_id").as_ref() == Some(&task_id))
    });
    let latest = latest.await.unwrap_or_default();
    Ok(match json::string(&latest, "event").as_deref() {
        Some(ledger::TASK_COMPLETED) => Fate::Completed,
        Some(ledger::TASK_FAILED) => Fate::Failed { reason: json::string(&latest, "error_summary"), kept },
        _ => Fate::Unknown,
    })
}

fn unattended_run(home: &Home, profile: &Profile, task_id: &str) -> Option<RunFolder> {
    let dir = AgentDir::of(home, profile);
    runs::under_way(&dir).find(|run| run.is_of(task_id)).filter(|_| !control::lock::is_held(&dir))
}

fn is_running(agent: &AgentSnapshot, task_id: &str) -> bool {
    agent.running_tasks.iter().any(|task| task.task_run_id == task_id)
}
