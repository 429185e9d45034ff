use std::process::ExitCode;
use std::time::Duration;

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
    output::say(text!("now_resumed", agent = profile.name()));
    if !agent.is_running() {
        output::note(text!("next_start"));
    }
    Ok(ExitCode::SUCCESS)
}
