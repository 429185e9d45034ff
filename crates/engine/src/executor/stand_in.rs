//! Small shell programs that play an agent in tests.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Writes an executable script. Another process does so: a file that we hold open while a test forks cannot be run.
pub fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    let path = folder.join(name);
    let write = r#"printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
    assert!(
        Command::new("sh").args(["-c", write, "sh"]).arg(&path).arg(body).status().is_ok_and(|status| status.success())
    );
    path
}
