//! Keeps the runtime online. It never waits for a task.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Problem, problem, text};
use jiff::Timestamp;
use tokio::time::{Instant, sleep};

use super::health::Source;
use super::{Agent, Naps};
use crate::platform::{Backoff, CallError, Client, Verdict};
use crate::profile::Profile;
use crate::token::{self, Secured};

/// Failures shorter than this are a blip, and nobody hears of them.
const BLIP: Duration = Duration::from_secs(10);
/// The runtime's standing is asked, and a dead token tried again, once in this many intervals.
const SLOW_ROUND: u32 = 12;

pub async fn run(agent: Arc<Agent>) {
    let mut profiles = agent.profile.subscribe();
    loop {
        let profile = agent.profile();
        tokio::select! {
            () = keep_online(&agent, &profile) => {}
            _ = profiles.wait_for(|now| !now.connects_like(&profile)) => {}
        }
        agent.state.send_modify(|state| {
            (state.client, state.shown.online) = (None, false);
            for source in [Source::Connection, Source::Inactive, Source::Pull] {
                state.health.set(source, None);
            }
        });
    }
}

pub fn token_invalid(profile: &Profile) -> Problem {
    profile.needs_new_code(problem!(Credential, "token_invalid", agent = profile.name()))
}

pub fn inactive(profile: &Profile) -> Problem {
    profile.needs_new_code(problem!(Credential, "runtime_inactive", agent = profile.name()))
}

pub fn unreachable(client: &Client, error: &CallError) -> Problem {
    let (api_base, cause) = (client.base().as_str(), error.cause());
    match error {
        CallError::Rejected { in_json: true, .. } if !error.doubts_token() => {
            problem!(Platform, "runtime_rejected", api_base = api_base, cause = cause)
        }
        _ => problem!(Network, "platform_unreachable", api_base = api_base, cause = cause),
    }
}

impl Agent {
    /// Settles a 401 or 403 from another call with a heartbeat sent at once.
    pub(super) async fn judge_token(&self, client: &Arc<Client>) -> Verdict {
        let verdict = client.judge_token().await;
        let is_current = self.state.borrow().client.as_ref().is_some_and(|current| Arc::ptr_eq(current, client));
        if verdict == Verdict::Invalid && is_current {
            self.lose_token();
        }
        verdict
    }

    fn lose_token(&self) {
        self.state.send_modify(|state| (state.client, state.shown.online) = (None, false));
        self.report(Source::Connection, Some(token_invalid(&self.profile())));
    }
}

async fn keep_online(agent: &Agent, profile: &Profile) {
    let mut naps = agent.naps();
    let client = connect(agent, profile, &mut naps).await;
    let mut standing_due = Instant::now();
    loop {
        let accepted = beat(agent, &client, &mut naps).await;
        let (began, interval) = (Instant::now(), agent.settings().heartbeat_seconds.get());
        if !accepted {
            agent.lose_token();
            naps.take(interval * SLOW_ROUND).await;
            continue;
        }
        if began >= standing_due {
            standing_due = began + interval * SLOW_ROUND;
            if let Ok(standing) = client.standing().await {
                agent.report(Source::Inactive, standing.inactive.then(|| inactive(profile)));
            }
        }
        if come_online(agent, &client) {
            agent.log(&text!("log_online", api_base = client.base().as_str()));
            agent.nudge();
            naps.ignore_nudges_so_far();
        }
        naps.take(interval.saturating_sub(began.elapsed())).await;
    }
}

/// Waits for the token. Each try at a locked keychain may show its dialog, so the tries grow rare.
async fn connect(agent: &Agent, profile: &Profile, naps: &mut Naps) -> Arc<Client> {
    let mut backoff = Backoff::between(Duration::from_secs(1), Duration::from_secs(120));
    loop {
        let attempt = async {
            profile.api_base()?;
            let Secured { token, warning } = token::load_and_secure(&agent.host.home, profile).await?;
            // The move itself changes the profile and brings us here again, before the user has read of it.
            let just_moved = agent.state.borrow().health.shows(Source::TokenStorage, "token_moved");
            if warning.is_some() || !just_moved || profile.inline_token.is_some() {
                agent.report(Source::TokenStorage, warning);
            }
            Client::new(profile, &token, agent.settings().request_timeout_seconds.get())
        };
        let result = attempt.await;
        agent.report(Source::Connection, result.as_ref().err().cloned());
        match result {
            Ok(client) => return Arc::new(client),
            Err(_) => naps.take(backoff.pause(None)).await,
        }
    }
}

/// Tries until the platform answers, and returns whether it accepts the token.
async fn beat(agent: &Agent, client: &Client, naps: &mut Naps) -> bool {
    let (problem, mut problems) = tokio::sync::watch::channel(unreachable(client, &CallError::timed_out()));
    let mut trying = pin!(async {
        let (began, mut backoff) = (Instant::now(), Backoff::default());
        loop {
            let Err(error) = client.heartbeat().await else { return true };
            if error.doubts_token() {
                match client.judge_token().await {
                    Verdict::Unknown => {}
                    verdict => return verdict == Verdict::Valid,
                }
            }
            problem.send_replace(unreachable(client, &error));
            let longest = if began.elapsed() < BLIP { BLIP / 5 } else { Duration::MAX };
            let own = backoff.pause(None).min(longest).min(agent.settings().heartbeat_seconds.get());
            naps.take(own.max(Backoff::honouring(error.retry_after()))).await;
        }
    });
    let failing_since = Timestamp::now();
    tokio::select! {
        accepted = &mut trying => return accepted,
        () = sleep(BLIP) => {}
    }
    agent.state.send_modify(|state| {
        state.shown.online = false;
        state.shown.heartbeat.failing_since = Some(failing_since);
    });
    loop {
        let latest = problems.borrow_and_update().clone();
        agent.report(Source::Connection, Some(latest));
        tokio::select! {
            accepted = &mut trying => return accepted,
            _ = problems.changed() => {}
        }
    }
}

/// Returns whether the runtime was offline until now.
fn come_online(agent: &Agent, client: &Arc<Client>) -> bool {
    let was_offline = !agent.state.borrow().shown.online;
    agent.state.send_modify(|state| {
        state.health.set(Source::Connection, None);
        (state.client, state.shown.online) = (Some(client.clone()), true);
        (state.shown.heartbeat.last_ok, state.shown.heartbeat.failing_since) = (Some(Timestamp::now()), None);
    });
    was_offline
}
