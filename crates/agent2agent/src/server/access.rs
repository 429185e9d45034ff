//! Who gets in, and how often.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, ORIGIN};
use axum::http::uri::Authority;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

use super::config::LiveSettings;
use super::headers::{header, named_host};
use super::limits::{CALLS_PER_MINUTE, WAITS_PER_PEER};
use super::{PeerToken, TokenHash};

const MINUTE: Duration = Duration::from_secs(60);

/// Why a request is turned away before it reaches a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denial {
    ForeignHost,
    Browser,
    BadToken,
    TooManyCalls { retry_after: Duration },
    TooManyWaits,
    NotJson,
    TooLarge,
    Stalled,
    NotFound,
    WrongVerb { allow: &'static str },
}

/// The token that a request came with; none on a server without tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller(Option<PeerToken>);

impl Caller {
    pub fn name(&self) -> Option<String> {
        self.0.as_ref().map(|peer| peer.name.clone())
    }
}

pub struct Access {
    on_loopback: bool,
    settings: LiveSettings,
    usage: Mutex<HashMap<Option<String>, Usage>>,
}

struct Usage {
    calls: VecDeque<Instant>,
    waits: Arc<Semaphore>,
}

impl Default for Usage {
    fn default() -> Self {
        Self { calls: VecDeque::new(), waits: Arc::new(Semaphore::new(WAITS_PER_PEER)) }
    }
}

impl Access {
    pub fn new(bound: IpAddr, settings: LiveSettings) -> Self {
        Self { on_loopback: bound.to_canonical().is_loopback(), settings, usage: Mutex::default() }
    }

    pub fn wants_token(&self) -> bool {
        !self.on_loopback || !self.settings.read().peers.is_empty()
    }

    /// Without tokens, only these headers tell a local program from a web page, even one that rebinds its name.
    pub fn check_source(&self, headers: &HeaderMap) -> Result<(), Denial> {
        if self.wants_token() {
            return Ok(());
        }
        if headers.contains_key(ORIGIN) {
            return Err(Denial::Browser);
        }
        let is_local = |authority: Authority| {
            let host = authority.host().trim_matches(['[', ']']);
            host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
        };
        if named_host(headers).is_some_and(is_local) { Ok(()) } else { Err(Denial::ForeignHost) }
    }

    pub fn admit(&self, headers: &HeaderMap) -> Result<Caller, Denial> {
        let caller = self.identify(headers)?;
        let mut usage = self.usage.lock();
        let calls = &mut usage.entry(caller.name()).or_default().calls;
        calls.retain(|call| call.elapsed() < MINUTE);
        if let Some(oldest) = calls.front().filter(|_| calls.len() >= CALLS_PER_MINUTE) {
            return Err(Denial::TooManyCalls { retry_after: MINUTE.saturating_sub(oldest.elapsed()) });
        }
        calls.push_back(Instant::now());
        Ok(caller)
    }

    /// Keeps one peer from holding all connections.
    pub fn reserve_wait(&self, caller: &Caller) -> Result<OwnedSemaphorePermit, Denial> {
        let waits = self.usage.lock().entry(caller.name()).or_default().waits.clone();
        waits.try_acquire_owned().map_err(|_| Denial::TooManyWaits)
    }

    pub fn still_admits(&self, caller: &Caller) -> bool {
        caller.0.as_ref().map_or_else(|| !self.wants_token(), |peer| self.settings.read().peers.contains(peer))
    }

    pub fn knows(&self, name: Option<&str>) -> bool {
        let has_token = |name| self.settings.read().peers.iter().any(|peer| peer.name == name);
        name.map_or_else(|| !self.wants_token(), has_token)
    }

    fn identify(&self, headers: &HeaderMap) -> Result<Caller, Denial> {
        if !self.wants_token() {
            return Ok(Caller(None));
        }
        let credentials = header(headers, AUTHORIZATION).and_then(|value| value.split_once(' '));
        let (_, token) =
            credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).ok_or(Denial::BadToken)?;
        let hash = TokenHash::of(token.trim());
        // Every peer is compared, so that the time taken does not tell which one matched.
        let settings = self.settings.read();
        let peer = settings.peers.iter().fold(None, |found, peer| if peer.hash == hash { Some(peer) } else { found });
        peer.map(|peer| Caller(Some(peer.clone()))).ok_or(Denial::BadToken)
    }
}
