//! The whole product with no account: a local platform, paired in a throwaway home that leaves real profiles alone.

use a2a_base::{Home, Problem, problem, text};
use a2a_executor::Mapping;
use a2a_local_platform::{EchoAdapter, LocalPlatform, NewTask, TaskRecord};
use tempfile::TempDir;

use crate::actions::pairing::{self, Request};
use crate::config::profile::Profile;
use crate::config::secrets::set_executor;
use crate::config::token::TokenStore;
use crate::config::{ApiBase, Settings};
use crate::host::{Engine, Scope};

const AGENT_ID: &str = "demo";

pub struct Demo {
    pub engine: Engine,
    pub profile: Profile,
    platform: LocalPlatform,
    echo: EchoAdapter,
    _folder: TempDir,
}

impl Demo {
    /// Pairs, chooses the echo adapter, and goes online.
    pub async fn start(program: &'static str) -> Result<Self, Problem> {
        let failed = |error: std::io::Error| problem!(Process, "demo_failed", error = error);
        let folder = tempfile::Builder::new().prefix("a2a-demo-").tempdir().map_err(failed)?;
        let home = Home::at(folder.path());
        let (platform, echo) =
            (LocalPlatform::start().await.map_err(failed)?, EchoAdapter::start().await.map_err(failed)?);
        platform.keep_requests(false);
        for setting in ["pull_idle_seconds", "pull_busy_seconds"] {
            Settings::set(&home, setting, 0.25.into())?;
        }
        let request = Request {
            code: platform.issue_code(AGENT_ID),
            api_base: ApiBase::parse(&platform.api_base())?,
            agent_name: Some(text!("demo_agent_name").to_string()),
            device_name: None,
            token_store: TokenStore::File,
            allow_http: false,
            wait_for_executor: true,
        };
        let profile = pairing::pair(&home, request).await?.profile;
        set_executor(&home, &profile.key, &Mapping::adapter(echo.url()))?;
        Ok(Self { engine: Engine::start(home, Scope::All, program), profile, platform, echo, _folder: folder })
    }

    pub fn echo_mapping(&self) -> Mapping {
        Mapping::adapter(self.echo.url())
    }

    /// Queues a task on the local platform and returns its id. All belong to one conversation.
    pub fn send(&self, prompt: &str) -> String {
        self.platform.enqueue(AGENT_ID, NewTask::new(prompt).conversation("demo"))
    }

    /// The task as the platform has it once it has ended.
    pub async fn result(&self, task_id: &str) -> TaskRecord {
        self.platform.ended(task_id).await
    }
}
