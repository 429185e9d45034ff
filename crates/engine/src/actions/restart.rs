//! Has each process that runs an agent replace itself with the program on disk, one after the other.

use std::time::Duration;

use a2a_base::{Home, Problem, Text, problem, text};
use tokio::time::{Instant, sleep};

use crate::config::profile::{Profile, Profiles};
use crate::control::restart_order::{Giver, Order, Reply};
use crate::control::snapshot::{AgentSnapshot, Holder};
use crate::control::{self, Request};

const LOOK_AGAIN: Duration = Duration::from_millis(50);
const REPLY_PATIENCE: Duration = Duration::from_secs(30);
/// For the old process to finish its deliveries, and the new one to start.
const START_PATIENCE: Duration = Duration::from_secs(90);

#[derive(Debug)]
#[non_exhaustive]
pub enum News {
    /// For a task that could not be taken up.
    Waiting { task: String },
    /// With the new process.
    Restarted(Holder),
    /// One process was not restarted. The others still are.
    Failed(Problem),
}

/// A process, and the agents that it runs.
struct Running {
    holder: Holder,
    agents: Vec<(Profile, AgentSnapshot)>,
}

/// With `only`, just the process that runs that agent.
pub async fn restart(home: &Home, only: Option<&Profile>, mut tell: impl FnMut(News)) -> Result<(), Problem> {
    let giver = Giver::new(home)?;
    let mut processes = find_running(home).await?;
    let is_meant = |profile: &Profile| only.is_none_or(|only| only.agent_key() == profile.agent_key());
    processes.retain(|process| process.agents.iter().any(|(profile, _)| is_meant(profile)));
    if processes.is_empty() {
        return Err(problem!(Process, "restart_nothing_runs").with_command("a2a-runtime start"));
    }
    replace_each(home, &giver, &processes, &mut tell).await;
    Ok(())
}

/// After an update: every process but this one, of which there may be none.
pub async fn restart_others(home: &Home, mut tell: impl FnMut(News)) -> Result<(), Problem> {
    let (giver, mut processes) = (Giver::new(home)?, find_running(home).await?);
    processes.retain(|process| process.holder.pid != std::process::id());
    replace_each(home, &giver, &processes, &mut tell).await;
    Ok(())
}

async fn replace_each(home: &Home, giver: &Giver, processes: &[Running], tell: &mut impl FnMut(News)) {
    for process in processes {
        let replaced = replace(home, giver, process, tell).await;
        giver.withdraw();
        tell(replaced.map_or_else(News::Failed, News::Restarted));
    }
}

async fn find_running(home: &Home) -> Result<Vec<Running>, Problem> {
    let mut processes = Vec::<Running>::new();
    for profile in Profiles::load(home)?.one_per_agent() {
        let is_known = |agent: &AgentSnapshot| !agent.is_running() || agent.holder.is_some();
        let agent = control::wait_until(home, profile, REPLY_PATIENCE, is_known).await?;
        let Some(holder) = agent.holder.clone() else { continue };
        match processes.iter_mut().find(|process| process.holder.pid == holder.pid) {
            Some(process) => process.agents.push((profile.clone(), agent)),
            None => processes.push(Running { holder, agents: vec![(profile.clone(), agent)] }),
        }
    }
    Ok(processes)
}

async fn replace(home: &Home, giver: &Giver, old: &Running, tell: &mut impl FnMut(News)) -> Result<Holder, Problem> {
    let (profile, agent) = &old.agents[0];
    if !agent.can_restart {
        return Err(problem!(Process, "restart_unknown_to_holder", holder = name_of(&old.holder)));
    }
    let order = giver.give(old.holder.pid, old.agents.iter().map(|(profile, _)| profile.agent_key()).collect())?;
    control::send(home, profile, &Request::Restart(order.id.clone()))?;
    until_it_lets_go(home, &order, old, tell).await?;

    let began = Instant::now();
    while began.elapsed() < START_PATIENCE {
        // A process that has taken its agents back has said so before.
        let successor = successor_of(home, old);
        if let Some(Reply::Refused(problem)) = order.latest_reply(home) {
            return Err(problem);
        }
        if let Some(successor) = successor {
            return Ok(successor);
        }
        sleep(LOOK_AGAIN).await;
    }
    let problem = problem!(Process, "restart_not_up", waited = START_PATIENCE, folder = home.diagnostic_logs_dir());
    Err(problem.with_command("a2a-runtime start"))
}

async fn until_it_lets_go(
    home: &Home,
    order: &Order,
    old: &Running,
    tell: &mut impl FnMut(News),
) -> Result<(), Problem> {
    let (began, mut told) = (Instant::now(), Vec::new());
    loop {
        let is_there =
            |(profile, before): &(Profile, AgentSnapshot)| AgentSnapshot::read(home, profile).holder == before.holder;
        let has_ended = !old.agents.iter().any(is_there);
        match order.latest_reply(home) {
            Some(Reply::Replacing) => return Ok(()),
            Some(Reply::Refused(problem)) => return Err(problem),
            _ if has_ended => {
                let problem = problem!(Process, "restart_holder_ended", holder = name_of(&old.holder));
                return Err(problem.with_command("a2a-runtime status"));
            }
            Some(Reply::Waiting(tasks)) => {
                tasks
                    .iter()
                    .filter(|task| !told.contains(*task))
                    .for_each(|task| tell(News::Waiting { task: task.clone() }));
                told = tasks;
            }
            None if began.elapsed() > REPLY_PATIENCE => {
                return Err(problem!(Process, "holder_silent", waited = REPLY_PATIENCE));
            }
            None => {}
        }
        sleep(LOOK_AGAIN).await;
    }
}

/// Once it runs all of the old process's agents that are still paired, and has seen to their sharing.
fn successor_of(home: &Home, old: &Running) -> Option<Holder> {
    let profiles = Profiles::load(home).ok()?;
    let mut successor = None;
    for (known, before) in &old.agents {
        let Some(profile) = profiles.all.iter().find(|profile| profile.agent_key() == known.agent_key()) else {
            continue;
        };
        let now = AgentSnapshot::read(home, profile);
        let is_settled =
            |agent: &AgentSnapshot| agent.sharing.iter().any(|it| it.url.is_some() || it.problem.is_some());
        if now.holder == before.holder || (is_settled(before) && !is_settled(&now)) {
            return None;
        }
        successor = Some(now.holder?);
    }
    successor
}

fn name_of(holder: &Holder) -> Text {
    text!("restart_holder", program = holder.program, pid = holder.pid)
}
