//! Puts a runner together.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Area, Home, Problem, Text, disk};
use a2a_executor::{Executor, Mapping};
use async_trait::async_trait;
use jiff::Zoned;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::time::{Instant, sleep_until};

use super::executor::ScriptedExecutor;
use super::platform::ScriptedPlatform;
use crate::config::ApiBase;
use crate::config::profile::{Profile, Profiles};
use crate::control::lock;
use crate::control::snapshot::AgentSnapshot;
use crate::platform::Patience;
use crate::runner::dependencies::{Connected, Dependencies};
use crate::runner::{self, Process, Runner};
use crate::store::AgentDir;

/// Nothing connects to it.
const API_BASE: &str = "https://platform.invalid";
const NOON: &str = "2026-03-02T12:00+08:00[+08:00]";

pub struct Rig {
    pub platform: Arc<ScriptedPlatform>,
    pub executor: Arc<ScriptedExecutor>,
    pub process: Arc<Process>,
    pub runner: Arc<Runner>,
    asleep: Arc<Mutex<Duration>>,
    began: Instant,
    _folder: TempDir,
}

struct Scripted {
    platform: Arc<ScriptedPlatform>,
    executor: Arc<ScriptedExecutor>,
    asleep: Arc<Mutex<Duration>>,
    began: Instant,
}

impl Rig {
    /// The runner does nothing until the test first waits. Its clock begins at noon.
    pub fn new(mapping: Value) -> Self {
        let (folder, began) = (tempfile::tempdir().unwrap(), Instant::now());
        let platform = Arc::new(ScriptedPlatform::new(ApiBase::parse(API_BASE).unwrap()));
        let executor = Arc::new(ScriptedExecutor::new());
        let asleep = Arc::<Mutex<Duration>>::default();
        let scripted =
            Scripted { platform: platform.clone(), executor: executor.clone(), asleep: asleep.clone(), began };
        let process = Arc::new(Process::new(Home::at(folder.path()), "test", Arc::new(scripted)));
        process.settings.lock().keep_awake = false;
        let runner = start(&process, &store_profile(&process.home, mapping));
        let waking = runner.clone();
        tokio::spawn(runner::watch_clock(process.clone(), move || waking.wake()));
        Self { platform, executor, process, runner, asleep, began, _folder: folder }
    }

    /// As for an agent program that runs one task at a time.
    pub fn plain() -> Self {
        Self::new(json!({"type": "codex"}))
    }

    pub fn send(&self, id: &str, input: Value) {
        self.platform.script.lock().queue.push_back(json!({"task_run_id": id, "input": input}));
    }

    /// Their ids are `t0`, `t1` and so on.
    pub fn send_many(&self, count: usize, input: &Value) {
        (0..count).for_each(|number| self.send(&format!("t{number}"), input.clone()));
    }

    /// Lets time pass until just after this second.
    pub async fn until(&self, second: u64) -> AgentSnapshot {
        sleep_until(self.began + Duration::from_secs(second) + Duration::from_millis(500)).await;
        runner::snapshot(&self.runner)
    }

    /// The wall clock goes on, and timers do not.
    pub fn sleep_for(&self, seconds: u64) {
        *self.asleep.lock() += Duration::from_secs(seconds);
    }

    pub fn seconds(&self) -> u64 {
        self.began.elapsed().as_secs()
    }

    pub async fn restart(&mut self) {
        runner::stop(&self.runner).await;
        self.runner = start(&self.process, &self.runner.profile());
    }
}

/// The code of the root cause, or nothing.
pub fn problem_of(snapshot: &AgentSnapshot) -> &str {
    snapshot.problems.first().map_or("", |problem| &problem.code)
}

pub fn problem(code: &str, area: Area) -> Problem {
    Problem { code: code.into(), area, cause: Text::verbatim(code), next: Text::default(), command: None }
}

fn start(process: &Arc<Process>, profile: &Profile) -> Arc<Runner> {
    runner::start(process, profile, lock::acquire(&AgentDir::of(&process.home, profile)).unwrap().unwrap())
}

fn store_profile(home: &Home, mapping: Value) -> Profile {
    let profile = json!({"agent_id": "ag", "runtime_id": "rt", "api_base": API_BASE, "local_executor": mapping});
    disk::write_atomically(&home.profiles_file(), profile.to_string().as_bytes()).unwrap();
    Profiles::load(home).unwrap().all.remove(0)
}

#[async_trait]
impl Dependencies for Scripted {
    async fn connect(&self, _: &Home, _: &Profile, _: Patience) -> Result<Connected, Problem> {
        Ok(Connected { platform: self.platform.clone(), warning: None })
    }

    fn executor(&self, _: &Home, _: &Mapping) -> Result<Arc<dyn Executor>, Problem> {
        Ok(self.executor.clone())
    }

    fn now(&self) -> Zoned {
        &NOON.parse::<Zoned>().unwrap() + (self.began.elapsed() + *self.asleep.lock())
    }
}
