use std::time::Duration;

use secrecy::SecretString;
use url::Url;

use super::{Error, is_loopback};

/// Where an agent is and how to talk to it.
#[derive(Clone, Debug)]
pub struct Peer {
    /// The agent's address, or that of its card. No request ever goes to another origin.
    pub url: Url,
    pub token: Option<SecretString>,
    /// The user's explicit choice to reach another machine without TLS.
    pub allow_plain_http: bool,
    pub limits: Limits,
}

impl Peer {
    pub fn new(url: Url) -> Self {
        Self { url, token: None, allow_plain_http: false, limits: Limits::default() }
    }

    /// Checks the address without sending anything.
    pub fn check(&self) -> Result<(), Error> {
        let url = &self.url;
        if !matches!(url.scheme(), "http" | "https")
            || !url.has_host()
            || !url.username().is_empty()
            || url.password().is_some()
        {
            return Err(Error::BadAddress);
        }
        if url.scheme() == "http" && !is_loopback(url) && !self.allow_plain_http {
            return Err(Error::PlainHttp);
        }
        Ok(())
    }
}

/// Pace and sizes. None of these limits how long a task may take.
#[derive(Clone, Debug)]
pub struct Limits {
    /// For a call that should be answered at once: 60 s.
    pub call_timeout: Duration,
    /// The least time between polls, over all tasks of a client and its clones: 2 s, half of Hermes' rate limit.
    pub poll_gap: Duration,
    /// Polls of one task slow down to this: 10 s.
    pub slowest_poll: Duration,
    /// A stream that is silent for this long is kept, and the task is polled beside it: 45 s.
    pub silence: Duration,
    /// A peer that cannot be reached for this long is given up: 30 min.
    pub outage: Duration,
    /// For one reply, one stream event, and an answer with all its files: 48 MiB.
    pub reply_bytes: usize,
    /// A larger data part is not parsed, and arrives as the file `answer.json`: no limit.
    pub data_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            call_timeout: Duration::from_secs(60),
            poll_gap: Duration::from_secs(2),
            slowest_poll: Duration::from_secs(10),
            silence: Duration::from_secs(45),
            outage: Duration::from_secs(30 * 60),
            reply_bytes: 48 << 20,
            data_bytes: usize::MAX,
        }
    }
}
