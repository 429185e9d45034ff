//! The executor form: what it shows, checks, tests and saves.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use a2a_engine::executor::{self, Access, Installation, Isolation, Mapping};
use a2a_engine::token::TokenStore;
use a2a_engine::trial::{self, Trial};
use a2a_engine::{Engine, Home, Problem, Text, problem, profile};
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::{Controller, Result};
use crate::forms::{ExecutorForm, Variable};

#[derive(Debug, Serialize, TS)]
pub struct Flaw {
    /// The mapping's field that causes the problem, if one does.
    pub field: Option<String>,
    pub problem: Problem,
    /// The working folder, if all that is wrong with it is that it does not exist yet.
    pub creatable: Option<PathBuf>,
}

#[derive(Serialize, TS)]
pub struct Enforcement {
    pub access: Access,
    pub words: Text,
}

impl Controller {
    pub async fn inspect_executor(&self, agent: String, form: ExecutorForm) -> Result<Option<Installation>> {
        let (_, mapping) = self.fill_in(&agent, form)?;
        Ok(executor::inspect(&mapping).await)
    }

    pub fn enforcement(&self, kind: String, isolation: Isolation) -> Result<Vec<Enforcement>> {
        let describe =
            |access| Some(Enforcement { access, words: executor::enforcement_in(&kind, access, isolation)? });
        Ok([Access::Workspace, Access::Shell, Access::Full].into_iter().filter_map(describe).collect())
    }

    pub fn check_executor(&self, agent: String, form: ExecutorForm) -> Result<Option<Flaw>> {
        let (engine, mapping) = self.fill_in(&agent, form)?;
        let problem = executor::build(engine.home(), &mapping).err();
        Ok(problem.map(|problem| Flaw {
            field: field_at_fault(engine.home(), &mapping, &problem),
            creatable: creatable_folder(engine.home(), &mapping).filter(|_| problem.is("folder_missing")),
            problem,
        }))
    }

    pub fn create_folder(&self, form: ExecutorForm) -> Result {
        let Some(folder) = creatable_folder(self.engine.home(), &form.mapping) else { return Ok(()) };
        let failed = |error: io::Error| problem!(Storage, "folder_not_created", path = folder, error = error);
        std::fs::create_dir_all(&folder).map_err(failed)
    }

    pub fn unenforced_caps(&self, form: ExecutorForm) -> Result<Vec<Problem>> {
        Ok(executor::unenforced_caps(&form.mapping))
    }

    /// A remote agent's token goes in a file only where the user chose that for the runtime's own.
    pub async fn save_executor(&self, agent: String, form: ExecutorForm) -> Result {
        let (engine, mapping) = self.fill_in(&agent, form)?;
        let store = TokenStore::of(&self.find(&agent)?.1).filter(|store| *store == TokenStore::File);
        profile::change_executor(engine.home(), &agent, mapping, store.unwrap_or_default()).await?;
        self.reload(&engine);
        Ok(())
    }

    pub async fn test_executor(&self, agent: String, form: ExecutorForm, prompt: String) -> Result<Trial> {
        let (engine, mapping) = self.fill_in(&agent, form)?;
        let (stop, show) = (self.take_over_testing(), |step: &Text| self.show_test_step(step));
        self.test_alone(trial::run(engine.home(), &mapping, Some(&prompt), show, stop.cancelled())).await
    }

    /// A new test ends the one before it. Returns what stops the new one.
    pub(super) fn take_over_testing(&self) -> CancellationToken {
        let stop = CancellationToken::new();
        std::mem::replace(&mut self.state().stop_test, stop.clone()).cancel();
        stop
    }

    pub(super) fn show_test_step(&self, step: &Text) {
        self.change(|state| state.test_step = Some(step.clone()));
    }

    pub(super) async fn test_alone(&self, test: impl Future<Output = Result<Trial>>) -> Result<Trial> {
        let _alone = self.trial_lock.lock().await;
        let trial = test.await;
        self.change(|state| state.test_step = None);
        trial
    }

    pub fn stop_test(&self) -> Result {
        self.state().stop_test.cancel();
        Ok(())
    }

    pub(super) fn fill_in(&self, agent: &str, form: ExecutorForm) -> Result<(Engine, Mapping)> {
        let (engine, profile) = self.find(agent)?;
        let stored = profile.mapping().unwrap_or_default().env;
        let resolve = |Variable { name, value }| match value.or_else(|| stored.get(&name).cloned()) {
            Some(value) => Ok((name, value)),
            None => Err(problem!(Input, "variable_gone", name = name)),
        };
        let env = form.env.into_iter().map(resolve).collect::<Result<_>>()?;
        Ok((engine, Mapping { env, ..form.mapping }))
    }
}

/// Not where a file or a broken link has the name, nor in our own folder, where it could not be used.
fn creatable_folder(home: &Home, mapping: &Mapping) -> Option<PathBuf> {
    let folder = mapping.working_folder().filter(|folder| folder.is_absolute() && !folder.starts_with(home.root()))?;
    folder.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound).then_some(folder)
}

/// The field without which the problem would not arise. Those that others depend on come last.
fn field_at_fault(home: &Home, mapping: &Mapping, problem: &Problem) -> Option<String> {
    let serde_json::Value::Object(fields) = serde_json::json!(mapping) else { return None };
    let causes_it = |name: &&String| {
        let mut others = fields.clone();
        others.remove(*name);
        let others = serde_json::from_value(others.into()).unwrap_or_default();
        executor::build(home, &others).err().as_ref() != Some(problem)
    };
    let mut names: Vec<_> = fields.keys().filter(|name| *name != "type").collect();
    names.sort_by_key(|name| ["isolation", "workspace", "cwd", "ref"].iter().position(|last| last == name));
    let is_address = |_: &&str| mapping.kind == Mapping::HTTP;
    names.into_iter().find(causes_it).cloned().or(Some("url").filter(is_address).map(Into::into))
}
