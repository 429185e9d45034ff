//! The tray's icon and menu, as a plain value.

#[cfg(test)]
mod tests;

use a2a_engine::snapshot::{AgentSnapshot, AgentState, RunningTask};
use a2a_engine::tasks::Titles;
use a2a_engine::{Problem, Text, text};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::names::agent_title;
use crate::remedy::{Remedy, Step};
use crate::view::Destination;

const MOST_AGENTS: usize = 8;
const MOST_TASKS: usize = 3;
const LONGEST_NAME: usize = 28;

#[derive(Clone, Debug, PartialEq)]
pub struct Tray {
    pub icon: Icon,
    /// Holds nobody else's words, because some panels read it as markup.
    pub tooltip: Text,
    pub menu: Vec<Entry>,
}

/// The most urgent comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Icon {
    Paused,
    Online,
    Working,
    Offline,
    Attention,
    Asking,
}

/// Nothing in a label changes by the second, because an open menu closes when it is replaced.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Note(Text),
    Item(Text, Action),
    Check(Text, bool, Action),
    Separator,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Open(Option<Destination>),
    Take { agent: String, step: Step },
    TakeForAll(Step),
    SetAutostart(bool),
    Quit,
    KeepRunning,
}

impl Tray {
    /// `problems` are those that belong to no one agent.
    pub fn of(agents: &[AgentSnapshot], problems: &[Problem], titles: &Titles, autostart: bool) -> Self {
        let worst = agents.iter().map(|agent| agent.state).max_by_key(|state| Icon::of(*state));
        let state = if problems.is_empty() { worst } else { Some(AgentState::NeedsAttention) };

        let mut menu = question_entries(agents);
        let (icon, state) = match state {
            _ if !menu.is_empty() => (Icon::Asking, text!("state_asking")),
            Some(state) => (Icon::of(state), state.label()),
            None => (Icon::Offline, text!("not_paired")),
        };
        menu.extend(agent_entries(agents, titles));
        if !problems.is_empty() {
            menu.push(Entry::Item(text!("menu_file_problem"), open(Destination::Agents)));
        } else if agents.is_empty() {
            menu.push(Entry::Note(text!("not_paired")));
            menu.push(Entry::Item(text!("menu_pair"), open(Destination::Pair { agent: None })));
        }
        menu.extend([Entry::Separator, Entry::Item(text!("menu_open"), Action::Open(None))]);
        if agents.iter().any(|agent| !agent.paused) {
            menu.push(Entry::Item(text!("menu_pause"), Action::TakeForAll(Step::Pause)));
        }
        if agents.iter().any(|agent| agent.paused) {
            menu.push(Entry::Item(text!("menu_resume"), Action::TakeForAll(Step::Resume)));
        }
        menu.extend([
            Entry::Check(text!("menu_autostart"), autostart, Action::SetAutostart(!autostart)),
            Entry::Separator,
            Entry::Item(text!("menu_quit"), Action::Quit),
        ]);
        Self { icon, tooltip: text!("tooltip", state = state), menu }
    }

    /// A newer version stands above Quit.
    pub fn offering(mut self, version: Option<&str>) -> Self {
        let quit = self.menu.pop();
        let offer = |version: &str| Entry::Item(text!("menu_update", version = version), open(Destination::Settings));
        self.menu.extend(version.map(offer).into_iter().chain(quit));
        self
    }

    /// While a quit waits for the running tasks, the menu says so above Quit, and offers the way back.
    pub fn finishing(mut self, is_finishing: bool) -> Self {
        if is_finishing {
            let quit = self.menu.pop();
            self.menu.push(Entry::Note(text!("menu_finishing")));
            self.menu.push(Entry::Item(text!("keep_running"), Action::KeepRunning));
            self.menu.extend(quit);
        }
        self
    }

    pub fn quitting() -> Self {
        let state = text!("quitting");
        Self { icon: Icon::Offline, tooltip: text!("tooltip", state = state), menu: vec![Entry::Note(state)] }
    }
}

impl Icon {
    fn of(state: AgentState) -> Self {
        match state {
            AgentState::Online => Self::Online,
            AgentState::Working => Self::Working,
            AgentState::Paused => Self::Paused,
            AgentState::Stopped | AgentState::Connecting | AgentState::Offline => Self::Offline,
            AgentState::NeedsAttention => Self::Attention,
        }
    }
}

fn question_entries(agents: &[AgentSnapshot]) -> Vec<Entry> {
    let questions = agents.iter().flat_map(|agent| agent.approvals.iter().map(move |approval| (agent, approval)));
    let entries = questions.take(MOST_TASKS).map(|(agent, approval)| {
        let name = agent_title(&agent.agent_name).shortened(LONGEST_NAME);
        let opens = Destination::Approval { id: approval.id.clone() };
        Entry::Item(text!("menu_asks", name = name, tool = approval.tool), open(opens))
    });
    let mut entries = Vec::from_iter(entries);
    entries.extend((!entries.is_empty()).then_some(Entry::Separator));
    entries
}

fn agent_entries(agents: &[AgentSnapshot], titles: &Titles) -> Vec<Entry> {
    let mut shown: Vec<_> = agents.iter().collect();
    let hidden = agents.len().saturating_sub(MOST_AGENTS);
    if hidden > 0 {
        shown.sort_by_key(|agent| std::cmp::Reverse(Icon::of(agent.state)));
    }
    let mut entries = Vec::new();
    for agent in shown.into_iter().take(MOST_AGENTS) {
        let name = agent_title(&agent.agent_name).shortened(LONGEST_NAME);
        entries.push(Entry::Item(
            text!("menu_agent", name = name, state = agent.state.label()),
            open(Destination::Agents),
        ));
        let titles = titles.of(&agent.profile);
        let tasks = agent.running_tasks.iter().take(MOST_TASKS);
        let tasks = tasks.map(|task| task_entry(agent, task, titles.get(&task.task_run_id)));
        let more_tasks = more(agent.running_tasks.len().saturating_sub(MOST_TASKS));
        let remedy = agent.problems.first().map(|problem| remedy_entry(agent, problem));
        entries.extend(
            tasks
                .chain(more_tasks)
                .chain(remedy)
                .map(|(label, action)| Entry::Item(label.map(|words| format!("\u{2003}{words}")), action)),
        );
    }
    entries.extend(more(hidden).map(|(label, action)| Entry::Item(label, action)));
    entries
}

fn task_entry(agent: &AgentSnapshot, task: &RunningTask, title: Option<&String>) -> (Text, Action) {
    let title =
        title.map_or_else(|| text!("menu_task_untitled"), |title| Text::verbatim(title).shortened(LONGEST_NAME));
    let since = task.started_at.map(|at| at.to_zoned(TimeZone::system()).strftime("%H:%M").to_string());
    let label = match since {
        Some(time) => text!("menu_task_running", task = title, time = time),
        None => text!("menu_task_waiting", task = title),
    };
    (label, open(Destination::Task { agent: agent.profile.clone(), task: task.task_run_id.clone() }))
}

fn remedy_entry(agent: &AgentSnapshot, problem: &Problem) -> (Text, Action) {
    let agent = agent.profile.clone();
    match Remedy::of(problem) {
        Remedy::PairAgain => (text!("menu_pair_again"), open(Destination::Pair { agent: Some(agent) })),
        Remedy::ChooseExecutor => (text!("menu_choose_executor"), open(Destination::Executor { agent })),
        Remedy::Step(step @ Step::Retry) => (text!("menu_retry"), Action::Take { agent, step }),
        _ => (text!("menu_see_problem"), open(Destination::Agents)),
    }
}

fn more(count: usize) -> Option<(Text, Action)> {
    (count > 0).then(|| (text!("menu_more", count = count), open(Destination::Agents)))
}

fn open(destination: Destination) -> Action {
    Action::Open(Some(destination))
}
