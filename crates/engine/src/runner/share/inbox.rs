//! Lets a peer's message in as a task like any other.

use std::sync::Arc;

use a2a_base::{Text, text};
use agent2agent::server::{Host, Identity, Progress, Request, Turn, TurnEnd};
use async_trait::async_trait;
use futures_util::future::BoxFuture;
use tokio::sync::{Mutex, oneshot};
use tokio_util::sync::CancellationToken;

use super::message;
use crate::control;
use crate::runner::peer_link::PeerLink;
use crate::runner::rules::admission::Asker;
use crate::runner::rules::obstacle::Reason;
use crate::runner::{Runner, daily, gate, intake, readiness};

pub struct Inbox {
    runner: Arc<Runner>,
    /// Held from the admission until the task is counted.
    entering: Mutex<()>,
}

impl Inbox {
    pub fn new(runner: &Arc<Runner>) -> Self {
        Self { runner: runner.clone(), entering: Mutex::default() }
    }

    async fn check_admission(&self) -> Result<(), Text> {
        let runner = &self.runner;
        // `pause` has returned by the time that a peer calls, though its file event may be on the way.
        runner.read_pause();
        runner.stop.pulling.run_until_cancelled(runner.process.catch_up_with_files()).await;
        daily::refresh(runner).await;
        let obstacle = || gate::obstacle(runner, Asker::Peer);
        // With no platform to pull from, the last look may be a minute old.
        if obstacle().is_some_and(|obstacle| matches!(obstacle.reason, Reason::Reported(_) | Reason::CheckingExecutor))
        {
            readiness::refresh(runner, false).await;
        }
        obstacle().map_or(Ok(()), |obstacle| Err(obstacle.told_to_peer(runner.now())))
    }
}

#[async_trait]
impl Host for Inbox {
    fn identity(&self, tenant: Option<&str>) -> Option<Identity> {
        let name = Text::verbatim(&self.runner.profile().name()).to_string();
        let description = match self.runner.settings().share_description.trim() {
            "" => text!("share_card_description", agent = name),
            written => Text::verbatim(written),
        };
        let version = env!("CARGO_PKG_VERSION").into();
        tenant.is_none().then(|| Identity { name, description: description.to_string(), version, skills: Vec::new() })
    }

    async fn admit(&self, _: &Request) -> Result<(), String> {
        self.check_admission().await.map_err(|reason| reason.to_string())
    }

    async fn run_turn(&self, turn: Turn, progress: Progress, cancel: CancellationToken) -> TurnEnd {
        let (id, (peer_link, outcome)) = (turn.id.clone(), PeerLink::new(Some(progress)));
        {
            let _entering = self.entering.lock().await;
            if let Err(reason) = self.check_admission().await {
                return TurnEnd::Rejected { reason: reason.to_string() };
            }
            intake::receive_from_peer(&self.runner, message::task(turn, self.runner.dir.key()), peer_link).await;
        }
        end_of(self.runner.clone(), id, outcome, cancel).await
    }

    fn take_up(
        &self,
        turn_id: &str,
        progress: Progress,
        cancel: CancellationToken,
    ) -> Option<BoxFuture<'static, TurnEnd>> {
        let mut unserved = None;
        self.runner.state.send_modify(|state| unserved = state.unserved.remove(turn_id));
        let (peer_link, outcome) = unserved?;
        peer_link.attach(progress);
        Some(Box::pin(end_of(self.runner.clone(), turn_id.into(), outcome, cancel)))
    }
}

async fn end_of(
    runner: Arc<Runner>,
    id: String,
    mut outcome: oneshot::Receiver<TurnEnd>,
    cancel: CancellationToken,
) -> TurnEnd {
    let outcome = match cancel.run_until_cancelled(&mut outcome).await {
        Some(outcome) => outcome,
        None => {
            runner.handle(&control::Request::Cancel(id));
            outcome.await
        }
    };
    outcome.unwrap_or_else(|_| TurnEnd::Failed { reason: a2a_executor::supervisor::shut_down().to_string() })
}
