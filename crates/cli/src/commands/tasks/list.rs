use a2a_engine::history::Outcome;
use a2a_engine::tasks::{self, Listed, Query};
use a2a_engine::{Home, Problem, Text, text};
use clap::Args;

use crate::commands::context::Format;
use crate::help::help;
use crate::output;

const LONGEST_TITLE: usize = 80;
const LONGEST_NAME: usize = 30;

#[derive(Args)]
pub struct List {
    #[arg(long, value_name = "TEXT", help = help!("help_search"))]
    search: Option<String>,
    #[arg(long, value_name = "ID", help = help!("help_conversation"))]
    conversation: Option<String>,
    #[arg(long, value_name = "N", default_value_t = 20, hide_default_value = true, help = help!("help_tasks_tail"))]
    tail: usize,
    #[command(flatten)]
    format: Format,
}

impl List {
    pub fn run(self, home: &Home, agent_ids: Vec<String>) -> Result<(), Problem> {
        let (has_several_agents, is_narrowed) =
            (agent_ids.len() > 1, self.search.is_some() || self.conversation.is_some());
        let mut query = Query::default();
        (query.history.agent_ids, query.history.search) = (agent_ids, self.search.unwrap_or_default());
        query.conversation_id = self.conversation;
        let mut listed = tasks::page(home, &query, None, self.tail)?.tasks;
        listed.reverse();
        if self.format.json {
            output::data(&listed);
        } else if listed.is_empty() && self.tail > 0 {
            output::note(if is_narrowed { text!("no_task_matches") } else { text!("no_tasks") });
        } else {
            output::table(listed.into_iter().map(|task| row(task, has_several_agents)));
        }
        Ok(())
    }
}

fn row(Listed { row, title, requester, .. }: Listed, names_agent: bool) -> [String; 4] {
    let outcome = match row.outcome {
        Outcome::Completed if row.unconfirmed => text!("outcome_unconfirmed"),
        Outcome::Completed => text!("outcome_completed"),
        Outcome::Failed => text!("outcome_failed"),
        Outcome::Unfinished => text!("outcome_unfinished"),
    };
    let short = |words: &str, longest| Text::verbatim(words).shortened(longest);
    let about = match (title, requester) {
        (Some(title), Some(who)) => {
            text!("task_title_from", title = short(&title, LONGEST_TITLE), who = short(&who, LONGEST_NAME))
        }
        (Some(title), None) => short(&title, LONGEST_TITLE),
        (None, _) => text!("task_without_transcript", summary = short(&row.summary, LONGEST_TITLE)),
    };
    let time = row.at.map(|at| output::local_time(at, "%Y-%m-%d %H:%M")).unwrap_or_default();
    let task = if names_agent { format!("{} ({})", row.task_run_id, row.agent_id) } else { row.task_run_id };
    [time, task, outcome.to_string(), about.to_string()]
}
