//! One agent's files under `state/`. They are named for the agent, not the runtime, and so survive pairing again.

use std::path::PathBuf;

use a2a_base::Home;
use a2a_base::disk::{self, names};

use crate::config::profile::Profile;
use crate::store::journal::Journal;

#[derive(Clone, Debug)]
pub struct AgentDir {
    home: Home,
    key: String,
}

impl AgentDir {
    pub fn of(home: &Home, profile: &Profile) -> Self {
        Self { home: home.clone(), key: profile.agent_key() }
    }

    /// On any platform, and whether still paired or not. `name` is the file name of the agent's id.
    pub(crate) fn all_named(home: &Home, name: &str) -> impl Iterator<Item = Self> {
        let keys = disk::entries(&home.state_dir().join("agents")).filter_map(|dir| dir.file_name().into_string().ok());
        keys.filter(move |key| key.split('@').next() == Some(name)).map(|key| Self { home: home.clone(), key })
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn journal(&self) -> Journal {
        Journal::at(self.root().join("journal"), self.root().join("completed.log"))
    }

    /// Holds a folder for each run that a supervisor has, or has ended.
    pub fn runs_root(&self) -> PathBuf {
        self.root().join("runs")
    }

    pub fn status_file(&self) -> PathBuf {
        self.root().join("status.json")
    }

    pub fn lock_file(&self) -> PathBuf {
        self.home.locks_dir().join(format!("{}.lock", self.key))
    }

    pub fn pause_file(&self) -> PathBuf {
        self.home.control_dir().join(format!("{}.paused", self.key))
    }

    pub fn kept_root(&self) -> PathBuf {
        self.root().join("files")
    }

    pub fn kept_files(&self, task_id: &str) -> PathBuf {
        self.kept_root().join(names::file_name(task_id))
    }

    /// The Agent2Agent server's tasks and answers.
    pub fn shared_tasks(&self) -> PathBuf {
        self.root().join("shared")
    }

    pub fn undelivered_root(&self) -> PathBuf {
        self.root().join("undelivered")
    }

    pub fn unconfirmed_root(&self) -> PathBuf {
        self.root().join("unconfirmed")
    }

    pub fn unread_replies(&self) -> PathBuf {
        self.root().join("unread")
    }

    pub fn stop_file(&self) -> PathBuf {
        self.root().join("stopped.json")
    }

    fn root(&self) -> PathBuf {
        self.home.state_dir().join("agents").join(&self.key)
    }
}
