//! Files that are withheld outright.

/// Whether a file is withheld outright, by its name (a relative path with `/`) or its content.
pub fn is_secret_file(name: &str, content: &[u8]) -> bool {
    let name = name.rsplit('/').next().unwrap_or(name);
    matches!(name, ".env" | ".env.local" | ".netrc")
        || (content.starts_with(b"-----BEGIN") && String::from_utf8_lossy(content).contains("PRIVATE KEY-----"))
}
