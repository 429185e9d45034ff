//! One sentence on what an agent is doing, and what happens next.

use a2a_base::{Language, Problem, Text, text};
use jiff::civil::Time;
use jiff::{Timestamp, Zoned};

use super::snapshot::{AgentSnapshot, AgentState, PullState};

/// A problem's own words are left to the place that shows it with its remedy.
pub fn outlook(agent: &AgentSnapshot, now: &Zoned) -> Text {
    let count = agent.running_tasks.len();
    if !agent.approvals.is_empty() {
        return text!("outlook_asking");
    }
    let Some(admission) = &agent.admission else {
        return if agent.is_running() { text!("admission_connecting") } else { text!("outlook_not_running") };
    };
    let reason = admission.reason.as_deref();
    let cause = agent.problems.iter().find(|problem| reason.is_some_and(|reason| problem.is(reason)));
    let halt = match (reason, cause, admission.until) {
        (Some("stopping"), ..) => text!("outlook_stopping"),
        (Some("paused"), ..) if count == 0 => return text!("outlook_paused_idle"),
        (Some("paused"), ..) => text!("outlook_paused"),
        _ if agent.state == AgentState::Offline => text!("outlook_offline"),
        (_, Some(problem), Some(until)) => {
            text!("outlook_resting", time = spoken(until, now), cause = in_short(problem))
        }
        _ if agent.pull == PullState::Blocked || cause.is_some() => text!("outlook_blocked"),
        (None, ..) if agent.pull == PullState::Failing => text!("outlook_pull_failing"),
        (Some("busy"), ..) if count > 0 => return text!("outlook_busy", count = count),
        (None | Some("busy"), ..) if count > 0 => return text!("outlook_working", count = count),
        // With nothing running, a slot is taken only for the moment in which a result is sent.
        (None | Some("busy"), ..) if agent.api_base.is_some() || agent.problems.is_empty() => {
            return text!("outlook_waiting");
        }
        (None | Some("busy"), ..) => text!("outlook_blocked"),
        _ => return admission.message.clone().unwrap_or_default(),
    };
    text!("outlook_halted", halt = halt, count = count)
}

/// With the date, unless it is today's.
pub(crate) fn clock_time(moment: Timestamp, now: &Zoned) -> String {
    let local = moment.to_zoned(now.time_zone().clone());
    local.strftime(if local.date() == now.date() { "%H:%M" } else { "%Y-%m-%d %H:%M" }).to_string()
}

fn spoken(moment: Timestamp, now: &Zoned) -> Text {
    let local = moment.to_zoned(now.time_zone().clone());
    match now.date().tomorrow().is_ok_and(|tomorrow| tomorrow == local.date()) {
        true if local.time() == Time::midnight() => text!("outlook_midnight"),
        true => text!("outlook_tomorrow", time = local.strftime("%H:%M").to_string()),
        false => Text::verbatim(&clock_time(moment, now)),
    }
}

fn in_short(problem: &Problem) -> Text {
    match &*problem.code {
        "daily_task_cap" | "daily_cost_cap" | "daily_token_cap" => text!("outlook_daily_cap"),
        // The cause quotes the agent.
        "agent_quota" if problem.cause.get(Language::En).contains("weekly") => text!("outlook_weekly_limit"),
        "agent_quota" => text!("outlook_usage_limit"),
        "results_refused" => text!("outlook_results_refused"),
        _ => text!("outlook_tasks_failed"),
    }
}

#[cfg(test)]
mod tests {
    use a2a_base::{Area, problem};

    use super::*;
    use crate::control::snapshot::{Admission, RunningTask};

    #[test]
    fn each_state_says_what_goes_on_and_what_comes_next() {
        let now: Zoned = "2026-03-02T09:00+08:00[+08:00]".parse().unwrap();
        let [at_two, at_midnight, tomorrow] =
            ["02T06", "02T16", "03T01"].map(|hour| Some(format!("2026-03-{hour}:00:00Z").parse().unwrap()));
        let agent = |count, pull, admission| {
            let task = RunningTask { task_run_id: "t".into(), started_at: None, progress: None };
            let (running_tasks, api_base) = (vec![task; count], Some("http://127.0.0.1:1".into()));
            let (state, admission) = (AgentState::Online, Some(admission));
            AgentSnapshot { state, running_tasks, pull, admission, api_base, ..AgentSnapshot::default() }
        };
        let closed = |reason, until| Admission::closed(reason, Text::verbatim("Its own words."), until);
        let troubled = |count, code: &str, words, until| {
            let problem = Problem { code: code.into(), cause: Text::verbatim(words), ..problem!(Executor, "paused") };
            let admission = Admission::closed(code, problem.cause.clone(), until);
            AgentSnapshot { problems: vec![problem], ..agent(count, PullState::Blocked, admission) }
        };
        let mut offline = AgentSnapshot { state: AgentState::Offline, ..troubled(0, "unreachable", "", None) };
        offline.problems[0].area = Area::Network;

        for (agent, sentence) in [
            (AgentSnapshot::default(), "Nothing runs this agent."),
            (agent(0, PullState::Ok, Admission::open()), "Waiting for a task."),
            (agent(0, PullState::Busy, closed("busy", None)), "Waiting for a task."),
            (agent(2, PullState::Ok, Admission::open()), "Working on 2 tasks, with room for more."),
            (agent(1, PullState::Busy, closed("busy", None)), "Working on 1 task; the next is taken when it ends."),
            (agent(0, PullState::Paused, closed("paused", None)), "Paused; no task is taken until you resume."),
            (agent(1, PullState::Paused, closed("paused", None)), "Paused; 1 task is still finishing."),
            (agent(2, PullState::Inactive, closed("stopping", None)), "Stopping; 2 tasks are still finishing."),
            (agent(0, PullState::Paused, closed("outside_hours", at_two)), "Its own words."),
            (agent(0, PullState::Failing, Admission::open()), "Tasks cannot be fetched, and it keeps trying."),
            (troubled(0, "agent_quota", "You've hit your weekly limit", at_two), "Resting until 14:00: weekly limit."),
            (troubled(0, "agent_quota", "Out of credit", tomorrow), "Resting until 09:00 tomorrow: usage limit."),
            (
                troubled(1, "daily_cost_cap", "", at_midnight),
                "Resting until midnight: today's cap is reached; 1 task is still finishing.",
            ),
            (troubled(0, "folder_missing", "", None), "Taking no tasks until the problem below has passed."),
            (offline, "Offline, and trying to connect again."),
        ] {
            assert_eq!(outlook(&agent, &now).get(Language::En), sentence);
        }
    }
}
