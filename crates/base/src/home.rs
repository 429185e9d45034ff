//! Where everything lies on disk.

use std::path::{Path, PathBuf};

use crate::disk::names;
use crate::{Problem, problem};

/// `~/.a2a`, or `$A2A_HOME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    root: PathBuf,
}

impl Home {
    pub fn locate() -> Result<Self, Problem> {
        let root = match std::env::var_os("A2A_HOME").filter(|value| !value.is_empty()) {
            Some(chosen) => expand_tilde(Path::new(&chosen)),
            None => users_home()?.join(".a2a"),
        };
        Ok(Self::at(std::path::absolute(&root).unwrap_or(root)))
    }

    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn profiles_file(&self) -> PathBuf {
        self.root.join("runtime.json")
    }

    pub fn settings_file(&self) -> PathBuf {
        self.root.join("settings.json")
    }

    pub fn ledger_file(&self, agent_id: &str) -> PathBuf {
        self.root.join("logs").join(names::safe_agent_id(agent_id)).join("execution-ledger.jsonl")
    }

    pub fn tokens_dir(&self) -> PathBuf {
        self.root.join("tokens")
    }

    pub fn state_dir(&self) -> PathBuf {
        self.root.join("state")
    }

    pub fn diagnostic_logs_dir(&self) -> PathBuf {
        self.state_dir().join("logs")
    }

    pub fn control_dir(&self) -> PathBuf {
        self.state_dir().join("control")
    }

    pub fn locks_dir(&self) -> PathBuf {
        self.state_dir().join("locks")
    }
}

pub fn users_home() -> Result<PathBuf, Problem> {
    std::env::home_dir().ok_or_else(|| problem!(Storage, "home_unknown"))
}

/// Reads a leading `~` as the user's home folder.
pub fn expand_tilde(path: &Path) -> PathBuf {
    let Some(home) = std::env::home_dir() else { return path.to_owned() };
    match path.to_str().and_then(|path| path.strip_prefix('~')) {
        Some("") => home,
        Some(rest) if rest.starts_with(['/', '\\']) => home.join(rest.trim_start_matches(['/', '\\'])),
        _ => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_tilde_of_its_own_is_the_home_folder() {
        let home = std::env::home_dir().unwrap();
        assert_eq!(expand_tilde(Path::new("~")), home);
        assert_eq!(expand_tilde(Path::new("~/项目")), home.join("项目"));
        assert_eq!(expand_tilde(Path::new("~\\work")), home.join("work"));
        assert_eq!(expand_tilde(Path::new("~backup")), Path::new("~backup"));
        assert_eq!(expand_tilde(Path::new("a/~/b")), Path::new("a/~/b"));
    }
}
