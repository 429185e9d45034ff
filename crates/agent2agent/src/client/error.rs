use crate::model::Malformed;
use crate::rpc::{Fault, code};

/// Why a call gave no result. Texts inside may come from the peer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the address must be http or https, with no user name or password in it")]
    BadAddress,
    #[error("an agent on another machine needs https, unless plain http is chosen explicitly")]
    PlainHttp,
    #[error("the token holds characters that cannot be sent in a header; enter it again")]
    BadToken,
    #[error("could not connect: {0}")]
    Unreachable(String),
    #[error("the connection broke: {0}")]
    Interrupted(String),
    #[error("the agent did not answer a call in time")]
    TimedOut,
    #[error("the agent wants a valid token")]
    Unauthorized,
    #[error("the agent does not allow this caller")]
    Forbidden,
    #[error("the agent's rate limit is used up; try again in a minute")]
    RateLimited,
    #[error("the address redirects, and redirects are not followed; use the final address")]
    Redirected,
    #[error("the agent answered HTTP {0}")]
    Http(u16),
    #[error("there is no agent card at this address")]
    NoCard,
    #[error("the card offers no JSON-RPC endpoint of version 1.0 or 0.3")]
    NoUsableInterface,
    #[error("the agent does not know the task; it may have restarted")]
    TaskUnknown,
    #[error("the agent answered error {code}: {message}")]
    Rpc { code: i64, message: String },
    #[error("the reply is not Agent2Agent: {0}")]
    BadReply(&'static str),
    #[error("the reply is larger than {limit} bytes")]
    TooLarge { limit: usize },
}

/// A task that could not be followed to an ending.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct SendError {
    pub cause: Error,
    pub delivery: Delivery,
}

/// What became of the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// It never arrived, or was refused before any work began. Sending again is safe.
    NothingRan,
    /// It may have arrived. Do not send again unasked.
    Unknown,
    /// It arrived, and the ticket holds the task's id.
    Started,
}

impl Error {
    /// Whether this error, in reply to a send, shows that no work began.
    pub(super) fn proves_nothing_ran(&self) -> bool {
        match self {
            Self::Unreachable(_) | Self::Unauthorized | Self::Forbidden | Self::RateLimited => true,
            Self::Redirected | Self::TaskUnknown => true,
            Self::Http(status) => (400..500).contains(status) && !matches!(status, 408 | 499),
            Self::Rpc { code, .. } => [
                code::PARSE,
                code::INVALID_REQUEST,
                code::NO_SUCH_METHOD,
                code::INVALID_PARAMS,
                code::NO_PUSH,
                code::UNSUPPORTED,
                code::CONTENT_TYPE,
                code::EXTENSION_REQUIRED,
                code::VERSION,
            ]
            .contains(code),
            _ => false,
        }
    }

    /// Whether a poll is worth repeating. Redirects and foreign pages count, since a Wi-Fi portal gives those.
    pub(super) fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Unreachable(_)
                | Self::Interrupted(_)
                | Self::TimedOut
                | Self::RateLimited
                | Self::Redirected
                | Self::Http(_)
                | Self::BadReply(_)
                | Self::Rpc { code: code::INTERNAL, .. }
        )
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        let never_sent = error.is_connect() || error.is_builder();
        // The address may hold a key in its query.
        let error = error.without_url();
        let mut root: &dyn std::error::Error = &error;
        while let Some(cause) = root.source() {
            root = cause;
        }
        if never_sent { Self::Unreachable(root.to_string()) } else { Self::Interrupted(root.to_string()) }
    }
}

impl From<Fault> for Error {
    fn from(Fault { code, message }: Fault) -> Self {
        match code {
            code::NO_SUCH_TASK => Self::TaskUnknown,
            code => Self::Rpc { code, message },
        }
    }
}

impl From<Malformed> for Error {
    fn from(malformed: Malformed) -> Self {
        Self::BadReply(malformed.0)
    }
}
