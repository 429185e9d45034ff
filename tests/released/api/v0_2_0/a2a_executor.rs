use crate::api::*;

fn pins() {
    variants!(a2a_executor::Access { Workspace, Shell, Full });
    implements!(a2a_executor::Access: Clone + Copy + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_executor::Activity {
        step: Option<a2a_base::Text>,
        in_tool: bool,
        silent_by_design: bool,
    });
    updatable!(a2a_executor::Activity);
    implements!(a2a_executor::Activity: Clone + Default + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_executor::AgentRef {
        name: String,
        workspace: Option<std::path::PathBuf>,
    });
    updatable!(a2a_executor::AgentRef);
    implements!(a2a_executor::AgentRef: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_executor::Answer {
        text: String,
        question: Option<String>,
        summary: Option<String>,
        parts: Vec<serde_json::Value>,
        large_parts: Option<String>,
        files: Vec<a2a_executor::OutputFile>,
        notes: Vec<a2a_base::Text>,
        defect: Option<a2a_base::Text>,
        usage: a2a_executor::Usage,
    });
    updatable!(a2a_executor::Answer);
    implements!(a2a_executor::Answer: Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::Cause {
        kind: a2a_executor::CauseKind,
        lifts_at: Option<jiff::Timestamp>,
    });
    updatable!(a2a_executor::Cause);
    implements!(a2a_executor::Cause: Clone + Copy + Eq + From<a2a_executor::CauseKind> + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    variants!(a2a_executor::CauseKind {
        Declined,
        Stopped,
        Cap,
        Silent,
        Lost,
        TurnLimit,
        RequestRejected,
        Login,
        Quota,
        Region,
        Offline,
        Overloaded,
        ModelUnavailable,
        Unknown,
    } _);
    implements!(a2a_executor::CauseKind: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);
    implements!(a2a_executor::Cause: From<a2a_executor::CauseKind>);

    fields!(a2a_executor::Checkpoint {
        workspace: Option<std::path::PathBuf>,
        output_dir: Option<std::path::PathBuf>,
        input_dir: Option<std::path::PathBuf>,
        delivered_dir: Option<std::path::PathBuf>,
        processes: Option<a2a_executor::ProcessTree>,
        remote: Vec<a2a_executor::Sent>,
        run_dir: Option<std::path::PathBuf>,
    });
    updatable!(a2a_executor::Checkpoint);
    implements!(a2a_executor::Checkpoint: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::Conversation { platform: String, agent_id: String, id: String });
    updatable!(a2a_executor::Conversation);
    implements!(a2a_executor::Conversation: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    variants!(a2a_executor::Decision {
        Allow,
        AllowForTask,
        Deny,
    } _);
    implements!(a2a_executor::Decision: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_executor::Deed {
        Called { call: String, tool: String, arguments: Vec<(String,a2a_executor::Excerpt,)> },
        Returned { call: String, result: a2a_executor::Excerpt, is_error: bool },
        Said(a2a_executor::Excerpt),
        Asked { question: String, tool: String, arguments: Vec<(String,a2a_executor::Excerpt,)> },
        Decided { question: String, is_allowed: bool, how: a2a_base::Text },
        Noted(a2a_base::Text),
    } _);
    let _: fn(&str, &str, &serde_json::Value) -> a2a_executor::Deed = a2a_executor::Deed::called;
    let _: fn(&str, &str, &serde_json::Value) -> a2a_executor::Deed = a2a_executor::Deed::asked;
    let _: fn(&str, bool, a2a_base::Text) -> a2a_executor::Deed = a2a_executor::Deed::decided;
    let _: fn(&str, &str, bool) -> a2a_executor::Deed = a2a_executor::Deed::returned;
    let _: fn(&str) -> a2a_executor::Deed = a2a_executor::Deed::said;
    implements!(a2a_executor::Deed: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::Detail { number: u64, at: jiff::Timestamp, deed: a2a_executor::Deed });
    implements!(a2a_executor::Detail: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::Equipment {
        instructions: Vec<String>,
        skills: Vec<String>,
        subagents: Vec<String>,
        deny_rules: Vec<String>,
        mcp: Vec<String>,
        mcp_left_out: Vec<String>,
        warnings: Vec<a2a_base::Problem>,
    });
    implements!(a2a_executor::Equipment: Clone + Default + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(&str, usize) -> a2a_executor::Excerpt = a2a_executor::Excerpt::of_text;
    let _: fn(&serde_json::Value, usize) -> a2a_executor::Excerpt = a2a_executor::Excerpt::of;
    let _: fn(&a2a_executor::Excerpt, &str, &a2a_redact::Redactor) -> (serde_json::Value, Option<u64>) =
        a2a_executor::Excerpt::redacted;
    implements!(a2a_executor::Excerpt: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    implements!(dyn a2a_executor::Executor: a2a_executor::Executor + Send + Sync);
    {
        struct Own;
        impl a2a_executor::Executor for Own {
            fn check<'life0, 'async_trait>(
                self: &'life0 Own,
            ) -> std::pin::Pin<Box<dyn Future<Output = Result<(), a2a_base::Problem>> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn run<'life0, 'life1, 'life2, 'async_trait>(
                self: &'life0 Own,
                _: &'life1 a2a_executor::Job,
                _: &'life2 a2a_executor::Run,
            ) -> std::pin::Pin<Box<dyn Future<Output = a2a_executor::Outcome> + Send + 'async_trait>>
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
        impl a2a_executor::Executor for Own {
            fn check<'life0, 'async_trait>(
                self: &'life0 Own,
            ) -> std::pin::Pin<Box<dyn Future<Output = Result<(), a2a_base::Problem>> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn vet<'life0, 'async_trait>(
                self: &'life0 Own,
            ) -> std::pin::Pin<Box<dyn Future<Output = Result<(), a2a_base::Problem>> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn run<'life0, 'life1, 'life2, 'async_trait>(
                self: &'life0 Own,
                _: &'life1 a2a_executor::Job,
                _: &'life2 a2a_executor::Run,
            ) -> std::pin::Pin<Box<dyn Future<Output = a2a_executor::Outcome> + Send + 'async_trait>>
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
                _: &a2a_executor::Checkpoint,
            ) -> Option<std::sync::Arc<dyn a2a_executor::Executor>> {
                any()
            }
            fn advice<'life0, 'async_trait>(
                self: &'life0 Own,
            ) -> std::pin::Pin<Box<dyn Future<Output = Vec<a2a_base::Problem>> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn portable(self: &Own) -> Option<&dyn a2a_executor::Portable> {
                any()
            }
        }
    }

    fields!(a2a_executor::Failure {
        reason: a2a_base::Text,
        blocks_executor: Option<a2a_base::Problem>,
        usage: a2a_executor::Usage,
    });
    updatable!(a2a_executor::Failure);
    implements!(a2a_executor::Failure: Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    variants!(a2a_executor::FanOut { First, All });
    implements!(a2a_executor::FanOut: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_executor::FileContent {
        Text(String),
        Bytes(Vec<u8>),
    });
    let _: fn(&a2a_executor::FileContent) -> u64 = a2a_executor::FileContent::size;
    implements!(a2a_executor::FileContent: Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    let _: fn(&str) -> Result<a2a_executor::Hours, a2a_base::Problem> = a2a_executor::Hours::parse;
    let _: fn(a2a_executor::Hours, &jiff::Zoned) -> Option<jiff::Zoned> = a2a_executor::Hours::next_start;
    implements!(a2a_executor::Hours: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_executor::Input {
        text: String,
        context: Option<String>,
        fields: Option<String>,
        data: Vec<serde_json::Value>,
        files: Vec<a2a_executor::InputFile>,
    });
    let _: fn(&a2a_base::task::Task, &a2a_executor::Run) -> Result<a2a_executor::Input, a2a_base::Text> =
        a2a_executor::Input::for_run;
    let _: fn(&a2a_base::task::Task) -> a2a_executor::Input = a2a_executor::Input::as_far_as_readable;
    let _: fn(&a2a_executor::Input) -> Option<String> = a2a_executor::Input::text_files;
    implements!(a2a_executor::Input: Default + Send + Sync + std::fmt::Debug);

    fields!(a2a_executor::InputFile {
        name: String,
        media_type: String,
        bytes: Vec<u8>,
    });
    let _: for<'s> fn(&'s a2a_executor::InputFile) -> Option<&'s str> = a2a_executor::InputFile::text;
    implements!(a2a_executor::InputFile: PartialEq + Send + Sync + std::fmt::Debug);

    fields!(a2a_executor::Installation {
        kind: String,
        name: String,
        program: Option<std::path::PathBuf>,
        version: Option<String>,
        login: a2a_executor::Login,
        refs: Vec<a2a_executor::AgentRef>,
        problem: Option<a2a_base::Problem>,
        needs_ref: bool,
        needs_folder: bool,
        install_command: String,
        login_command: String,
    });
    updatable!(a2a_executor::Installation);
    implements!(a2a_executor::Installation: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    variants!(a2a_executor::Isolation {
        Shared,
        Folder,
        Sandbox,
    } _);
    implements!(a2a_executor::Isolation: Clone + Copy + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_executor::IsolationMode {
        isolation: a2a_executor::Isolation,
        words: a2a_base::Text,
        problem: Option<a2a_base::Problem>,
        is_recommended: bool,
    });
    implements!(a2a_executor::IsolationMode: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_executor::Job {
        task: a2a_base::task::Task,
        source: a2a_executor::Source,
        conversation: Option<a2a_executor::Conversation>,
    });
    updatable!(a2a_executor::Job);
    implements!(a2a_executor::Job: Send + Sync + serde::Serialize + serde::de::DeserializeOwned);

    variants!(a2a_executor::Login { LoggedIn, LoggedOut, Unknown });
    implements!(a2a_executor::Login: Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    const _: u32 = a2a_executor::MAX_CONCURRENCY;

    const _: usize = a2a_executor::MAX_FILES;

    const _: u64 = a2a_executor::MAX_FILE_MIB;

    const _: usize = a2a_executor::MOST_BYTES_IN_PARTS;

    fields!(a2a_executor::Mapping {
        kind: String,
        reference: Option<String>,
        cwd: Option<String>,
        workspace: Option<String>,
        instruction_file: Option<String>,
        url: Option<String>,
        agents: Vec<a2a_executor::RemoteAgent>,
        mode: Option<a2a_executor::FanOut>,
        allow_http: Option<bool>,
        program: Option<String>,
        access: Option<a2a_executor::Access>,
        ask: Option<bool>,
        isolation: Option<a2a_executor::Isolation>,
        allow_read: Vec<String>,
        allow_write: Vec<String>,
        allow_host: Vec<String>,
        mcp: Vec<String>,
        concurrency: Option<u32>,
        model: Option<String>,
        env: std::collections::BTreeMap<String, String>,
        args: Vec<String>,
        daily_task_cap: Option<u32>,
        daily_cost_cap: Option<f64>,
        daily_token_cap: Option<u64>,
        task_cost_cap: Option<f64>,
        task_token_cap: Option<u64>,
        hours: Option<String>,
    });
    updatable!(a2a_executor::Mapping);
    const _: &str = a2a_executor::Mapping::HTTP;
    const _: &str = a2a_executor::Mapping::A2A;
    const _: &[&str] = a2a_executor::Mapping::FIELDS;
    const _: &[&str] = a2a_executor::Mapping::LIMITS;
    {
        fn pin(a: impl Into<String>) -> a2a_executor::Mapping {
            a2a_executor::Mapping::adapter(a)
        }
    }
    let _: fn(&str) -> String = a2a_executor::Mapping::normalize_kind;
    let _: fn(&a2a_executor::Mapping) -> Option<std::path::PathBuf> = a2a_executor::Mapping::working_folder;
    let _: fn(&a2a_executor::Mapping) -> Vec<a2a_executor::RemoteAgent> = a2a_executor::Mapping::remote_agents;
    let _: fn(a2a_executor::Mapping, a2a_executor::Mapping) -> a2a_executor::Mapping =
        a2a_executor::Mapping::with_limits_of;
    let _: fn(&a2a_executor::Mapping) -> Result<Option<a2a_executor::Hours>, a2a_base::Problem> =
        a2a_executor::Mapping::working_hours;
    let _: fn(&a2a_executor::Mapping) -> usize = a2a_executor::Mapping::slots;
    let _: fn(&a2a_base::json::Object) -> Result<a2a_executor::Mapping, a2a_base::Problem> =
        a2a_executor::Mapping::read;
    implements!(a2a_executor::Mapping: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_executor::Observer {
        activity: tokio::sync::watch::Receiver<a2a_executor::Activity>,
        checkpoints: tokio::sync::mpsc::UnboundedReceiver<(a2a_executor::Checkpoint,tokio::sync::oneshot::Sender<()>,)>,
        stop: tokio_util::sync::CancellationToken,
    });
    updatable!(a2a_executor::Observer);
    implements!(a2a_executor::Observer: Send + Sync);

    variants!(a2a_executor::Outcome {
        Answered(a2a_executor::Answer),
        Failed(a2a_executor::Failure),
        NotStarted(a2a_base::Problem),
    });
    let _: fn(a2a_base::Text) -> a2a_executor::Outcome = a2a_executor::Outcome::failed;
    implements!(a2a_executor::Outcome: Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::OutputFile {
        filename: String,
        title: Option<String>,
        summary: Option<String>,
        artifact_type: Option<String>,
        mime_type: Option<String>,
        content: a2a_executor::FileContent,
    });
    updatable!(a2a_executor::OutputFile);
    implements!(a2a_executor::OutputFile: Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    implements!(dyn a2a_executor::PeerTokens: a2a_executor::PeerTokens + Send + Sync);
    {
        struct Own;
        impl a2a_executor::PeerTokens for Own {
            fn load<'life0, 'life1, 'async_trait>(
                self: &'life0 Own,
                _: &'life1 str,
            ) -> std::pin::Pin<
                Box<
                    dyn Future<Output = Result<Option<a2a_base::token::Token>, a2a_base::Problem>>
                        + Send
                        + 'async_trait,
                >,
            >
            where
                Own: 'async_trait,
                'life0: 'async_trait,
                'life1: 'async_trait,
            {
                any()
            }
        }
    }

    implements!(dyn a2a_executor::Portable: a2a_executor::Portable + Send + Sync);
    {
        struct Own;
        impl a2a_executor::Portable for Own {
            fn pack<'life0, 'async_trait>(
                self: &'life0 Own,
            ) -> std::pin::Pin<
                Box<
                    dyn Future<Output = Result<Box<serde_json::value::RawValue>, a2a_base::Problem>>
                        + Send
                        + 'async_trait,
                >,
            >
            where
                Own: 'async_trait,
                'life0: 'async_trait,
            {
                any()
            }
            fn learn_from<'life0, 'life1, 'async_trait>(
                self: &'life0 Own,
                _: &'life1 a2a_executor::Outcome,
            ) -> std::pin::Pin<Box<dyn Future<Output = ()> + Send + 'async_trait>>
            where
                Own: 'async_trait,
                'life0: 'async_trait,
                'life1: 'async_trait,
            {
                any()
            }
        }
    }

    implements!(a2a_executor::ProcessTree: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::Question {
        id: String,
        task_run_id: String,
        tool: String,
        arguments: serde_json::Value,
        scope: a2a_executor::Scope,
        is_unconfined: bool,
        request: a2a_executor::Excerpt,
        asked_at: jiff::Timestamp,
        expires_at: jiff::Timestamp,
    });
    implements!(a2a_executor::Question: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::RemoteAgent {
        url: String,
        token_ref: Option<String>,
        token: Option<a2a_base::token::Token>,
    });
    updatable!(a2a_executor::RemoteAgent);
    {
        fn pin(a: impl Into<String>) -> a2a_executor::RemoteAgent {
            a2a_executor::RemoteAgent::at(a)
        }
    }
    let _: fn(&a2a_executor::RemoteAgent) -> Result<url::Url, a2a_base::Problem> = a2a_executor::RemoteAgent::address;
    let _: fn(&a2a_executor::RemoteAgent) -> String = a2a_executor::RemoteAgent::label;
    let _: for<'s> fn(&'s a2a_executor::RemoteAgent) -> Result<Option<&'s str>, a2a_base::Problem> =
        a2a_executor::RemoteAgent::own_token_ref;
    let _: fn(a2a_executor::RemoteAgent) -> Option<String> = a2a_executor::RemoteAgent::into_token_ref;
    {
        async fn pin(
            a: &a2a_executor::RemoteAgent,
            b: &dyn a2a_executor::PeerTokens,
        ) -> Result<Option<a2a_base::token::Token>, a2a_base::Problem> {
            sendable(a2a_executor::RemoteAgent::token(a, b)).await
        }
    }
    let _: fn(&a2a_executor::RemoteAgent) -> Result<String, a2a_base::Problem> = a2a_executor::RemoteAgent::token_owner;
    implements!(a2a_executor::RemoteAgent: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn() -> (a2a_executor::Run, a2a_executor::Observer) = a2a_executor::Run::new;
    let _: fn(&a2a_executor::Run) = a2a_executor::Run::started;
    let _: fn(&a2a_executor::Run) = a2a_executor::Run::alive;
    let _: fn(&a2a_executor::Run, a2a_base::Text) = a2a_executor::Run::step;
    let _: fn(&a2a_executor::Run, &str, &str, &serde_json::Value) = a2a_executor::Run::called;
    let _: fn(&a2a_executor::Run, &str, &str, bool) = a2a_executor::Run::returned;
    let _: fn(&a2a_executor::Run, &str) = a2a_executor::Run::said;
    let _: fn(&a2a_executor::Run, a2a_base::Text) = a2a_executor::Run::note;
    let _: fn(&a2a_executor::Run, jiff::Timestamp, a2a_executor::Deed) = a2a_executor::Run::did;
    let _: fn(&a2a_executor::Run, bool) = a2a_executor::Run::set_in_tool;
    let _: fn(&a2a_executor::Run) = a2a_executor::Run::set_silent_by_design;
    let _: fn(&a2a_executor::Run, a2a_executor::Usage) = a2a_executor::Run::usage;
    {
        fn pin(a: &a2a_executor::Run, b: impl Into<a2a_executor::Cause>) {
            a2a_executor::Run::cause(a, b)
        }
    }
    let _: fn(&a2a_executor::Run, u16) = a2a_executor::Run::http_status;
    {
        async fn pin(a: &a2a_executor::Run, b: a2a_executor::Checkpoint) {
            sendable(a2a_executor::Run::checkpoint(a, b)).await
        }
    }
    {
        async fn pin(a: &a2a_executor::Run) {
            sendable(a2a_executor::Run::stop_requested(a)).await
        }
    }
    implements!(a2a_executor::Run: Send + Sync);

    variants!(a2a_executor::RunEvent {
        Started,
        Alive,
        Step(a2a_base::Text),
        InTool(bool),
        Detail(a2a_executor::Detail),
        SilentByDesign,
        Usage(a2a_executor::Usage),
        Cause(a2a_executor::Cause),
        HttpStatus(u16),
        Checkpoint(a2a_executor::Checkpoint),
        Asked(Box<a2a_executor::Question>),
        Settled { question: String, receipt: Option<String> },
        LongSilence,
        Ended(a2a_executor::Outcome),
    } _);
    implements!(a2a_executor::RunEvent: Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    variants!(a2a_executor::Scope {
        Commands,
        Files,
        Step,
    } _);
    implements!(a2a_executor::Scope: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    implements!(a2a_executor::Sent: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::Source { name: String, origin: String });
    updatable!(a2a_executor::Source);
    implements!(a2a_executor::Source: Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_executor::Usage {
        input_tokens: Option<u64>,
        output_tokens: Option<u64>,
        cost_usd: Option<f64>,
    });
    updatable!(a2a_executor::Usage);
    let _: fn(&a2a_executor::Usage) -> u64 = a2a_executor::Usage::tokens;
    implements!(a2a_executor::Usage: Clone + Copy + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn(
        &a2a_base::Home,
        &std::sync::Arc<dyn a2a_executor::PeerTokens>,
        &a2a_executor::Mapping,
    ) -> Result<std::sync::Arc<dyn a2a_executor::Executor>, a2a_base::Problem> = a2a_executor::build;

    let _: fn(&str) -> bool = a2a_executor::can_ask;

    {
        async fn pin() -> Vec<a2a_executor::Installation> {
            sendable(a2a_executor::detect()).await
        }
    }

    let _: fn(&str) -> &str = a2a_executor::display_name;

    {
        async fn pin(a: &a2a_executor::Checkpoint) {
            sendable(a2a_executor::end_leftovers(a)).await
        }
    }

    let _: fn(&str, a2a_executor::Access) -> Option<a2a_base::Text> = a2a_executor::enforcement;

    let _: fn(&str, a2a_executor::Access, a2a_executor::Isolation) -> Option<a2a_base::Text> =
        a2a_executor::enforcement_in;

    {
        async fn pin(a: &a2a_executor::Mapping) -> Option<a2a_executor::Equipment> {
            sendable(a2a_executor::equipment(a)).await
        }
    }

    {
        async fn pin(a: &a2a_executor::Mapping) -> Option<a2a_executor::Installation> {
            sendable(a2a_executor::inspect(a)).await
        }
    }

    let _: fn(&str) -> bool = a2a_executor::is_agent_program;

    let _: fn(&str) -> bool = a2a_executor::is_built_in;

    let _: fn(&str, Option<&a2a_base::json::Object>) -> bool = a2a_executor::is_only_a_label;

    {
        async fn pin(a: &a2a_base::Home) -> Vec<a2a_executor::IsolationMode> {
            sendable(a2a_executor::isolation_modes(a)).await
        }
    }

    let _: fn() = a2a_executor::reap_inherited_children;

    let _: fn(&str) -> Option<&str> = a2a_executor::refusal;

    let _: fn() = a2a_executor::remember_agent_keys;

    fields!(a2a_executor::remote::RemoteCard {
        name: String,
        description: String,
        protocol: String,
        streaming: bool,
        skills: Vec<String>,
        problem: Option<a2a_base::Problem>,
    });
    updatable!(a2a_executor::remote::RemoteCard);
    implements!(a2a_executor::remote::RemoteCard: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    {
        async fn pin(
            a: &a2a_base::Home,
            b: std::sync::Arc<dyn a2a_executor::PeerTokens>,
            c: &a2a_executor::RemoteAgent,
            d: bool,
        ) -> Result<a2a_executor::remote::RemoteCard, a2a_base::Problem> {
            sendable(a2a_executor::remote::look_up(a, b, c, d)).await
        }
    }

    let _: fn() -> std::collections::BTreeMap<&'static str, Vec<&'static str>> = a2a_executor::required_fields;

    fields!(a2a_executor::rooms::StoredRoom {
        key: String,
        executor: String,
        agent_id: Option<String>,
        conversation_id: Option<String>,
        task_id: String,
        folder: std::path::PathBuf,
        last_used: jiff::Timestamp,
    });
    implements!(a2a_executor::rooms::StoredRoom: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_base::Home, &str) -> Result<a2a_executor::rooms::StoredRoom, a2a_base::Problem> =
        a2a_executor::rooms::find;

    let _: fn(&a2a_base::Home) -> Vec<a2a_executor::rooms::StoredRoom> = a2a_executor::rooms::list;

    let _: fn(&a2a_base::Home, u16) = a2a_executor::rooms::sweep;

    let _: fn() -> Option<std::process::ExitCode> = a2a_executor::run_hidden_command;

    {
        async fn pin(a: &a2a_base::Home) -> Result<(), a2a_base::Problem> {
            sendable(a2a_executor::self_test(a)).await
        }
    }

    fields!(a2a_executor::sessions::Owner {
        platform: String,
        agent_id: String,
        executor: String,
        reference: Option<String>,
        workspace: String,
        conversation_id: String,
    });
    updatable!(a2a_executor::sessions::Owner);
    implements!(a2a_executor::sessions::Owner: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_executor::sessions::Session {
        key: String,
        owner: Option<a2a_executor::sessions::Owner>,
        session_id: Option<String>,
        last_used: Option<jiff::Timestamp>,
    });
    updatable!(a2a_executor::sessions::Session);
    implements!(a2a_executor::sessions::Session: Clone + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + ts_rs::TS);

    let _: fn(&a2a_base::Home, &str) -> Result<(), a2a_base::Problem> = a2a_executor::sessions::forget;

    let _: fn(&a2a_base::Home) -> Vec<a2a_executor::sessions::Session> = a2a_executor::sessions::list;

    {
        async fn pin(a: &a2a_base::Home, b: &a2a_executor::Mapping) -> Result<(), a2a_base::Problem> {
            sendable(a2a_executor::sign_in(a, b)).await
        }
    }

    let _: fn(&a2a_base::Home, &a2a_executor::Mapping) -> Result<(), a2a_base::Problem> = a2a_executor::sign_out;

    let _: fn(&str) -> bool = a2a_executor::speaks_acp;

    fields!(a2a_executor::supervisor::Ending {
        outcome: a2a_executor::Outcome,
        cause: Option<a2a_executor::Cause>,
        told: Option<a2a_base::Text>,
        checkpoint: a2a_executor::Checkpoint,
        at: jiff::Timestamp,
    });
    let _: fn(a2a_executor::Outcome) -> a2a_executor::supervisor::Ending = a2a_executor::supervisor::Ending::of;
    implements!(a2a_executor::supervisor::Ending: Send + Sync + serde::Serialize + serde::de::DeserializeOwned);

    fields!(a2a_executor::supervisor::Limits {
        idle: std::time::Duration,
        in_tool: std::time::Duration,
        silent_by_design: std::time::Duration,
        unattended: std::time::Duration,
        approval: std::time::Duration,
        cost_usd: Option<f64>,
        tokens: Option<u64>,
    });
    updatable!(a2a_executor::supervisor::Limits);
    implements!(a2a_executor::supervisor::Limits: Clone + Copy + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned);

    let _: fn(&std::path::Path, &str) -> Result<a2a_executor::supervisor::RunFolder, a2a_base::Problem> =
        a2a_executor::supervisor::RunFolder::create;
    {
        fn pin(a: impl Into<std::path::PathBuf>) -> a2a_executor::supervisor::RunFolder {
            a2a_executor::supervisor::RunFolder::at(a)
        }
    }
    {
        fn pin(a: &std::path::Path) -> impl Iterator<Item = a2a_executor::supervisor::RunFolder> + use<> {
            a2a_executor::supervisor::RunFolder::all_in(a)
        }
    }
    let _: for<'s> fn(&'s a2a_executor::supervisor::RunFolder) -> &'s std::path::Path =
        a2a_executor::supervisor::RunFolder::path;
    let _: fn(&a2a_executor::supervisor::RunFolder, &str) -> bool = a2a_executor::supervisor::RunFolder::is_of;
    let _: fn(&a2a_executor::supervisor::RunFolder) -> Option<jiff::Timestamp> =
        a2a_executor::supervisor::RunFolder::began;
    let _: fn(&a2a_executor::supervisor::RunFolder) -> bool = a2a_executor::supervisor::RunFolder::has_supervisor;
    {
        async fn pin(a: &a2a_executor::supervisor::RunFolder) {
            sendable(a2a_executor::supervisor::RunFolder::supervisor_gone(a)).await
        }
    }
    let _: fn(&a2a_executor::supervisor::RunFolder, &a2a_base::Text) = a2a_executor::supervisor::RunFolder::ask_to_stop;
    let _: fn(&a2a_executor::supervisor::RunFolder) = a2a_executor::supervisor::RunFolder::announce_shutdown;
    let _: fn(&a2a_executor::supervisor::RunFolder) = a2a_executor::supervisor::RunFolder::remove;
    implements!(a2a_executor::supervisor::RunFolder: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    const _: std::time::Duration = a2a_executor::supervisor::TIME_TO_FINISH;

    {
        struct Own;
        impl a2a_executor::supervisor::Watcher for Own {
            fn limits(self: &Own) -> a2a_executor::supervisor::Limits {
                any()
            }
            fn observe(self: &mut Own, _: &a2a_executor::RunEvent) -> impl Future<Output = ()> + Send {
                async { any() }
            }
        }
    }
    {
        struct Own;
        impl a2a_executor::supervisor::Watcher for Own {
            fn limits(self: &Own) -> a2a_executor::supervisor::Limits {
                any()
            }
            fn is_in_a_hurry(self: &Own) -> bool {
                any()
            }
            fn observe(self: &mut Own, _: &a2a_executor::RunEvent) -> impl Future<Output = ()> + Send {
                async { any() }
            }
        }
    }

    {
        async fn pin(
            a: &a2a_executor::supervisor::RunFolder,
            b: &str,
            c: a2a_executor::Decision,
        ) -> Result<(), a2a_base::Problem> {
            sendable(a2a_executor::supervisor::answer(a, b, c)).await
        }
    }

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &a2a_executor::supervisor::RunFolder,
            c: &dyn a2a_executor::Executor,
            d: &a2a_executor::Job,
            e: &mut impl a2a_executor::supervisor::Watcher,
            f: impl Future<Output = a2a_base::Text>,
        ) -> a2a_executor::supervisor::Ending {
            a2a_executor::supervisor::begin(a, b, c, d, e, f).await
        }
    }

    let _: fn() -> a2a_base::Text = a2a_executor::supervisor::interrupted;

    let _: fn(&a2a_executor::supervisor::RunFolder) -> Vec<a2a_executor::Question> =
        a2a_executor::supervisor::open_questions;

    let _: fn() -> a2a_base::Text = a2a_executor::supervisor::panicked;

    let _: fn(&dyn a2a_executor::Executor) -> bool = a2a_executor::supervisor::runs_apart;

    let _: fn() -> a2a_base::Text = a2a_executor::supervisor::shut_down;

    {
        async fn pin(
            a: &dyn a2a_executor::Executor,
            b: &a2a_executor::Job,
            c: &mut impl a2a_executor::supervisor::Watcher,
            d: impl Future<Output = a2a_base::Text>,
        ) -> a2a_executor::supervisor::Ending {
            a2a_executor::supervisor::supervise(a, b, c, d).await
        }
    }

    {
        async fn pin(
            a: &a2a_executor::supervisor::RunFolder,
            b: &mut impl a2a_executor::supervisor::Watcher,
            c: impl Future<Output = a2a_base::Text>,
        ) -> Option<a2a_executor::supervisor::Ending> {
            a2a_executor::supervisor::take_up(a, b, c).await
        }
    }

    {
        fn pin(a: &a2a_base::Home) -> impl Iterator<Item = a2a_executor::supervisor::RunFolder> + use<> {
            a2a_executor::supervisor::trials(a)
        }
    }

    {
        async fn pin(
            a: &a2a_base::Home,
            b: &dyn a2a_executor::Executor,
            c: &a2a_executor::Job,
            d: &mut impl a2a_executor::supervisor::Watcher,
            e: impl Future<Output = a2a_base::Text>,
        ) -> a2a_executor::supervisor::Ending {
            a2a_executor::supervisor::try_out(a, b, c, d, e).await
        }
    }

    let _: fn(&a2a_executor::Mapping) -> Vec<a2a_base::Problem> = a2a_executor::unenforced_caps;

    let _: fn() = a2a_executor::watch_agent_keys;
}
