//! Keeps the runtime online. It never waits for a task.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Problem, problem, text};
use jiff::Timestamp;
use tokio::time::{Instant, sleep, timeout};

use super::Runner;
use super::dependencies::Connected;
use super::rules::health::Source;
use super::sleeper::Sleeper;
use crate::config::profile::Profile;
use crate::platform::{Backoff, CallError, Patience, Platform, Throttled, Verdict};

/// Failures shorter than this are a blip, and nobody hears of them.
const BLIP: Duration = Duration::from_secs(10);
/// A stalled call is given up this much after its answer would usually have come, so that it hides no outage.
const BRIEF: Duration = Duration::from_secs(8);
/// The runtime's standing is asked, and a dead token tried again, once in this many intervals.
const SLOW_ROUND: u32 = 12;

pub async fn run(runner: Arc<Runner>) {
    let mut profiles = runner.profile.subscribe();
    loop {
        let profile = runner.profile();
        tokio::select! {
            () = keep_online(&runner, &profile) => {}
            _ = profiles.wait_for(|now| !now.connects_like(&profile)) => {}
        }
        runner.state.send_modify(|state| {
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

pub fn unreachable(client: &dyn Platform, error: &CallError) -> Problem {
    let (api_base, cause) = (client.base().as_str(), error.cause());
    match error {
        CallError::Rejected { in_json: true, .. } if !error.doubts_token() => {
            problem!(Platform, "runtime_rejected", api_base = api_base, cause = cause)
        }
        _ => problem!(Network, "platform_unreachable", api_base = api_base, cause = cause),
    }
}

async fn keep_online(runner: &Runner, profile: &Profile) {
    let mut sleeper = runner.sleeper();
    let client = connect(runner, profile, &mut sleeper).await;
    let (mut standing_due, mut round_trip) = (Instant::now(), None);
    loop {
        let accepted = beat(runner, &*client, &mut sleeper, &mut round_trip).await;
        let (began, interval) = (Instant::now(), runner.settings().heartbeat_seconds.get());
        if !accepted {
            lose_token(runner);
            sleeper.sleep(interval * SLOW_ROUND).await;
            continue;
        }
        if began >= standing_due {
            standing_due = began + interval * SLOW_ROUND;
            if let Ok(standing) = promptly(round_trip, client.standing()).await {
                runner.report(Source::Inactive, standing.inactive.then(|| inactive(profile)));
            }
        }
        if come_online(runner, &client) {
            runner.log(&text!("log_online", api_base = client.base().as_str()));
            runner.wake();
            sleeper.ignore_earlier_wake_ups();
        }
        sleeper.sleep(interval.saturating_sub(began.elapsed())).await;
    }
}

/// Waits for the token. Each try at a locked keychain may show its dialog, so the tries grow rare.
async fn connect(runner: &Runner, profile: &Profile, sleeper: &mut Sleeper) -> Arc<dyn Platform> {
    let mut backoff = Backoff::between(Duration::from_secs(1), Duration::from_secs(120));
    loop {
        let attempt = async {
            let Connected { platform, warning } =
                runner.process.dependencies.connect(&runner.process.home, profile, patience(runner)).await?;
            // The move itself changes the profile and brings us here again, before the user has read of it.
            let just_moved = runner.state.borrow().health.shows(Source::TokenStorage, "token_moved");
            if warning.is_some() || !just_moved || profile.inline_token.is_some() {
                runner.report(Source::TokenStorage, warning);
            }
            Ok::<_, Problem>(Throttled { platform, waits: runner.waits.clone() })
        };
        let result = attempt.await;
        runner.report(Source::Connection, result.as_ref().err().cloned());
        match result {
            Ok(client) => return Arc::new(client),
            Err(_) => sleeper.sleep(backoff.pause(None)).await,
        }
    }
}

/// Tries until the platform answers, and returns whether it accepts the token.
async fn beat(
    runner: &Runner,
    client: &dyn Platform,
    sleeper: &mut Sleeper,
    round_trip: &mut Option<Duration>,
) -> bool {
    let usual = *round_trip;
    let (problem, mut problems) = tokio::sync::watch::channel(unreachable(client, &CallError::timed_out()));
    let mut trying = pin!(async {
        let (began, mut backoff, mut expected) = (Instant::now(), Backoff::default(), usual);
        loop {
            let sent = Instant::now();
            // A second try gets all the time that the setting allows, in case the platform has become slow.
            let Err(error) = promptly(expected.take(), client.heartbeat()).await else {
                *round_trip = Some(sent.elapsed());
                return true;
            };
            if error.doubts_token() {
                match client.judge_token().await {
                    Verdict::Unknown => {}
                    verdict => return verdict == Verdict::Valid,
                }
            }
            problem.send_replace(unreachable(client, &error));
            let longest = if began.elapsed() < BLIP { BLIP / 5 } else { Duration::MAX };
            let own = backoff.pause(None).min(longest).min(runner.settings().heartbeat_seconds.get());
            sleeper.sleep(own.max(Backoff::honouring(error.retry_after()))).await;
        }
    });
    let failing_since = Timestamp::now();
    let overdue = async {
        sleep(BLIP + usual.unwrap_or_default() * 2).await;
        // How long the first heartbeat takes is not known, so only its failure counts.
        if usual.is_none() {
            problems.changed().await.ok();
        }
    };
    tokio::select! {
        accepted = &mut trying => return accepted,
        () = overdue => {}
    }
    runner.state.send_modify(|state| {
        state.shown.online = false;
        state.shown.heartbeat.failing_since = Some(failing_since);
    });
    loop {
        let latest = problems.borrow_and_update().clone();
        runner.report(Source::Connection, Some(latest));
        tokio::select! {
            accepted = &mut trying => return accepted,
            _ = problems.changed() => {}
        }
    }
}

async fn promptly<T>(
    usual: Option<Duration>,
    call: impl Future<Output = Result<T, CallError>>,
) -> Result<T, CallError> {
    let limit = usual.map_or(Duration::MAX, |usual| BRIEF + usual * 2);
    timeout(limit, call).await.unwrap_or_else(|_| Err(CallError::timed_out()))
}

fn patience(runner: &Runner) -> Patience {
    let process = runner.process.clone();
    Box::new(move || process.settings().request_timeout_seconds.get())
}

/// Returns whether the runtime was offline until now.
fn come_online(runner: &Runner, client: &Arc<dyn Platform>) -> bool {
    let was_offline = !runner.state.borrow().shown.online;
    runner.state.send_modify(|state| {
        state.health.set(Source::Connection, None);
        (state.client, state.shown.online) = (Some(client.clone()), true);
        (state.shown.heartbeat.last_ok, state.shown.heartbeat.failing_since) = (Some(Timestamp::now()), None);
    });
    was_offline
}

/// Settles a 401 or 403 from another call with a heartbeat sent at once.
pub async fn judge_token(runner: &Runner, client: &Arc<dyn Platform>) -> Verdict {
    let verdict = client.judge_token().await;
    let is_current = runner.state.borrow().client.as_ref().is_some_and(|current| Arc::ptr_eq(current, client));
    if verdict == Verdict::Invalid && is_current {
        lose_token(runner);
    }
    verdict
}

fn lose_token(runner: &Runner) {
    runner.state.send_modify(|state| (state.client, state.shown.online) = (None, false));
    runner.report(Source::Connection, Some(token_invalid(&runner.profile())));
}
