use crate::api::*;

fn pins() {
    variants!(a2a_engine::Area { Input, Profile, Token, Network, Credential, Executor, Platform, Storage, Process });
    implements!(a2a_engine::Area: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(a2a_engine::Home, a2a_engine::Scope, &'static str) -> a2a_engine::Engine = a2a_engine::Engine::start;
    let _: for<'s> fn(&'s a2a_engine::Engine) -> &'s a2a_engine::Home = a2a_engine::Engine::home;
    let _: fn(&a2a_engine::Engine) -> a2a_engine::snapshot::Snapshot = a2a_engine::Engine::snapshot;
    let _: fn(&a2a_engine::Engine) -> bool = a2a_engine::Engine::is_empty;
    let _: fn(&a2a_engine::Engine) -> tokio::sync::watch::Receiver<()> = a2a_engine::Engine::changes;
    let _: fn(&a2a_engine::Engine) -> tokio::sync::broadcast::Receiver<a2a_engine::Event> = a2a_engine::Engine::events;
    let _: fn(&a2a_engine::Engine, a2a_engine::share::Listen) = a2a_engine::Engine::serve;
    let _: fn(&a2a_engine::Engine) = a2a_engine::Engine::reload;
    {
        async fn pin(a: &a2a_engine::Engine) {
            sendable(a2a_engine::Engine::shutdown(a)).await
        }
    }
    implements!(a2a_engine::Engine: Clone + Send + Sync);

    variants!(a2a_engine::Event {
        TaskEnded { task: a2a_engine::TaskRef, failure: Option<a2a_redact::Redacted>, duration: std::time::Duration },
        TaskSilent(a2a_engine::TaskRef),
    });
    implements!(a2a_engine::Event: Clone + Send + Sync + std::fmt::Debug);

    let _: fn() -> Result<a2a_engine::Home, a2a_engine::Problem> = a2a_engine::Home::locate;
    {
        fn pin(a: impl Into<std::path::PathBuf>) -> a2a_engine::Home {
            a2a_engine::Home::at(a)
        }
    }
    let _: for<'s> fn(&'s a2a_engine::Home) -> &'s std::path::Path = a2a_engine::Home::root;
    let _: fn(&a2a_engine::Home) -> std::path::PathBuf = a2a_engine::Home::profiles_file;
    let _: fn(&a2a_engine::Home) -> std::path::PathBuf = a2a_engine::Home::settings_file;
    let _: fn(&a2a_engine::Home, &str) -> std::path::PathBuf = a2a_engine::Home::ledger_file;
    let _: fn(&a2a_engine::Home) -> std::path::PathBuf = a2a_engine::Home::tokens_dir;
    let _: fn(&a2a_engine::Home) -> std::path::PathBuf = a2a_engine::Home::state_dir;
    let _: fn(&a2a_engine::Home) -> std::path::PathBuf = a2a_engine::Home::diagnostic_logs_dir;
    implements!(a2a_engine::Home: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(a2a_engine::Language { En, Zh });
    let _: fn() -> a2a_engine::Language = a2a_engine::Language::current;
    let _: fn(a2a_engine::Language) = a2a_engine::Language::make_current;
    let _: fn() -> a2a_engine::Language = a2a_engine::Language::of_system;
    implements!(a2a_engine::Language: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    literal!(a2a_engine::Problem {
        code: Box<str>,
        area: a2a_engine::Area,
        cause: a2a_engine::Text,
        next: a2a_engine::Text,
        command: Option<Box<str>>,
    });
    {
        fn pin(a: a2a_engine::Problem, b: impl Into<Box<str>>) -> a2a_engine::Problem {
            a2a_engine::Problem::with_command(a, b)
        }
    }
    let _: fn(&a2a_engine::Problem, &str) -> bool = a2a_engine::Problem::is;
    let _: fn(&a2a_engine::Problem) -> a2a_engine::Text = a2a_engine::Problem::to_text;
    implements!(a2a_engine::Problem: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::error::Error + std::fmt::Debug + std::fmt::Display + ts_rs::TS);

    variants!(a2a_engine::Scope {
        All,
        One(Box<a2a_engine::profile::Profile>),
    });
    implements!(a2a_engine::Scope: Send + Sync);

    fields!(a2a_engine::Settings {
        language: a2a_engine::settings::LanguageChoice,
        heartbeat_seconds: a2a_engine::settings::Seconds,
        pull_idle_seconds: a2a_engine::settings::Seconds,
        pull_busy_seconds: a2a_engine::settings::Seconds,
        pull_busy_window_seconds: a2a_engine::settings::Seconds,
        idle_timeout_seconds: a2a_engine::settings::Seconds,
        tool_timeout_seconds: a2a_engine::settings::Seconds,
        silent_timeout_seconds: a2a_engine::settings::Seconds,
        executor_hold_seconds: a2a_engine::settings::Seconds,
        request_timeout_seconds: a2a_engine::settings::Seconds,
        keychain_timeout_seconds: a2a_engine::settings::Seconds,
        keep_files_days: u16,
        keep_awake: bool,
        notifications: bool,
        notify_finished: bool,
        share_agent: String,
        share_host: std::net::IpAddr,
        share_port: u16,
        share_public_url: String,
        share_description: String,
        share_reply_timeout_seconds: a2a_engine::settings::Seconds,
        share_max_turns: std::num::NonZeroU16,
        share_private_callbacks: bool,
    });
    updatable!(a2a_engine::Settings);
    let _: fn(&a2a_engine::Home) -> Result<a2a_engine::Settings, a2a_engine::Problem> = a2a_engine::Settings::load;
    let _: fn(&a2a_engine::Home, &str, serde_json::Value) -> Result<(), a2a_engine::Problem> =
        a2a_engine::Settings::set;
    let _: fn(&a2a_engine::Settings, &str) -> Result<serde_json::Value, a2a_engine::Problem> =
        a2a_engine::Settings::get;
    let _: fn(&a2a_engine::Settings) -> serde_json::Map<String, serde_json::Value> = a2a_engine::Settings::to_map;
    implements!(a2a_engine::Settings: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::TaskRef { profile: String, agent_name: String, task_run_id: String });
    updatable!(a2a_engine::TaskRef);
    implements!(a2a_engine::TaskRef: Clone + Send + Sync + std::fmt::Debug);

    let _: fn(&str) -> a2a_engine::Text = a2a_engine::Text::verbatim;
    let _: for<'s> fn(&'s a2a_engine::Text, a2a_engine::Language) -> &'s str = a2a_engine::Text::get;
    {
        fn pin(a: &a2a_engine::Text, b: impl Fn(&str) -> String) -> a2a_engine::Text {
            a2a_engine::Text::map(a, b)
        }
    }
    let _: fn(&a2a_engine::Text, usize) -> a2a_engine::Text = a2a_engine::Text::shortened;
    let _: fn(std::time::Duration) -> a2a_engine::Text = a2a_engine::Text::of_duration;
    implements!(a2a_engine::Text: Clone + Default + Eq + PartialEq + Send + Sync + a2a_engine::i18n::ToArgument + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + ts_rs::TS);

    {
        use a2a_engine::catalog;
    }

    fields!(a2a_engine::checkup::Check {
        step: a2a_engine::checkup::Step,
        title: a2a_engine::Text,
        finding: Option<a2a_engine::Text>,
        problem: Option<a2a_engine::Problem>,
        warnings: Vec<a2a_engine::Problem>,
    });
    updatable!(a2a_engine::checkup::Check);
    implements!(a2a_engine::checkup::Check: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::checkup::Checkup {
        checks: Vec<a2a_engine::checkup::Check>,
        agent: Option<a2a_engine::snapshot::AgentSnapshot>,
        platform_status: Option<String>,
    });
    updatable!(a2a_engine::checkup::Checkup);
    {
        async fn pin(
            a: &a2a_engine::Home,
            b: &a2a_engine::profile::Choice,
            c: a2a_engine::checkup::Depth,
        ) -> a2a_engine::checkup::Checkup {
            sendable(a2a_engine::checkup::Checkup::run(a, b, c)).await
        }
    }
    let _: for<'s> fn(&'s a2a_engine::checkup::Checkup) -> Option<&'s a2a_engine::Problem> =
        a2a_engine::checkup::Checkup::next_step;
    {
        fn pin<'s>(a: &'s a2a_engine::checkup::Checkup) -> impl Iterator<Item = &'s a2a_engine::Problem> {
            a2a_engine::checkup::Checkup::problems(a)
        }
    }
    {
        fn pin<'s>(a: &'s a2a_engine::checkup::Checkup) -> impl Iterator<Item = &'s a2a_engine::Problem> {
            a2a_engine::checkup::Checkup::warnings(a)
        }
    }
    implements!(a2a_engine::checkup::Checkup: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::checkup::Depth { Status, Doctor });
    implements!(a2a_engine::checkup::Depth: Clone + Copy + Eq + PartialEq + Send + Sync);

    variants!(a2a_engine::checkup::Step { Profile, Token, Network, Credential, Executor, Runtime });
    implements!(a2a_engine::checkup::Step: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_engine::Home, &a2a_engine::profile::Profile, &str) -> Result<(), a2a_engine::Problem> =
        a2a_engine::control::cancel;

    let _: fn(&a2a_engine::Home, &a2a_engine::profile::Profile) -> Result<(), a2a_engine::Problem> =
        a2a_engine::control::pause;

    let _: fn(&a2a_engine::Home, &a2a_engine::profile::Profile) -> Result<(), a2a_engine::Problem> =
        a2a_engine::control::resume;

    let _: fn(&a2a_engine::Home, &a2a_engine::profile::Profile) -> Result<(), a2a_engine::Problem> =
        a2a_engine::control::retry;

    {
        async fn pin(
            a: &a2a_engine::Home,
            b: &a2a_engine::profile::Profile,
            c: std::time::Duration,
            d: impl Fn(&a2a_engine::snapshot::AgentSnapshot) -> bool,
        ) -> Result<a2a_engine::snapshot::AgentSnapshot, a2a_engine::Problem> {
            a2a_engine::control::wait_until(a, b, c, d).await
        }
    }

    fields!(a2a_engine::demo::Demo { engine: a2a_engine::Engine, profile: a2a_engine::profile::Profile });
    {
        async fn pin(a: &'static str) -> Result<a2a_engine::demo::Demo, a2a_engine::Problem> {
            sendable(a2a_engine::demo::Demo::start(a)).await
        }
    }
    let _: fn(&a2a_engine::demo::Demo) -> a2a_engine::executor::Mapping = a2a_engine::demo::Demo::echo_mapping;
    let _: fn(&a2a_engine::demo::Demo, &str) -> String = a2a_engine::demo::Demo::send;
    {
        async fn pin(a: &a2a_engine::demo::Demo, b: &str) -> a2a_local_platform::TaskRecord {
            sendable(a2a_engine::demo::Demo::result(a, b)).await
        }
    }
    implements!(a2a_engine::demo::Demo: Send + Sync);

    variants!(a2a_engine::executor::Access { Workspace, Shell, Full });
    implements!(a2a_engine::executor::Access: Clone + Copy + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::executor::Activity {
        step: Option<a2a_engine::Text>,
        in_tool: bool,
        silent_by_design: bool,
    });
    updatable!(a2a_engine::executor::Activity);
    implements!(a2a_engine::executor::Activity: Clone + Default + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::executor::AgentRef {
        name: String,
        workspace: Option<std::path::PathBuf>,
    });
    updatable!(a2a_engine::executor::AgentRef);
    implements!(a2a_engine::executor::AgentRef: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::executor::Answer {
        text: String,
        summary: Option<String>,
        parts: Vec<serde_json::Value>,
        files: Vec<a2a_engine::executor::OutputFile>,
        notes: Vec<a2a_engine::Text>,
        defect: Option<a2a_engine::Text>,
        usage: a2a_engine::executor::Usage,
    });
    updatable!(a2a_engine::executor::Answer);
    implements!(a2a_engine::executor::Answer: Default + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::executor::Checkpoint {
        workspace: Option<std::path::PathBuf>,
        output_dir: Option<std::path::PathBuf>,
        input_dir: Option<std::path::PathBuf>,
        processes: Option<a2a_engine::executor::ProcessTree>,
        remote: Vec<a2a_engine::executor::remote::Sent>,
    });
    updatable!(a2a_engine::executor::Checkpoint);
    implements!(a2a_engine::executor::Checkpoint: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    literal!(a2a_engine::executor::Conversation { platform: String, agent_id: String, id: String });
    implements!(a2a_engine::executor::Conversation: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    implements!(dyn a2a_engine::executor::Executor: a2a_engine::executor::Executor + Send + Sync);
    {
        struct Own;
        impl a2a_engine::executor::Executor for Own {
            fn check<'life0, 'async_trait>(
                self: &'life0 Own,
            ) -> std::pin::Pin<Box<dyn Future<Output = Result<(), a2a_engine::Problem>> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn run<'life0, 'life1, 'life2, 'async_trait>(
                self: &'life0 Own,
                _: &'life1 a2a_engine::executor::Job,
                _: &'life2 a2a_engine::executor::Run,
            ) -> std::pin::Pin<Box<dyn Future<Output = a2a_engine::executor::Outcome> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
                'life1: 'async_trait,
                'life2: 'async_trait,
            {
                any()
            }
        }
    }
    {
        struct Own;
        impl a2a_engine::executor::Executor for Own {
            fn check<'life0, 'async_trait>(
                self: &'life0 Own,
            ) -> std::pin::Pin<Box<dyn Future<Output = Result<(), a2a_engine::Problem>> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn run<'life0, 'life1, 'life2, 'async_trait>(
                self: &'life0 Own,
                _: &'life1 a2a_engine::executor::Job,
                _: &'life2 a2a_engine::executor::Run,
            ) -> std::pin::Pin<Box<dyn Future<Output = a2a_engine::executor::Outcome> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
                'life1: 'async_trait,
                'life2: 'async_trait,
            {
                any()
            }
            fn resuming(
                self: &Own,
                _: &a2a_engine::executor::Checkpoint,
            ) -> Option<std::sync::Arc<dyn a2a_engine::executor::Executor>> {
                any()
            }
            fn advice<'life0, 'async_trait>(
                self: &'life0 Own,
            ) -> std::pin::Pin<Box<dyn Future<Output = Vec<a2a_engine::Problem>> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
        }
    }

    literal!(a2a_engine::executor::Failure {
        reason: a2a_engine::Text,
        blocks_executor: Option<a2a_engine::Problem>,
        usage: a2a_engine::executor::Usage,
    });
    implements!(a2a_engine::executor::Failure: Send + Sync + std::fmt::Debug);

    variants!(a2a_engine::executor::FileContent {
        Text(String),
        Bytes(Vec<u8>),
    });
    let _: fn(&a2a_engine::executor::FileContent) -> u64 = a2a_engine::executor::FileContent::size;
    implements!(a2a_engine::executor::FileContent: Default + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::executor::Installation {
        kind: String,
        name: String,
        program: Option<std::path::PathBuf>,
        version: Option<String>,
        login: a2a_engine::executor::Login,
        refs: Vec<a2a_engine::executor::AgentRef>,
        problem: Option<a2a_engine::Problem>,
        needs_ref: bool,
        needs_folder: bool,
        install_command: String,
        login_command: String,
    });
    updatable!(a2a_engine::executor::Installation);
    implements!(a2a_engine::executor::Installation: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    literal!(a2a_engine::executor::Job {
        task: a2a_engine::task::Task,
        source: a2a_engine::executor::Source,
        conversation: Option<a2a_engine::executor::Conversation>,
    });
    implements!(a2a_engine::executor::Job: Send + Sync);

    variants!(a2a_engine::executor::Login { LoggedIn, LoggedOut, Unknown });
    implements!(a2a_engine::executor::Login: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    const _: u32 = a2a_engine::executor::MAX_CONCURRENCY;

    fields!(a2a_engine::executor::Mapping {
        kind: String,
        reference: Option<String>,
        cwd: Option<String>,
        workspace: Option<String>,
        instruction_file: Option<String>,
        url: Option<String>,
        agents: Vec<a2a_engine::executor::remote::RemoteAgent>,
        mode: Option<a2a_engine::executor::remote::FanOut>,
        allow_http: Option<bool>,
        program: Option<String>,
        access: Option<a2a_engine::executor::Access>,
        concurrency: Option<u32>,
        model: Option<String>,
        env: std::collections::BTreeMap<String, String>,
        args: Vec<String>,
        daily_task_cap: Option<u32>,
        daily_cost_cap: Option<f64>,
    });
    updatable!(a2a_engine::executor::Mapping);
    const _: &str = a2a_engine::executor::Mapping::HTTP;
    const _: &str = a2a_engine::executor::Mapping::A2A;
    {
        fn pin(a: impl Into<String>) -> a2a_engine::executor::Mapping {
            a2a_engine::executor::Mapping::adapter(a)
        }
    }
    let _: fn(&str) -> String = a2a_engine::executor::Mapping::normalize_kind;
    let _: fn(&a2a_engine::executor::Mapping) -> Option<std::path::PathBuf> =
        a2a_engine::executor::Mapping::working_folder;
    let _: fn(&a2a_engine::executor::Mapping) -> usize = a2a_engine::executor::Mapping::slots;
    let _: fn(&a2a_engine::executor::Mapping) -> Vec<a2a_engine::executor::remote::RemoteAgent> =
        a2a_engine::executor::Mapping::remote_agents;
    implements!(a2a_engine::executor::Mapping: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::executor::Observer {
        activity: tokio::sync::watch::Receiver<a2a_engine::executor::Activity>,
        checkpoints: tokio::sync::mpsc::UnboundedReceiver<(a2a_engine::executor::Checkpoint,tokio::sync::oneshot::Sender<()>,)>,
        stop: tokio_util::sync::CancellationToken,
    });
    updatable!(a2a_engine::executor::Observer);
    implements!(a2a_engine::executor::Observer: Send + Sync);

    variants!(a2a_engine::executor::Outcome {
        Answered(a2a_engine::executor::Answer),
        Failed(a2a_engine::executor::Failure),
        NotStarted(a2a_engine::Problem),
    });
    let _: fn(a2a_engine::Text) -> a2a_engine::executor::Outcome = a2a_engine::executor::Outcome::failed;
    implements!(a2a_engine::executor::Outcome: Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::executor::OutputFile {
        filename: String,
        title: Option<String>,
        summary: Option<String>,
        artifact_type: Option<String>,
        mime_type: Option<String>,
        content: a2a_engine::executor::FileContent,
    });
    updatable!(a2a_engine::executor::OutputFile);
    implements!(a2a_engine::executor::OutputFile: Default + Send + Sync + std::fmt::Debug);

    implements!(a2a_engine::executor::ProcessTree: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    let _: fn() -> (a2a_engine::executor::Run, a2a_engine::executor::Observer) = a2a_engine::executor::Run::new;
    let _: fn(&a2a_engine::executor::Run) = a2a_engine::executor::Run::alive;
    let _: fn(&a2a_engine::executor::Run, a2a_engine::Text) = a2a_engine::executor::Run::step;
    let _: fn(&a2a_engine::executor::Run, bool) = a2a_engine::executor::Run::set_in_tool;
    let _: fn(&a2a_engine::executor::Run) = a2a_engine::executor::Run::set_silent_by_design;
    {
        async fn pin(a: &a2a_engine::executor::Run, b: a2a_engine::executor::Checkpoint) {
            sendable(a2a_engine::executor::Run::checkpoint(a, b)).await
        }
    }
    {
        async fn pin(a: &a2a_engine::executor::Run) {
            sendable(a2a_engine::executor::Run::stop_requested(a)).await
        }
    }
    implements!(a2a_engine::executor::Run: Send + Sync);

    literal!(a2a_engine::executor::Source { name: String, origin: String });
    implements!(a2a_engine::executor::Source: Clone + Send + Sync + serde::Serialize + std::fmt::Debug);

    fields!(a2a_engine::executor::Usage {
        input_tokens: Option<u64>,
        output_tokens: Option<u64>,
        cost_usd: Option<f64>,
    });
    updatable!(a2a_engine::executor::Usage);
    implements!(a2a_engine::executor::Usage: Clone + Copy + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &a2a_engine::Home,
        &a2a_engine::executor::Mapping,
    ) -> Result<std::sync::Arc<dyn a2a_engine::executor::Executor>, a2a_engine::Problem> = a2a_engine::executor::build;

    {
        async fn pin() -> Vec<a2a_engine::executor::Installation> {
            sendable(a2a_engine::executor::detect()).await
        }
    }

    let _: fn(&str) -> &str = a2a_engine::executor::display_name;

    {
        async fn pin(a: &a2a_engine::executor::Checkpoint) {
            sendable(a2a_engine::executor::end_leftovers(a)).await
        }
    }

    let _: fn(&str, a2a_engine::executor::Access) -> Option<a2a_engine::Text> = a2a_engine::executor::enforcement;

    {
        async fn pin(a: &a2a_engine::executor::Mapping) -> Option<a2a_engine::executor::Installation> {
            sendable(a2a_engine::executor::inspect(a)).await
        }
    }

    let _: fn(&str) -> bool = a2a_engine::executor::is_built_in;

    variants!(a2a_engine::executor::remote::FanOut { First, All });
    implements!(a2a_engine::executor::remote::FanOut: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::executor::remote::RemoteAgent {
        url: String,
        token_ref: Option<String>,
        token: Option<a2a_engine::token::Token>,
    });
    updatable!(a2a_engine::executor::remote::RemoteAgent);
    {
        fn pin(a: impl Into<String>) -> a2a_engine::executor::remote::RemoteAgent {
            a2a_engine::executor::remote::RemoteAgent::at(a)
        }
    }
    let _: fn(&a2a_engine::executor::remote::RemoteAgent) -> Result<url::Url, a2a_engine::Problem> =
        a2a_engine::executor::remote::RemoteAgent::address;
    let _: fn(&a2a_engine::executor::remote::RemoteAgent) -> String = a2a_engine::executor::remote::RemoteAgent::label;
    let _: for<'s> fn(&'s a2a_engine::executor::remote::RemoteAgent) -> Result<Option<&'s str>, a2a_engine::Problem> =
        a2a_engine::executor::remote::RemoteAgent::own_token_ref;
    implements!(a2a_engine::executor::remote::RemoteAgent: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::executor::remote::RemoteCard {
        name: String,
        description: String,
        protocol: String,
        streaming: bool,
        skills: Vec<String>,
        problem: Option<a2a_engine::Problem>,
    });
    updatable!(a2a_engine::executor::remote::RemoteCard);
    implements!(a2a_engine::executor::remote::RemoteCard: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    implements!(a2a_engine::executor::remote::Sent: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    {
        async fn pin(
            a: &a2a_engine::Home,
            b: &a2a_engine::executor::remote::RemoteAgent,
            c: bool,
        ) -> Result<a2a_engine::executor::remote::RemoteCard, a2a_engine::Problem> {
            sendable(a2a_engine::executor::remote::look_up(a, b, c)).await
        }
    }

    fields!(a2a_engine::executor::sessions::Owner {
        platform: String,
        agent_id: String,
        executor: String,
        reference: Option<String>,
        workspace: String,
        conversation_id: String,
    });
    updatable!(a2a_engine::executor::sessions::Owner);
    implements!(a2a_engine::executor::sessions::Owner: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::executor::sessions::Session {
        key: String,
        owner: Option<a2a_engine::executor::sessions::Owner>,
        session_id: Option<String>,
        last_used: Option<jiff::Timestamp>,
    });
    updatable!(a2a_engine::executor::sessions::Session);
    implements!(a2a_engine::executor::sessions::Session: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_engine::Home, &str) -> Result<(), a2a_engine::Problem> = a2a_engine::executor::sessions::forget;

    let _: fn(&a2a_engine::Home) -> Vec<a2a_engine::executor::sessions::Session> = a2a_engine::executor::sessions::list;

    implements!(a2a_engine::history::Cursor: Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::history::Day { date: jiff::civil::Date, completed: u32, failed: u32 });
    updatable!(a2a_engine::history::Day);
    implements!(a2a_engine::history::Day: Clone + Copy + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &mut a2a_engine::history::DayCounter,
        &a2a_engine::Home,
        &[String],
        &jiff::Zoned,
    ) -> Vec<a2a_engine::history::Day> = a2a_engine::history::DayCounter::count;
    implements!(a2a_engine::history::DayCounter: Default + Send + Sync);

    variants!(a2a_engine::history::Format { Json, Csv });
    implements!(a2a_engine::history::Format: Clone + Copy + Eq + PartialEq + Send + Sync + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::history::Outcome { Completed, Failed, Unfinished });
    implements!(a2a_engine::history::Outcome: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::history::Page {
        rows: Vec<a2a_engine::history::Row>,
        next: Option<a2a_engine::history::Cursor>,
    });
    updatable!(a2a_engine::history::Page);
    implements!(a2a_engine::history::Page: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::history::Query {
        agent_ids: Vec<String>,
        outcome: Option<a2a_engine::history::Outcome>,
        search: String,
    });
    updatable!(a2a_engine::history::Query);
    implements!(a2a_engine::history::Query: Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::history::Row {
        agent_id: String,
        task_run_id: String,
        outcome: a2a_engine::history::Outcome,
        at: Option<jiff::Timestamp>,
        duration_ms: Option<f64>,
        summary: String,
        artifact_ids: Vec<String>,
        conversation_id: Option<String>,
        task_type: Option<String>,
        input_tokens: Option<f64>,
        output_tokens: Option<f64>,
        cost_usd: Option<f64>,
        position: u64,
    });
    updatable!(a2a_engine::history::Row);
    implements!(a2a_engine::history::Row: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::history::TimelineEvent {
        event: String,
        at: Option<jiff::Timestamp>,
    });
    updatable!(a2a_engine::history::TimelineEvent);
    implements!(a2a_engine::history::TimelineEvent: PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &a2a_engine::Home,
        &a2a_engine::history::Query,
        a2a_engine::history::Format,
        &std::path::Path,
    ) -> Result<usize, a2a_engine::Problem> = a2a_engine::history::export;

    let _: fn(
        &a2a_engine::Home,
        &a2a_engine::history::Query,
        Option<&a2a_engine::history::Cursor>,
        usize,
    ) -> Result<a2a_engine::history::Page, a2a_engine::Problem> = a2a_engine::history::page;

    let _: fn(
        &a2a_engine::Home,
        &str,
        &str,
        u64,
    ) -> Result<Vec<a2a_engine::history::TimelineEvent>, a2a_engine::Problem> = a2a_engine::history::timeline;

    let _: fn(a2a_engine::home::Home) -> a2a_engine::Home = |it| it;

    let _: fn(&std::path::Path) -> std::path::PathBuf = a2a_engine::home::expand_tilde;

    variants!(a2a_engine::i18n::Argument {
        Number(f64),
        Words(a2a_engine::Text),
    });
    implements!(a2a_engine::i18n::Argument: Send + Sync);

    {
        const fn pin(a: &'static [&'static str], b: &'static [&'static str]) -> a2a_engine::i18n::Catalog {
            a2a_engine::i18n::Catalog::new(a, b)
        }
    }
    let _: fn(&a2a_engine::i18n::Catalog, &str, &'_ [(&'static str, a2a_engine::i18n::Argument)]) -> a2a_engine::Text =
        a2a_engine::i18n::Catalog::text;
    let _: fn(
        &a2a_engine::i18n::Catalog,
        a2a_engine::Area,
        &str,
        &'_ [(&'static str, a2a_engine::i18n::Argument)],
    ) -> a2a_engine::Problem = a2a_engine::i18n::Catalog::problem;
    implements!(a2a_engine::i18n::Catalog: Send + Sync);

    let _: fn(a2a_engine::i18n::Language) -> a2a_engine::Language = |it| it;

    let _: fn(a2a_engine::i18n::Text) -> a2a_engine::Text = |it| it;

    implements!(dyn a2a_engine::i18n::ToArgument: a2a_engine::i18n::ToArgument);
    {
        struct Own;
        impl a2a_engine::i18n::ToArgument for Own {
            fn to_argument(self: &Own) -> a2a_engine::i18n::Argument {
                any()
            }
        }
    }
    implements!(u16: a2a_engine::i18n::ToArgument);
    implements!(u32: a2a_engine::i18n::ToArgument);
    implements!(u64: a2a_engine::i18n::ToArgument);
    implements!(usize: a2a_engine::i18n::ToArgument);
    implements!(i32: a2a_engine::i18n::ToArgument);
    implements!(i64: a2a_engine::i18n::ToArgument);
    implements!(str: a2a_engine::i18n::ToArgument);
    implements!(String: a2a_engine::i18n::ToArgument);
    implements!(std::path::Path: a2a_engine::i18n::ToArgument);
    implements!(std::path::PathBuf: a2a_engine::i18n::ToArgument);
    implements!(std::io::Error: a2a_engine::i18n::ToArgument);
    implements!(url::Url: a2a_engine::i18n::ToArgument);
    implements!(std::time::Duration: a2a_engine::i18n::ToArgument);
    implements!(a2a_engine::Text: a2a_engine::i18n::ToArgument);

    fields!(a2a_engine::kept::Undelivered {
        task_run_id: String,
        reason: String,
        at: jiff::Timestamp,
        path: std::path::PathBuf,
    });
    updatable!(a2a_engine::kept::Undelivered);
    implements!(a2a_engine::kept::Undelivered: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_engine::Home, &a2a_engine::profile::Profile, &str) -> Result<(), a2a_engine::Problem> =
        a2a_engine::kept::discard_undelivered;

    let _: fn(&a2a_engine::Home, &a2a_engine::profile::Profile, &str) -> Option<std::path::PathBuf> =
        a2a_engine::kept::folder_of;

    let _: fn(a2a_engine::ledger::Record) -> serde_json::Map<String, serde_json::Value> = |it| it;

    let _: fn(&a2a_engine::Home, &str, usize) -> Result<Option<Vec<a2a_engine::ledger::Record>>, a2a_engine::Problem> =
        a2a_engine::ledger::tail;

    literal!(a2a_engine::logging::Logging {
        file: Option<(a2a_engine::Home,&'static str,)>,
        terminal: Option<tracing::Level>,
    });
    let _: fn(a2a_engine::logging::Logging) = a2a_engine::logging::Logging::install;
    implements!(a2a_engine::logging::Logging: Send + Sync);

    let _: fn(&url::Url) -> bool = a2a_engine::net::is_loopback;

    fields!(a2a_engine::pairing::Paired {
        profile: a2a_engine::profile::Profile,
        replaced: bool,
        warnings: Vec<a2a_engine::Problem>,
    });
    updatable!(a2a_engine::pairing::Paired);
    implements!(a2a_engine::pairing::Paired: Send + Sync);

    fields!(a2a_engine::pairing::Pasted {
        codes: Vec<String>,
        api_bases: Vec<a2a_engine::platform::ApiBase>,
    });
    updatable!(a2a_engine::pairing::Pasted);
    let _: fn(&str) -> a2a_engine::pairing::Pasted = a2a_engine::pairing::Pasted::read;
    let _: fn(&a2a_engine::pairing::Pasted) -> Result<String, a2a_engine::Problem> = a2a_engine::pairing::Pasted::code;
    let _: fn(
        &a2a_engine::pairing::Pasted,
        Option<&a2a_engine::platform::ApiBase>,
    ) -> Result<a2a_engine::platform::ApiBase, a2a_engine::Problem> = a2a_engine::pairing::Pasted::api_base;
    implements!(a2a_engine::pairing::Pasted: Default + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    literal!(a2a_engine::pairing::Request {
        code: String,
        api_base: a2a_engine::platform::ApiBase,
        agent_name: Option<String>,
        device_name: Option<String>,
        token_store: a2a_engine::token::TokenStore,
        allow_http: bool,
        wait_for_executor: bool,
    });
    implements!(a2a_engine::pairing::Request: Send + Sync);

    {
        async fn pin(
            a: &a2a_engine::Home,
            b: a2a_engine::pairing::Request,
        ) -> Result<a2a_engine::pairing::Paired, a2a_engine::Problem> {
            sendable(a2a_engine::pairing::pair(a, b)).await
        }
    }

    const _: &str = a2a_engine::platform::ApiBase::PRODUCTION;
    const _: &str = a2a_engine::platform::ApiBase::DEVELOPMENT;
    let _: fn(&str) -> Result<a2a_engine::platform::ApiBase, a2a_engine::Problem> =
        a2a_engine::platform::ApiBase::parse;
    let _: for<'s> fn(&'s a2a_engine::platform::ApiBase) -> &'s str = a2a_engine::platform::ApiBase::as_str;
    let _: fn(&a2a_engine::platform::ApiBase) -> String = a2a_engine::platform::ApiBase::origin;
    let _: fn(&a2a_engine::platform::ApiBase) -> bool = a2a_engine::platform::ApiBase::is_insecure;
    implements!(a2a_engine::platform::ApiBase: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + std::fmt::Display);

    {
        use a2a_engine::problem;
    }

    let _: fn(a2a_engine::problem::Area) -> a2a_engine::Area = |it| it;

    let _: fn(a2a_engine::problem::Problem) -> a2a_engine::Problem = |it| it;

    fields!(a2a_engine::profile::Choice {
        profile: Option<String>,
        agent_id: Option<String>,
    });
    updatable!(a2a_engine::profile::Choice);
    {
        fn pin(a: impl Into<String>) -> a2a_engine::profile::Choice {
            a2a_engine::profile::Choice::key(a)
        }
    }
    let _: fn(&a2a_engine::profile::Choice) -> bool = a2a_engine::profile::Choice::is_named;
    implements!(a2a_engine::profile::Choice: Clone + Default + Send + Sync + std::fmt::Debug);

    const _: &str = a2a_engine::profile::DEFAULT_ADAPTER;

    variants!(a2a_engine::profile::ExecutorOrigin { Chosen, Default, Pending });
    implements!(a2a_engine::profile::ExecutorOrigin: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::profile::Profile { key: String, agent_id: String, runtime_id: String });
    let _: fn(&a2a_engine::profile::Profile) -> String = a2a_engine::profile::Profile::name;
    let _: fn(&a2a_engine::profile::Profile) -> bool = a2a_engine::profile::Profile::is_local;
    let _: fn(&a2a_engine::profile::Profile) -> Option<String> = a2a_engine::profile::Profile::platform;
    let _: fn(&a2a_engine::profile::Profile) -> Result<a2a_engine::platform::ApiBase, a2a_engine::Problem> =
        a2a_engine::profile::Profile::api_base;
    let _: fn(&a2a_engine::profile::Profile, &a2a_engine::platform::ApiBase) -> Result<(), a2a_engine::Problem> =
        a2a_engine::profile::Profile::check_origin;
    let _: fn(&a2a_engine::profile::Profile) -> Result<a2a_engine::executor::Mapping, a2a_engine::Problem> =
        a2a_engine::profile::Profile::mapping;
    let _: fn(&a2a_engine::profile::Profile) -> a2a_engine::profile::ExecutorOrigin =
        a2a_engine::profile::Profile::executor_origin;
    implements!(a2a_engine::profile::Profile: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::profile::Profiles {
        all: Vec<a2a_engine::profile::Profile>,
        active: Option<String>,
        unusable: Vec<a2a_engine::Problem>,
    });
    updatable!(a2a_engine::profile::Profiles);
    let _: fn(&a2a_engine::Home) -> Result<a2a_engine::profile::Profiles, a2a_engine::Problem> =
        a2a_engine::profile::Profiles::load;
    let _: for<'s> fn(
        &'s a2a_engine::profile::Profiles,
        &a2a_engine::profile::Choice,
    ) -> Result<&'s a2a_engine::profile::Profile, a2a_engine::Problem> = a2a_engine::profile::Profiles::choose;
    let _: for<'s> fn(
        &'s a2a_engine::profile::Profiles,
        &str,
    ) -> Result<&'s a2a_engine::profile::Profile, a2a_engine::Problem> = a2a_engine::profile::Profiles::get;
    let _: fn(&a2a_engine::profile::Profiles, &a2a_engine::profile::Profile) -> bool =
        a2a_engine::profile::Profiles::is_active;
    let _: for<'s> fn(&'s a2a_engine::profile::Profiles) -> Vec<&'s a2a_engine::profile::Profile> =
        a2a_engine::profile::Profiles::one_per_agent;
    implements!(a2a_engine::profile::Profiles: Clone + Default + Send + Sync + std::fmt::Debug);

    let _: fn(&a2a_engine::Home, &str) -> Result<a2a_engine::profile::Profile, a2a_engine::Problem> =
        a2a_engine::profile::add_local;

    let _: fn(&a2a_engine::Home, &str) -> Result<(), a2a_engine::Problem> = a2a_engine::profile::allow_http;

    {
        async fn pin(
            a: &a2a_engine::Home,
            b: &str,
            c: a2a_engine::executor::Mapping,
            d: a2a_engine::token::TokenStore,
        ) -> Result<a2a_engine::executor::Mapping, a2a_engine::Problem> {
            sendable(a2a_engine::profile::change_executor(a, b, c, d)).await
        }
    }

    let _: fn() -> a2a_engine::Problem = a2a_engine::profile::default_adapter_note;

    {
        async fn pin(
            a: &a2a_engine::Home,
            b: &str,
            c: bool,
        ) -> Result<Option<a2a_engine::Problem>, a2a_engine::Problem> {
            sendable(a2a_engine::profile::remove(a, b, c)).await
        }
    }

    let _: fn(&a2a_engine::Home, &str) -> Result<(), a2a_engine::Problem> = a2a_engine::profile::set_active;

    let _: fn(&a2a_engine::Home, &str, &a2a_engine::executor::Mapping) -> Result<(), a2a_engine::Problem> =
        a2a_engine::profile::set_executor;

    fields!(a2a_engine::service::Installed {
        definition: std::path::PathBuf,
        notes: Vec<a2a_engine::Problem>,
    });
    updatable!(a2a_engine::service::Installed);
    implements!(a2a_engine::service::Installed: Send + Sync);

    let _: fn(&a2a_engine::Home) -> Result<a2a_engine::service::Installed, a2a_engine::Problem> =
        a2a_engine::service::install;

    let _: fn(&a2a_engine::Home) -> Result<bool, a2a_engine::Problem> = a2a_engine::service::remove;

    let _: fn(&a2a_engine::Home) -> Result<a2a_engine::service::stop::Listener, a2a_engine::Problem> =
        a2a_engine::service::stop::Listener::new;
    {
        async fn pin(a: &a2a_engine::service::stop::Listener) {
            sendable(a2a_engine::service::stop::Listener::requested(a)).await
        }
    }
    implements!(a2a_engine::service::stop::Listener: Send + Sync);

    variants!(a2a_engine::settings::LanguageChoice { System, En, Zh });
    let _: fn(a2a_engine::settings::LanguageChoice) -> a2a_engine::Language =
        a2a_engine::settings::LanguageChoice::resolve;
    implements!(a2a_engine::settings::LanguageChoice: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(a2a_engine::settings::Seconds) -> std::time::Duration = a2a_engine::settings::Seconds::get;
    implements!(a2a_engine::settings::Seconds: Clone + Copy + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::convert::TryFrom<f64, Error = &'static str> + std::fmt::Debug + ts_rs::TS);

    let _: fn(a2a_engine::settings::Settings) -> a2a_engine::Settings = |it| it;

    fields!(a2a_engine::share::Listen {
        host: Option<std::net::IpAddr>,
        port: Option<u16>,
    });
    updatable!(a2a_engine::share::Listen);
    implements!(a2a_engine::share::Listen: Clone + Copy + Default + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::share::SharingStatus {
        url: Option<String>,
        problem: Option<a2a_engine::Problem>,
    });
    updatable!(a2a_engine::share::SharingStatus);
    implements!(a2a_engine::share::SharingStatus: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &a2a_engine::Home,
        &a2a_engine::profile::Profile,
        &a2a_engine::Settings,
        a2a_engine::share::Listen,
    ) -> Result<(), a2a_engine::Problem> = a2a_engine::share::check;

    let _: fn(&a2a_engine::Settings, &a2a_engine::profile::Profile) -> bool = a2a_engine::share::is_chosen;

    let _: fn(&a2a_engine::profile::Profile) -> a2a_engine::Problem = a2a_engine::share::nothing_to_do;

    let _: fn(
        &a2a_engine::Home,
        &a2a_engine::profile::Profile,
        &str,
    ) -> Result<secrecy::SecretString, a2a_engine::Problem> = a2a_engine::share::peers::add;

    let _: fn(&a2a_engine::profile::Profile) -> Result<Vec<String>, a2a_engine::Problem> =
        a2a_engine::share::peers::list;

    let _: fn(&a2a_engine::Home, &a2a_engine::profile::Profile, &str) -> Result<usize, a2a_engine::Problem> =
        a2a_engine::share::peers::remove;

    {
        async fn pin(
            a: &a2a_engine::Home,
            b: &a2a_engine::profile::Profile,
            c: Option<(a2a_engine::token::Token, a2a_engine::token::TokenStore)>,
        ) -> Result<(), a2a_engine::Problem> {
            sendable(a2a_engine::share::set_push_secret(a, b, c)).await
        }
    }

    const _: u8 = a2a_engine::signals::INTERRUPTED;

    {
        fn pin() -> impl futures_util::Stream<Item = ()> + std::marker::Unpin {
            a2a_engine::signals::stop_requests()
        }
    }

    fields!(a2a_engine::snapshot::AgentSnapshot {
        profile: String,
        agent_id: String,
        runtime_id: String,
        agent_name: String,
        api_base: Option<String>,
        state: a2a_engine::snapshot::AgentState,
        online: bool,
        paused: bool,
        heartbeat: a2a_engine::snapshot::HeartbeatStatus,
        pull: a2a_engine::snapshot::PullState,
        executor: a2a_engine::snapshot::ExecutorStatus,
        sharing: Option<a2a_engine::share::SharingStatus>,
        running_tasks: Vec<a2a_engine::snapshot::RunningTask>,
        awaiting_delivery: u32,
        undelivered: Vec<a2a_engine::kept::Undelivered>,
        problems: Vec<a2a_engine::Problem>,
        warnings: Vec<a2a_engine::Problem>,
        holder: Option<a2a_engine::snapshot::Holder>,
        ledger_revision: u64,
    });
    updatable!(a2a_engine::snapshot::AgentSnapshot);
    let _: fn(&a2a_engine::Home, &a2a_engine::profile::Profile) -> a2a_engine::snapshot::AgentSnapshot =
        a2a_engine::snapshot::AgentSnapshot::read;
    let _: fn(&a2a_engine::snapshot::AgentSnapshot) -> bool = a2a_engine::snapshot::AgentSnapshot::is_running;
    let _: fn(&a2a_engine::snapshot::AgentSnapshot) -> bool = a2a_engine::snapshot::AgentSnapshot::is_held_elsewhere;
    implements!(a2a_engine::snapshot::AgentSnapshot: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::snapshot::AgentState {
        Stopped,
        Connecting,
        Online,
        Working,
        Paused,
        Offline,
        NeedsAttention,
    });
    let _: fn(a2a_engine::snapshot::AgentState) -> a2a_engine::Text = a2a_engine::snapshot::AgentState::label;
    implements!(a2a_engine::snapshot::AgentState: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::snapshot::ExecutorStatus {
        kind: Option<String>,
        location: Option<String>,
        origin: Option<a2a_engine::profile::ExecutorOrigin>,
        ready: Option<bool>,
    });
    updatable!(a2a_engine::snapshot::ExecutorStatus);
    implements!(a2a_engine::snapshot::ExecutorStatus: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::snapshot::HeartbeatStatus {
        last_ok: Option<jiff::Timestamp>,
        failing_since: Option<jiff::Timestamp>,
    });
    updatable!(a2a_engine::snapshot::HeartbeatStatus);
    implements!(a2a_engine::snapshot::HeartbeatStatus: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::snapshot::Holder { pid: u32, program: String, since: jiff::Timestamp });
    updatable!(a2a_engine::snapshot::Holder);
    implements!(a2a_engine::snapshot::Holder: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::snapshot::PullState { Inactive, Ok, Busy, Paused, Blocked, Failing });
    let _: fn(a2a_engine::snapshot::PullState) -> a2a_engine::Text = a2a_engine::snapshot::PullState::label;
    implements!(a2a_engine::snapshot::PullState: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::snapshot::RunningTask {
        task_run_id: String,
        started_at: Option<jiff::Timestamp>,
        progress: Option<a2a_engine::Text>,
    });
    updatable!(a2a_engine::snapshot::RunningTask);
    implements!(a2a_engine::snapshot::RunningTask: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::snapshot::Snapshot {
        agents: Vec<a2a_engine::snapshot::AgentSnapshot>,
        problems: Vec<a2a_engine::Problem>,
        settings: a2a_engine::Settings,
    });
    updatable!(a2a_engine::snapshot::Snapshot);
    implements!(a2a_engine::snapshot::Snapshot: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::task::Caller {
        peer: Option<String>,
    });
    updatable!(a2a_engine::task::Caller);
    implements!(a2a_engine::task::Caller: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_engine::task::Task {
        id: String,
        task_type: Option<String>,
        conversation_id: Option<String>,
        input: serde_json::Value,
        context: serde_json::Value,
        context_cut: bool,
        other_fields: serde_json::Map<String, serde_json::Value>,
        caller: Option<a2a_engine::task::Caller>,
    });
    updatable!(a2a_engine::task::Task);
    let _: fn(&a2a_engine::task::Task) -> String = a2a_engine::task::Task::input_text;
    let _: fn(&a2a_engine::task::Task) -> Option<String> = a2a_engine::task::Task::context_text;
    implements!(a2a_engine::task::Task: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    {
        use a2a_engine::text;
    }

    let _: fn(&str) -> a2a_engine::token::Token = a2a_engine::token::Token::new;
    implements!(a2a_engine::token::Token: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(a2a_engine::token::TokenStore { Keychain, File, Inline });
    let _: fn(a2a_engine::token::TokenStore) -> a2a_engine::Text = a2a_engine::token::TokenStore::label;
    let _: fn(&a2a_engine::profile::Profile) -> Option<a2a_engine::token::TokenStore> =
        a2a_engine::token::TokenStore::of;
    implements!(a2a_engine::token::TokenStore: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    {
        async fn pin(
            a: &a2a_engine::Home,
            b: &a2a_engine::profile::Profile,
            c: a2a_engine::token::TokenStore,
        ) -> Result<(), a2a_engine::Problem> {
            sendable(a2a_engine::token::move_token(a, b, c)).await
        }
    }

    fields!(a2a_engine::trial::Trial {
        failure: Option<String>,
        answer: String,
        notes: Vec<String>,
        files: Vec<String>,
        folder: std::path::PathBuf,
        duration_ms: u64,
        usage: a2a_engine::executor::Usage,
    });
    updatable!(a2a_engine::trial::Trial);
    implements!(a2a_engine::trial::Trial: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    {
        async fn pin(
            a: &a2a_engine::Home,
            b: &a2a_engine::executor::Mapping,
            c: Option<&str>,
            d: impl FnMut(&a2a_engine::Text) + Send,
            e: impl Future<Output = ()>,
        ) -> Result<a2a_engine::trial::Trial, a2a_engine::Problem> {
            a2a_engine::trial::run(a, b, c, d, e).await
        }
    }
}
