//! Which task the start of an id names.

use std::collections::BTreeSet;
use std::io;

use a2a_base::disk::{self, names};
use a2a_base::{Home, Problem, Text, json, problem, text};
use serde::Serialize;

use crate::config::profile::Profiles;
use crate::store::AgentDir;
use crate::store::ledger::{self, Lines};
use crate::store::transcript::{self, Place};

const MOST_CANDIDATES_SHOWN: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Task {
    pub task_run_id: String,
    pub agent_id: String,
}

impl Task {
    pub fn new(agent_id: &str, task_run_id: &str) -> Self {
        Self { task_run_id: task_run_id.into(), agent_id: agent_id.into() }
    }

    pub(super) fn place(&self, home: &Home) -> Place {
        Place::of(home, &self.agent_id, &self.task_run_id)
    }

    pub(super) fn agent_dirs(&self, home: &Home) -> Vec<AgentDir> {
        AgentDir::all_named(home, &names::file_name(&self.agent_id)).collect()
    }
}

/// Every agent that is paired here or has a history here.
pub fn agent_ids(home: &Home) -> Vec<String> {
    let paired = Profiles::load(home).into_iter().flat_map(|profiles| profiles.all).map(|profile| profile.agent_id);
    let with_ledger = disk::entries(&home.root().join("logs")).filter_map(|folder| {
        let name = folder.file_name().into_string().ok()?;
        if names::safe_agent_id(&name) == name {
            return Some(name);
        }
        // An encoded name does not give its id back.
        let lines = Lines::before(&folder.path().join(home.ledger_file("").file_name()?), u64::MAX).ok()?;
        lines.map_while(Result::ok).find_map(|line| json::as_string(&json::parse(&line.bytes)?["agent_id"]))
    });
    paired.chain(with_ledger).collect::<BTreeSet<_>>().into_iter().collect()
}

/// A whole id wins over those that begin with it. Tasks without a transcript count too, or forgetting one twice could
/// forget another.
pub fn find(home: &Home, agent_ids: &[String], start: &str) -> Result<Task, Problem> {
    let start = start.trim();
    let unknown = || problem!(Input, "task_unknown", task = start).with_command("a2a-runtime tasks list");
    if start.is_empty() {
        return Err(unknown());
    }
    let mut tasks: BTreeSet<_> = agent_ids.iter().map(|agent_id| Task::new(agent_id, start)).collect();
    tasks.retain(|task| task.place(home).main().exists());
    if tasks.is_empty() {
        for agent_id in agent_ids {
            let in_ledger = in_ledger(home, agent_id, start);
            let in_ledger = in_ledger.map_err(|error| disk::unreadable(&home.ledger_file(agent_id), &error))?;
            let with_transcript = transcript::ids_beginning_with(&transcript::folder_of(home, agent_id), start);
            tasks.extend(in_ledger.into_iter().chain(with_transcript).map(|id| Task::new(agent_id, &id)));
        }
    }
    if tasks.iter().any(|task| task.task_run_id == start) {
        tasks.retain(|task| task.task_run_id == start);
    }
    if tasks.len() <= 1 {
        return tasks.pop_first().ok_or_else(unknown);
    }
    let shown =
        tasks.iter().take(MOST_CANDIDATES_SHOWN).map(|task| format!("{} ({})", task.task_run_id, task.agent_id));
    let more = tasks.len().checked_sub(MOST_CANDIDATES_SHOWN).filter(|more| *more > 0);
    let candidates = shown.collect::<Vec<_>>().join(", ");
    let candidates = match more {
        Some(more) => text!("tasks_and_more", tasks = candidates, more = more),
        None => Text::verbatim(&candidates),
    };
    Err(problem!(Input, "task_prefix_ambiguous", task = start, candidates = candidates))
}

fn in_ledger(home: &Home, agent_id: &str, start: &str) -> io::Result<BTreeSet<String>> {
    let lines = match Lines::before(&home.ledger_file(agent_id), u64::MAX) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeSet::new()),
        lines => lines?,
    };
    let ids = lines.filter_map(|line| line.map(|line| ledger::task_id_in(&line.bytes)).transpose());
    ids.filter(|id| id.as_ref().map_or(true, |id| id.starts_with(start))).collect()
}
