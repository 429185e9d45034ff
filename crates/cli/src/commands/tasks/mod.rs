//! `tasks`: what was asked of the agents, and what they did.

mod list;
mod show;
mod words;

use std::process::ExitCode;

use a2a_engine::tasks::{self, Task};
use a2a_engine::{Problem, text};
use clap::Subcommand;

use super::context::{Context, Exit, Format};
use crate::help::help;
use crate::output;

#[derive(Subcommand)]
pub enum Tasks {
    #[command(about = help!("about_tasks_list"))]
    List(list::List),
    #[command(about = help!("about_tasks_show"))]
    Show {
        #[arg(value_name = "ID", help = help!("help_task_prefix"))]
        task: String,
        #[arg(long, short, help = help!("help_follow"))]
        follow: bool,
        #[command(flatten)]
        format: Format,
    },
    #[command(about = help!("about_tasks_forget"))]
    Forget {
        #[arg(value_name = "ID", help = help!("help_task_prefix"))]
        task: String,
    },
}

impl Tasks {
    pub fn run(self, context: &Context) -> Exit {
        let (home, agent_ids) = (&context.home, agent_ids(context)?);
        match self {
            Self::List(list) => list.run(home, agent_ids)?,
            Self::Show { task, follow, format } => {
                let task = tasks::find(home, &agent_ids, &task)?;
                if follow { show::follow(home, &task, &format) } else { show::once(home, &task, &format) }?;
            }
            Self::Forget { task } => forget(context, &tasks::find(home, &agent_ids, &task)?)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Every agent, removed ones too, unless one is chosen.
fn agent_ids(context: &Context) -> Result<Vec<String>, Problem> {
    let all = tasks::agent_ids(&context.home);
    match (&context.choice.agent_id, &context.choice.profile) {
        (None, None) => Ok(all),
        (Some(id), None) if all.contains(id) => Ok(vec![id.clone()]),
        _ => Ok(vec![context.profile()?.agent_id]),
    }
}

fn forget(context: &Context, task: &Task) -> Result<(), Problem> {
    let (forgotten, task) = (tasks::forget(&context.home, task)?, &task.task_run_id);
    output::say(match (forgotten.had_transcript, forgotten.had_files) {
        (_, true) => text!("task_forgotten_with_files", task = task),
        (true, false) => text!("task_forgotten", task = task),
        (false, false) => text!("task_had_nothing", task = task),
    });
    if forgotten.is_in_flight {
        output::say(text!("task_goes_on_unrecorded", task = task));
    }
    forgotten.results_left.iter().for_each(|path| output::say(text!("task_result_left", path = path)));
    Ok(())
}
