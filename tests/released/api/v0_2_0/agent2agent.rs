use crate::api::*;

fn pins() {
    fields!(agent2agent::Card {
        name: String,
        description: String,
        version: String,
        interfaces: Vec<agent2agent::Interface>,
        streaming: bool,
        push_notifications: bool,
        wants_token: bool,
        skills: Vec<agent2agent::Skill>,
    });
    updatable!(agent2agent::Card);
    implements!(agent2agent::Card: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug);

    variants!(agent2agent::Dialect { V1_0, V0_3 });
    let _: fn(agent2agent::Dialect) -> &'static str = agent2agent::Dialect::as_str;
    implements!(agent2agent::Dialect: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    literal!(agent2agent::File {
        name: Option<String>,
        media_type: Option<String>,
        bytes: Vec<u8>,
    });
    implements!(agent2agent::File: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(agent2agent::Interface {
        url: String,
        dialect: agent2agent::Dialect,
        tenant: Option<String>,
    });
    updatable!(agent2agent::Interface);
    implements!(agent2agent::Interface: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug);

    literal!(agent2agent::Link {
        name: Option<String>,
        media_type: Option<String>,
        url: String,
    });
    implements!(agent2agent::Link: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::Part {
        Text(String),
        Data(serde_json::Value),
        File(agent2agent::File),
        Link(agent2agent::Link),
    });
    implements!(agent2agent::Part: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    literal!(agent2agent::Skill {
        id: String,
        name: String,
        description: String,
        tags: Vec<String>,
    });
    implements!(agent2agent::Skill: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug);

    fields!(agent2agent::client::Answer {
        text: String,
        remark: Option<String>,
        data: Vec<serde_json::Value>,
        files: Vec<agent2agent::File>,
        links: Vec<agent2agent::Link>,
    });
    updatable!(agent2agent::client::Answer);
    implements!(agent2agent::client::Answer: Clone + Default + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::client::Banner {
        Login,
        Quota,
        Refused,
        Unavailable,
        Other,
    } _);
    implements!(agent2agent::client::Banner: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::client::Cancellation { Accepted, Refused, NoSuchTask });
    implements!(agent2agent::client::Cancellation: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    {
        async fn pin(
            a: reqwest::Client,
            b: agent2agent::client::Peer,
        ) -> Result<agent2agent::client::Client, agent2agent::client::Error> {
            sendable(agent2agent::client::Client::connect(a, b)).await
        }
    }
    let _: for<'s> fn(&'s agent2agent::client::Client) -> &'s agent2agent::Card = agent2agent::client::Client::card;
    let _: fn(&agent2agent::client::Client) -> agent2agent::Dialect = agent2agent::client::Client::dialect;
    let _: fn(&agent2agent::client::Client) -> bool = agent2agent::client::Client::takes_only_text;
    {
        async fn pin(a: &agent2agent::client::Client) -> Result<(), agent2agent::client::Error> {
            sendable(agent2agent::client::Client::check_token(a)).await
        }
    }
    {
        async fn pin(
            a: &agent2agent::client::Client,
            b: &mut agent2agent::client::Ticket,
            c: Vec<agent2agent::Part>,
            d: impl FnMut(agent2agent::client::Event) + Send,
        ) -> Result<agent2agent::client::Ending, agent2agent::client::SendError> {
            agent2agent::client::Client::send(a, b, c, d).await
        }
    }
    {
        async fn pin(
            a: &agent2agent::client::Client,
            b: &mut agent2agent::client::Ticket,
            c: Vec<agent2agent::Part>,
            d: impl FnMut(agent2agent::client::Event) + Send,
        ) -> Result<agent2agent::client::TurnEnd, agent2agent::client::SendError> {
            agent2agent::client::Client::send_turn(a, b, c, d).await
        }
    }
    {
        async fn pin(
            a: &agent2agent::client::Client,
            b: &mut agent2agent::client::Ticket,
            c: impl FnMut(agent2agent::client::Event) + Send,
        ) -> Result<agent2agent::client::Ending, agent2agent::client::SendError> {
            agent2agent::client::Client::resume(a, b, c).await
        }
    }
    {
        async fn pin(
            a: &agent2agent::client::Client,
            b: &mut agent2agent::client::Ticket,
            c: impl FnMut(agent2agent::client::Event) + Send,
        ) -> Result<agent2agent::client::TurnEnd, agent2agent::client::SendError> {
            agent2agent::client::Client::resume_turn(a, b, c).await
        }
    }
    {
        async fn pin(
            a: &agent2agent::client::Client,
            b: &str,
            c: Option<&str>,
        ) -> Result<agent2agent::client::Ticket, agent2agent::client::Error> {
            sendable(agent2agent::client::Client::follow_up(a, b, c)).await
        }
    }
    {
        async fn pin(
            a: &agent2agent::client::Client,
            b: &agent2agent::client::Ticket,
        ) -> Result<agent2agent::client::Cancellation, agent2agent::client::Error> {
            sendable(agent2agent::client::Client::cancel(a, b)).await
        }
    }
    implements!(agent2agent::client::Client: Clone + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::client::Delivery { NothingRan, Unknown, Started });
    implements!(agent2agent::client::Delivery: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::client::Ending {
        Completed(agent2agent::client::Answer),
        Empty,
        InputRequired { question: String, task_id: String },
        AuthRequired { reason: String },
        Failed { reason: String },
        ReplyTimeout,
        Disconnected,
        TurnCap { reason: String },
        Rejected { reason: String },
        Canceled,
    });
    let _: fn(&agent2agent::client::Ending) -> bool = agent2agent::client::Ending::needs_new_context;
    let _: fn(&agent2agent::client::Ending) -> Option<agent2agent::client::Banner> =
        agent2agent::client::Ending::banner;
    implements!(agent2agent::client::Ending: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::client::Error {
        BadAddress,
        PlainHttp,
        BadToken,
        Unreachable(String),
        Interrupted(String),
        TimedOut,
        Unauthorized,
        Forbidden,
        RateLimited,
        Redirected,
        Http(u16),
        NoCard,
        NoUsableInterface,
        TaskUnknown,
        Rpc { code: i64, message: String },
        BadReply(&'static str),
        TooLarge { limit: usize },
    });
    implements!(agent2agent::client::Error: Clone + Eq + From<reqwest::Error> + PartialEq + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display);

    variants!(agent2agent::client::Event {
        Accepted(agent2agent::client::Ticket),
        Progress(String),
        Alive,
    });
    implements!(agent2agent::client::Event: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(agent2agent::client::Limits {
        call_timeout: std::time::Duration,
        poll_gap: std::time::Duration,
        slowest_poll: std::time::Duration,
        silence: std::time::Duration,
        outage: std::time::Duration,
        reply_bytes: usize,
        data_bytes: usize,
    });
    updatable!(agent2agent::client::Limits);
    implements!(agent2agent::client::Limits: Clone + Default + Send + Sync + std::fmt::Debug);

    fields!(agent2agent::client::Peer {
        url: url::Url,
        token: Option<secrecy::SecretString>,
        allow_plain_http: bool,
        limits: agent2agent::client::Limits,
    });
    updatable!(agent2agent::client::Peer);
    let _: fn(url::Url) -> agent2agent::client::Peer = agent2agent::client::Peer::new;
    let _: fn(&agent2agent::client::Peer) -> Result<(), agent2agent::client::Error> = agent2agent::client::Peer::check;
    implements!(agent2agent::client::Peer: Clone + Send + Sync + std::fmt::Debug);

    fields!(agent2agent::client::SendError {
        cause: agent2agent::client::Error,
        delivery: agent2agent::client::Delivery,
    });
    updatable!(agent2agent::client::SendError);
    implements!(agent2agent::client::SendError: Clone + Eq + PartialEq + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display);

    fields!(agent2agent::client::Ticket {
        message_id: String,
        context_id: String,
        task_id: Option<String>,
    });
    let _: fn() -> agent2agent::client::Ticket = agent2agent::client::Ticket::in_new_context;
    implements!(agent2agent::client::Ticket: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(agent2agent::client::TurnEnd { ending: agent2agent::client::Ending, draft: agent2agent::client::Answer });
    implements!(agent2agent::client::TurnEnd: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    let _: fn(&url::Url) -> bool = agent2agent::client::is_loopback;

    let _: fn(&str) -> Option<Vec<u8>> = agent2agent::decode_base64;

    fields!(agent2agent::server::Answer {
        parts: Vec<agent2agent::Part>,
        question: Option<String>,
    });
    implements!(agent2agent::server::Answer: Clone + Default + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(agent2agent::server::Config {
        address: std::net::SocketAddr,
        folder: std::path::PathBuf,
        public_url: Option<url::Url>,
        settings: agent2agent::server::Settings,
    });
    updatable!(agent2agent::server::Config);
    {
        fn pin(a: impl Into<std::path::PathBuf>) -> agent2agent::server::Config {
            agent2agent::server::Config::new(a)
        }
    }
    let _: fn(&agent2agent::server::Config) -> Result<(), agent2agent::server::StartError> =
        agent2agent::server::Config::check;
    implements!(agent2agent::server::Config: Clone + Send + Sync + std::fmt::Debug);

    const _: u16 = agent2agent::server::DEFAULT_PORT;

    implements!(dyn agent2agent::server::Host: agent2agent::server::Host + Send + Sync + 'static);
    {
        struct Own;
        impl agent2agent::server::Host for Own {
            fn identity(self: &Own, _: Option<&str>) -> Option<agent2agent::server::Identity> {
                any()
            }
        }
    }
    {
        struct Own;
        impl agent2agent::server::Host for Own {
            fn identity(self: &Own, _: Option<&str>) -> Option<agent2agent::server::Identity> {
                any()
            }
            fn admit<'life0, 'life1, 'async_trait>(
                self: &'life0 Own,
                _: &'life1 agent2agent::server::Request,
            ) -> std::pin::Pin<Box<dyn Future<Output = Result<(), String>> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
                'life1: 'async_trait,
            {
                any()
            }
            fn run<'life0, 'async_trait>(
                self: &'life0 Own,
                _: agent2agent::server::Request,
                _: agent2agent::server::Progress,
                _: tokio_util::sync::CancellationToken,
            ) -> std::pin::Pin<Box<dyn Future<Output = agent2agent::server::Outcome> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn run_turn<'life0, 'async_trait>(
                self: &'life0 Own,
                _: agent2agent::server::Turn,
                _: agent2agent::server::Progress,
                _: tokio_util::sync::CancellationToken,
            ) -> std::pin::Pin<Box<dyn Future<Output = agent2agent::server::TurnEnd> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn take_up(
                self: &Own,
                _: &str,
                _: agent2agent::server::Progress,
                _: tokio_util::sync::CancellationToken,
            ) -> Option<futures_util::future::BoxFuture<'static, agent2agent::server::TurnEnd>> {
                any()
            }
        }
    }

    literal!(agent2agent::server::Identity {
        name: String,
        description: String,
        version: String,
        skills: Vec<agent2agent::Skill>,
    });
    implements!(agent2agent::server::Identity: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::server::Outcome {
        Completed { text: String, files: Vec<agent2agent::File> },
        Failed { reason: String },
        Rejected { reason: String },
        Canceled,
    });
    implements!(agent2agent::server::Outcome: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug);
    implements!(agent2agent::server::TurnEnd: From<agent2agent::server::Outcome>);

    literal!(agent2agent::server::PeerToken { name: String, hash: agent2agent::server::TokenHash });
    {
        fn pin(a: impl Into<String>) -> (agent2agent::server::PeerToken, secrecy::SecretString) {
            agent2agent::server::PeerToken::generate(a)
        }
    }
    implements!(agent2agent::server::PeerToken: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    let _: fn(&agent2agent::server::Progress) = agent2agent::server::Progress::started;
    let _: fn(&agent2agent::server::Progress) -> bool = agent2agent::server::Progress::is_awaited;
    let _: fn(&agent2agent::server::Progress, &str) = agent2agent::server::Progress::say;
    implements!(agent2agent::server::Progress: Clone + Send + Sync);

    fields!(agent2agent::server::Request {
        task_id: String,
        peer: Option<String>,
        tenant: Option<String>,
        context_id: String,
        message_id: String,
        parts: Vec<agent2agent::Part>,
    });
    updatable!(agent2agent::server::Request);
    let _: fn(&agent2agent::server::Request, &str) -> String = agent2agent::server::Request::session_key;
    let _: fn(&agent2agent::server::Request) -> String = agent2agent::server::Request::untrusted_text;
    let _: fn(&str) -> &str = agent2agent::server::Request::without_markers;
    implements!(agent2agent::server::Request: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    {
        async fn pin(
            a: agent2agent::server::Config,
            b: std::sync::Arc<dyn agent2agent::server::Host>,
        ) -> Result<agent2agent::server::Server, agent2agent::server::StartError> {
            sendable(agent2agent::server::Server::start(a, b)).await
        }
    }
    let _: fn(&agent2agent::server::Server) -> std::net::SocketAddr = agent2agent::server::Server::address;
    let _: fn(&agent2agent::server::Server, agent2agent::server::Settings) = agent2agent::server::Server::update;
    {
        async fn pin(a: agent2agent::server::Server) {
            sendable(agent2agent::server::Server::shutdown(a)).await
        }
    }
    implements!(agent2agent::server::Server: Send + Sync);

    fields!(agent2agent::server::Settings {
        peers: Vec<agent2agent::server::PeerToken>,
        reply_timeout: std::time::Duration,
        max_turns: u32,
        push_secret: Option<secrecy::SecretString>,
        allow_private_callbacks: bool,
    });
    updatable!(agent2agent::server::Settings);
    implements!(agent2agent::server::Settings: Clone + Default + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::server::StartError {
        NeedsPeerToken { address: std::net::SocketAddr },
        Bind { address: std::net::SocketAddr, source: std::io::Error },
        Store { folder: std::path::PathBuf, source: std::io::Error },
    });
    implements!(agent2agent::server::StartError: Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display);

    let _: fn(&str) -> agent2agent::server::TokenHash = agent2agent::server::TokenHash::of;
    implements!(agent2agent::server::TokenHash: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::convert::TryFrom<String, Error = &'static str> + std::fmt::Debug);
    implements!(String: From<agent2agent::server::TokenHash>);

    fields!(agent2agent::server::Turn {
        id: String,
        is_reply: bool,
        request: agent2agent::server::Request,
        metadata: serde_json::Map<String, serde_json::Value>,
    });
    implements!(agent2agent::server::Turn: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::server::TurnEnd {
        Answered(agent2agent::server::Answer),
        Failed { reason: String },
        Rejected { reason: String },
        Canceled,
        GoesOn,
    } _);
    implements!(agent2agent::server::TurnEnd: Clone + From<agent2agent::server::Outcome> + PartialEq + Send + Sync + std::fmt::Debug);

    let _: fn(std::net::IpAddr) -> bool = agent2agent::server::is_public;

    const _: std::time::Duration = agent2agent::server::limits::BODY_TIMEOUT;

    const _: usize = agent2agent::server::limits::CALLBACKS_PER_TASK;

    const _: usize = agent2agent::server::limits::CALLBACK_BYTES;

    const _: usize = agent2agent::server::limits::CALLS_PER_MINUTE;

    const _: std::time::Duration = agent2agent::server::limits::CANCEL_GRACE;

    const _: usize = agent2agent::server::limits::CONNECTIONS;

    const _: std::time::Duration = agent2agent::server::limits::HEAD_TIMEOUT;

    const _: usize = agent2agent::server::limits::ID_BYTES;

    const _: std::time::Duration = agent2agent::server::limits::KEEPALIVE;

    const _: std::time::Duration = agent2agent::server::limits::KEEP_FOR;

    const _: u64 = agent2agent::server::limits::KEPT_BYTES_PER_PEER;

    const _: usize = agent2agent::server::limits::KEPT_PER_PEER;

    const _: u64 = agent2agent::server::limits::PAGE_BYTES;

    const _: usize = agent2agent::server::limits::PUSH_CHARS;

    const _: &[u64] = &agent2agent::server::limits::PUSH_DELAYS;

    const _: std::time::Duration = agent2agent::server::limits::PUSH_TIMEOUT;

    const _: usize = agent2agent::server::limits::REQUEST_BYTES;

    const _: usize = agent2agent::server::limits::STATUS_CHARS;

    const _: std::time::Duration = agent2agent::server::limits::TURN_RESET;

    const _: usize = agent2agent::server::limits::UNFINISHED_PER_PEER;

    const _: usize = agent2agent::server::limits::WAITS_PER_PEER;

    const _: std::time::Duration = agent2agent::server::limits::WRITE_TIMEOUT;

    let _: fn(&std::path::Path, &str, &str, &[agent2agent::File]) -> std::io::Result<()> =
        agent2agent::server::store_answer;

    let _: fn(&std::path::Path, &str, &agent2agent::server::Answer) -> std::io::Result<()> =
        agent2agent::server::store_turn;

    {
        async fn pin(a: agent2agent::stand_in::Options) -> std::io::Result<agent2agent::stand_in::Hermes> {
            sendable(agent2agent::stand_in::Hermes::start(a)).await
        }
    }
    let _: fn(&agent2agent::stand_in::Hermes) -> url::Url = agent2agent::stand_in::Hermes::url;
    let _: fn(&agent2agent::stand_in::Hermes) -> Vec<agent2agent::stand_in::Run> = agent2agent::stand_in::Hermes::runs;
    let _: fn(&agent2agent::stand_in::Hermes) -> Vec<String> = agent2agent::stand_in::Hermes::calls;
    let _: fn(&agent2agent::stand_in::Hermes) -> usize = agent2agent::stand_in::Hermes::turned_away;
    let _: fn(&agent2agent::stand_in::Hermes) = agent2agent::stand_in::Hermes::release;
    let _: fn(&agent2agent::stand_in::Hermes, &str) = agent2agent::stand_in::Hermes::reply_always;
    let _: fn(&agent2agent::stand_in::Hermes) = agent2agent::stand_in::Hermes::cut_connections;
    let _: fn(&agent2agent::stand_in::Hermes) = agent2agent::stand_in::Hermes::lose_next_reply;
    let _: fn(&agent2agent::stand_in::Hermes, bool) = agent2agent::stand_in::Hermes::set_down;
    let _: fn(&agent2agent::stand_in::Hermes) = agent2agent::stand_in::Hermes::restart;
    let _: fn(&agent2agent::stand_in::Hermes) = agent2agent::stand_in::Hermes::sweep;
    implements!(agent2agent::stand_in::Hermes: Send + Sync);

    fields!(agent2agent::stand_in::Options {
        variant: agent2agent::stand_in::Variant,
        token: Option<String>,
        streaming: bool,
        tenant: Option<String>,
        public_url: Option<String>,
        reply_timeout: std::time::Duration,
        keepalive: std::time::Duration,
        max_turns: u32,
        calls_per_minute: usize,
    });
    updatable!(agent2agent::stand_in::Options);
    implements!(agent2agent::stand_in::Options: Clone + Default + Send + Sync + std::fmt::Debug);

    fields!(agent2agent::stand_in::Run { context_id: String, text: String });
    updatable!(agent2agent::stand_in::Run);
    implements!(agent2agent::stand_in::Run: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(agent2agent::stand_in::Variant { Baseline, Later });
    implements!(agent2agent::stand_in::Variant: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug);
}
