use crate::api::*;

fn pins() {
    const _: &str = a2a_redact::PLACEHOLDER;

    let _: for<'s> fn(&'s a2a_redact::Redacted) -> &'s str = a2a_redact::Redacted::as_str;
    let _: fn(a2a_redact::Redacted) -> String = a2a_redact::Redacted::into_string;
    let _: fn(&a2a_redact::Redacted, usize) -> a2a_redact::Redacted = a2a_redact::Redacted::shortened;
    {
        fn pin<'a>(a: impl IntoIterator<Item = &'a a2a_redact::Redacted>, b: &'static str) -> a2a_redact::Redacted {
            a2a_redact::Redacted::join(a, b)
        }
    }
    implements!(a2a_redact::Redacted: Clone + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::ops::Deref<Target = str>);

    implements!(a2a_redact::RedactedJson: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::ops::Deref<Target = serde_json::Value>);

    let _: fn() -> a2a_redact::Redactor = a2a_redact::Redactor::new;
    let _: fn(a2a_redact::Redactor, &std::path::Path) -> a2a_redact::Redactor = a2a_redact::Redactor::with_home;
    let _: fn(a2a_redact::Redactor, &std::path::Path) -> a2a_redact::Redactor = a2a_redact::Redactor::with_workspace;
    let _: fn(a2a_redact::Redactor) -> a2a_redact::Redactor = a2a_redact::Redactor::for_deliverables;
    let _: fn(&a2a_redact::Redactor, &str) -> a2a_redact::Redacted = a2a_redact::Redactor::redact;
    let _: fn(&a2a_redact::Redactor, serde_json::Value) -> a2a_redact::RedactedJson = a2a_redact::Redactor::redact_json;
    let _: fn(&a2a_redact::Redactor, &[u8]) -> bool = a2a_redact::Redactor::finds_secret_in;
    implements!(a2a_redact::Redactor: Clone + Default + Send + Sync + std::fmt::Debug);

    variants!(a2a_redact::Screened {
        Unchanged,
        Rewritten(Vec<u8>),
        Withheld,
    });
    implements!(a2a_redact::Screened: PartialEq + Send + Sync + std::fmt::Debug);

    let _: fn(&str) -> bool = a2a_redact::could_be_a_secret;

    let _: fn(&str, &[u8]) -> bool = a2a_redact::is_secret_file;

    let _: fn(&str) -> bool = a2a_redact::names_a_secret;

    let _: fn(&str) = a2a_redact::remember_secret;

    let _: fn(&[u8]) -> std::collections::BTreeSet<String> = a2a_redact::remembered_in;

    let _: fn(&str, &[u8], bool) -> a2a_redact::Screened = a2a_redact::screen_file;

    let _: fn(&str) -> std::borrow::Cow<'_, str> = a2a_redact::strip_controls;
}
