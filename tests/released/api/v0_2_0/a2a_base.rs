use crate::api::*;

fn pins() {
    variants!(a2a_base::Area { Input, Profile, Token, Network, Credential, Executor, Platform, Storage, Process });
    implements!(a2a_base::Area: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    let _: fn() -> Result<a2a_base::Home, a2a_base::Problem> = a2a_base::Home::locate;
    {
        fn pin(a: impl Into<std::path::PathBuf>) -> a2a_base::Home {
            a2a_base::Home::at(a)
        }
    }
    let _: for<'s> fn(&'s a2a_base::Home) -> &'s std::path::Path = a2a_base::Home::root;
    let _: fn(&a2a_base::Home) -> std::path::PathBuf = a2a_base::Home::profiles_file;
    let _: fn(&a2a_base::Home) -> std::path::PathBuf = a2a_base::Home::settings_file;
    let _: fn(&a2a_base::Home, &str) -> std::path::PathBuf = a2a_base::Home::ledger_file;
    let _: fn(&a2a_base::Home) -> std::path::PathBuf = a2a_base::Home::tokens_dir;
    let _: fn(&a2a_base::Home) -> std::path::PathBuf = a2a_base::Home::state_dir;
    let _: fn(&a2a_base::Home) -> std::path::PathBuf = a2a_base::Home::diagnostic_logs_dir;
    let _: fn(&a2a_base::Home) -> std::path::PathBuf = a2a_base::Home::control_dir;
    let _: fn(&a2a_base::Home) -> std::path::PathBuf = a2a_base::Home::locks_dir;
    implements!(a2a_base::Home: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug);

    variants!(a2a_base::Language { En, Zh });
    let _: fn() -> a2a_base::Language = a2a_base::Language::current;
    let _: fn(a2a_base::Language) = a2a_base::Language::make_current;
    let _: fn() -> a2a_base::Language = a2a_base::Language::of_system;
    implements!(a2a_base::Language: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + ts_rs::TS);

    fields!(a2a_base::Problem {
        code: Box<str>,
        area: a2a_base::Area,
        cause: a2a_base::Text,
        next: a2a_base::Text,
        command: Option<Box<str>>,
    });
    updatable!(a2a_base::Problem);
    {
        fn pin(a: a2a_base::Problem, b: impl Into<Box<str>>) -> a2a_base::Problem {
            a2a_base::Problem::with_command(a, b)
        }
    }
    let _: fn(&a2a_base::Problem, &str) -> bool = a2a_base::Problem::is;
    let _: fn(&a2a_base::Problem) -> a2a_base::Text = a2a_base::Problem::to_text;
    implements!(a2a_base::Problem: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::error::Error + std::fmt::Debug + std::fmt::Display + ts_rs::TS);

    let _: fn(std::time::Duration) -> a2a_base::Text = a2a_base::Text::of_duration;
    let _: fn(&str) -> a2a_base::Text = a2a_base::Text::verbatim;
    let _: for<'s> fn(&'s a2a_base::Text, a2a_base::Language) -> &'s str = a2a_base::Text::get;
    {
        fn pin(a: &a2a_base::Text, b: impl Fn(&str) -> String) -> a2a_base::Text {
            a2a_base::Text::map(a, b)
        }
    }
    let _: fn(&a2a_base::Text, usize) -> a2a_base::Text = a2a_base::Text::shortened;
    implements!(a2a_base::Text: Clone + Default + Eq + PartialEq + Send + Sync + a2a_base::i18n::ToArgument + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + ts_rs::TS);

    {
        use a2a_base::catalog;
    }

    {
        async fn pin<T>(a: impl FnOnce() -> T + Send + 'static) -> T
        where
            T: Send + 'static,
        {
            a2a_base::disk::blocking(a).await
        }
    }

    let _: fn(&std::path::Path) -> std::io::Result<()> = a2a_base::disk::create_private_dir;

    let _: fn(&[u8]) -> Option<std::borrow::Cow<'_, str>> = a2a_base::disk::encoding::decode;

    let _: fn(&[u8]) -> std::borrow::Cow<'_, str> = a2a_base::disk::encoding::decode_lossy;

    let _: fn(&[u8]) -> &'static encoding_rs::Encoding = a2a_base::disk::encoding::detect;

    {
        fn pin(a: &std::path::Path) -> impl Iterator<Item = std::fs::DirEntry> + use<> {
            a2a_base::disk::entries(a)
        }
    }

    let _: fn(&std::ffi::OsStr) -> bool = a2a_base::disk::is_draft;

    let _: fn(&str) -> Option<&str> = a2a_base::disk::left_out::folder_in;

    let _: fn(&std::path::Path) -> bool = a2a_base::disk::left_out::holds_dependencies;

    let _: fn(&std::path::Path) -> bool = a2a_base::disk::left_out::is_history;

    let _: fn(&str) -> String = a2a_base::disk::names::digest;

    let _: fn(&str) -> String = a2a_base::disk::names::file_name;

    let _: fn(&str) -> bool = a2a_base::disk::names::is_device_name;

    let _: fn(&str) -> String = a2a_base::disk::names::portable;

    let _: fn(&str) -> String = a2a_base::disk::names::safe_agent_id;

    let _: fn(a2a_base::Area, &std::path::Path) -> a2a_base::Problem = a2a_base::disk::not_text;

    let _: fn(&std::path::Path) -> std::io::Result<std::fs::File> = a2a_base::disk::open_for_append;

    let _: fn(&std::path::Path) -> std::io::Result<std::fs::File> = a2a_base::disk::open_for_writing;

    let _: fn(&std::path::Path) -> std::io::Result<std::fs::File> = a2a_base::disk::open_lock;

    let _: fn() -> std::fs::OpenOptions = a2a_base::disk::private_file;

    let _: fn(&std::path::Path) -> std::io::Result<()> = a2a_base::disk::remove;

    let _: fn(&std::path::Path) -> std::io::Result<()> = a2a_base::disk::sync_folder;

    let _: fn(&std::path::Path, &std::io::Error) -> a2a_base::Problem = a2a_base::disk::unreadable;

    let _: fn(&std::path::Path, &std::io::Error) -> a2a_base::Problem = a2a_base::disk::unwritable;

    let _: fn(&std::path::Path, &[u8]) -> std::io::Result<()> = a2a_base::disk::write_atomically;

    let _: fn(&std::path::Path, &[u8]) -> std::io::Result<()> = a2a_base::disk::write_durably;

    let _: fn(&std::path::Path, &[u8]) -> std::io::Result<()> = a2a_base::disk::write_new;

    let _: fn(a2a_base::home::Home) -> a2a_base::Home = |it| it;

    let _: fn(&std::path::Path) -> std::path::PathBuf = a2a_base::home::expand_tilde;

    let _: fn() -> Result<std::path::PathBuf, a2a_base::Problem> = a2a_base::home::users_home;

    variants!(a2a_base::i18n::Argument {
        Number(f64),
        Words(a2a_base::Text),
    });
    implements!(a2a_base::i18n::Argument: Send + Sync);

    {
        const fn pin(a: &'static [&'static str], b: &'static [&'static str]) -> a2a_base::i18n::Catalog {
            a2a_base::i18n::Catalog::new(a, b)
        }
    }
    let _: fn(&a2a_base::i18n::Catalog, &str, &'_ [(&'static str, a2a_base::i18n::Argument)]) -> a2a_base::Text =
        a2a_base::i18n::Catalog::text;
    let _: fn(
        &a2a_base::i18n::Catalog,
        a2a_base::Area,
        &str,
        &[(&'static str, a2a_base::i18n::Argument)],
    ) -> a2a_base::Problem = a2a_base::i18n::Catalog::problem;
    implements!(a2a_base::i18n::Catalog: Send + Sync);

    let _: fn(a2a_base::i18n::Language) -> a2a_base::Language = |it| it;

    let _: fn(a2a_base::i18n::Text) -> a2a_base::Text = |it| it;

    implements!(dyn a2a_base::i18n::ToArgument: a2a_base::i18n::ToArgument);
    {
        struct Own;
        impl a2a_base::i18n::ToArgument for Own {
            fn to_argument(self: &Own) -> a2a_base::i18n::Argument {
                any()
            }
        }
    }
    implements!(u16: a2a_base::i18n::ToArgument);
    implements!(u32: a2a_base::i18n::ToArgument);
    implements!(u64: a2a_base::i18n::ToArgument);
    implements!(usize: a2a_base::i18n::ToArgument);
    implements!(i32: a2a_base::i18n::ToArgument);
    implements!(i64: a2a_base::i18n::ToArgument);
    implements!(str: a2a_base::i18n::ToArgument);
    implements!(String: a2a_base::i18n::ToArgument);
    implements!(std::path::Path: a2a_base::i18n::ToArgument);
    implements!(std::path::PathBuf: a2a_base::i18n::ToArgument);
    implements!(std::io::Error: a2a_base::i18n::ToArgument);
    implements!(url::Url: a2a_base::i18n::ToArgument);
    implements!(a2a_base::Text: a2a_base::i18n::ToArgument);
    implements!(std::time::Duration: a2a_base::i18n::ToArgument);

    let _: fn(&a2a_base::Text, &a2a_base::Text) -> a2a_base::Text = a2a_base::i18n::followed_by;

    let _: fn(a2a_base::json::Object) -> serde_json::Map<String, serde_json::Value> = |it| it;

    let _: fn(&serde_json::Value) -> Option<String> = a2a_base::json::as_string;

    let _: fn(&str) -> String = a2a_base::json::camel_case;

    let _: fn(&str) -> Option<serde_json::Value> = a2a_base::json::document_in;

    let _: fn(&serde_json::Value) -> Option<String> = a2a_base::json::error_text;

    let _: for<'a> fn(&'a a2a_base::json::Object, &str) -> Option<&'a serde_json::Value> = a2a_base::json::field;

    let _: fn(&a2a_base::json::Object, &str) -> bool = a2a_base::json::flag;

    let _: for<'a> fn(&'a a2a_base::json::Object, &str) -> Option<&'a a2a_base::json::Object> = a2a_base::json::object;

    let _: fn(&[u8]) -> Option<serde_json::Value> = a2a_base::json::parse;

    let _: fn(&[u8], usize) -> Option<serde_json::Value> = a2a_base::json::parse_pruned;

    let _: fn(&a2a_base::json::Object, &str) -> Option<String> = a2a_base::json::string;

    let _: fn(&mut a2a_base::json::Object, &str) -> Option<serde_json::Value> = a2a_base::json::take;

    let _: fn(&str) -> std::borrow::Cow<'_, str> = a2a_base::json::without_lone_surrogates;

    implements!(a2a_base::logging::FlushAtEnd: Default + Send + Sync);

    fields!(a2a_base::logging::Logging {
        file: Option<(a2a_base::Home,&'static str,)>,
        terminal: Option<tracing::Level>,
    });
    updatable!(a2a_base::logging::Logging);
    let _: fn(a2a_base::logging::Logging) = a2a_base::logging::Logging::install;
    implements!(a2a_base::logging::Logging: Send + Sync);

    let _: fn() = a2a_base::logging::flush;

    let _: fn(&str) = a2a_base::logging::to_terminal;

    let _: fn() = a2a_base::memory::return_freed_blocks;

    let _: fn() = a2a_base::memory::return_large_blocks;

    variants!(a2a_base::net::BodyError {
        TooLarge,
        Stalled,
        Interrupted(reqwest::Error),
    });
    implements!(a2a_base::net::BodyError: Send + Sync + std::fmt::Debug);

    let _: fn(&url::Url) -> reqwest::ClientBuilder = a2a_base::net::builder_for;

    let _: fn(&url::Url) -> Result<reqwest::Client, a2a_base::Problem> = a2a_base::net::client_for;

    let _: fn(&url::Url) -> bool = a2a_base::net::is_loopback;

    let _: fn(&str, &str) -> Option<url::Url> = a2a_base::net::parse_url;

    let _: fn() = a2a_base::net::prepare_tls;

    let _: fn() -> a2a_base::net::proxy::Proxies = a2a_base::net::proxy::Proxies::in_force;
    {
        fn pin(a: impl Fn(&str) -> Option<String>) -> a2a_base::net::proxy::Proxies {
            a2a_base::net::proxy::Proxies::given(a)
        }
    }
    let _: fn(&a2a_base::net::proxy::Proxies, &url::Url) -> Option<url::Url> = a2a_base::net::proxy::Proxies::route;
    let _: fn(&a2a_base::net::proxy::Proxies) -> Option<Vec<(&'static str, String)>> =
        a2a_base::net::proxy::Proxies::as_variables;
    let _: fn(&a2a_base::net::proxy::Proxies, &url::Url) -> Option<a2a_base::Text> =
        a2a_base::net::proxy::Proxies::describe;
    {
        async fn pin(a: &a2a_base::net::proxy::Proxies) -> Option<a2a_base::Problem> {
            sendable(a2a_base::net::proxy::Proxies::warning(a)).await
        }
    }
    {
        async fn pin(a: &a2a_base::net::proxy::Proxies, b: &url::Url, c: a2a_base::Text) -> a2a_base::Text {
            sendable(a2a_base::net::proxy::Proxies::explain(a, b, c)).await
        }
    }
    implements!(a2a_base::net::proxy::Proxies: Clone + PartialEq + Send + Sync + std::fmt::Debug);

    let _: fn(&a2a_base::net::proxy::ProxyChoice) = a2a_base::net::proxy::ProxyChoice::make_current;
    implements!(a2a_base::net::proxy::ProxyChoice: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::convert::TryFrom<String, Error = &'static str> + std::fmt::Debug + ts_rs::TS);
    implements!(String: From<a2a_base::net::proxy::ProxyChoice>);

    const _: &[&str] = &a2a_base::net::proxy::VARIABLES;

    {
        async fn pin(
            a: reqwest::Response,
            b: usize,
            c: Option<std::time::Duration>,
        ) -> Result<Vec<u8>, a2a_base::net::BodyError> {
            sendable(a2a_base::net::read_body(a, b, c)).await
        }
    }

    let _: fn(&(dyn std::error::Error + 'static)) -> String = a2a_base::net::root_cause;

    let _: fn(&url::Url) -> Result<reqwest::Client, a2a_base::Problem> = a2a_base::net::unpooled_client_for;

    {
        use a2a_base::problem;
    }

    let _: fn(a2a_base::problem::Area) -> a2a_base::Area = |it| it;

    let _: fn(a2a_base::problem::Problem) -> a2a_base::Problem = |it| it;

    fields!(a2a_base::task::Caller {
        peer: Option<String>,
    });
    updatable!(a2a_base::task::Caller);
    let _: fn(&a2a_base::task::Caller) -> String = a2a_base::task::Caller::origin;
    implements!(a2a_base::task::Caller: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    fields!(a2a_base::task::Task {
        id: String,
        task_type: Option<String>,
        conversation_id: Option<String>,
        input: serde_json::Value,
        parts: Vec<serde_json::Value>,
        context: serde_json::Value,
        context_cut: bool,
        other_fields: serde_json::Map<String, serde_json::Value>,
        caller: Option<a2a_base::task::Caller>,
    });
    updatable!(a2a_base::task::Task);
    let _: fn(&a2a_base::task::Task) -> String = a2a_base::task::Task::input_text;
    let _: fn(&mut a2a_base::task::Task) = a2a_base::task::Task::forget_contents;
    let _: fn(&a2a_base::task::Task) -> Option<String> = a2a_base::task::Task::context_text;
    implements!(a2a_base::task::Task: Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug);

    {
        use a2a_base::text;
    }

    variants!(a2a_base::token::Place {
        Keychain(String),
        File(String),
    });
    let _: fn(&str) -> Option<a2a_base::token::Place> = a2a_base::token::Place::parse;
    let _: fn(&str) -> Option<String> = a2a_base::token::Place::owner_of;
    implements!(a2a_base::token::Place: PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display);

    let _: fn(&str) -> a2a_base::token::Token = a2a_base::token::Token::new;
    let _: fn(&str) -> a2a_base::token::Token = a2a_base::token::Token::throwaway;
    let _: for<'s> fn(&'s a2a_base::token::Token) -> &'s str = a2a_base::token::Token::expose;
    implements!(a2a_base::token::Token: Clone + PartialEq + Send + Sync + std::fmt::Debug);
}
