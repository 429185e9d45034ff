use std::process::ExitCode;
use std::time::Duration;

use a2a_engine::snapshot::Admission;
use a2a_engine::{control, text};

use super::context::{Context, Exit};
use crate::output;

const PATIENCE: Duration = Duration::from_secs(10);

pub async fn pause(context: &Context) -> Exit {
    let profile = context.profile()?;
    control::pause(&context.home, &profile)?;
    control::wait_until(&context.home, &profile, PATIENCE, |agent| agent.paused).await?;
    output::say(text!("now_paused", agent = profile.name()));
    Ok(ExitCode::SUCCESS)
}

pub async fn resume(context: &Context) -> Exit {
    let profile = context.profile()?;
    control::resume(&context.home, &profile)?;
    let agent = control::wait_until(&context.home, &profile, PATIENCE, |agent| !agent.paused).await?;
    match agent.problems.first() {
        Some(problem) => output::say(text!("now_trying_again", agent = profile.name(), cause = problem.cause)),
        None => output::say(text!("now_resumed", agent = profile.name())),
    }
    let is_out_of_hours = |admission: &Admission| admission.reason.as_deref() == Some("outside_hours");
    agent.admission.iter().filter(|it| is_out_of_hours(it)).flat_map(|it| &it.message).for_each(output::note);
    if !agent.is_running() {
        output::note(text!("next_start"));
    }
    Ok(ExitCode::SUCCESS)
}
