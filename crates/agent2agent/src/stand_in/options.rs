use std::time::Duration;

/// Which revision of the plugin to imitate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Runs a resend again, ignores `returnImmediately`, and fails a task at a timeout or a broken stream.
    Baseline,
    /// Needs `messageId` and runs it once, keeps tasks through timeouts, broken streams and restarts, never cancels.
    Later,
}

/// The defaults are Hermes' own.
#[derive(Clone, Debug)]
pub struct Options {
    pub variant: Variant,
    pub token: Option<String>,
    /// Off for an agent that is forwarded to another profile.
    pub streaming: bool,
    /// Serves the agent under `/<tenant>/`, and only to calls that name the tenant.
    pub tenant: Option<String>,
    /// The address that the card names.
    pub public_url: Option<String>,
    pub reply_timeout: Duration,
    pub keepalive: Duration,
    pub max_turns: u32,
    pub calls_per_minute: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            variant: Variant::Baseline,
            token: None,
            streaming: true,
            tenant: None,
            public_url: None,
            reply_timeout: Duration::from_secs(300),
            keepalive: Duration::from_secs(5),
            max_turns: 5,
            calls_per_minute: 60,
        }
    }
}
