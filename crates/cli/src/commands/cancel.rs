use std::process::ExitCode;
use std::time::Duration;

use a2a_engine::cancel::{self, Fate};
use a2a_engine::profile::Profiles;
use a2a_engine::snapshot::AgentSnapshot;
use a2a_engine::{problem, text};
use clap::Args;

use super::context::{Context, Exit};
use crate::help::help;
use crate::output;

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
        let has_task = |profile| {
            cancel::is_in_flight(&AgentSnapshot::read(home, profile), task)
                || cancel::is_unattended(home, profile, task)
        };
        let profiles = Profiles::load(home)?;
        let candidates =
            if context.choice.is_named() { vec![profiles.choose(&context.choice)?] } else { profiles.one_per_agent() };
        let find = || candidates.iter().filter(|profile| has_task(**profile)).collect::<Vec<_>>();
        if find().is_empty() {
            tokio::time::sleep(PUBLISHING_DELAY).await;
        }
        let profile = match find()[..] {
            [profile] => profile,
            [] => return Err(problem!(Input, "task_not_running", task = task).with_command("a2a-runtime status")),
            _ => return Err(problem!(Input, "task_ambiguous", task = task)),
        };
        match cancel::cancel(home, profile, task).await? {
            Fate::Completed => output::say(text!("cancel_too_late", task = task)),
            Fate::Delivering => output::say(text!("cancel_still_delivering", task = task)),
            Fate::Failed { reason, kept } => {
                output::say(match reason {
                    Some(reason) => text!("now_cancelled", task = task, reason = reason),
                    None => text!("cancel_not_reported", task = task),
                });
                kept.iter().for_each(|path| output::say(text!("cancel_kept", path = path)));
            }
            Fate::Unreported => output::say(text!("cancel_unreported", task = task)),
            _ => output::say(text!("cancel_ended", task = task)),
        }
        Ok(ExitCode::SUCCESS)
    }
}
