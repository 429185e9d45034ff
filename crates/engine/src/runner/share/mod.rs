//! Hosts the Agent2Agent server for as long as the agent is to be shared.

mod inbox;
mod message;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Problem, text};
use agent2agent::server::Server;
use url::Url;

use self::inbox::Inbox;
use super::Runner;
use super::rules::health::Source;
use super::state::State;
use crate::config::share::{self, PushSecret};
use crate::control::Request;
use crate::control::snapshot::SharingStatus;
use crate::platform::Backoff;

#[derive(Default)]
struct Hosting {
    /// With the address and the public URL that it was started for.
    server: Option<(Server, (SocketAddr, Option<Url>))>,
    push_secret: PushSecret,
}

pub async fn run(runner: Arc<Runner>) {
    let mut hosting = Hosting::default();
    runner.stop.pulling.run_until_cancelled(hosting.follow_settings(&runner)).await;
    if hosting.server.is_some() {
        peers_tasks_ended(&runner).await;
        hosting.close().await;
    }
}

impl Hosting {
    async fn follow_settings(&mut self, runner: &Arc<Runner>) {
        let mut sleeper = runner.sleeper();
        let patience = || Backoff::between(Duration::from_secs(1), Duration::from_secs(60));
        let mut backoff = patience();
        loop {
            let status = self.adjust(runner).await.map(|started| match started {
                Ok(address) => SharingStatus { url: Some(share::url_of(address)), problem: None },
                Err(problem) => SharingStatus { url: None, problem: Some(problem) },
            });
            let is_failing = status.as_ref().is_some_and(|status| status.problem.is_some());
            if status.as_ref().is_none_or(|status| status.url.is_none()) {
                self.close().await;
            }
            show(runner, status);
            if !is_failing {
                backoff = patience();
            }
            sleeper.sleep(if is_failing { backoff.pause(None) } else { Duration::MAX }).await;
        }
    }

    /// `None` means that the agent is not to be shared.
    async fn adjust(&mut self, runner: &Arc<Runner>) -> Option<Result<SocketAddr, Problem>> {
        let (profile, settings) = (runner.profile(), runner.settings());
        let listen =
            runner.process.serving().or_else(|| share::is_chosen(&settings, &profile).then(Default::default))?;
        let starting = async {
            let mut config = share::config(runner.dir.shared_tasks(), &profile, &settings, listen)?;
            config.settings.push_secret = self.push_secret.of(&runner.process.home, &profile).await?;
            let place = (config.address, config.public_url.clone());
            if let Some((server, _)) = self.server.as_ref().filter(|(_, own)| *own == place) {
                server.update(config.settings);
                return Ok(server.address());
            }
            self.close().await;
            // A server fails whatever is unfinished and does not go on, so an answer from the journal must get there first.
            peers_tasks_ended(runner).await;
            a2a_base::net::prepare_tls();
            let server = Server::start(config, Arc::new(Inbox::new(runner))).await.map_err(share::explain)?;
            cancel_unserved(runner);
            Ok(self.server.insert((server, place)).0.address())
        };
        Some(starting.await)
    }

    async fn close(&mut self) {
        if let Some((server, _)) = self.server.take() {
            server.shutdown().await;
        }
    }
}

fn show(runner: &Runner, status: Option<SharingStatus>) {
    let profile = runner.profile();
    runner.report(Source::Unshared, (profile.is_local() && status.is_none()).then(|| share::nothing_to_do(&profile)));
    runner.report(Source::Sharing, status.as_ref().and_then(|status| status.problem.clone()));
    if runner.state.borrow().sharing == status {
        return;
    }
    match &status {
        Some(SharingStatus { url: Some(url), .. }) => runner.log(&text!("log_sharing", url = url)),
        Some(_) => {}
        None => runner.log(&text!("log_sharing_ended")),
    }
    runner.state.send_modify(|state| state.sharing = status);
}

/// The server knows them as ended, so nobody would get their results.
fn cancel_unserved(runner: &Runner) {
    let mut unserved = BTreeMap::new();
    runner.state.send_modify(|state| unserved = std::mem::take(&mut state.unserved));
    unserved.into_keys().for_each(|task_id| runner.handle(&Request::Cancel(task_id)));
}

/// But for those that go on without this server.
async fn peers_tasks_ended(runner: &Runner) {
    let has_none = |state: &State| {
        state.tasks.iter().all(|(id, task)| !task.is_from_peer || task.is_left || state.unserved.contains_key(id))
    };
    runner.state.subscribe().wait_for(has_none).await.ok();
}
