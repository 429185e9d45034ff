use crate::api::*;

fn pins() {
    let _: fn(a2a_engine::Area) -> a2a_base::Area = |it| it;

    let _: fn(a2a_base::Home, a2a_engine::Scope, &'static str) -> a2a_engine::Engine = a2a_engine::Engine::start;
    let _: for<'s> fn(&'s a2a_engine::Engine) -> &'s a2a_base::Home = a2a_engine::Engine::home;
    let _: fn(&a2a_engine::Engine) -> a2a_engine::snapshot::Snapshot = a2a_engine::Engine::snapshot;
    let _: fn(&a2a_engine::Engine) -> bool = a2a_engine::Engine::is_empty;
    let _: fn(&a2a_engine::Engine) -> tokio::sync::watch::Receiver<()> = a2a_engine::Engine::changes;
    let _: fn(&a2a_engine::Engine) -> tokio::sync::broadcast::Receiver<a2a_engine::Event> = a2a_engine::Engine::events;
    let _: fn(&a2a_engine::Engine, a2a_engine::share::Listen) = a2a_engine::Engine::serve;
    let _: fn(&a2a_engine::Engine) = a2a_engine::Engine::reload;
    let _: fn(&a2a_engine::Engine, bool) = a2a_engine::Engine::wind_down;
    {
        async fn pin(a: &a2a_engine::Engine) {
            sendable(a2a_engine::Engine::shutdown(a)).await
        }
    }
    let _: fn(&a2a_engine::Engine) = a2a_engine::Engine::hurry;
    implements!(a2a_engine::Engine: Clone + Send + Sync);

    variants!(a2a_engine::Event {
        TaskEnded { task: a2a_engine::TaskRef, failure: Option<a2a_redact::Redacted>, duration: std::time::Duration },
        TaskSilent(a2a_engine::TaskRef),
    });
    implements!(a2a_engine::Event: Clone + Send + Sync + std::fmt::Debug);

    let _: fn(a2a_engine::Home) -> a2a_base::Home = |it| it;

    let _: fn(a2a_engine::Language) -> a2a_base::Language = |it| it;

    let _: fn(a2a_engine::Problem) -> a2a_base::Problem = |it| it;

    variants!(a2a_engine::Scope {
        All,
        One(Box<a2a_engine::profile::Profile>),
    });
    implements!(a2a_engine::Scope: Send + Sync);

    fields!(a2a_engine::Settings {
        language: a2a_engine::settings::LanguageChoice,
        proxy: a2a_base::net::proxy::ProxyChoice,
        heartbeat_seconds: a2a_engine::settings::Seconds,
        pull_idle_seconds: a2a_engine::settings::Seconds,
        pull_busy_seconds: a2a_engine::settings::Seconds,
        pull_busy_window_seconds: a2a_engine::settings::Seconds,
        idle_timeout_seconds: a2a_engine::settings::Seconds,
        tool_timeout_seconds: a2a_engine::settings::Seconds,
        silent_timeout_seconds: a2a_engine::settings::Seconds,
        unattended_timeout_seconds: a2a_engine::settings::Seconds,
        approval_timeout_seconds: a2a_engine::settings::Seconds,
        executor_hold_seconds: a2a_engine::settings::Seconds,
        executor_rest_seconds: a2a_engine::settings::Seconds,
        request_timeout_seconds: a2a_engine::settings::Seconds,
        keychain_timeout_seconds: a2a_engine::settings::Seconds,
        keep_files_days: u16,
        keep_transcripts: bool,
        keep_transcripts_mib: u16,
        keep_rooms_days: u16,
        keep_awake: bool,
        notifications: bool,
        notify_finished: bool,
        update_check_hours: u16,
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
    let _: fn(&a2a_base::Home) -> Result<a2a_engine::Settings, a2a_base::Problem> = a2a_engine::Settings::load;
    let _: fn(&a2a_base::Home) -> a2a_engine::Settings = a2a_engine::Settings::in_force;
    let _: fn(&a2a_base::Home, &str, serde_json::Value) -> Result<(), a2a_base::Problem> = a2a_engine::Settings::set;
    let _: fn(&a2a_engine::Settings, &str) -> Result<serde_json::Value, a2a_base::Problem> = a2a_engine::Settings::get;
    let _: fn(&a2a_engine::Settings) -> serde_json::Map<String, serde_json::Value> = a2a_engine::Settings::to_map;
    implements!(a2a_engine::Settings: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::TaskRef { profile: String, agent_name: String, task_run_id: String });
    updatable!(a2a_engine::TaskRef);
    implements!(a2a_engine::TaskRef: Clone + Send + Sync + std::fmt::Debug);

    let _: fn(a2a_engine::Text) -> a2a_base::Text = |it| it;

    fields!(a2a_engine::approvals::Approval {
        id: String,
        task_run_id: String,
        agent_id: Option<String>,
        agent_name: Option<String>,
        tool: String,
        arguments: serde_json::Value,
        scope: a2a_executor::Scope,
        is_unconfined: bool,
        request: String,
        is_request_cut: bool,
        asked_at: jiff::Timestamp,
        expires_at: jiff::Timestamp,
    });
    implements!(a2a_engine::approvals::Approval: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(a2a_engine::approvals::ApprovalScope) -> a2a_executor::Scope = |it| it;

    let _: fn(a2a_engine::approvals::Decision) -> a2a_executor::Decision = |it| it;

    fields!(a2a_engine::approvals::Field {
        name: String,
        value: Vec<a2a_engine::approvals::Span>,
    });
    implements!(a2a_engine::approvals::Field: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::approvals::Span { text: String, is_mark: bool });
    implements!(a2a_engine::approvals::Span: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &str,
            c: a2a_executor::Decision,
        ) -> Result<a2a_engine::approvals::Approval, a2a_base::Problem> {
            sendable(a2a_engine::approvals::answer(a, b, c)).await
        }
    }

    let _: fn(&serde_json::Value) -> Vec<a2a_engine::approvals::Field> = a2a_engine::approvals::fields;

    let _: fn(char) -> bool = a2a_engine::approvals::is_unseen;

    let _: fn(&a2a_base::Home) -> Result<Vec<a2a_engine::approvals::Approval>, a2a_base::Problem> =
        a2a_engine::approvals::list;

    let _: fn(&str) -> Vec<a2a_engine::approvals::Span> = a2a_engine::approvals::spans;

    variants!(a2a_engine::cancel::Fate {
        Completed,
        Delivering,
        Failed { reason: Option<String>, kept: Option<std::path::PathBuf> },
        Unreported,
        Unknown,
    } _);
    implements!(a2a_engine::cancel::Fate: Send + Sync + std::fmt::Debug);

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_engine::profile::Profile,
            c: &str,
        ) -> Result<a2a_engine::cancel::Fate, a2a_base::Problem> {
            sendable(a2a_engine::cancel::cancel(a, b, c)).await
        }
    }

    let _: fn(&a2a_engine::snapshot::AgentSnapshot, &str) -> bool = a2a_engine::cancel::is_in_flight;

    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile, &str) -> bool = a2a_engine::cancel::is_unattended;

    {
        use a2a_engine::catalog;
    }

    fields!(a2a_engine::checkup::Check {
        step: a2a_engine::checkup::Step,
        title: a2a_base::Text,
        finding: Option<a2a_base::Text>,
        problem: Option<a2a_base::Problem>,
        warnings: Vec<a2a_base::Problem>,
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
            a: &a2a_base::Home,
            b: &a2a_engine::profile::Choice,
            c: a2a_engine::checkup::Depth,
        ) -> a2a_engine::checkup::Checkup {
            sendable(a2a_engine::checkup::Checkup::run(a, b, c)).await
        }
    }
    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_engine::profile::Choice,
            c: Option<&a2a_engine::platform::ApiBase>,
            d: a2a_engine::checkup::Depth,
        ) -> a2a_engine::checkup::Checkup {
            sendable(a2a_engine::checkup::Checkup::run_against(a, b, c, d)).await
        }
    }
    let _: for<'s> fn(&'s a2a_engine::checkup::Checkup) -> Option<&'s a2a_base::Problem> =
        a2a_engine::checkup::Checkup::next_step;
    {
        fn pin<'s>(a: &'s a2a_engine::checkup::Checkup) -> impl Iterator<Item = &'s a2a_base::Problem> {
            a2a_engine::checkup::Checkup::problems(a)
        }
    }
    {
        fn pin<'s>(a: &'s a2a_engine::checkup::Checkup) -> impl Iterator<Item = &'s a2a_base::Problem> {
            a2a_engine::checkup::Checkup::warnings(a)
        }
    }
    implements!(a2a_engine::checkup::Checkup: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::checkup::Depth { Status, Doctor });
    implements!(a2a_engine::checkup::Depth: Clone + Copy + Eq + PartialEq + Send + Sync);

    variants!(a2a_engine::checkup::Step { Profile, Token, Network, Credential, Executor, Runtime });
    implements!(a2a_engine::checkup::Step: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile, &str) -> Result<(), a2a_base::Problem> =
        a2a_engine::control::cancel;

    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile) -> Result<(), a2a_base::Problem> =
        a2a_engine::control::pause;

    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile) -> Result<(), a2a_base::Problem> =
        a2a_engine::control::resume;

    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile) -> Result<(), a2a_base::Problem> =
        a2a_engine::control::retry;

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_engine::profile::Profile,
            c: std::time::Duration,
            d: impl Fn(&a2a_engine::snapshot::AgentSnapshot) -> bool,
        ) -> Result<a2a_engine::snapshot::AgentSnapshot, a2a_base::Problem> {
            a2a_engine::control::wait_until(a, b, c, d).await
        }
    }

    fields!(a2a_engine::demo::Demo { engine: a2a_engine::Engine, profile: a2a_engine::profile::Profile });
    {
        async fn pin(a: &'static str) -> Result<a2a_engine::demo::Demo, a2a_base::Problem> {
            sendable(a2a_engine::demo::Demo::start(a)).await
        }
    }
    let _: fn(&a2a_engine::demo::Demo) -> a2a_executor::Mapping = a2a_engine::demo::Demo::echo_mapping;
    let _: fn(&a2a_engine::demo::Demo, &str) -> String = a2a_engine::demo::Demo::send;
    {
        async fn pin(a: &a2a_engine::demo::Demo, b: &str) -> a2a_local_platform::TaskRecord {
            sendable(a2a_engine::demo::Demo::result(a, b)).await
        }
    }
    implements!(a2a_engine::demo::Demo: Send + Sync);

    let _: fn(a2a_engine::diagnosis::Check) -> a2a_engine::checkup::Check = |it| it;

    let _: fn(a2a_engine::diagnosis::Depth) -> a2a_engine::checkup::Depth = |it| it;

    let _: fn(a2a_engine::diagnosis::Diagnosis) -> a2a_engine::checkup::Checkup = |it| it;

    let _: fn(a2a_engine::diagnosis::Step) -> a2a_engine::checkup::Step = |it| it;

    let _: fn(a2a_engine::executor::Access) -> a2a_executor::Access = |it| it;

    let _: fn(a2a_engine::executor::Activity) -> a2a_executor::Activity = |it| it;

    let _: fn(a2a_engine::executor::AgentRef) -> a2a_executor::AgentRef = |it| it;

    let _: fn(a2a_engine::executor::Answer) -> a2a_executor::Answer = |it| it;

    let _: fn(a2a_engine::executor::Checkpoint) -> a2a_executor::Checkpoint = |it| it;

    let _: fn(a2a_engine::executor::Conversation) -> a2a_executor::Conversation = |it| it;

    let _: fn(a2a_engine::executor::Equipment) -> a2a_executor::Equipment = |it| it;

    implements!(dyn a2a_executor::Executor: a2a_engine::executor::Executor);

    let _: fn(a2a_engine::executor::Failure) -> a2a_executor::Failure = |it| it;

    let _: fn(a2a_engine::executor::FileContent) -> a2a_executor::FileContent = |it| it;

    let _: fn(a2a_engine::executor::Installation) -> a2a_executor::Installation = |it| it;

    let _: fn(a2a_engine::executor::Isolation) -> a2a_executor::Isolation = |it| it;

    let _: fn(a2a_engine::executor::IsolationMode) -> a2a_executor::IsolationMode = |it| it;

    let _: fn(a2a_engine::executor::Job) -> a2a_executor::Job = |it| it;

    let _: fn(a2a_engine::executor::Login) -> a2a_executor::Login = |it| it;

    const _: u32 = a2a_engine::executor::MAX_CONCURRENCY;

    let _: fn(a2a_engine::executor::Mapping) -> a2a_executor::Mapping = |it| it;

    let _: fn(a2a_engine::executor::Observer) -> a2a_executor::Observer = |it| it;

    let _: fn(a2a_engine::executor::Outcome) -> a2a_executor::Outcome = |it| it;

    let _: fn(a2a_engine::executor::OutputFile) -> a2a_executor::OutputFile = |it| it;

    let _: fn(a2a_engine::executor::ProcessTree) -> a2a_executor::ProcessTree = |it| it;

    let _: fn(a2a_engine::executor::Run) -> a2a_executor::Run = |it| it;

    let _: fn(a2a_engine::executor::Source) -> a2a_executor::Source = |it| it;

    let _: fn(a2a_engine::executor::Usage) -> a2a_executor::Usage = |it| it;

    let _: fn(
        &a2a_base::Home,
        &a2a_executor::Mapping,
    ) -> Result<std::sync::Arc<dyn a2a_executor::Executor>, a2a_base::Problem> = a2a_engine::executor::build;

    let _: fn(&str) -> bool = a2a_engine::executor::can_ask;

    {
        async fn pin() -> Vec<a2a_executor::Installation> {
            sendable(a2a_engine::executor::detect()).await
        }
    }

    let _: fn(&str) -> &str = a2a_engine::executor::display_name;

    {
        async fn pin(a: &a2a_executor::Checkpoint) {
            sendable(a2a_engine::executor::end_leftovers(a)).await
        }
    }

    let _: fn(&str, a2a_executor::Access) -> Option<a2a_base::Text> = a2a_engine::executor::enforcement;

    let _: fn(&str, a2a_executor::Access, a2a_executor::Isolation) -> Option<a2a_base::Text> =
        a2a_engine::executor::enforcement_in;

    {
        async fn pin(a: &a2a_executor::Mapping) -> Option<a2a_executor::Equipment> {
            sendable(a2a_engine::executor::equipment(a)).await
        }
    }

    {
        async fn pin(a: &a2a_executor::Mapping) -> Option<a2a_executor::Installation> {
            sendable(a2a_engine::executor::inspect(a)).await
        }
    }

    let _: fn(&str) -> bool = a2a_engine::executor::is_agent_program;

    let _: fn(&str) -> bool = a2a_engine::executor::is_built_in;

    {
        async fn pin(a: &a2a_base::Home) -> Vec<a2a_executor::IsolationMode> {
            sendable(a2a_engine::executor::isolation_modes(a)).await
        }
    }

    let _: fn(a2a_engine::executor::remote::FanOut) -> a2a_executor::FanOut = |it| it;

    let _: fn(a2a_engine::executor::remote::RemoteAgent) -> a2a_executor::RemoteAgent = |it| it;

    let _: fn(a2a_engine::executor::remote::RemoteCard) -> a2a_executor::remote::RemoteCard = |it| it;

    let _: fn(a2a_engine::executor::remote::Sent) -> a2a_executor::Sent = |it| it;

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_executor::RemoteAgent,
            c: bool,
        ) -> Result<a2a_executor::remote::RemoteCard, a2a_base::Problem> {
            sendable(a2a_engine::executor::remote::look_up(a, b, c)).await
        }
    }

    let _: fn() -> std::collections::BTreeMap<&'static str, Vec<&'static str>> = a2a_engine::executor::required_fields;

    let _: fn(a2a_engine::executor::rooms::StoredRoom) -> a2a_executor::rooms::StoredRoom = |it| it;

    let _: fn(&a2a_base::Home, &str) -> Result<a2a_executor::rooms::StoredRoom, a2a_base::Problem> =
        a2a_engine::executor::rooms::find;

    let _: fn(&a2a_base::Home) -> Vec<a2a_executor::rooms::StoredRoom> = a2a_engine::executor::rooms::list;

    let _: fn(&a2a_base::Home, u16) = a2a_engine::executor::rooms::sweep;

    {
        async fn pin(a: &a2a_base::Home) -> Result<(), a2a_base::Problem> {
            sendable(a2a_engine::executor::self_test(a)).await
        }
    }

    let _: fn(a2a_engine::executor::sessions::Owner) -> a2a_executor::sessions::Owner = |it| it;

    let _: fn(a2a_engine::executor::sessions::Session) -> a2a_executor::sessions::Session = |it| it;

    let _: fn(&a2a_base::Home, &str) -> Result<(), a2a_base::Problem> = a2a_engine::executor::sessions::forget;

    let _: fn(&a2a_base::Home) -> Vec<a2a_executor::sessions::Session> = a2a_engine::executor::sessions::list;

    {
        async fn pin(a: &a2a_base::Home, b: &a2a_executor::Mapping) -> Result<(), a2a_base::Problem> {
            sendable(a2a_engine::executor::sign_in(a, b)).await
        }
    }

    let _: fn(&a2a_base::Home, &a2a_executor::Mapping) -> Result<(), a2a_base::Problem> =
        a2a_engine::executor::sign_out;

    let _: fn(&str) -> bool = a2a_engine::executor::speaks_acp;

    let _: fn(&a2a_executor::Mapping) -> Vec<a2a_base::Problem> = a2a_engine::executor::unenforced_caps;

    let _: fn() = a2a_engine::executor::watch_agent_keys;

    implements!(a2a_engine::history::Cursor: Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::history::Day { date: jiff::civil::Date, completed: u32, failed: u32 });
    updatable!(a2a_engine::history::Day);
    implements!(a2a_engine::history::Day: Clone + Copy + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &mut a2a_engine::history::DayCounter,
        &a2a_base::Home,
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
        unconfirmed: bool,
        at: Option<jiff::Timestamp>,
        duration_ms: Option<f64>,
        summary: String,
        artifact_ids: Vec<String>,
        conversation_id: Option<String>,
        task_type: Option<String>,
        input_tokens: Option<f64>,
        output_tokens: Option<f64>,
        cost_usd: Option<f64>,
        peer: Option<String>,
        position: u64,
    });
    updatable!(a2a_engine::history::Row);
    implements!(a2a_engine::history::Row: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(a2a_engine::history::TaskOutcome) -> a2a_engine::history::Outcome = |it| it;

    fields!(a2a_engine::history::TimelineEvent {
        event: String,
        at: Option<jiff::Timestamp>,
    });
    updatable!(a2a_engine::history::TimelineEvent);
    implements!(a2a_engine::history::TimelineEvent: PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &a2a_base::Home,
        &a2a_engine::history::Query,
        a2a_engine::history::Format,
        &std::path::Path,
    ) -> Result<usize, a2a_base::Problem> = a2a_engine::history::export;

    let _: fn(
        &a2a_base::Home,
        &a2a_engine::history::Query,
        Option<&a2a_engine::history::Cursor>,
        usize,
    ) -> Result<a2a_engine::history::Page, a2a_base::Problem> = a2a_engine::history::page;

    let _: fn(&a2a_base::Home, &str, &str, u64) -> Result<Vec<a2a_engine::history::TimelineEvent>, a2a_base::Problem> =
        a2a_engine::history::timeline;

    let _: fn(a2a_engine::home::Home) -> a2a_base::Home = |it| it;

    let _: fn(&std::path::Path) -> std::path::PathBuf = a2a_engine::home::expand_tilde;

    let _: fn() -> Result<std::path::PathBuf, a2a_base::Problem> = a2a_engine::home::users_home;

    let _: fn(a2a_engine::i18n::Argument) -> a2a_base::i18n::Argument = |it| it;

    let _: fn(a2a_engine::i18n::Catalog) -> a2a_base::i18n::Catalog = |it| it;

    let _: fn(a2a_engine::i18n::Language) -> a2a_base::Language = |it| it;

    let _: fn(a2a_engine::i18n::Text) -> a2a_base::Text = |it| it;

    implements!(dyn a2a_base::i18n::ToArgument: a2a_engine::i18n::ToArgument);

    let _: fn(&a2a_base::Text, &a2a_base::Text) -> a2a_base::Text = a2a_engine::i18n::followed_by;

    fields!(a2a_engine::kept::Undelivered {
        task_run_id: String,
        reason: String,
        at: jiff::Timestamp,
        path: std::path::PathBuf,
    });
    updatable!(a2a_engine::kept::Undelivered);
    implements!(a2a_engine::kept::Undelivered: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile, &str) -> Result<(), a2a_base::Problem> =
        a2a_engine::kept::discard_undelivered;

    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile, &str) -> Option<std::path::PathBuf> =
        a2a_engine::kept::folder_of;

    let _: fn(a2a_engine::ledger::Record) -> serde_json::Map<String, serde_json::Value> = |it| it;

    let _: fn(&a2a_engine::ledger::Replay) -> bool = a2a_engine::ledger::Replay::is_empty;
    {
        fn pin(
            a: &mut a2a_engine::ledger::Replay,
            b: impl FnMut(serde_json::Map<String, serde_json::Value>),
        ) -> Result<(), a2a_base::Problem> {
            a2a_engine::ledger::Replay::for_each(a, b)
        }
    }
    implements!(a2a_engine::ledger::Replay: Send + Sync);

    let _: fn(&a2a_base::Home, &str) -> Option<jiff::Timestamp> = a2a_engine::ledger::kept_since;

    let _: fn(&a2a_base::Home, &str, usize) -> Result<Option<a2a_engine::ledger::Replay>, a2a_base::Problem> =
        a2a_engine::ledger::replay;

    let _: fn(&a2a_base::Home, &str, usize) -> Result<Option<Vec<a2a_engine::ledger::Record>>, a2a_base::Problem> =
        a2a_engine::ledger::tail;

    let _: fn(&std::path::Path) -> Result<(), a2a_base::Problem> = a2a_engine::location::require_lasting;

    let _: fn(a2a_engine::logging::FlushAtEnd) -> a2a_base::logging::FlushAtEnd = |it| it;

    let _: fn(a2a_engine::logging::Logging) -> a2a_base::logging::Logging = |it| it;

    let _: fn() = a2a_engine::logging::flush;

    let _: fn(&str) = a2a_engine::logging::to_terminal;

    let _: fn() = a2a_engine::memory::return_freed_blocks;

    let _: fn() = a2a_engine::memory::return_large_blocks;

    let _: fn(&url::Url) -> bool = a2a_engine::net::is_loopback;

    fields!(a2a_engine::pairing::Paired {
        profile: a2a_engine::profile::Profile,
        replaced: bool,
        warnings: Vec<a2a_base::Problem>,
    });
    updatable!(a2a_engine::pairing::Paired);
    implements!(a2a_engine::pairing::Paired: Send + Sync);

    fields!(a2a_engine::pairing::Pasted {
        codes: Vec<String>,
        api_bases: Vec<a2a_engine::platform::ApiBase>,
    });
    updatable!(a2a_engine::pairing::Pasted);
    let _: fn(&str) -> a2a_engine::pairing::Pasted = a2a_engine::pairing::Pasted::read;
    let _: fn(&a2a_engine::pairing::Pasted) -> Result<String, a2a_base::Problem> = a2a_engine::pairing::Pasted::code;
    let _: fn(
        &a2a_engine::pairing::Pasted,
        Option<&a2a_engine::platform::ApiBase>,
    ) -> Result<a2a_engine::platform::ApiBase, a2a_base::Problem> = a2a_engine::pairing::Pasted::api_base;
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
            a: &a2a_base::Home,
            b: a2a_engine::pairing::Request,
        ) -> Result<a2a_engine::pairing::Paired, a2a_base::Problem> {
            sendable(a2a_engine::pairing::pair(a, b)).await
        }
    }

    {
        async fn pin(
            a: &a2a_base::Home,
            b: a2a_engine::pairing::Request,
        ) -> Result<a2a_engine::pairing::Paired, a2a_base::Problem> {
            sendable(a2a_engine::pairing::pair_keeping_store(a, b)).await
        }
    }

    const _: &str = a2a_engine::platform::ApiBase::PRODUCTION;
    const _: &str = a2a_engine::platform::ApiBase::DEVELOPMENT;
    let _: fn(&str) -> Result<a2a_engine::platform::ApiBase, a2a_base::Problem> = a2a_engine::platform::ApiBase::parse;
    let _: for<'s> fn(&'s a2a_engine::platform::ApiBase) -> &'s str = a2a_engine::platform::ApiBase::as_str;
    let _: fn(&a2a_engine::platform::ApiBase) -> String = a2a_engine::platform::ApiBase::origin;
    let _: fn(&a2a_engine::platform::ApiBase) -> bool = a2a_engine::platform::ApiBase::is_insecure;
    implements!(a2a_engine::platform::ApiBase: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + std::fmt::Display);

    {
        use a2a_engine::problem;
    }

    let _: fn(a2a_engine::problem::Area) -> a2a_base::Area = |it| it;

    let _: fn(a2a_engine::problem::Problem) -> a2a_base::Problem = |it| it;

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
    let _: fn(&a2a_engine::profile::Profile) -> Result<a2a_engine::platform::ApiBase, a2a_base::Problem> =
        a2a_engine::profile::Profile::api_base;
    let _: fn(&a2a_engine::profile::Profile, &a2a_engine::platform::ApiBase) -> Result<(), a2a_base::Problem> =
        a2a_engine::profile::Profile::check_origin;
    let _: fn(&a2a_engine::profile::Profile) -> Result<a2a_executor::Mapping, a2a_base::Problem> =
        a2a_engine::profile::Profile::mapping;
    let _: fn(&a2a_engine::profile::Profile) -> a2a_engine::profile::ExecutorOrigin =
        a2a_engine::profile::Profile::executor_origin;
    implements!(a2a_engine::profile::Profile: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::profile::Profiles {
        all: Vec<a2a_engine::profile::Profile>,
        active: Option<String>,
        unusable: Vec<a2a_base::Problem>,
    });
    updatable!(a2a_engine::profile::Profiles);
    let _: fn(&a2a_base::Home) -> Result<a2a_engine::profile::Profiles, a2a_base::Problem> =
        a2a_engine::profile::Profiles::load;
    let _: for<'s> fn(
        &'s a2a_engine::profile::Profiles,
        &a2a_engine::profile::Choice,
    ) -> Result<&'s a2a_engine::profile::Profile, a2a_base::Problem> = a2a_engine::profile::Profiles::choose;
    let _: for<'s> fn(
        &'s a2a_engine::profile::Profiles,
        &str,
    ) -> Result<&'s a2a_engine::profile::Profile, a2a_base::Problem> = a2a_engine::profile::Profiles::get;
    let _: fn(&a2a_engine::profile::Profiles, &a2a_engine::profile::Profile) -> bool =
        a2a_engine::profile::Profiles::is_active;
    let _: for<'s> fn(&'s a2a_engine::profile::Profiles) -> Vec<&'s a2a_engine::profile::Profile> =
        a2a_engine::profile::Profiles::one_per_agent;
    implements!(a2a_engine::profile::Profiles: Clone + Default + Send + Sync + std::fmt::Debug);

    let _: fn(&a2a_base::Home, &str) -> Result<a2a_engine::profile::Profile, a2a_base::Problem> =
        a2a_engine::profile::add_local;

    let _: fn(&a2a_base::Home, &str) -> Result<(), a2a_base::Problem> = a2a_engine::profile::allow_http;

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &str,
            c: a2a_executor::Mapping,
            d: a2a_engine::token::TokenStore,
        ) -> Result<a2a_executor::Mapping, a2a_base::Problem> {
            sendable(a2a_engine::profile::change_executor(a, b, c, d)).await
        }
    }

    let _: fn() -> a2a_base::Problem = a2a_engine::profile::default_adapter_note;

    {
        async fn pin(a: &a2a_base::Home, b: &str, c: bool) -> Result<Option<a2a_base::Problem>, a2a_base::Problem> {
            sendable(a2a_engine::profile::remove(a, b, c)).await
        }
    }

    let _: fn(&a2a_base::Home, &str, &str) -> Result<(), a2a_base::Problem> = a2a_engine::profile::rename;

    let _: fn(&a2a_base::Home, &str) -> Result<(), a2a_base::Problem> = a2a_engine::profile::set_active;

    let _: fn(&a2a_base::Home, &str, &a2a_executor::Mapping) -> Result<(), a2a_base::Problem> =
        a2a_engine::profile::set_executor;

    {
        struct Own;
        impl a2a_engine::restart::FrontEnd for Own {
            fn arguments(self: &Own) -> Vec<std::ffi::OsString> {
                any()
            }
        }
    }
    {
        struct Own;
        impl a2a_engine::restart::FrontEnd for Own {
            fn arguments(self: &Own) -> Vec<std::ffi::OsString> {
                any()
            }
            fn make_way(self: &Own) -> impl Future<Output = ()> + Send {
                async { any() }
            }
        }
    }

    variants!(a2a_engine::restart::News {
        Waiting { task: String },
        Restarted(a2a_engine::snapshot::Holder),
        Failed(a2a_base::Problem),
    } _);
    implements!(a2a_engine::restart::News: Send + Sync + std::fmt::Debug);

    let _: fn() -> Vec<std::ffi::OsString> = a2a_engine::restart::arguments;

    let _: fn() = a2a_engine::restart::offer;

    let _: fn() -> bool = a2a_engine::restart::passes_rehearsal;

    {
        async fn pin(
            a: &a2a_engine::Engine,
            b: &impl a2a_engine::restart::FrontEnd,
            c: &tokio_util::sync::CancellationToken,
        ) -> Result<Option<tokio::process::Child>, a2a_base::Problem> {
            a2a_engine::restart::replace_this_process(a, b, c).await
        }
    }

    {
        async fn pin(
            a: &a2a_base::Home,
            b: Option<&a2a_engine::profile::Profile>,
            c: impl FnMut(a2a_engine::restart::News),
        ) -> Result<(), a2a_base::Problem> {
            a2a_engine::restart::restart(a, b, c).await
        }
    }

    {
        async fn pin(a: &a2a_base::Home, b: impl FnMut(a2a_engine::restart::News)) -> Result<(), a2a_base::Problem> {
            a2a_engine::restart::restart_others(a, b).await
        }
    }

    {
        async fn pin<T>(
            a: &a2a_engine::Engine,
            b: &tokio_util::sync::CancellationToken,
            c: impl Future<Output = T>,
        ) -> Option<T> {
            a2a_engine::restart::step_aside_for(a, b, c).await
        }
    }

    {
        async fn pin(a: &a2a_engine::Engine, b: &impl a2a_engine::restart::FrontEnd) -> tokio::process::Child {
            a2a_engine::restart::until_replaced(a, b).await
        }
    }

    let _: fn() -> Option<std::process::ExitCode> = a2a_engine::run_hidden_command;

    fields!(a2a_engine::service::Installed {
        definition: std::path::PathBuf,
        notes: Vec<a2a_base::Problem>,
    });
    updatable!(a2a_engine::service::Installed);
    implements!(a2a_engine::service::Installed: Send + Sync);

    let _: fn(&a2a_base::Home) = a2a_engine::service::bring_up_to_date;

    let _: fn(&a2a_base::Home) -> Result<a2a_engine::service::Installed, a2a_base::Problem> =
        a2a_engine::service::install;

    let _: fn(&a2a_base::Home) -> Result<bool, a2a_base::Problem> = a2a_engine::service::remove;

    let _: fn(&a2a_base::Home) -> Result<a2a_engine::service::stop::Listener, a2a_base::Problem> =
        a2a_engine::service::stop::Listener::new;
    {
        async fn pin(a: &a2a_engine::service::stop::Listener) {
            sendable(a2a_engine::service::stop::Listener::requested(a)).await
        }
    }
    implements!(a2a_engine::service::stop::Listener: Send + Sync);

    variants!(a2a_engine::settings::LanguageChoice { System, En, Zh });
    let _: fn(a2a_engine::settings::LanguageChoice) -> a2a_base::Language =
        a2a_engine::settings::LanguageChoice::resolve;
    implements!(a2a_engine::settings::LanguageChoice: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(a2a_engine::settings::Seconds) -> std::time::Duration = a2a_engine::settings::Seconds::get;
    implements!(a2a_engine::settings::Seconds: Clone + Copy + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::convert::TryFrom<f64, Error = &'static str> + std::fmt::Debug + ts_rs::TS);

    let _: fn(a2a_engine::settings::Settings) -> a2a_engine::Settings = |it| it;

    fields!(a2a_engine::settings::StoredSettings {
        settings: a2a_engine::Settings,
        bad_values: Vec<(String,a2a_base::Problem,)>,
    });
    let _: fn(&a2a_base::Home) -> Result<a2a_engine::settings::StoredSettings, a2a_base::Problem> =
        a2a_engine::settings::StoredSettings::read;
    {
        fn pin<'s>(a: &'s a2a_engine::settings::StoredSettings) -> impl Iterator<Item = &'s a2a_base::Problem> {
            a2a_engine::settings::StoredSettings::problems(a)
        }
    }
    let _: for<'s> fn(&'s a2a_engine::settings::StoredSettings, &str) -> Option<&'s a2a_base::Problem> =
        a2a_engine::settings::StoredSettings::problem_of;
    implements!(a2a_engine::settings::StoredSettings: Clone + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::share::Listen {
        host: Option<std::net::IpAddr>,
        port: Option<u16>,
    });
    updatable!(a2a_engine::share::Listen);
    implements!(a2a_engine::share::Listen: Clone + Copy + Default + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::share::SharingStatus {
        url: Option<String>,
        problem: Option<a2a_base::Problem>,
    });
    updatable!(a2a_engine::share::SharingStatus);
    implements!(a2a_engine::share::SharingStatus: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &a2a_base::Home,
        &a2a_engine::profile::Profile,
        &a2a_engine::Settings,
        a2a_engine::share::Listen,
    ) -> Result<(), a2a_base::Problem> = a2a_engine::share::check;

    let _: fn(&a2a_engine::Settings, &a2a_engine::profile::Profile) -> bool = a2a_engine::share::is_chosen;

    let _: fn(&a2a_engine::profile::Profile) -> a2a_base::Problem = a2a_engine::share::nothing_to_do;

    let _: fn(
        &a2a_base::Home,
        &a2a_engine::profile::Profile,
        &str,
    ) -> Result<secrecy::SecretString, a2a_base::Problem> = a2a_engine::share::peers::add;

    let _: fn(&a2a_engine::profile::Profile) -> Result<Vec<String>, a2a_base::Problem> = a2a_engine::share::peers::list;

    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile, &str) -> Result<usize, a2a_base::Problem> =
        a2a_engine::share::peers::remove;

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_engine::profile::Profile,
            c: Option<(a2a_base::token::Token, a2a_engine::token::TokenStore)>,
        ) -> Result<(), a2a_base::Problem> {
            sendable(a2a_engine::share::set_push_secret(a, b, c)).await
        }
    }

    const _: u8 = a2a_engine::signals::INTERRUPTED;

    {
        fn pin() -> impl futures_util::Stream<Item = ()> + std::marker::Unpin {
            a2a_engine::signals::stop_requests()
        }
    }

    fields!(a2a_engine::snapshot::Admission {
        open: bool,
        reason: Option<String>,
        message: Option<a2a_base::Text>,
        until: Option<jiff::Timestamp>,
    });
    implements!(a2a_engine::snapshot::Admission: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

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
        admission: Option<a2a_engine::snapshot::Admission>,
        today: Option<a2a_engine::snapshot::Today>,
        executor: a2a_engine::snapshot::ExecutorStatus,
        sharing: Option<a2a_engine::share::SharingStatus>,
        running_tasks: Vec<a2a_engine::snapshot::RunningTask>,
        approvals: Vec<a2a_engine::snapshot::OpenApproval>,
        awaiting_delivery: u32,
        waiting_results: Vec<a2a_engine::snapshot::WaitingResult>,
        undelivered: Vec<a2a_engine::kept::Undelivered>,
        unconfirmed: Vec<a2a_engine::kept::Undelivered>,
        problems: Vec<a2a_base::Problem>,
        warnings: Vec<a2a_base::Problem>,
        holder: Option<a2a_engine::snapshot::Holder>,
        can_restart: bool,
        ledger_revision: u64,
    });
    updatable!(a2a_engine::snapshot::AgentSnapshot);
    let _: fn(&a2a_base::Home, &a2a_engine::profile::Profile) -> a2a_engine::snapshot::AgentSnapshot =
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
    let _: fn(a2a_engine::snapshot::AgentState) -> a2a_base::Text = a2a_engine::snapshot::AgentState::label;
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

    fields!(a2a_engine::snapshot::OpenApproval { id: String, task_run_id: String, tool: String });
    implements!(a2a_engine::snapshot::OpenApproval: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::snapshot::PullState { Inactive, Ok, Busy, Paused, Blocked, Failing });
    let _: fn(a2a_engine::snapshot::PullState) -> a2a_base::Text = a2a_engine::snapshot::PullState::label;
    implements!(a2a_engine::snapshot::PullState: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::snapshot::RunningTask {
        task_run_id: String,
        started_at: Option<jiff::Timestamp>,
        progress: Option<a2a_base::Text>,
    });
    updatable!(a2a_engine::snapshot::RunningTask);
    implements!(a2a_engine::snapshot::RunningTask: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(a2a_engine::snapshot::SharingStatus) -> a2a_engine::share::SharingStatus = |it| it;

    fields!(a2a_engine::snapshot::Snapshot {
        agents: Vec<a2a_engine::snapshot::AgentSnapshot>,
        problems: Vec<a2a_base::Problem>,
        settings: a2a_engine::Settings,
    });
    updatable!(a2a_engine::snapshot::Snapshot);
    implements!(a2a_engine::snapshot::Snapshot: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::snapshot::Today {
        tasks: u32,
        cost_usd: Option<f64>,
        tokens: Option<u64>,
    });
    implements!(a2a_engine::snapshot::Today: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::snapshot::WaitingResult {
        task_run_id: String,
        is_failure: bool,
        error: Option<a2a_base::Text>,
    });
    implements!(a2a_engine::snapshot::WaitingResult: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_engine::snapshot::AgentSnapshot, &jiff::Zoned) -> a2a_base::Text = a2a_engine::snapshot::outlook;

    let _: fn(a2a_engine::task::Caller) -> a2a_base::task::Caller = |it| it;

    let _: fn(a2a_engine::task::Task) -> a2a_base::task::Task = |it| it;

    let _: fn(&a2a_engine::tasks::Overview) -> Result<a2a_engine::tasks::Again, a2a_base::Problem> =
        a2a_engine::tasks::Again::of;
    {
        async fn pin(
            a: a2a_engine::tasks::Again,
            b: &a2a_base::Home,
            c: &a2a_executor::Mapping,
            d: impl FnMut(&a2a_base::Text) + Send,
            e: impl Future<Output = ()>,
        ) -> Result<a2a_engine::trial::Trial, a2a_base::Problem> {
            a2a_engine::tasks::Again::run(a, b, c, d, e).await
        }
    }
    implements!(a2a_engine::tasks::Again: Send + Sync);

    fields!(a2a_engine::tasks::Argument { name: String, value: a2a_engine::tasks::Piece });
    implements!(a2a_engine::tasks::Argument: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Asked {
        title: String,
        words: a2a_engine::tasks::Piece,
        context: Option<a2a_engine::tasks::Piece>,
        fields: Option<a2a_engine::tasks::Piece>,
        task_type: Option<String>,
        is_from_peer: bool,
        files: Vec<a2a_engine::tasks::File>,
    });
    implements!(a2a_engine::tasks::Asked: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Attempt {
        number: u32,
        at: Option<jiff::Timestamp>,
        is_open: bool,
    });
    implements!(a2a_engine::tasks::Attempt: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Call {
        id: String,
        tool: String,
        arguments: a2a_base::json::Object,
        cut_from: std::collections::BTreeMap<String, u64>,
    });
    implements!(a2a_engine::tasks::Call: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_engine::tasks::Changes { overview: bool, steps: bool });
    implements!(a2a_engine::tasks::Changes: Clone + Copy + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(a2a_engine::tasks::Content {
        Request(Box<a2a_engine::tasks::Request>),
        Started { executor: String },
        Said(a2a_engine::tasks::Piece),
        Call(a2a_engine::tasks::Call),
        Result { id: String, result: a2a_engine::tasks::Piece, is_error: bool },
        Question(a2a_engine::tasks::Call),
        Decision { id: String, is_allowed: bool, how: String },
        Note { text: String },
        Report(Box<a2a_engine::tasks::Reported>),
        End(a2a_engine::tasks::End),
    } _);
    implements!(a2a_engine::tasks::Content: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_engine::tasks::DayTotals { date: jiff::civil::Date, sums: a2a_engine::tasks::Sums });
    implements!(a2a_engine::tasks::DayTotals: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Decision { is_allowed: bool, how: String });
    implements!(a2a_engine::tasks::Decision: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::End {
        outcome: a2a_engine::tasks::Verdict,
        reason: Option<String>,
        told: Option<String>,
        delivered: Vec<String>,
    });
    implements!(a2a_engine::tasks::End: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_engine::tasks::Entry { at: jiff::Timestamp, content: a2a_engine::tasks::Content });
    implements!(a2a_engine::tasks::Entry: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_engine::tasks::Failure {
        fault: a2a_engine::tasks::Fault,
        reason: String,
        told: Option<String>,
    });
    implements!(a2a_engine::tasks::Failure: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::tasks::Fault {
        Declined,
        Stopped,
        Limit,
        Model,
        Delivery,
        Other,
    } _);
    implements!(a2a_engine::tasks::Fault: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::File {
        name: String,
        size: u64,
        copy: a2a_engine::tasks::FileCopy,
        is_kept: bool,
        can_open: bool,
        is_unsent: bool,
    });
    let _: fn(&a2a_engine::tasks::File) -> Result<a2a_engine::tasks::Preview, a2a_base::Problem> =
        a2a_engine::tasks::File::preview;
    let _: for<'s> fn(&'s a2a_engine::tasks::File) -> Result<&'s std::path::Path, a2a_base::Problem> =
        a2a_engine::tasks::File::to_open;
    let _: for<'s> fn(&'s a2a_engine::tasks::File) -> Result<&'s std::path::Path, a2a_base::Problem> =
        a2a_engine::tasks::File::folder;
    implements!(a2a_engine::tasks::File: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::tasks::FileCopy {
        Whole,
        Redacted,
        Withheld,
        Missing,
    } _);
    implements!(a2a_engine::tasks::FileCopy: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Forgotten {
        had_transcript: bool,
        had_files: bool,
        is_in_flight: bool,
        results_left: Vec<std::path::PathBuf>,
    });
    implements!(a2a_engine::tasks::Forgotten: Default + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::tasks::Listed {
        row: a2a_engine::history::Row,
        has_transcript: bool,
        title: Option<String>,
        requester: Option<String>,
        file_names: Vec<String>,
    });
    implements!(a2a_engine::tasks::Listed: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::ListedFile {
        name: String,
        media_type: String,
        size: u64,
        copy: a2a_engine::tasks::FileCopy,
        path: Option<String>,
    });
    implements!(a2a_engine::tasks::ListedFile: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    let _: fn(
        &a2a_base::Home,
        &a2a_engine::tasks::Task,
        Option<jiff::Timestamp>,
    ) -> Result<a2a_engine::tasks::OpenTask, a2a_base::Problem> = a2a_engine::tasks::OpenTask::open;
    let _: for<'s> fn(&'s a2a_engine::tasks::OpenTask) -> &'s a2a_engine::tasks::Overview =
        a2a_engine::tasks::OpenTask::overview;
    let _: fn(&a2a_engine::tasks::OpenTask, Option<usize>) -> a2a_engine::tasks::Steps =
        a2a_engine::tasks::OpenTask::steps;
    let _: fn(&a2a_engine::tasks::OpenTask) -> bool = a2a_engine::tasks::OpenTask::has_ended;
    let _: fn(&mut a2a_engine::tasks::OpenTask) -> Result<a2a_engine::tasks::Changes, a2a_base::Problem> =
        a2a_engine::tasks::OpenTask::catch_up;
    implements!(a2a_engine::tasks::OpenTask: Send + Sync);

    fields!(a2a_engine::tasks::Overview {
        state: a2a_engine::tasks::State,
        request: Option<a2a_engine::tasks::Asked>,
        requester: Option<String>,
        conversation_id: Option<String>,
        attempts: Vec<a2a_engine::tasks::Attempt>,
        executor: Option<String>,
        received_at: Option<jiff::Timestamp>,
        started_at: Option<jiff::Timestamp>,
        ended_at: Option<jiff::Timestamp>,
        answer: Option<a2a_engine::tasks::Piece>,
        data: Option<String>,
        notes: Vec<String>,
        files: Vec<a2a_engine::tasks::File>,
        failure: Option<a2a_engine::tasks::Failure>,
        duration_ms: Option<u64>,
        usage: a2a_executor::Usage,
        artifact_ids: Vec<String>,
    });
    implements!(a2a_engine::tasks::Overview: Clone + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Page {
        tasks: Vec<a2a_engine::tasks::Listed>,
        next: Option<a2a_engine::history::Cursor>,
    });
    implements!(a2a_engine::tasks::Page: Send + Sync + serde::Serialize + std::fmt::Debug);

    variants!(a2a_engine::tasks::Period {
        All,
        Today,
        ThisWeek,
        ThisMonth,
        LastMonth,
        Between { from: Option<jiff::civil::Date>, to: Option<jiff::civil::Date> },
    } _);
    implements!(a2a_engine::tasks::Period: Clone + Copy + Default + PartialEq + Send + Sync + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Piece {
        text: String,
        cut_from: Option<u64>,
    });
    implements!(a2a_engine::tasks::Piece: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::tasks::Preview {
        Text { text: String, is_markdown: bool, is_cut: bool },
        Image { address: String },
        None,
    } _);
    implements!(a2a_engine::tasks::Preview: PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Query {
        history: a2a_engine::history::Query,
        conversation_id: Option<String>,
        period: a2a_engine::tasks::Period,
    });
    implements!(a2a_engine::tasks::Query: Clone + Default + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::tasks::Reported {
        answer: Option<a2a_engine::tasks::Piece>,
        parts: Vec<serde_json::Value>,
        notes: Vec<String>,
        files: Vec<a2a_engine::tasks::ListedFile>,
        failure: Option<String>,
        cause: Option<a2a_executor::CauseKind>,
        duration_ms: Option<u64>,
        usage: a2a_executor::Usage,
    });
    implements!(a2a_engine::tasks::Reported: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_engine::tasks::Request {
        attempt: u32,
        words: a2a_engine::tasks::Piece,
        files: Vec<a2a_engine::tasks::ListedFile>,
        context: Option<a2a_engine::tasks::Piece>,
        fields: Option<a2a_engine::tasks::Piece>,
        requester: Option<String>,
        is_from_peer: bool,
        conversation_id: Option<String>,
        task_type: Option<String>,
    });
    let _: fn(&a2a_engine::tasks::Request) -> String = a2a_engine::tasks::Request::title;
    implements!(a2a_engine::tasks::Request: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    variants!(a2a_engine::tasks::State {
        Waiting,
        Running,
        Delivering,
        Completed,
        Unconfirmed,
        Failed,
        Unknown,
    } _);
    let _: fn(a2a_engine::tasks::State) -> bool = a2a_engine::tasks::State::has_ended;
    implements!(a2a_engine::tasks::State: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_engine::tasks::Step {
        Said { words: a2a_engine::tasks::Piece },
        Note { text: String },
        Call { number: usize, call: a2a_engine::tasks::ToolCall, result: Option<a2a_engine::tasks::Piece>, is_error: bool, duration_ms: Option<u64> },
        Question { call: a2a_engine::tasks::ToolCall, decision: Option<a2a_engine::tasks::Decision> },
    } _);
    implements!(a2a_engine::tasks::Step: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Steps {
        steps: Vec<a2a_engine::tasks::Step>,
        from: usize,
        earlier: Option<usize>,
        later: Option<usize>,
        calls: usize,
    });
    implements!(a2a_engine::tasks::Steps: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Sums {
        tasks: u32,
        completed: u32,
        failed: u32,
        duration_ms: Option<f64>,
        tokens: Option<f64>,
        cost_usd: Option<f64>,
        without_tokens: u32,
        without_cost: u32,
    });
    implements!(a2a_engine::tasks::Sums: Clone + Copy + Default + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &mut a2a_engine::tasks::Tally,
        &a2a_base::Home,
        &a2a_engine::tasks::Query,
        &jiff::Zoned,
    ) -> Result<a2a_engine::tasks::Totals, a2a_base::Problem> = a2a_engine::tasks::Tally::totals;
    implements!(a2a_engine::tasks::Tally: Default + Send + Sync);

    fields!(a2a_engine::tasks::Task { task_run_id: String, agent_id: String });
    let _: fn(&str, &str) -> a2a_engine::tasks::Task = a2a_engine::tasks::Task::new;
    implements!(a2a_engine::tasks::Task: Clone + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + std::fmt::Debug);

    {
        fn pin<'a>(
            a: &mut a2a_engine::tasks::Titles,
            b: impl IntoIterator<Item = (&'a a2a_base::Home, &'a a2a_engine::snapshot::AgentSnapshot)>,
        ) {
            a2a_engine::tasks::Titles::renew(a, b)
        }
    }
    let _: fn(&a2a_engine::tasks::Titles, &str) -> std::collections::BTreeMap<String, String> =
        a2a_engine::tasks::Titles::of;
    implements!(a2a_engine::tasks::Titles: Default + Send + Sync + std::fmt::Debug);

    fields!(a2a_engine::tasks::ToolCall {
        tool: String,
        gist: String,
        arguments: Vec<a2a_engine::tasks::Argument>,
    });
    implements!(a2a_engine::tasks::ToolCall: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_engine::tasks::Totals {
        sums: a2a_engine::tasks::Sums,
        success_rate: Option<f64>,
        days: Vec<a2a_engine::tasks::DayTotals>,
    });
    implements!(a2a_engine::tasks::Totals: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &a2a_base::Home,
        &a2a_engine::tasks::Task,
    ) -> Result<(a2a_engine::tasks::Transcript, Vec<a2a_engine::tasks::Entry>), a2a_base::Problem> =
        a2a_engine::tasks::Transcript::open;
    let _: fn(&mut a2a_engine::tasks::Transcript) -> Result<Vec<a2a_engine::tasks::Entry>, a2a_base::Problem> =
        a2a_engine::tasks::Transcript::read_on;
    let _: fn(&a2a_engine::tasks::Transcript) -> a2a_engine::tasks::State = a2a_engine::tasks::Transcript::state;
    let _: fn(&a2a_engine::tasks::Transcript) -> bool = a2a_engine::tasks::Transcript::is_attended;
    implements!(a2a_engine::tasks::Transcript: Send + Sync);

    variants!(a2a_engine::tasks::Verdict {
        Completed,
        Unconfirmed,
        Failed,
    } _);
    implements!(a2a_engine::tasks::Verdict: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    let _: fn(&a2a_base::Home) -> Vec<String> = a2a_engine::tasks::agent_ids;

    let _: fn(
        &a2a_base::Home,
        &a2a_engine::tasks::Query,
        a2a_engine::history::Format,
        &std::path::Path,
    ) -> Result<usize, a2a_base::Problem> = a2a_engine::tasks::export;

    let _: fn(&a2a_base::Home, &[String], &str) -> Result<a2a_engine::tasks::Task, a2a_base::Problem> =
        a2a_engine::tasks::find;

    let _: fn(&a2a_base::Home, &a2a_engine::tasks::Task) -> Result<a2a_engine::tasks::Forgotten, a2a_base::Problem> =
        a2a_engine::tasks::forget;

    let _: fn(
        &a2a_base::Home,
        &a2a_engine::tasks::Query,
        Option<&a2a_engine::history::Cursor>,
        usize,
    ) -> Result<a2a_engine::tasks::Page, a2a_base::Problem> = a2a_engine::tasks::page;

    let _: fn(&a2a_base::Home, &str) -> Option<std::path::PathBuf> = a2a_engine::tasks::transcripts_of;

    {
        use a2a_engine::text;
    }

    let _: fn(a2a_engine::token::Token) -> a2a_base::token::Token = |it| it;

    variants!(a2a_engine::token::TokenStore { Keychain, File, Inline });
    let _: fn(a2a_engine::token::TokenStore) -> a2a_base::Text = a2a_engine::token::TokenStore::label;
    let _: fn(&a2a_engine::profile::Profile) -> Option<a2a_engine::token::TokenStore> =
        a2a_engine::token::TokenStore::of;
    implements!(a2a_engine::token::TokenStore: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_engine::profile::Profile,
            c: a2a_engine::token::TokenStore,
        ) -> Result<(), a2a_base::Problem> {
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
        usage: a2a_executor::Usage,
    });
    updatable!(a2a_engine::trial::Trial);
    implements!(a2a_engine::trial::Trial: Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_base::Home) -> std::path::PathBuf = a2a_engine::trial::folder;

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_executor::Mapping,
            c: Option<&str>,
            d: impl FnMut(&a2a_base::Text) + Send,
            e: impl Future<Output = ()>,
        ) -> Result<a2a_engine::trial::Trial, a2a_base::Problem> {
            a2a_engine::trial::run(a, b, c, d, e).await
        }
    }

    fields!(a2a_engine::update::Download {
        app: Option<a2a_engine::update::Package>,
        program: std::path::PathBuf,
    });
    let _: fn(a2a_engine::update::Download) -> Result<(), a2a_base::Problem> =
        a2a_engine::update::Download::put_in_place;
    implements!(a2a_engine::update::Download: Send + Sync);

    const _: &str = a2a_engine::update::INSTALLED_VERSION;

    fields!(a2a_engine::update::Package {
        version: String,
        url: url::Url,
        signature: String,
        key: String,
        content: Vec<u8>,
    });
    implements!(a2a_engine::update::Package: Send + Sync);

    let _: fn(&a2a_engine::update::Release) -> String = a2a_engine::update::Release::version;
    implements!(a2a_engine::update::Release: Clone + Send + Sync + std::fmt::Debug);

    variants!(a2a_engine::update::Updater {
        CommandLine,
        App,
    } _);
    implements!(a2a_engine::update::Updater: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    {
        async fn pin() -> Result<Option<a2a_engine::update::Release>, a2a_base::Problem> {
            sendable(a2a_engine::update::check()).await
        }
    }

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_engine::update::Release,
            c: a2a_engine::update::Updater,
        ) -> Result<a2a_engine::update::Download, a2a_base::Problem> {
            sendable(a2a_engine::update::download(a, b, c)).await
        }
    }

    let _: fn() -> bool = a2a_engine::update::is_on;
}
