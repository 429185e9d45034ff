//! Hosts the Agent2Agent server for as long as the agent is to be shared.

mod caller;
mod door;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Problem, text};
use agent2agent::server::Server;
use url::Url;

use self::door::Door;
use super::Agent;
use super::health::Source;
use super::state::State;
use crate::platform::Backoff;
use crate::share::{self, PushSecret, SharingStatus};

pub use caller::{Line, hand_over};

#[derive(Default)]
struct Hosting {
    /// With the address and the public URL that it was started for.
    server: Option<(Server, (SocketAddr, Option<Url>))>,
    push_secret: PushSecret,
}

pub async fn run(agent: Arc<Agent>) {
    let mut hosting = Hosting::default();
    agent.stop.pulling.run_until_cancelled(hosting.follow_settings(&agent)).await;
    if hosting.server.is_some() {
        peers_tasks_ended(&agent).await;
        hosting.close().await;
    }
}

impl Hosting {
    async fn follow_settings(&mut self, agent: &Arc<Agent>) {
        let mut naps = agent.naps();
        let patience = || Backoff::between(Duration::from_secs(1), Duration::from_secs(60));
        let mut backoff = patience();
        loop {
            let status = self.adjust(agent).await.map(|started| match started {
                Ok(address) => SharingStatus { url: Some(share::url_of(address)), problem: None },
                Err(problem) => SharingStatus { url: None, problem: Some(problem) },
            });
            let is_failing = status.as_ref().is_some_and(|status| status.problem.is_some());
            if status.as_ref().is_none_or(|status| status.url.is_none()) {
                self.close().await;
            }
            show(agent, status);
            if !is_failing {
                backoff = patience();
            }
            naps.take(if is_failing { backoff.pause(None) } else { Duration::MAX }).await;
        }
    }

    /// `None` means that the agent is not to be shared.
    async fn adjust(&mut self, agent: &Arc<Agent>) -> Option<Result<SocketAddr, Problem>> {
        let (profile, settings) = (agent.profile(), agent.settings());
        let listen = agent.host.serving().or_else(|| share::is_chosen(&settings, &profile).then(Default::default))?;
        let starting = async {
            let mut config = share::config(&agent.dir, &profile, &settings, listen)?;
            config.settings.push_secret = self.push_secret.of(&agent.host.home, &profile).await?;
            let place = (config.address, config.public_url.clone());
            if let Some((server, _)) = self.server.as_ref().filter(|(_, own)| *own == place) {
                server.update(config.settings);
                return Ok(server.address());
            }
            self.close().await;
            // A server fails whatever it finds unfinished, so an answer from the journal must get there first.
            peers_tasks_ended(agent).await;
            a2a_base::net::prepare_tls();
            let server = Server::start(config, Arc::new(Door::new(agent))).await.map_err(share::explain)?;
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

fn show(agent: &Agent, status: Option<SharingStatus>) {
    let profile = agent.profile();
    agent.report(Source::Unshared, (profile.is_local() && status.is_none()).then(|| share::nothing_to_do(&profile)));
    agent.report(Source::Sharing, status.as_ref().and_then(|status| status.problem.clone()));
    if agent.state.borrow().sharing == status {
        return;
    }
    match &status {
        Some(SharingStatus { url: Some(url), .. }) => agent.log(&text!("log_sharing", url = url)),
        Some(_) => {}
        None => agent.log(&text!("log_sharing_ended")),
    }
    agent.state.send_modify(|state| state.sharing = status);
}

async fn peers_tasks_ended(agent: &Agent) {
    let has_none = |state: &State| state.tasks.values().all(|task| !task.is_from_peer);
    agent.state.subscribe().wait_for(has_none).await.ok();
}
