use std::process::ExitCode;
use std::time::Duration;

use a2a_engine::profile::Profiles;
use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::{control, problem, text};
use clap::Args;

use super::context::{Context, Exit};
use crate::help::help;
use crate::output;

/// An executor has 13 s to stop.
const PATIENCE: Duration = Duration::from_secs(30);
/// The running process publishes its state a moment after it changes.
const PUBLISHING_DELAY: Duration = Duration::from_millis(500);

#[derive(Args)]
pub struct Cancel {
    #[arg(value_name = "TASK", help = help!("help_task"))]
    task: String,
}

impl Cancel {
    pub async fn run(self, context: &Context) -> Exit {
        let (home, task) = (&context.home, self.task.trim());
        let has_task = |agent: &AgentSnapshot| agent.running_tasks.iter().any(|running| running.task_run_id == task);
        let profiles = Profiles::load(home)?;
        let candidates =
            if context.choice.is_named() { vec![profiles.choose(&context.choice)?] } else { profiles.one_per_agent() };
        let find =
            || candidates.iter().filter(|profile| has_task(&AgentSnapshot::read(home, profile))).collect::<Vec<_>>();
        if find().is_empty() {
            tokio::time::sleep(PUBLISHING_DELAY).await;
        }
        let profile = match find()[..] {
            [profile] => profile,
            [] => return Err(problem!(Input, "task_not_running", task = task).with_command("a2a-runtime status")),
            _ => return Err(problem!(Input, "task_ambiguous", task = task)),
        };
        control::cancel(home, profile, task)?;
        control::wait_until(home, profile, PATIENCE, |agent| !has_task(agent)).await?;
        output::say(text!("now_cancelled", task = task));
        Ok(ExitCode::SUCCESS)
    }
}
