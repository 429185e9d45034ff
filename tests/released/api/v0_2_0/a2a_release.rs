use crate::api::*;

fn pins() {
    let _: fn(&str, &str, &str) -> anyhow::Result<a2a_release::SigningKey> = a2a_release::SigningKey::read;
    let _: fn() -> anyhow::Result<a2a_release::SigningKey> = a2a_release::SigningKey::throwaway;
    let _: fn(&a2a_release::SigningKey) -> anyhow::Result<String> = a2a_release::SigningKey::public;
    implements!(a2a_release::SigningKey: Send + Sync);

    let _: fn(&std::path::Path, &str, &a2a_release::SigningKey, &std::path::Path) -> anyhow::Result<()> =
        a2a_release::assemble;

    let _: fn(&std::path::Path) -> anyhow::Result<()> = a2a_release::write_checksums;
}
