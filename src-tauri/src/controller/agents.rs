//! What the buttons on an agent's card do.

use std::path::Path;

use a2a_engine::token::{self, TokenStore};
use a2a_engine::{Problem, control, kept, problem, profile, trial};
use serde::Deserialize;
use ts_rs::TS;

use super::{Controller, Result};
use crate::remedy::Step;

/// The window names folders, and never gives a path to open.
#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Home,
    Logs,
    Task { agent: String, task: String },
    Trial { agent: String },
}

impl Controller {
    pub async fn take_step(&self, agent: String, step: Step) -> Result {
        let (engine, profile) = self.find(&agent)?;
        let home = engine.home();
        match step {
            Step::Retry => control::retry(home, &profile),
            Step::Pause => control::pause(home, &profile),
            Step::Resume => control::resume(home, &profile),
            Step::AllowHttp => profile::allow_http(home, &profile.key),
            Step::MoveTokenToKeychain => token::move_token(home, &profile, TokenStore::Keychain).await,
            Step::MoveTokenBack => token::move_token(home, &profile, TokenStore::Inline).await,
            Step::OpenHome => self.show(home.root()),
        }?;
        self.reload(&engine);
        Ok(())
    }

    pub(super) async fn take_step_for_all(&self, step: Step) -> Result {
        let mut result = Ok(());
        for agent in self.engines().into_iter().flat_map(|engine| engine.snapshot().agents) {
            result = result.and(self.take_step(agent.profile, step).await);
        }
        result
    }

    pub fn cancel_task(&self, agent: String, task: String) -> Result {
        let (engine, profile) = self.find(&agent)?;
        self.state().cancelled.insert((agent, task.clone()));
        control::cancel(engine.home(), &profile, &task)
    }

    pub fn discard_result(&self, agent: String, task: String) -> Result {
        let (engine, profile) = self.find(&agent)?;
        kept::discard_undelivered(engine.home(), &profile, &task)
    }

    pub fn rename_agent(&self, agent: String, name: String) -> Result {
        let (engine, profile) = self.find(&agent)?;
        profile::rename(engine.home(), &profile.key, &name)?;
        self.reload(&engine);
        Ok(())
    }

    /// The problem that it may return is a token left behind.
    pub async fn remove_agent(&self, agent: String, force: bool) -> Result<Option<Problem>> {
        let (engine, profile) = self.find(&agent)?;
        let warning = profile::remove(engine.home(), &profile.key, force).await?;
        self.reload(&engine);
        Ok(warning)
    }

    pub fn reveal(&self, place: Place) -> Result {
        let folder = match place {
            Place::Home => self.engine.home().root().to_owned(),
            Place::Logs => self.engine.home().diagnostic_logs_dir(),
            Place::Task { agent, task } => {
                let (engine, profile) = self.find(&agent)?;
                kept::folder_of(engine.home(), &profile, &task).ok_or_else(|| problem!(Storage, "files_gone"))?
            }
            Place::Trial { agent } => trial::folder(self.find(&agent)?.0.home()),
        };
        self.show(&folder)
    }

    pub(super) fn show(&self, folder: &Path) -> Result {
        self.shell
            .show_folder(folder)
            .map_err(|error| problem!(Process, "folder_not_shown", path = folder, error = error))
    }
}
