//! The one client for a remote agent, and what was last found out about it.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::net::proxy::Proxies;
use a2a_base::token::Token;
use a2a_base::{Area, Home, Problem, Text, net, problem, text};
use agent2agent::client::{Client, Error, Limits, Peer};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use super::RemoteCard;
use crate::contract::{PeerTokens, RemoteAgent};

const LARGEST_DATA: usize = 256 << 10;
const CHECK_TIMEOUT: Duration = Duration::from_secs(15);
/// Hermes counts every check against its 60 calls a minute.
const TRUSTED_FOR: Duration = Duration::from_secs(60);
const DOUBTED_FOR: Duration = Duration::from_secs(5);

pub struct Connection {
    pub home: Home,
    /// Names the agent in messages, in the journal and in its sessions.
    pub label: String,
    agent: RemoteAgent,
    peer: Peer,
    tokens: Arc<dyn PeerTokens>,
    token: tokio::sync::OnceCell<Option<Token>>,
    finding: tokio::sync::Mutex<Option<Finding>>,
    card_name: Mutex<String>,
}

struct Finding {
    verdict: Result<Client, Problem>,
    good_until: Instant,
}

impl Connection {
    pub fn new(
        home: &Home,
        tokens: Arc<dyn PeerTokens>,
        agent: &RemoteAgent,
        allow_http: bool,
    ) -> Result<Self, Problem> {
        let connection = Self {
            home: home.clone(),
            tokens,
            label: agent.label(),
            agent: agent.clone(),
            peer: Peer {
                allow_plain_http: allow_http,
                limits: Limits { data_bytes: LARGEST_DATA, ..Limits::default() },
                ..Peer::new(agent.address()?)
            },
            token: Default::default(),
            finding: Default::default(),
            card_name: Default::default(),
        };
        connection.peer.check().map_err(|error| connection.problem(&error))?;
        agent.own_token_ref()?;
        Ok(connection)
    }

    /// The name on its card, with the address, since many agents share a name.
    pub fn name(&self) -> String {
        match self.card_name.lock().as_str() {
            "" => self.label.clone(),
            name => format!("{name} ({})", self.label),
        }
    }

    /// For the requester, who is not told the owner's addresses. `place` is its number in the mapping.
    pub fn public_name(&self, place: usize) -> String {
        match self.card_name.lock().as_str() {
            "" => format!("#{place}"),
            name => format!("{name} (#{place})"),
        }
    }

    /// A client whose calls the agent has lately accepted.
    pub async fn client(&self) -> Result<Client, Problem> {
        let mut finding = self.finding.lock().await;
        if let Some(fresh) = finding.as_ref().filter(|finding| Instant::now() < finding.good_until) {
            return fresh.verdict.clone();
        }
        let known = finding.as_ref().and_then(|finding| finding.verdict.clone().ok());
        let verdict = async {
            let client = match known {
                Some(client) => client,
                None => self.connect().await?,
            };
            self.try_token(&client).await.map(|()| client)
        };
        finding.insert(Finding::new(verdict.await)).verdict.clone()
    }

    /// Notes that the agent has just turned a message away.
    pub async fn doubt(&self, problem: Problem) {
        *self.finding.lock().await = Some(Finding::new(Err(problem)));
    }

    pub async fn connect(&self) -> Result<Client, Problem> {
        let token = self.token.get_or_try_init(|| self.agent.token(&*self.tokens)).await?.as_ref();
        let peer = Peer { token: token.map(|token| token.expose().into()), ..self.peer.clone() };
        let client = self.promptly(Client::connect(net::unpooled_client_for(&peer.url)?, peer)).await?;
        *self.card_name.lock() = RemoteCard::of(&client).name;
        Ok(client)
    }

    pub async fn try_token(&self, client: &Client) -> Result<(), Problem> {
        self.promptly(client.check_token()).await
    }

    pub fn problem(&self, error: &Error) -> Problem {
        let url = &self.label;
        match error {
            Error::BadAddress => problem!(Executor, "remote_url_invalid"),
            Error::PlainHttp => problem!(Executor, "remote_plain_http", url = url),
            Error::BadToken | Error::Unauthorized => {
                problem!(Executor, "remote_wants_token", url = url).with_command(self.agent.token_command())
            }
            Error::Forbidden => problem!(Executor, "remote_forbids", url = url),
            Error::RateLimited => problem!(Executor, "remote_rate_limited", url = url),
            Error::Redirected => problem!(Executor, "remote_redirects", url = url),
            Error::NoCard => problem!(Executor, "remote_has_no_card", url = url),
            Error::NoUsableInterface => problem!(Executor, "remote_speaks_otherwise", url = url),
            other => problem!(Executor, "remote_unreachable", url = url, cause = describe(other)),
        }
    }

    async fn promptly<T>(&self, call: impl Future<Output = Result<T, Error>>) -> Result<T, Problem> {
        match timeout(CHECK_TIMEOUT, call).await.unwrap_or(Err(Error::TimedOut)) {
            Err(error @ Error::Unreachable(_)) if !net::is_loopback(&self.peer.url) => {
                let cause = Proxies::in_force().explain(&self.peer.url, describe(&error)).await;
                Err(problem!(Executor, "remote_unreachable", url = self.label, cause = cause))
            }
            result => result.map_err(|error| self.problem(&error)),
        }
    }
}

impl Finding {
    fn new(verdict: Result<Client, Problem>) -> Self {
        let lasts = match &verdict {
            // Each try at a locked keychain may show its dialog, and each call feeds a rate limit.
            Err(problem) if problem.area != Area::Token && !problem.is("remote_rate_limited") => DOUBTED_FOR,
            _ => TRUSTED_FOR,
        };
        Self { verdict, good_until: Instant::now() + lasts }
    }
}

/// What went wrong, as a phrase.
pub fn describe(error: &Error) -> Text {
    match error {
        Error::Unreachable(cause) | Error::Interrupted(cause) => Text::verbatim(cause),
        Error::TimedOut => text!("remote_cause_timeout"),
        Error::TaskUnknown => text!("remote_cause_task_unknown"),
        Error::TooLarge { limit } => text!("remote_cause_too_large", limit = limit >> 20),
        Error::BadReply(detail) => text!("remote_cause_bad_reply", detail = **detail),
        Error::Rpc { code, message } => Text::verbatim(&format!("{code}: {message}")).shortened(300),
        Error::Http(status) => Text::verbatim(&format!("HTTP {status}")),
        Error::Unauthorized => Text::verbatim("HTTP 401"),
        Error::Forbidden => Text::verbatim("HTTP 403"),
        Error::RateLimited => Text::verbatim("HTTP 429"),
        other => Text::verbatim(&other.to_string()),
    }
}
