//! Hands tasks to agents that speak Agent2Agent. A message is sent once; its task is then followed, across restarts too.

mod answer;
mod card;
mod connection;
mod conversation;
mod exchange;
mod message;
mod tickets;

use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Home, Problem, problem, text};
use async_trait::async_trait;
use futures_util::StreamExt;
use futures_util::future::{join_all, select_ok};
use futures_util::stream::FuturesUnordered;
use tokio::time::timeout;

use self::answer::{Names, Reply};
use self::connection::Connection;
use self::exchange::Exchange;
use self::tickets::Tickets;
use crate::contract::{Checkpoint, Executor, FanOut, Job, Mapping, Outcome, PeerTokens, RemoteAgent, Run, Sent};
use crate::input::Input;

pub use card::RemoteCard;

const MOST_AGENTS: usize = 8;
/// How long a first answer, or a stop, waits for the cancels. They go on in the background.
const CANCELS_AFTER_ANSWER: Duration = Duration::from_secs(1);
const CANCELS_AFTER_STOP: Duration = Duration::from_secs(10);

/// Reads an agent's card and tries the token. Starts no work.
pub async fn look_up(
    home: &Home,
    tokens: Arc<dyn PeerTokens>,
    agent: &RemoteAgent,
    allow_http: bool,
) -> Result<RemoteCard, Problem> {
    let connection = Connection::new(home, tokens, agent, allow_http)?;
    let client = connection.connect().await?;
    Ok(RemoteCard { problem: connection.try_token(&client).await.err(), ..RemoteCard::of(&client) })
}

#[derive(Clone)]
pub(crate) struct Remote {
    connections: Vec<Arc<Connection>>,
    mode: FanOut,
    /// What an earlier process sent for the job, if this executor only takes that up.
    sent_before: Option<Vec<Sent>>,
}

impl Remote {
    pub fn new(home: &Home, tokens: &Arc<dyn PeerTokens>, mapping: &Mapping) -> Result<Self, Problem> {
        let agents = mapping.remote_agents();
        if !(1..=MOST_AGENTS).contains(&agents.len()) {
            return Err(problem!(Executor, "remote_count", most = MOST_AGENTS));
        }
        let mut connections: Vec<Arc<Connection>> = Vec::new();
        for agent in &agents {
            let connection = Connection::new(home, tokens.clone(), agent, mapping.allow_http == Some(true))?;
            if connections.iter().any(|earlier| earlier.label == connection.label) {
                return Err(problem!(Executor, "remote_named_twice", url = connection.label));
            }
            connections.push(connection.into());
        }
        Ok(Self { connections, mode: mapping.mode.unwrap_or_default(), sent_before: None })
    }

    /// One reply for each agent, in the mapping's order; `None` for those that the first answer overtook.
    async fn gather(&self, exchanges: &[Exchange<'_>]) -> Vec<Option<Reply>> {
        let is_resumed = self.sent_before.is_some();
        let numbered = exchanges.iter().enumerate();
        let mut pending: FuturesUnordered<_> =
            numbered.map(|(index, exchange)| async move { (index, exchange.carry_out(is_resumed).await) }).collect();
        let mut replies: Vec<_> = exchanges.iter().map(|_| None).collect();
        while let Some((index, reply)) = pending.next().await {
            if let (FanOut::First, Reply::Answer(answer)) = (self.mode, &reply) {
                let overtaken = exchanges.iter().enumerate().filter(|(other, _)| *other != index);
                overtaken.for_each(|(_, exchange)| exchange.learn(&answer.text));
                replies[index] = Some(reply);
                break;
            }
            replies[index] = Some(reply);
        }
        replies
    }
}

#[async_trait]
impl Executor for Remote {
    /// One agent that answers is enough to start a task.
    async fn check(&self) -> Result<(), Problem> {
        select_ok(self.connections.iter().map(|connection| Box::pin(connection.client()))).await.map(drop)
    }

    async fn run(&self, job: &Job, run: &Run) -> Outcome {
        let input = match Input::for_run(&job.task, run) {
            Ok(input) => input,
            // It was sent already.
            Err(_) if self.sent_before.is_some() => Input::default(),
            Err(reason) => return Outcome::failed(reason),
        };
        let tickets = Tickets::new(run, self.sent_before.clone().unwrap_or_default());
        let is_fan_out = self.connections.len() > 1;
        let exchange = |(to, place)| Exchange::new(to, job, &input, run, &tickets, is_fan_out.then_some(place));
        let exchanges: Vec<_> = self.connections.iter().zip(1..).map(exchange).collect();
        let replies = tokio::select! {
            biased;
            () = run.stop_requested() => None,
            replies = self.gather(&exchanges) => Some(replies),
            never = tickets.keep_journalled() => match never {},
        };
        let patience = if replies.is_some() { CANCELS_AFTER_ANSWER } else { CANCELS_AFTER_STOP };
        timeout(patience, join_all(exchanges.iter().filter_map(Exchange::cancel_if_unfinished))).await.ok();

        let Some(replies) = replies else { return Outcome::failed(text!("run_stopped")) };
        let causes: Vec<_> = exchanges.iter().map(|exchange| *exchange.cause.lock()).collect();
        if let Some(shared) = causes[0].filter(|_| causes.iter().all(|cause| *cause == causes[0])) {
            run.cause(shared);
        }
        let names =
            self.connections.iter().zip(1..).map(|(to, place)| Names { own: to.name(), public: to.public_name(place) });
        answer::combine(self.mode, names.zip(replies).collect())
    }

    fn resuming(&self, checkpoint: &Checkpoint) -> Option<Arc<dyn Executor>> {
        let is_ours = |sent: &Sent| self.connections.iter().any(|connection| connection.label == sent.agent);
        let resuming = || Arc::new(Self { sent_before: Some(checkpoint.remote.clone()), ..self.clone() }) as _;
        checkpoint.remote.iter().any(is_ours).then(resuming)
    }

    async fn advice(&self) -> Vec<Problem> {
        let clients = join_all(self.connections.iter().map(|connection| connection.client())).await;
        clients.into_iter().filter_map(Result::err).collect()
    }
}
